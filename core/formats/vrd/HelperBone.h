#pragma once

#include "core/formats/studio/StudioSkeleton.h"

namespace rigtailor::vrd {

/// The target pose of a helper bone when its control bone is near the rotation `control`.
struct HelperTrigger {
    double toleranceRadians = 1;  ///< Angle from `control` at which the weight is 0; 0 disables the trigger.
    Eigen::Quaterniond control;   ///< The control bone's parent-space rotation.
    Eigen::Quaterniond rotation;  ///< The helper bone's parent-space rotation.
    Vector3d position;
};

/// A procedural bone driven by another bone's rotation, such as a wrist that applies half of the hand's twist.
struct HelperBone {
    BoneIndex bone = noBone;
    BoneIndex control = noBone;
    std::vector<HelperTrigger> triggers;  ///< At least one.
};

}  // namespace rigtailor::vrd
