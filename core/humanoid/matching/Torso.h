#pragma once

#include "core/humanoid/matching/Body.h"

namespace rigtailor::humanoid {

/// Assigns the roles from the hips to the head in `map`.
void mapTorso(const RigFeatures& rig, const Body& body, HumanoidMap& map);

}  // namespace rigtailor::humanoid
