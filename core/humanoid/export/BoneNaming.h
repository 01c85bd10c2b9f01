#pragma once

#include "core/humanoid/HumanoidMap.h"
#include "core/model/Model.h"

namespace rigtailor::humanoid {

enum class NamingScheme { Vrm, Mixamo, Unreal };

/// Returns a name such as "leftLowerArm", "mixamorig:LeftForeArm" or "lowerarm_l".
std::string getSchemeBoneName(Role role, NamingScheme scheme);

/// Returns a name such as "LeftLowerArm".
std::string getPascalCaseName(Role role);

/// Returns 0 for the joint nearest the wrist. `role` must be a finger role.
int getFingerJointIndex(Role role);

/// Returns `model` with its mapped bones renamed; a bone with two roles uses the first. A duplicate bone name, or any
/// other bone or mesh name that matches a name of `scheme` (ignoring case), gets "_2" or the next free number. Unreal
/// numbers every spine bone, so unmapped bones between the spine and the chests are numbered too.
Model applyNamingScheme(Model model, const HumanoidMap& map, NamingScheme scheme);

}  // namespace rigtailor::humanoid
