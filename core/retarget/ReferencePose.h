#pragma once

#include "core/base/Result.h"
#include "core/humanoid/HumanoidMap.h"
#include "core/model/Model.h"

namespace rigtailor::retarget {

/// Returns the pose of `model` that matches the bind pose of `other`, by bone name. The files may differ in units and
/// in the nodes above the bones; the bone lengths of `model` are preserved. Fails with "retarget.reference-bones" if
/// the bone of a required role is missing from `other`.
Result<Pose> transferBindPose(const Model& model, const humanoid::HumanoidMap& map, const Model& other);

}  // namespace rigtailor::retarget
