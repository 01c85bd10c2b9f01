#pragma once

#include "core/humanoid/matching/Body.h"

namespace rigtailor::humanoid {

/// Returns the best head candidate above the shoulders of `body`; `noBone` if none reaches the score threshold.
BestBone findHead(const RigFeatures& rig, const Body& body);

/// Maps the jaw and the eyes. Only names distinguish them from other facial bones.
void mapFace(const RigFeatures& rig, const std::optional<BodyFrame>& frame, HumanoidMap& map);

}  // namespace rigtailor::humanoid
