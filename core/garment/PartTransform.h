#pragma once

#include "core/math/Transform.h"

#include <cstdint>
#include <span>

namespace rigtailor::garment {

/// The similarity transform of a rigid part: translation, rotation and uniform scale.
struct PartTransform {
    Vector3f restCenter = Vector3f::Zero();
    Vector3f center = Vector3f::Zero();
    Eigen::Matrix3f rotation = Eigen::Matrix3f::Identity();
    float scale = 1;  ///< The ratio of standard deviations, which makes the fit symmetric.

    Vector3f operator()(const Vector3f& rest) const { return center + scale * (rotation * (rest - restCenter)); }
};

/// Returns the least-squares transform of `vertices` from `rest` to `deformed`. `weights` is parallel to `vertices` and
/// must have a positive sum. The scale is 1 for a single point or coincident points.
PartTransform fitPartTransform(std::span<const std::uint32_t> vertices, std::span<const float> weights,
                               std::span<const Vector3f> rest, std::span<const Vector3f> deformed);

}  // namespace rigtailor::garment
