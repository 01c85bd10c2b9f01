#pragma once

#include "core/base/Result.h"
#include "core/model/Clip.h"

#include <functional>

namespace rigtailor::animation {

/// A rotation about +Y, followed by a translation to `position` on the plane y = 0.
struct GroundTransform {
    Vector3f position = Vector3f::Zero();
    float yaw = 0;  ///< Radians; positive to the character's left. Not wrapped.

    Quaternionf getRotation() const { return Quaternionf(Eigen::AngleAxisf(yaw, Vector3f::UnitY())); }
    Affine3f toMatrix() const { return Transform{getRotation(), position}.matrix(); }
    GroundTransform operator*(const GroundTransform& first) const {
        return {getRotation() * first.position + position, yaw + first.yaw};
    }
    GroundTransform getInverse() const { return {getRotation().conjugate() * -position, -yaw}; }
    GroundTransform scaleBy(float weight) const { return {weight * position, weight * yaw}; }
};

/// The trajectory of a root bone on the ground plane.
struct RootMotion {
    std::vector<float> times;
    std::vector<GroundTransform> poses;  ///< Parallel to `times`. The methods require at least one.

    GroundTransform sample(float seconds) const;

    /// Returns each pose's deviation from the linear path between the first pose and the last. The hips sway even in a
    /// stationary clip, and the feet would slide if that were removed with the root motion.
    std::vector<GroundTransform> computeSways() const;

    /// Returns the transform at `to` relative to that at `from`. If `to` is earlier, the clip has looped once.
    Affine3f computeDelta(float from, float to) const;

    float computeDistance() const { return computeDelta(0, times.back()).translation().norm(); }
    float computeSpeed() const { return times.back() > 0 ? computeDistance() / times.back() : 0; }
    float computeYawDegrees() const;
};

/// The yaw is 0 where `root` is oriented as in `rest`. `forward` is the character's forward direction in that pose; it
/// prevents a somersault or a cartwheel from being measured as yaw. Fails only with "input.limit".
Result<RootMotion> measureRootMotion(const Skeleton& skeleton, const Clip& clip, BoneIndex root, const Pose& rest,
                                     const Vector3f& forward);

/// Applies `getTransform` to the root bones of `clip`, with a key at each of `times`. The transform may contain
/// rotation, translation and uniform scale.
Clip transformClip(const Skeleton& skeleton, Clip clip, std::span<const float> times,
                   const std::function<Affine3f(float seconds)>& getTransform);

/// Returns `clip` with the character fixed at the origin and zero yaw. Applying `motion` restores the original.
Clip removeRootMotion(const Skeleton& skeleton, Clip clip, const RootMotion& motion);

/// Translates all of `modelFromBone` by `offset` without its component along the unit vector `up`, and returns that
/// translation. Locks a character's root in a preview.
Vector3f translateHorizontally(std::span<Affine3f> modelFromBone, const Vector3f& offset, const Vector3f& up);

}  // namespace rigtailor::animation
