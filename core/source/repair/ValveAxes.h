#pragma once

#include "core/formats/studio/StudioSkeleton.h"
#include "core/humanoid/Role.h"

#include <map>
#include <string>
#include <vector>

namespace rigtailor::source {

/// Returns the core bone for `role`, such as "ValveBiped.Bip01_L_Calf". Empty for the jaw and the eyes.
std::string getValveBoneName(humanoid::Role role);

/// Model-space positions by lower-case bone name, Z up and facing -Y.
using JointPositionMap = std::map<std::string, Vector3d>;

/// Returns the model-space orientation of each bone of `stock` after aligning its limbs to `joints`. The roll of arm
/// and leg bones is clamped below the threshold of "bones.axes".
std::vector<Matrix3d> computeValveAxes(const studio::StudioSkeleton& stock, const JointPositionMap& joints);

}  // namespace rigtailor::source
