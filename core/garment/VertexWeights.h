#pragma once

#include "core/model/BoneWeight.h"

#include <array>
#include <span>
#include <vector>

namespace rigtailor::garment {

/// A vertex's influences by descending weight. The sum is 1 and unused entries are 0; all are 0 if unskinned.
using VertexWeights = std::array<BoneWeight, 4>;

/// `skinMatrices` holds each bone's pose times its inverse bind matrix. Zero `weights` leave `position` unchanged.
Vector3f skinPosition(const Vector3f& position, const VertexWeights& weights, std::span<const Affine3f> skinMatrices);

/// Accumulates skin weights per bone.
class WeightAccumulator {
public:
    void addWeights(std::span<const BoneWeight> influences, float factor);

    /// Returns the `maxCount` largest weights, normalized, and resets the accumulator.
    VertexWeights takeLargestWeights(size_t maxCount = 4);

private:
    std::vector<std::pair<BoneIndex, double>> m_sums;
};

}  // namespace rigtailor::garment
