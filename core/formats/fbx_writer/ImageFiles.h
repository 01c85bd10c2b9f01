#pragma once

#include "core/base/Result.h"
#include "core/model/Model.h"

#include <array>
#include <compare>

namespace rigtailor::fbx::writer {

struct ImageFile {
    std::string relativePath;  ///< "STEM.fbm/NAME.ext", in UTF-8.
    SharedBytes bytes;         ///< Empty if no material slot of FBX uses the texture, or if there is an `error`.
    std::optional<Diagnostic> error;
    std::string textureName;
};

/// One channel of a metallic-roughness texture, multiplied by its factor. FBX stores it as a grayscale image.
struct ChannelMap {
    int texture = -1;
    size_t channel = 0;
    float factor = 1;

    auto operator<=>(const ChannelMap&) const = default;
};

/// Returns the roughness map and the metallic map of `material`. `texture` is -1 for one that has no effect.
std::array<ChannelMap, 2> listChannelMaps(const Material& material);

/// Returns the index of each channel map of `model` in the result of `prepareImageFiles`.
std::map<ChannelMap, size_t> indexChannelMaps(const Model& model);

/// Returns the last component of `name` as a file name that is valid on every platform.
std::string makePortableFileName(std::string_view name);

/// Returns `makePortableFileName(name)` without the extension of an image format.
std::string makeImageStem(std::string_view name);

struct ImportableImage {
    SharedBytes bytes;
    std::string_view extension;  ///< Detected from `bytes`; includes the period.
};

/// Returns `bytes` if FBX importers can read its format, and otherwise a PNG. If `map` is not null, the result is a PNG
/// of that channel.
Result<ImportableImage> convertToImportableImage(const SharedBytes& bytes, const ChannelMap* map = nullptr);

/// Returns "STEM.fbm" for the FBX file `output`.
std::string getImageDirectoryName(const fs::path& output);

/// Returns one entry per texture of `model`, and then one per channel map. An image that FBX importers cannot read is
/// converted to PNG.
std::vector<ImageFile> prepareImageFiles(const Model& model, const fs::path& output);

}  // namespace rigtailor::fbx::writer
