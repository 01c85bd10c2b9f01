#pragma once

#include "core/humanoid/HumanoidMap.h"
#include "core/model/Model.h"

namespace rigtailor::humanoid {

/// Returns a pose that exposes wrong or swapped bones. The character raises its LEFT arm with a fist, lifts its LEFT
/// knee and looks to its LEFT; the right arm is lowered and points, and the right leg extends back. `amount` blends
/// from the rest pose (0) to the full pose (1). `map` may be invalid or incomplete.
Pose computeTestPose(const Model& model, const HumanoidMap& map, float amount = 1);

}  // namespace rigtailor::humanoid
