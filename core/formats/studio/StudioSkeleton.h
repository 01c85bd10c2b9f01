#pragma once

#include "core/math/EulerAngles.h"
#include "core/math/Transform.h"
#include "core/model/Skeleton.h"

#include <Eigen/Geometry>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// "Studio" types use Source engine conventions: doubles, Source units, Z up, and ASCII case-insensitive byte names.
namespace rigtailor::studio {

inline constexpr double metersPerSourceUnit = 0.0254;

struct StudioBone {
    std::string name;
    BoneIndex parent = noBone;  ///< Always less than the bone's own index.
    Isometry3d parentFromBone = Isometry3d::Identity();
};

using StudioSkeleton = std::vector<StudioBone>;

/// Parent-space transforms, by bone index.
using StudioPose = std::vector<Isometry3d>;

std::optional<BoneIndex> findBone(const StudioSkeleton& skeleton, std::string_view name);
std::vector<Isometry3d> toModelSpace(const StudioSkeleton& skeleton);

/// `numbers` are the `$definebone` arguments: x, y, z, then pitch, yaw and roll in degrees.
Isometry3d qcNumbersToTransform(std::span<const double, 6> numbers);

/// Formats the inverse of `qcNumbersToTransform` with six decimals.
std::string formatQcTransform(const Isometry3d& transform);

}  // namespace rigtailor::studio
