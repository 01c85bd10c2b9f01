#pragma once

#include "core/math/Transform.h"

#include <optional>

namespace rigtailor::animation {

/// The three joints of an arm or a leg.
struct LimbPose {
    Vector3f rootInModel;
    Vector3f middleInModel;
    Vector3f tipInModel;
    /// The bend axis of the middle joint, along upper x lower; the limb never bends in the opposite direction. If zero,
    /// the current bend plane is used, or an arbitrary one for a straight limb.
    Vector3f hingeInModel = Vector3f::Zero();
};

struct LimbGoal {
    Vector3f tipInModel;  ///< If it coincides with the root, the limb folds without swinging.
    /// The pole target of the middle joint. If unset or collinear with the limb, the shortest-arc swing is used.
    std::optional<Vector3f> poleInModel;
    /// Soft IK threshold, as a fraction of the limb length (at least the current extension). Beyond it the limb
    /// approaches full extension asymptotically, so that the joint does not snap straight. 1 is a hard limit.
    float softLimit = 1;
};

struct LimbSolution {
    /// Model-space rotations about each bone's joint; `lowerRotation` is not relative to `upperRotation`.
    Quaternionf upperRotation = Quaternionf::Identity();
    Quaternionf lowerRotation = Quaternionf::Identity();
    Vector3f middleInModel;
    Vector3f tipInModel;
    float positionError = 0;  ///< Distance from the tip to the goal.
};

/// Solves two-bone IK, preserving the root and both lengths. A limb with a zero-length bone is only aimed, and a
/// non-finite `goal` leaves the limb unchanged.
LimbSolution solveLimb(const LimbPose& limb, const LimbGoal& goal);

}  // namespace rigtailor::animation
