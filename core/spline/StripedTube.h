#pragma once

#include "core/model/Model.h"
#include "core/spline/SplineRig.h"

namespace rigtailor::spline {

/// Returns a tube skinned to the skin joints of `rig`. Stripes show twist; the one on the up side has its own color.
Model buildStripedTube(const SplineRig& rig);

}  // namespace rigtailor::spline
