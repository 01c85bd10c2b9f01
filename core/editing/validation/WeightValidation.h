#pragma once

#include "core/editing/validation/RigReport.h"

namespace rigtailor::editing {

/// Reports rig.unweighted-vertices, rig.stray-weights and rig.too-many-influences.
void validateWeights(RigReport& report);

}  // namespace rigtailor::editing
