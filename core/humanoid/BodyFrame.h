#pragma once

#include "core/humanoid/HumanoidMap.h"
#include "core/model/Model.h"

namespace rigtailor::humanoid {

/// Model-space joint positions, by bone index.
using JointPositions = std::vector<Vector3f>;

JointPositions computeJointPositions(const Skeleton& skeleton, const Pose& pose);

/// A character's orientation, as unit vectors in model space.
struct BodyFrame {
    Vector3f up = Vector3f::UnitY();  ///< The torso direction, snapped to a model axis within 30 degrees.
    Vector3f forward = Vector3f::UnitZ();
    /// True if `forward` was derived from the feet or knees; false if it was derived from the map's sides.
    bool isFacingKnown = false;

    Vector3f getLeftAxis() const { return up.cross(forward); }

    /// Returns the rotation from body space (+X the character's left, +Y up, +Z forward) to model space.
    Quaternionf modelFromBody() const;
};

/// The root joint positions of the four limbs. `arm` and `leg` are on the same side of the body.
struct LimbRoots {
    Vector3f arm;
    Vector3f leg;
    Vector3f otherArm;
    Vector3f otherLeg;

    /// Returns the vector from the midpoint of the hip joints to the midpoint of the shoulder joints.
    Vector3f getTorsoVector() const { return (arm + otherArm - leg - otherLeg) / 2; }

    /// Returns whether the arm and leg pairs are roughly parallel to each other and perpendicular to the torso.
    bool isBilateral() const;
};

/// Returns `std::nullopt` if an upper arm or upper leg is unmapped, or if `joints` is not a plausible body pose.
std::optional<BodyFrame> findBodyFrame(const Skeleton& skeleton, const JointPositions& joints, const HumanoidMap& map);

/// Estimates the character's left direction from the knee and ankle bends, regardless of the sides in `map`. The
/// vector's length is the confidence, which is reliable from `minFacingConfidence`.
Vector3f estimateLeftAxis(const Skeleton& skeleton, const JointPositions& joints, const HumanoidMap& map);
inline constexpr float minFacingConfidence = 0.5F;

/// Returns poses in order of preference: the bind pose, the node pose, and frames of the first clip.
std::vector<Pose> getCandidatePoses(const Model& model);

/// Returns the first of `getCandidatePoses` with a body frame (some BVH bind poses have none), else the bind pose.
Pose selectBodyPose(const Model& model, const HumanoidMap& map);

/// Returns the angle between `a` and `b` in radians, or 0 if either is zero.
float computeAngle(const Vector3f& a, const Vector3f& b);

}  // namespace rigtailor::humanoid
