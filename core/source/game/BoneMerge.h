#pragma once

#include "core/source/game/GameRig.h"

namespace rigtailor::source {

/// Returns the local pose of `child` when it is bone-merged: each of its bones that `parentBones` also has takes that
/// bone's model-space transform in `parentPose`. The others keep their bind pose, or are driven by `helpers`.
studio::StudioPose computeMergedPose(const studio::StudioSkeleton& child, std::span<const vrd::HelperBone> helpers,
                                     const studio::StudioSkeleton& parentBones, const studio::StudioPose& parentPose);

/// Adds the visible meshes of `child` to `parent` as if it were bone-merged. A mesh with a joint that is neither merged
/// nor a descendant of a merged bone is omitted.
void appendMergedMeshes(Model& parent, const Model& child);

}  // namespace rigtailor::source
