#pragma once

#include "core/base/Result.h"
#include "core/math/Transform.h"
#include "core/model/FormatData.h"

#include <array>
#include <map>

namespace rigtailor::mmd {

inline constexpr size_t vmdTrackNameBytes = 15;
inline constexpr size_t vmdIkNameBytes = 20;

/// The control points x1, y1, x2 and y2 of a timing curve from (0, 0) to (127, 127).
using VmdCurve = std::array<std::uint8_t, 4>;

struct VmdBoneKey {
    Vector3f translation;
    Quaternionf rotation;
    std::array<VmdCurve, 4> curves{};  ///< For X, Y, Z and the rotation, in the segment that ends at this key.
};

/// Keys by frame number.
template <class Key>
using VmdTrack = std::map<std::uint32_t, Key>;

/// The content of a VMD file, in meters and right-handed axes. Tracks are keyed by their truncated Shift-JIS names.
struct VmdFile {
    fs::path path;
    std::map<std::string, VmdTrack<VmdBoneKey>> boneTracks;
    std::map<std::string, VmdTrack<float>> morphTracks;
    std::map<std::string, VmdTrack<bool>> ikTracks;
    std::uint32_t lastFrame = 0;  ///< Of the bone and morph keys.
    FeatureCounts unreadFeatures;
};

Result<VmdFile> parseVmd(std::string_view bytes, const fs::path& path);

}  // namespace rigtailor::mmd
