#pragma once

#include "core/base/Diagnostic.h"
#include "core/humanoid/HumanoidMap.h"
#include "core/model/Model.h"

namespace rigtailor::humanoid {

/// Validates `map`, whose bones must belong to `model`, and returns errors first. It reads no vertices, so it can run
/// on every edit. Errors: map.missing, map.duplicate, map.side, map.order. Warnings: map.order (a bone that is not a
/// descendant of its parent role), map.ratio, map.long-hand, map.mid-limb. All but map.missing name their bone.
Diagnostics checkMap(const Model& model, const HumanoidMap& map, MapProfile profile = MapProfile::Vrm);

}  // namespace rigtailor::humanoid
