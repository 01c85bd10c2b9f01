#pragma once

#include "core/humanoid/Matcher.h"
#include "core/humanoid/matching/RigFeatures.h"

namespace rigtailor::humanoid {

/// Fills the confidence, reason and alternatives of each entry in `match.roles` from `match.map`.
void explainRoles(const RigFeatures& rig, HumanoidMatch& match);

/// Returns a sentence explaining why `bone` is unsuitable for `role` given `map`, or an empty string.
std::string getRejectionReason(const RigFeatures& rig, const HumanoidMap& map, const std::optional<BodyFrame>& frame,
                               Role role, BoneIndex bone);

}  // namespace rigtailor::humanoid
