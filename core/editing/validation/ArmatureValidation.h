#pragma once

#include "core/editing/validation/RigReport.h"

namespace rigtailor::editing {

/// Reports rig.duplicate-armature and rig.unused-root.
void validateArmatures(RigReport& report);

}  // namespace rigtailor::editing
