#pragma once

#include "core/editing/validation/RigReport.h"

namespace rigtailor::editing {

/// Reports rig.unweighted-limb, rig.joint-outside-mesh and rig.roll-mismatch, for a humanoid.
void validateLimbs(RigReport& report);

}  // namespace rigtailor::editing
