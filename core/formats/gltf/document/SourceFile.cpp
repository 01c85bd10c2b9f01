#include "core/formats/gltf/document/SourceFile.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {

const json& getDefinition(const SourceObject* source) {
    static const json nullValue;
    return source != nullptr ? *source->definition : nullValue;
}

void countExtensions(const json& definition, FeatureCounts& features) {
    constexpr std::string_view typedExtensions[] = {"KHR_lights_punctual",  "KHR_materials_emissive_strength",
                                                    "KHR_materials_unlit",  "KHR_node_visibility",
                                                    "VRMC_materials_mtoon", "VRMC_springBone"};
    const json& extensions = findMember(definition, {"extensions"});
    for (auto extension = extensions.begin(); extensions.is_object() && extension != extensions.end(); ++extension) {
        if (!std::ranges::contains(typedExtensions, extension.key())) {
            ++features[extension.key()];
        }
    }
}

}  // namespace rigtailor::gltf
