#pragma once

#include "core/source/port/BodyParts.h"

namespace rigtailor::source {

/// The game collides each ragdoll hull with all others except its parent, and initially overlapping hulls cause jitter.
/// If any overlap, returns the bone pairs of the disjoint hulls, for `$jointcollide`; otherwise empty.
std::vector<std::pair<BoneIndex, BoneIndex>> findCollisionPairs(std::span<const RagdollPart> parts,
                                                                const studio::StudioSkeleton& bones);

}  // namespace rigtailor::source
