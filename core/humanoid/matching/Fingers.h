#pragma once

#include "core/humanoid/matching/RigFeatures.h"

namespace rigtailor::humanoid {

/// Maps the fingers of the hand on `side`: by name where names identify them, otherwise by position.
void mapFingers(const RigFeatures& rig, Side side, const std::optional<BodyFrame>& frame, HumanoidMap& map);

}  // namespace rigtailor::humanoid
