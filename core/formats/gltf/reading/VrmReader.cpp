#include "core/formats/gltf/reading/VrmReader.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

constexpr Limit expressionBindingLimit{"morph target bindings of expressions", 1'000'000};

/// Converts the VRM 0 and draft VRMA thumb roles (proximal, intermediate, distal) in `nodeOfRole` to VRM 1.0.
void renameLegacyThumbRoles(std::map<std::string, int>& nodeOfRole, bool isVrm0) {
    for (const std::string thumb : {"leftThumb", "rightThumb"}) {
        if (!isVrm0 && !nodeOfRole.contains(thumb + "Intermediate")) {
            continue;
        }
        for (const auto& [from, to] : {std::pair{"Proximal", "Metacarpal"}, std::pair{"Intermediate", "Proximal"}}) {
            if (auto entry = nodeOfRole.extract(thumb + from)) {
                entry.key() = thumb + to;
                nodeOfRole.insert(std::move(entry));
            }
        }
    }
}

ModelMetadata readVrm0Metadata(const json& meta) {
    ModelMetadata metadata{.title = getString(meta, {"title"}), .license = getString(meta, {"licenseName"})};
    if (std::string author = getString(meta, {"author"}); !author.empty()) {
        metadata.authors.push_back(std::move(author));
    }
    // VRoid Hub states its conditions in the query of a URL.
    const std::string urls = getString(meta, {"otherLicenseUrl"}) + getString(meta, {"otherPermissionUrl"});
    metadata.forbidsRedistribution =
        metadata.license == "Redistribution_Prohibited" || urls.contains("redistribution=disallow");
    metadata.forbidsModification = metadata.license.ends_with("_ND") || urls.contains("modification=disallow");
    if (const std::string url = getString(meta, {"otherLicenseUrl"}); metadata.license == "Other" && !url.empty()) {
        metadata.license = url;
    }
    return metadata;
}

ModelMetadata readVrm1Metadata(const json& meta) {
    const std::string modification = getString(meta, {"modification"}, "prohibited");
    ModelMetadata metadata{.title = getString(meta, {"name"}),
                           .copyright = getString(meta, {"copyrightInformation"}),
                           .license = getString(meta, {"licenseUrl"}),
                           // "allowModification" forbids the redistribution of a modified avatar.
                           .forbidsRedistribution =
                               !getBoolean(meta, {"allowRedistribution"}) || modification == "allowModification",
                           .forbidsModification = modification == "prohibited"};
    for (const json& author : listItems(meta, {"authors"})) {
        metadata.authors.push_back(getString(author, {}));
    }
    return metadata;
}

/// Returns the expressions without bindings.
std::vector<Expression> listExpressions(const std::shared_ptr<const SourceFile>& file) {
    std::vector<Expression> expressions;
    const auto addExpression = [&](std::string name, bool isPreset, const json& definition) {
        expressions.push_back({.name = std::move(name),
                               .isPreset = isPreset,
                               .isBinary = getBoolean(definition, {"isBinary"}),
                               .formatData = createSource(file, definition)});
    };
    if (file->vrmVersion == VrmVersion::Vrm0) {
        for (const json& group :
             listItems(*file->root, {"extensions", "VRM", "blendShapeMaster", "blendShapeGroups"})) {
            const auto presets = listVrm0Presets();
            const auto preset = std::ranges::find(presets, getString(group, {"presetName"}),
                                                  [](const auto& names) { return names.second; });
            const bool isPreset = preset != presets.end();
            addExpression(isPreset ? std::string(preset->first) : getString(group, {"name"}), isPreset, group);
        }
        return expressions;
    }
    for (const char* kind : {"preset", "custom"}) {
        const json& group = findMember(*file->root, {"extensions", "VRMC_vrm", "expressions", kind});
        for (auto item = group.begin(); group.is_object() && item != group.end(); ++item) {
            addExpression(item.key(), std::string_view(kind) == "preset", *item);
        }
    }
    return expressions;
}

}  // namespace

VrmVersion detectVrmVersion(const json& root) {
    const json& extensions = findMember(root, {"extensions"});
    return extensions.contains("VRMC_vrm") ? VrmVersion::Vrm1
           : extensions.contains("VRM")    ? VrmVersion::Vrm0
                                           : VrmVersion::None;
}

std::map<std::string, int> readHumanoid(const json& root) {
    std::map<std::string, int> nodeOfRole;
    for (const char* name : {"VRMC_vrm", "VRM", "VRMC_vrm_animation"}) {
        const json& extension = findMember(root, {"extensions", name});
        if (extension.is_null()) {
            continue;
        }
        const json& bones = findMember(extension, {"humanoid", "humanBones"});
        for (auto bone = bones.begin(); bone != bones.end(); ++bone) {
            const std::string role = bones.is_object() ? bone.key() : getString(*bone, {"bone"});
            if (const int node = getInteger(*bone, {"node"}); node >= 0 && !role.empty()) {
                nodeOfRole.emplace(role, node);
            }
        }
        renameLegacyThumbRoles(nodeOfRole, std::string_view(name) == "VRM");
        break;
    }
    return nodeOfRole;
}

std::string toVrm0Role(std::string role) {
    if (const size_t position = role.find("ThumbProximal"); position != std::string::npos) {
        role.replace(position, std::string::npos, "ThumbIntermediate");
    } else if (role.ends_with("ThumbMetacarpal")) {
        role.replace(role.find("Metacarpal"), std::string::npos, "Proximal");
    }
    return role;
}

ModelMetadata readMetadata(const json& root) {
    ModelMetadata metadata;
    if (const VrmVersion version = detectVrmVersion(root); version == VrmVersion::Vrm0) {
        metadata = readVrm0Metadata(findMember(root, {"extensions", "VRM", "meta"}));
    } else if (version == VrmVersion::Vrm1) {
        metadata = readVrm1Metadata(findMember(root, {"extensions", "VRMC_vrm", "meta"}));
    }
    metadata.copyright = getString(root, {"asset", "copyright"}, metadata.copyright);
    return metadata;
}

std::span<const std::pair<std::string_view, std::string_view>> listVrm0Presets() {
    static constexpr std::pair<std::string_view, std::string_view> presets[] = {{"neutral", "neutral"},
                                                                                {"aa", "a"},
                                                                                {"ih", "i"},
                                                                                {"ou", "u"},
                                                                                {"ee", "e"},
                                                                                {"oh", "o"},
                                                                                {"blink", "blink"},
                                                                                {"blinkLeft", "blink_l"},
                                                                                {"blinkRight", "blink_r"},
                                                                                {"happy", "joy"},
                                                                                {"angry", "angry"},
                                                                                {"sad", "sorrow"},
                                                                                {"relaxed", "fun"},
                                                                                {"lookUp", "lookup"},
                                                                                {"lookDown", "lookdown"},
                                                                                {"lookLeft", "lookleft"},
                                                                                {"lookRight", "lookright"}};
    return presets;
}

Status readExpressions(const Document& document, const std::shared_ptr<const SourceFile>& file,
                       std::span<const int> meshOfNode, Model& model) {
    const bool isVrm0 = file->vrmVersion == VrmVersion::Vrm0;
    // A VRM 0 binding names a mesh, and so applies to each of its nodes.
    std::map<int, std::vector<int>> meshesOfTarget;
    for (int node = 0; node < std::ssize(meshOfNode); ++node) {
        if (meshOfNode[node] >= 0) {
            meshesOfTarget[isVrm0 ? document.gltf.nodes[node].mesh : node].push_back(meshOfNode[node]);
        }
    }
    model.expressions = listExpressions(file);
    size_t bindingCount = 0;
    for (Expression& expression : model.expressions) {
        const json& definition = getDefinition(findSource(expression.formatData));
        for (const json& bind : listItems(definition, {isVrm0 ? "binds" : "morphTargetBinds"})) {
            const std::vector<int>& meshes = meshesOfTarget[getInteger(bind, {isVrm0 ? "mesh" : "node"})];
            const int morph =
                meshes.empty() ? -1 : getIndex(bind, {"index"}, model.meshes[meshes.front()].morphs.size());
            if (morph < 0) {
                ++model.unreadFeatures["expression binding"];
                continue;
            }
            bindingCount += meshes.size();
            RT_CHECK(checkLimit(expressionBindingLimit, bindingCount, document.location));
            for (const int mesh : meshes) {
                expression.bindings.push_back({mesh, morph, getFloat(bind, {"weight"}, 0) / (isVrm0 ? 100.0F : 1.0F)});
            }
        }
    }
    return {};
}

}  // namespace rigtailor::gltf
