#pragma once

#include "core/formats/studio/StudioSkeleton.h"

#include <span>
#include <string>
#include <vector>

namespace rigtailor::source {

struct BoneAxisError {
    BoneIndex bone = noBone;  ///< Index into the model's bones.
    std::string description;  ///< Such as "L_Thigh is rolled by 90 degrees".
};

/// Returns the angle between two non-zero vectors.
double computeAngleDegrees(const Vector3d& a, const Vector3d& b);

/// Returns the limb, torso, head, hand and foot bones whose axes differ from `reference` by more than a pose difference
/// can cause. `modelFromBone` is parallel to `bones`, with Z up and the character facing -Y.
std::vector<BoneAxisError> findBoneAxisErrors(const studio::StudioSkeleton& bones,
                                              std::span<const Isometry3d> modelFromBone,
                                              const studio::StudioSkeleton& reference);

}  // namespace rigtailor::source
