#pragma once

#include "core/base/Result.h"
#include "core/humanoid/Alignment.h"

namespace rigtailor::humanoid {

/// A pose with the body frame and limb orientations needed to align it with another.
struct RestPose {
    Pose pose;
    BodyFrame frame;
    LimbOrientations orientations;
};

/// If `pose` has no body frame, assumes +Y up and derives the facing from the sides in `map`.
RestPose measureRestPose(const Skeleton& skeleton, Pose pose, const HumanoidMap& map);

/// Returns `selectBodyPose` with limbs and fingers rotated into a T-pose, preserving facing, position and bone lengths.
/// Fails with "map.no-body" if no pose has a body frame under `map`.
Result<Pose> computeTPose(const Model& model, const HumanoidMap& map);

}  // namespace rigtailor::humanoid
