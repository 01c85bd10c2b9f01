#include "core/model/Reindexing.h"

namespace rigtailor::inline model {
namespace {

/// Removes each of `items` for which `isKept` is false. Returns the new index of each item, or -1.
template <class Item>
std::vector<int> compactItems(std::vector<Item>& items, const std::vector<bool>& isKept) {
    std::vector<int> newIndices(items.size(), -1);
    std::vector<Item> keptItems;
    for (size_t index = 0; index < items.size(); ++index) {
        if (isKept[index]) {
            newIndices[index] = static_cast<int>(keptItems.size());
            keptItems.push_back(std::move(items[index]));
        }
    }
    items = std::move(keptItems);
    return newIndices;
}

/// Keeps only the `items` that one of `references` points at, and updates `references`. A reference may be -1.
template <class Item>
void keepReferencedItems(std::vector<Item>& items, std::vector<int*> references) {
    std::erase_if(references, [](const int* reference) { return *reference < 0; });
    std::vector<bool> isKept(items.size());
    for (const int* reference : references) {
        isKept[*reference] = true;
    }
    const std::vector<int> newIndices = compactItems(items, isKept);
    for (int* reference : references) {
        *reference = newIndices[*reference];
    }
}

}  // namespace

void removeMeshes(Model& model, const std::vector<bool>& isKept) {
    const std::vector<int> newIndices = compactItems(model.meshes, isKept);
    const auto reindex = [&](auto& references, auto getMesh) {
        for (auto& reference : references) {
            std::invoke(getMesh, reference) = newIndices[std::invoke(getMesh, reference)];
        }
        std::erase_if(references, [&](auto& reference) { return std::invoke(getMesh, reference) < 0; });
    };
    for (Clip& clip : model.clips) {
        reindex(clip.morphs, &MorphTrack::mesh);
    }
    for (Expression& expression : model.expressions) {
        reindex(expression.bindings, &MorphBinding::mesh);
    }
    for (BodyGroup& group : model.bodyGroups) {
        for (Submodel& submodel : group.submodels) {
            reindex(submodel.meshes, std::identity());
        }
    }
}

void removeUnusedMaterials(Model& model) {
    std::vector<int*> materialIndices;
    for (Mesh& mesh : model.meshes) {
        for (MeshPart& part : mesh.parts) {
            materialIndices.push_back(&part.material);
        }
    }
    keepReferencedItems(model.materials, std::move(materialIndices));
    std::vector<int*> textureIndices;
    for (Material& material : model.materials) {
        textureIndices.append_range(listTextureIndices(material));
    }
    keepReferencedItems(model.textures, std::move(textureIndices));
}

}  // namespace rigtailor::inline model
