#pragma once

#include "core/humanoid/matching/Body.h"

namespace rigtailor::humanoid {

enum class SideSource { Shape, Names, Convention };

/// Maps the arms, legs, shoulders and toes. Infers sides from foot and knee geometry, else names, else axis convention.
SideSource mapLimbs(const RigFeatures& rig, const Body& body, HumanoidMap& map);

}  // namespace rigtailor::humanoid
