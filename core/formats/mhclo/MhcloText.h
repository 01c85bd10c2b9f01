#pragma once

#include "core/base/Result.h"
#include "core/math/Transform.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::mhclo {

/// The number of `v` lines in MakeHuman's base.obj (hm08), which every .mhclo file refers to.
inline constexpr std::uint32_t makeHumanPointCount = 19'158;

/// A garment vertex's position on a body: the barycentric combination of `corners`, plus `offsetInModel`.
struct SurfaceAnchor {
    std::array<std::uint32_t, 3> corners{};     ///< Body vertex indices.
    Vector3f barycentrics = Vector3f::UnitX();  ///< Sum to 1. Authored values may be negative.
    Vector3f offsetInModel = Vector3f::Zero();  ///< In meters.
};

/// Offsets along an axis scale with the distance between the body vertices `from` and `to` along that axis.
struct ScaleReference {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    float meters = 1;  ///< The distance between `from` and `to` on the garment's base body.
};

/// The content of a .mhclo file, converted from decimeters to meters.
struct MhcloText {
    std::string name;     ///< May be empty.
    std::string objFile;  ///< The path as written in the file.
    std::array<std::optional<ScaleReference>, 3> scaleReferences;
    std::vector<SurfaceAnchor> rows;  ///< One per `v` line of the OBJ.
    std::vector<bool> isHidden;       ///< One per body point; true if the garment replaces the skin there.
};

/// Fails with "mhclo.damaged" or "mhclo.other-base-mesh", with the line number.
Result<MhcloText> parseMhclo(std::string_view text, const fs::path& path, Diagnostics& diagnostics);

}  // namespace rigtailor::mhclo
