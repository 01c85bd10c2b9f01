#pragma once

#include "core/humanoid/matching/Body.h"

namespace rigtailor::humanoid {

/// Returns whether `body` has a horizontal spine or splayed legs, or is quadrupedal. `map` must have its torso roles.
/// False for a seated character, and for a straight one along an axis other than Y.
bool hasAnimalPosture(const RigFeatures& rig, const Body& body, const HumanoidMap& map);

}  // namespace rigtailor::humanoid
