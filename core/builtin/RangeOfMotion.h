#pragma once

#include "core/humanoid/HumanoidMap.h"
#include "core/model/Model.h"

namespace rigtailor::builtin {

/// Builds a looping clip that bends every joint of `map` through its range, on both sides at once, starting and ending
/// in `humanoid::selectBodyPose`. The hips do not move. It reads no mesh, so it is cheap to rebuild after each edit.
Clip buildRangeOfMotionClip(const Model& model, const humanoid::HumanoidMap& map);

}  // namespace rigtailor::builtin
