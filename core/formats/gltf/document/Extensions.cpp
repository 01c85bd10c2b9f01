#include "core/formats/gltf/document/Extensions.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// Whether the reader decodes the extension `name`, so that an export does not need it.
bool isDecodedExtension(std::string_view name) {
    return name == "KHR_draco_mesh_compression" || name == "EXT_meshopt_compression" ||
           name == "KHR_meshopt_compression" || name == "KHR_mesh_quantization";
}

/// Whether the writer knows every index in the extension `name`.
bool isKnownExtension(std::string_view name) {
    constexpr std::string_view names[] = {"EXT_mesh_gpu_instancing",
                                          "EXT_texture_avif",
                                          "EXT_texture_webp",
                                          "KHR_animation_pointer",
                                          "KHR_lights_punctual",
                                          "KHR_texture_basisu",
                                          "KHR_texture_transform",
                                          "KHR_xmp",
                                          "KHR_xmp_json_ld",
                                          "MSFT_texture_dds",
                                          "VRM",
                                          "VRMC_node_constraint",
                                          "VRMC_springBone",
                                          "VRMC_springBone_extended_collider",
                                          "VRMC_springBone_limit",
                                          "VRMC_vrm",
                                          "VRMC_vrm_animation"};
    return std::ranges::contains(names, name) || name.starts_with("KHR_materials_") ||
           name.starts_with("VRMC_materials_");
}

/// Whether a file that requires the extension `name` can be read. Shading and interaction do not affect the rig.
bool isSupportedExtension(std::string_view name) {
    constexpr std::string_view prefixes[] = {"KHR_texture_", "EXT_texture_", "KHR_lights_", "KHR_node_", "VRM"};
    return isDecodedExtension(name) || isKnownExtension(name) ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

std::vector<std::string> readExtensionNames(const json& root, const char* key) {
    std::vector<std::string> names;
    for (const json& name : listItems(root, {key})) {
        if (name.is_string()) {
            names.push_back(name.get<std::string>());
        }
    }
    return names;
}

bool mayHoldIndex(const json& value) {
    return value.is_structured() ? std::any_of(value.begin(), value.end(), mayHoldIndex) : value.is_number_unsigned();
}

/// Removes the array `key` from `owner`, and counts the extensions and extras of its items in `lostFeatures`.
void removeRebuiltArray(json& owner, const char* key, FeatureCounts& lostFeatures) {
    const auto array = owner.find(key);
    if (array == owner.end()) {
        return;
    }
    visitObjects(*array, [&](json& object) {
        if (!findMember(object, {"extras"}).empty()) {
            ++lostFeatures[std::format("extras of {}", key)];
        }
        filterExtensions(object, [&](const std::string& name, const json&) {
            if (!isDecodedExtension(name) && name != "KHR_animation_pointer") {
                ++lostFeatures[name];
            }
            return false;
        });
    });
    owner.erase(array);
}

}  // namespace

Status checkExtensions(const json& root, const SourceLocation& location, Diagnostics& diagnostics) {
    std::vector<std::string> unsupported = readExtensionNames(root, "extensionsRequired");
    std::erase_if(unsupported, isSupportedExtension);
    if (!unsupported.empty()) {
        return makeError("gltf.unsupported-extension", location,
                         "The file needs {}, which RigTailor cannot read. Export it without that extension.",
                         formatList(unsupported));
    }
    if (std::ranges::contains(readExtensionNames(root, "extensionsUsed"), "MSFT_lod")) {
        diagnostics.push_back(
            makeWarning("gltf.ignored-extension", location,
                        "MSFT_lod is not supported, so every mesh is shown once. Export without it."));
    }
    return {};
}

void resolveAnimationPointers(json& root) {
    filterPath(root, "animations/[]/channels/[]/target", [](json& target) {
        constexpr std::string_view corePaths[] = {"translation", "rotation", "scale", "weights"};
        const std::string pointer = getString(target, {"extensions", "KHR_animation_pointer", "pointer"});
        const std::vector<std::string_view> segments = split(pointer, '/');
        if (segments.size() == 4 && segments[1] == "nodes" && std::ranges::contains(corePaths, segments[3])) {
            target = {{"node", parseInteger(segments[2]).value_or(-1)}, {"path", std::string(segments[3])}};
        }
        return true;
    });
}

FeatureCounts removeUncopiedData(json& root) {
    FeatureCounts lostFeatures;
    for (const char* key : {"accessors", "bufferViews", "buffers"}) {
        removeRebuiltArray(root, key, lostFeatures);
    }
    filterPath(root, "animations/[]", [&](json& animation) {
        removeRebuiltArray(animation, "channels", lostFeatures);
        removeRebuiltArray(animation, "samplers", lostFeatures);
        return true;
    });
    visitObjects(root, [&](json& object) {
        filterExtensions(object, [&](const std::string& name, const json& value) {
            if (isDecodedExtension(name)) {
                return false;
            }
            const bool isCopied = isKnownExtension(name) || !mayHoldIndex(value);
            if (!isCopied) {
                ++lostFeatures[name];
            }
            return isCopied;
        });
    });
    return lostFeatures;
}

bool isVrmExtension(std::string_view name) {
    return name == "VRM" || name.starts_with("VRMC_");
}

}  // namespace rigtailor::gltf
