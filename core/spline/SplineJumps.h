#pragma once

#include "core/spline/SplineRig.h"

namespace rigtailor::spline {

/// Adds the warning "spline.jump" for the first frame at which a joint's rotation is discontinuous.
void reportSplineJumps(const SplineRig& rig, const SplineAnimation& animation, Diagnostics& diagnostics);

}  // namespace rigtailor::spline
