#pragma once

#include "core/retarget/RetargetRig.h"

namespace rigtailor::retarget {

/// Warns about errors that pass the map checks and still measure 0 degrees on every limb: retarget.facing,
/// retarget.reference-pose, retarget.uneven-sides, retarget.finger-order. With `comparesWithBind`, a reference pose
/// that is tilted far from a valid bind pose is an error.
Diagnostics checkRigGeometry(const RetargetRig& rig, bool comparesWithBind);

}  // namespace rigtailor::retarget
