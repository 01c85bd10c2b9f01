#pragma once

#include "core/base/Result.h"
#include "core/math/Transform.h"

#include <map>
#include <optional>
#include <string>

namespace rigtailor::vmt {

/// A Source material's shader and parameters, evaluated for Windows and DirectX 9.
struct Vmt {
    std::string shader;  ///< Lower case.
    /// Keyed by lowercase name, such as "$basetexture". A "patch" material has its overrides and "include".
    std::map<std::string, std::string> parameters;
    /// The content of the `Proxies` block, as lines of VMT text. Empty if there is none.
    std::string proxies;

    /// Returns an empty string if `name` is missing.
    std::string_view getString(const std::string& name) const;
    double getNumber(const std::string& name, double fallback) const;
    bool isEnabled(const std::string& name) const { return getNumber(name, 0) != 0; }
    /// Parses "[1 0.5 0]", "{255 128 0}" or a scalar to gamma-space components in [0, 1].
    std::optional<Vector3f> getColor(const std::string& name) const;
};

/// Accepts `bytes` in any supported encoding. As in the engine, trailing closing braces are optional.
Result<Vmt> parseVmt(std::string bytes, const fs::path& file);

}  // namespace rigtailor::vmt
