#include "core/model/BoneWeight.h"

#include <algorithm>

namespace rigtailor::inline model {

void sortByDescendingWeight(std::span<BoneWeight> influences) {
    std::ranges::sort(influences, {}, [](const BoneWeight& entry) { return std::pair(-entry.weight, entry.bone); });
}

void setVertexWeights(Skin& skin, size_t vertex, std::span<BoneWeight> influences) {
    sortByDescendingWeight(influences);
    double sum = 0;
    for (const BoneWeight& influence : influences) {
        sum += influence.weight;
    }
    size_t index = vertex * skin.influencesPerVertex;
    if (sum <= 0) {
        skin.weights[index] = 1;
        skin.unweightedVertices.push_back(static_cast<std::uint32_t>(vertex));
        return;
    }
    for (const auto& [joint, weight] : influences) {
        skin.jointIndices[index] = static_cast<std::uint16_t>(joint);
        skin.weights[index++] = static_cast<float>(weight / sum);
    }
}

}  // namespace rigtailor::inline model
