#include "core/formats/gltf/reading/UnusedObjects.h"

#include <nlohmann/json.hpp>

#include <set>

namespace rigtailor::gltf {
namespace {

/// Returns the indices of the array at `arrayPath` that are neither in `usedIndices` nor at one of `referencePaths`.
std::vector<int> listUnusedIndices(json& root, KeyPath arrayPath, std::initializer_list<const char*> referencePaths,
                                   std::set<int> usedIndices = {}) {
    for (const char* path : referencePaths) {
        filterPath(root, path, [&](const json& reference) {
            usedIndices.insert(getInteger(reference, {}));
            return true;
        });
    }
    std::vector<int> indices;
    for (int index = 0; index < std::ssize(listItems(root, arrayPath)); ++index) {
        if (!usedIndices.contains(index)) {
            indices.push_back(index);
        }
    }
    return indices;
}

std::set<int> findMaterialTextures(json& root) {
    std::set<int> textures;
    filterPath(root, "materials/[]", [&](json& material) {
        visitObjects(material, [&](const json& object) { textures.insert(getInteger(object, {"index"})); });
        return true;
    });
    return textures;
}

}  // namespace

UnusedObjects findUnusedObjects(json& root, FeatureCounts& features) {
    UnusedObjects unused{.textures = listUnusedIndices(root, {"textures"},
                                                       {"extensions/VRM/meta/texture",
                                                        "extensions/VRM/materialProperties/[]/textureProperties/{}"},
                                                       findMaterialTextures(root)),
                         .images = listUnusedIndices(root, {"images"},
                                                     {"textures/[]/source", "textures/[]/extensions/{}/source",
                                                      "extensions/VRMC_vrm/meta/thumbnailImage"}),
                         .samplers = listUnusedIndices(root, {"samplers"}, {"textures/[]/sampler"}),
                         .cameras = listUnusedIndices(root, {"cameras"}, {"nodes/[]/camera"}),
                         .lights = listUnusedIndices(root, {"extensions", "KHR_lights_punctual", "lights"},
                                                     {"nodes/[]/extensions/KHR_lights_punctual/light"})};
    const auto countObjects = [&](const char* feature, const std::vector<int>& indices) {
        if (!indices.empty()) {
            features[feature] = indices.size();
        }
    };
    countObjects("unused texture", unused.textures);
    countObjects("unused image", unused.images);
    countObjects("unused sampler", unused.samplers);
    countObjects("unused camera", unused.cameras);
    countObjects("unused light", unused.lights);
    return unused;
}

}  // namespace rigtailor::gltf
