#include "core/garment/VertexWeights.h"

#include <algorithm>

namespace rigtailor::garment {

Vector3f skinPosition(const Vector3f& position, const VertexWeights& weights, std::span<const Affine3f> skinMatrices) {
    Vector3f skinned = position;
    for (const auto& [bone, weight] : weights) {
        if (weight > 0) {
            skinned += weight * (skinMatrices[bone] * position - position);
        }
    }
    return skinned;
}

void WeightAccumulator::addWeights(std::span<const BoneWeight> influences, float factor) {
    for (const auto& [bone, weight] : influences) {
        if (const double amount = double{weight} * factor; amount > 0) {
            const auto found = std::ranges::find(m_sums, bone, &std::pair<BoneIndex, double>::first);
            (found == m_sums.end() ? m_sums.emplace_back(bone, 0) : *found).second += amount;
        }
    }
}

VertexWeights WeightAccumulator::takeLargestWeights(size_t maxCount) {
    std::ranges::sort(m_sums, {}, [](const auto& sum) { return std::pair(-sum.second, sum.first); });
    m_sums.resize(std::min(maxCount, m_sums.size()));
    double total = 0;
    for (const auto& [bone, sum] : m_sums) {
        total += sum;
    }
    VertexWeights weights;
    for (size_t index = 0; index < m_sums.size(); ++index) {
        weights[index] = {m_sums[index].first, static_cast<float>(m_sums[index].second / total)};
    }
    m_sums.clear();
    return weights;
}

}  // namespace rigtailor::garment
