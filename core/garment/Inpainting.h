#pragma once

#include "core/garment/GarmentBinding.h"

namespace rigtailor::garment {

/// Returns per-vertex weights for loose cloth (Abdrashitov et al. 2023). A vertex that is near the skin and has a
/// similar normal keeps its nearest weights; the rest are interpolated smoothly. Skips islands without such a vertex,
/// and objects that are fully rigid in `rigidities`, which may be empty. Fails only when canceled.
Result<std::vector<VertexWeights>> inpaintWeights(const GarmentBinding& binding, std::span<const float> rigidities,
                                                  Diagnostics& diagnostics, const JobControl& job = {});

}  // namespace rigtailor::garment
