#include "core/formats/gltf/reading/WeightReader.h"

#include "core/formats/gltf/document/GltfErrors.h"
#include "core/model/BoneWeight.h"

namespace rigtailor::gltf {
namespace {

struct WeightSet {
    std::vector<float> joints;
    std::vector<float> weights;
};

Result<std::vector<WeightSet>> readWeightSets(const VertexLayout& layout, AccessorReader& accessors) {
    std::vector<WeightSet> sets;
    while (true) {
        const std::string index = std::to_string(sets.size());
        WeightSet set;
        RT_TRY(set.joints, readVertexAttribute(layout, accessors, selectAttribute("JOINTS_" + index), 4));
        RT_TRY(set.weights, readVertexAttribute(layout, accessors, selectAttribute("WEIGHTS_" + index), 4));
        if (set.joints.size() != set.weights.size()) {
            return makeParseError(layout.location, "The mesh '{0}' has only one of JOINTS_{1} and WEIGHTS_{1}",
                                  layout.meshName, index);
        }
        if (set.joints.empty()) {
            return sets;
        }
        sets.push_back(std::move(set));
    }
}

/// Fills `influences` with each weighted joint once. `weightOfJoint` is all zeros before and after. Returns
/// false if a weight is not finite or a joint index is out of range.
bool collectInfluences(std::span<const WeightSet> sets, size_t vertex, std::vector<float>& weightOfJoint,
                       std::vector<BoneWeight>& influences) {
    influences.clear();
    for (const WeightSet& set : sets) {
        for (size_t influenceIndex = vertex * 4; influenceIndex < vertex * 4 + 4; ++influenceIndex) {
            const float joint = set.joints[influenceIndex];
            const float weight = set.weights[influenceIndex];
            if (weight <= 0) {
                continue;  // The joint index of an unused slot is arbitrary.
            }
            if (!std::isfinite(weight) || !(joint >= 0 && joint < static_cast<float>(weightOfJoint.size()))) {
                return false;
            }
            const auto index = static_cast<std::uint16_t>(joint);
            if (weightOfJoint[index] == 0) {
                influences.push_back({index});
            }
            weightOfJoint[index] += weight;
        }
    }
    for (BoneWeight& influence : influences) {
        influence.weight = std::exchange(weightOfJoint[influence.bone], 0.0F);
    }
    return true;
}

void compactInfluences(Skin& skin, size_t vertexCount, size_t width) {
    const size_t oldWidth = std::exchange(skin.influencesPerVertex, static_cast<int>(width));
    for (size_t vertex = 1; width < oldWidth && vertex < vertexCount; ++vertex) {
        for (size_t influenceIndex = 0; influenceIndex < width; ++influenceIndex) {
            skin.jointIndices[vertex * width + influenceIndex] = skin.jointIndices[vertex * oldWidth + influenceIndex];
            skin.weights[vertex * width + influenceIndex] = skin.weights[vertex * oldWidth + influenceIndex];
        }
    }
    skin.jointIndices.resize(vertexCount * width);
    skin.weights.resize(vertexCount * width);
}

}  // namespace

Result<Skin> readWeights(const VertexLayout& layout, AccessorReader& accessors, size_t jointCount) {
    RT_TRY(const std::vector<WeightSet> sets, readWeightSets(layout, accessors));
    if (sets.empty()) {
        return Skin{};
    }
    const size_t width = sets.size() * 4;
    Skin skin{.influencesPerVertex = static_cast<int>(width),
              .jointIndices = std::vector<std::uint16_t>(layout.vertexCount * width),
              .weights = std::vector<float>(layout.vertexCount * width)};
    std::vector<float> weightOfJoint(jointCount);
    std::vector<BoneWeight> influences;
    size_t maxCount = layout.vertexCount > 0 ? 1 : 0;
    for (size_t vertex = 0; vertex < layout.vertexCount; ++vertex) {
        if (!collectInfluences(sets, vertex, weightOfJoint, influences)) {
            return makeParseError(layout.location, "Vertex {} of the mesh '{}' has an invalid weight or joint index",
                                  vertex, layout.meshName);
        }
        setVertexWeights(skin, vertex, influences);
        maxCount = std::max(maxCount, influences.size());
    }
    compactInfluences(skin, layout.vertexCount, maxCount);
    return skin;
}

}  // namespace rigtailor::gltf
