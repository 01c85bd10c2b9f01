#pragma once

#include "core/editing/validation/RigReport.h"

namespace rigtailor::editing {

/// Reports rig.odd-size and rig.lying-down, for a humanoid.
void validateScaleAndUpAxis(RigReport& report);

}  // namespace rigtailor::editing
