#include "core/formats/fbx/UnityMeta.h"

#include "core/base/FileScope.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/base/TextEncoding.h"

#include <yaml-cpp/yaml.h>

#include <array>

namespace rigtailor::fbx {
namespace {

constexpr Limit unityMetaBytes{"bytes in a Unity .meta file", 8ULL << 20};
constexpr Limit unityHumanBones{"humanoid bones in a Unity .meta file", 256};

/// Converts a name such as "Left Thumb Proximal" to its VRM 1.0 role. Returns an empty string for an unknown name.
std::string convertHumanName(std::string name) {
    std::erase(name, ' ');
    std::string_view part = name;
    const std::string side = part.starts_with("Left") ? "left" : part.starts_with("Right") ? "right" : "";
    part.remove_prefix(side.size());
    if (side.empty()) {
        const bool isKnown =
            std::ranges::contains(std::array{"Hips", "Spine", "Chest", "UpperChest", "Neck", "Head", "Jaw"}, part);
        return isKnown ? toLowerCase(part.substr(0, 1)).append(part.substr(1)) : "";
    }
    // VRM 1.0 names the thumb's joints from the metacarpal.
    if (part == "ThumbProximal" || part == "ThumbIntermediate") {
        return side + (part == "ThumbProximal" ? "ThumbMetacarpal" : "ThumbProximal");
    }
    bool isKnown = std::ranges::contains(
        std::array{"Eye", "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"}, part);
    for (const std::string_view finger : {"Thumb", "Index", "Middle", "Ring", "Little"}) {
        isKnown |= part.starts_with(finger) &&
                   std::ranges::contains(std::array{"Proximal", "Intermediate", "Distal"}, part.substr(finger.size()));
    }
    return isKnown ? side + std::string(part) : "";
}

/// Returns the value of `key`, or a null node if `map` is not a map or lacks it.
YAML::Node findYamlValue(const YAML::Node& map, const char* key) {
    return map.IsMap() && map[key] ? map[key] : YAML::Node();
}

std::optional<double> readYamlNumber(const YAML::Node& map, const char* key) {
    return parseNumber(findYamlValue(map, key).Scalar());
}

Diagnostic makeIgnoredMetaWarning(const SourceLocation& location, std::string_view cause) {
    return makeWarning("fbx.unity-meta", location,
                       "The Unity import settings are ignored, so their scale and humanoid map do not apply: {}. Fix "
                       "or remove this file.",
                       cause);
}

Result<UnityMeta> readModelImporter(const YAML::Node& importer, const fs::path& file, Diagnostics& diagnostics) {
    const YAML::Node meshes = findYamlValue(importer, "meshes");
    const double scale =
        findYamlValue(meshes, "globalScale").IsNull() ? 1 : readYamlNumber(meshes, "globalScale").value_or(0);
    if (scale < 1e-6 || scale > 1e6) {
        diagnostics.push_back(makeIgnoredMetaWarning({file}, "globalScale is not a number from 0.000001 to 1000000"));
        return UnityMeta();
    }
    // Unity 4 has no useFileScale, and puts the unit conversion into globalScale.
    const bool isUnity4 = readYamlNumber(importer, "serializedVersion").value_or(18) <= 16;
    UnityMeta meta{file, static_cast<float>(scale),
                   readYamlNumber(meshes, "useFileScale").value_or(isUnity4 ? 0 : 1) != 0};
    const YAML::Node bones = findYamlValue(findYamlValue(importer, "humanDescription"), "human");
    RT_CHECK(checkLimit(unityHumanBones, bones.size(), {file}));
    for (size_t index = 0; bones.IsSequence() && index < bones.size(); ++index) {
        const std::string role = convertHumanName(findYamlValue(bones[index], "humanName").Scalar());
        if (const std::string bone = findYamlValue(bones[index], "boneName").Scalar(); !role.empty() && !bone.empty()) {
            meta.boneOfRole.emplace(role, bone);
        }
    }
    return meta;
}

}  // namespace

void UnityMeta::declareRoles(Model& model, Diagnostics& diagnostics) const {
    std::vector<std::string> missingNames;
    for (const auto& [role, name] : boneOfRole) {
        if (const std::optional<BoneIndex> bone = model.skeleton.find(name)) {
            model.declaredRoles.emplace(role, *bone);
        } else {
            missingNames.push_back("'" + name + "'");
        }
    }
    if (missingNames.empty()) {
        return;
    }
    const bool isStale = missingNames.size() > model.declaredRoles.size();
    if (isStale) {
        model.declaredRoles.clear();
    }
    diagnostics.push_back(makeWarning("fbx.unity-meta", {file},
                                      "The humanoid map names bones that the model lacks, so {}: {}. Configure the "
                                      "avatar in Unity again, or set the roles in Map.",
                                      isStale ? "it is ignored" : "their roles are empty", formatList(missingNames)));
}

Result<UnityMeta> readUnityMeta(const fs::path& modelFile, ReadContext& context) {
    const std::optional<fs::path> file = context.files.findFile(fs::path(modelFile) += ".meta");
    if (!file) {
        return UnityMeta();
    }
    RT_CHECK(FileScope(modelFile, context.files).checkFile(*file));
    RT_TRY(std::string bytes, context.files.read(*file, unityMetaBytes.maximum + 1));
    RT_CHECK(checkLimit(unityMetaBytes, bytes.size(), {*file}));
    try {
        const YAML::Node root = YAML::Load(decodeText(std::move(bytes)).text);
        return readModelImporter(findYamlValue(root, "ModelImporter"), *file, context.diagnostics);
    } catch (const YAML::Exception& error) {
        context.diagnostics.push_back(makeIgnoredMetaWarning({*file, error.mark.line + 1}, error.msg));
        return UnityMeta();
    }
}

}  // namespace rigtailor::fbx
