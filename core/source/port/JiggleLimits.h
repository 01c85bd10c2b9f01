#pragma once

#include "core/source/port/BodyParts.h"
#include "core/source/port/JiggleChains.h"

namespace rigtailor::source {

/// Jiggle bones do not collide. For each of `bones` that has a `tip`, turns the bone in `skeleton` so that +Z points at
/// the tip and +Y away from the body, and narrows its angle and pitch limits to keep its chain outside the hulls of the
/// torso, head and legs in the bind pose.
void fitJiggleLimits(std::span<PortJiggleBone> bones, PortSkeleton& skeleton, std::span<const RagdollPart> parts);

}  // namespace rigtailor::source
