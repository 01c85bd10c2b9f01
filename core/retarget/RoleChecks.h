#pragma once

#include "core/retarget/RetargetRig.h"

namespace rigtailor::retarget {

/// Warns about roles that are mapped to a neighbor of the correct bone, at most once per role: retarget.moves-no-skin,
/// retarget.wrong-bone, retarget.skipped-joint.
Diagnostics checkRoleAssignments(const RetargetRig& rig, const RestSkin& skin);

}  // namespace rigtailor::retarget
