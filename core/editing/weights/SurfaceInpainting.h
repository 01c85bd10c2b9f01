#pragma once

#include "core/base/JobControl.h"
#include "core/math/TriangleTree.h"
#include "core/model/BoneWeight.h"

namespace rigtailor::editing {

/// The four largest weights of a vertex, neither sorted nor normalized. Unused entries are 0.
using InpaintedWeights = std::array<BoneWeight, 4>;

using WeightLookup = std::function<std::span<const BoneWeight>(std::uint32_t vertex)>;

/// Interpolates the weights of the known vertices smoothly over the others (Abdrashitov et al. 2023). `triangles` must
/// be welded. The result is 0 for known vertices and for islands without one. Fails with "job.cancelled", or with
/// "edit.unsolvable" if triangles are too thin.
Result<std::vector<InpaintedWeights>> inpaintSurface(std::span<const Vector3f> positions,
                                                     std::span<const TriangleCorners> triangles,
                                                     const std::vector<bool>& isKnown, const WeightLookup& getWeights,
                                                     const JobControl& job);

}  // namespace rigtailor::editing
