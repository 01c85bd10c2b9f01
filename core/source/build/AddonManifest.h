#pragma once

#include "core/base/Result.h"

#include <string>
#include <vector>

namespace rigtailor::source {

inline constexpr std::string_view gmodManifestName = "addon.json";
inline constexpr std::string_view l4d2ManifestName = "addoninfo.txt";
inline constexpr std::string_view l4d2ImageName = "addonimage.jpg";

/// The content of a Garry's Mod addon.json.
struct AddonManifest {
    std::string title;
    std::string description;
    std::string type = "model";
    std::vector<std::string> tags;
    std::vector<std::string> ignoredPatterns;  ///< `*` matches any text, including slashes.
};

/// Reads addon.json in `addonDirectory`. The default title is the directory's name.
Result<AddonManifest> readAddonManifest(const fs::path& addonDirectory);

/// Returns the JSON that a GMA stores as its description.
std::string formatGmaDescription(const AddonManifest& manifest);

std::string formatGmodManifest(std::string_view title);
std::string formatL4d2Manifest(std::string_view title, bool replacesSurvivor);

}  // namespace rigtailor::source
