#pragma once

#include "core/editing/Edit.h"
#include "core/humanoid/HumanoidMap.h"

namespace rigtailor::editing {

/// Whether an edit has rotated `avatar` or the axes of a bone, or has replaced its bind pose.
bool hasRestPoseEdits(const Model& avatar);

/// Undoes the parts of edits that the version of `avatar`, a model from a VRM file, cannot hold. The result is in its
/// T-pose and faces -Z without bone rotations or scale (VRM 0), or +Z (VRM 1). `map` must have VRM's required roles.
/// Returns the counts of what was undone. Fails if an edit has rotated the upright avatar about X or Z.
Result<FeatureCounts> restoreAvatarRestPose(Model& avatar, const humanoid::HumanoidMap& map, Diagnostics& diagnostics);

}  // namespace rigtailor::editing
