#pragma once

#include "core/editing/skeleton/EditContext.h"
#include "core/editing/skeleton/TransformMapping.h"

namespace rigtailor::editing {

/// Returns each bone's model-space transform in the bind pose, made invertible by `regularizeScale`.
std::vector<Affine3d> computeBindFrames(const Skeleton& skeleton);

/// A change of the bones' bind frames, with the hierarchy unchanged.
struct FrameChange {
    std::vector<TransformMapping> mappings;
    std::vector<Affine3d> newFromOldBone;  ///< Converts the coordinates of what is attached to each bone.
};

/// Plans to give each bone its entry of `targetFrames`, or the nearest frame that needs no shear in the parent's space.
/// All that is attached to the bones is to move by `newFromOldModel`.
FrameChange planFrameChange(const Skeleton& skeleton, std::span<const Affine3d> targetFrames,
                            const Affine3d& newFromOldModel = Affine3d::Identity());

/// Applies `planFrameChange` to the poses, the clips and the attached objects.
void changeBindFrames(EditContext& context, std::span<const Affine3d> targetFrames,
                      const Affine3d& newFromOldModel = Affine3d::Identity());

/// Adds the warning "edit.approximated" unless `bones` is empty.
void reportApproximatedBones(EditContext& context, const std::set<BoneIndex>& bones);

}  // namespace rigtailor::editing
