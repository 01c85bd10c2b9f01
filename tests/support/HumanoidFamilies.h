#pragma once

#include "tests/support/HumanoidBuilder.h"

namespace rigtailor::test {

/// Returns the names that `getFamilySpec` accepts, such as "mixamo", "unreal" and "valve".
std::vector<std::string> getHumanoidFamilies();

/// Builds a rig with the names, hierarchy and helper bones of `family`; see `buildHumanoid`. "vroid" has 54 roles and
/// "creator" has all 55.
LabeledRig buildFamilyRig(const std::string& family = "mixamo");

HumanoidSpec getFamilySpec(const std::string& family);

}  // namespace rigtailor::test
