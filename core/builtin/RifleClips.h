#pragma once

#include "core/pose/PoseRig.h"

namespace rigtailor::builtin {

/// The right wrist's transform for a rifle lowered across the body, with the foregrip in reach of the left hand.
struct RifleGrip {
    humanoid::Role chest;
    Transform chestFromHand;  ///< Relates the grip frames of the two bones.
};

/// These functions fail with "pose.unmapped-role" unless `rig` has a spine and two arms.
Result<RifleGrip> computeRifleGrip(const pose::PoseRig& rig);

/// Builds a looping, standing clip with the rifle pointing forward.
Result<Clip> buildAimClip(const pose::PoseRig& rig);

/// Builds a clip in which the left hand releases the foregrip, takes a magazine from the hip and returns.
Result<Clip> buildReloadClip(const pose::PoseRig& rig);

/// The normalized times in the reload clip at which the magazine is removed and inserted.
inline constexpr double magazineOutFraction = 0.3;
inline constexpr double magazineInFraction = 0.75;

}  // namespace rigtailor::builtin
