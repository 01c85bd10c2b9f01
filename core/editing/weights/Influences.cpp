#include "core/editing/weights/Influences.h"

#include <algorithm>

namespace rigtailor::editing {

int getInfluenceLimit(FileFormat format) {
    return isSourceFormat(format) ? 3 : 4;
}

float getBoneWeight(std::span<const BoneWeight> influences, BoneIndex bone) {
    const auto found = std::ranges::find(influences, bone, &BoneWeight::bone);
    return found == influences.end() ? 0 : found->weight;
}

void addInfluences(Influences& sum, std::span<const BoneWeight> influences, float factor) {
    for (const auto& [bone, weight] : influences) {
        if (const float amount = weight * factor; amount > 0) {
            const auto found = std::ranges::find(sum, bone, &BoneWeight::bone);
            (found == sum.end() ? sum.emplace_back(bone, 0.0F) : *found).weight += amount;
        }
    }
}

void normalizeInfluences(Influences& influences, size_t maxCount) {
    sortByDescendingWeight(influences);
    influences.resize(std::min(maxCount, influences.size()));
    while (influences.size() > 1 && influences.back().weight < minInfluenceWeight * influences.front().weight) {
        influences.pop_back();
    }
    float total = 0;
    for (const BoneWeight& influence : influences) {
        total += influence.weight;
    }
    for (BoneWeight& influence : influences) {
        influence.weight /= total;
    }
}

}  // namespace rigtailor::editing
