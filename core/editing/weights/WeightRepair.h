#pragma once

#include "core/base/JobControl.h"
#include "core/editing/weights/SkinSurface.h"

namespace rigtailor::editing {

/// Returns weights for the unweighted vertices and those of `findStrayWeights`. They are inpainted over the welded
/// surface, and an island without a valid vertex takes them from the nearest valid surface. Fails only when canceled.
Result<WeightUpdates> computeRepairedWeights(const Model& model, const SkinSurface& surface, Diagnostics& diagnostics,
                                             const JobControl& job);

}  // namespace rigtailor::editing
