#pragma once

#include "core/animation/RootMotion.h"
#include "core/retarget/RetargetRig.h"

namespace rigtailor::retarget {

using animation::RootMotion;

/// The frame of a bone's maximum speed, which is the release for a throwing hand. In model space.
struct Release {
    int frame = 0;
    float seconds = 0;
    float speed = 0;
    Vector3f position = Vector3f::Zero();
    Vector3f direction = Vector3f::Zero();  ///< A unit vector; zero for a stationary bone.
};

/// `times` are the frame times of `clip`, and must not be empty.
Release findRelease(const Skeleton& skeleton, const Clip& clip, std::span<const float> times, BoneIndex hand);

/// The bones and rest data used to measure motion. The model need not be a humanoid.
struct MotionInput {
    BoneIndex root = noBone;
    std::array<BoneIndex, 2> hands{noBone, noBone};  ///< Left, right.
    Pose rest;
    Vector3f forward = Vector3f::UnitZ();
    float headHeight = 0;  ///< 0 if unknown.
};

MotionInput createMotionInput(const RetargetRig& rig);

struct ClipMotion {
    animation::RootMotion root;
    std::array<std::optional<Release>, 2> hands;  ///< Left, right.

    /// Returns the `requested` hand, or else the faster one; `std::nullopt` if that hand is unmapped.
    std::optional<size_t> selectThrowingHand(std::optional<humanoid::Side> requested) const;
};

/// Measures the motion of `clip`. Fails only with "input.limit".
Result<ClipMotion> measureClipMotion(const Skeleton& skeleton, const Clip& clip, const MotionInput& input);

struct PlacementGoal {
    std::optional<float> headHeight;      ///< The character is scaled about the origin to this head height.
    std::optional<Vector3f> endPosition;  ///< The root's final position; Y is ignored.
    std::optional<Vector3f> aim;          ///< The throw's target, in the XZ plane.
    std::optional<float> releaseSeconds;
    std::optional<humanoid::Side> hand;

    bool hasConstraints() const { return headHeight || endPosition || aim || releaseSeconds; }
    bool operator==(const PlacementGoal&) const = default;
};

/// Applied in the order scale, rotation about +Y, translation.
struct Placement {
    float scale = 1;
    animation::GroundTransform ground;
    float delay = 0;  ///< Seconds before the clip starts; a negative value trims its start.

    Affine3f toMatrix() const;
};

/// The character rotates about `goal.endPosition`, or else about its start position. Fails with "motion.cannot-aim" if
/// the hand has no horizontal velocity or the aim is within its reach, and with "motion.no-hand" or "motion.no-height"
/// if `goal` needs data that is missing from `input`.
Result<Placement> solvePlacement(const MotionInput& input, const ClipMotion& motion, const PlacementGoal& goal);

/// Applies `placement` to `clip`. The first frame is held during the delay. Fails only with "input.limit".
Result<Clip> placeClip(const Skeleton& skeleton, Clip clip, const Placement& placement);

}  // namespace rigtailor::retarget
