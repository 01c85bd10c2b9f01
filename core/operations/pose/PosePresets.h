#pragma once

#include "core/pose/PoseRig.h"
#include "core/pose/PoseSettings.h"

namespace rigtailor::operations {

enum class PosePreset { RifleHands, LookAt, LongNeck, FootIk, ReloadMontage };

/// Applies `preset` for `rig` to `settings`, and returns the keys of the layers that it has set.
Result<ExplicitKeys> addPresetLayers(PosePreset preset, const pose::PoseRig& rig, pose::PoseSettings& settings);

/// Returns the sample's settings: a two-handed rifle, sloped ground, a look-at target and a reload montage.
pose::PoseSettings createPoseSampleSettings(const pose::PoseRig& rig);

}  // namespace rigtailor::operations
