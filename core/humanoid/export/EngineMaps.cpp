#include "core/humanoid/export/EngineMaps.h"

#include "core/base/Text.h"
#include "core/humanoid/export/BoneNaming.h"

#include <algorithm>

namespace rigtailor::humanoid {
namespace {

using NameConverter = std::string (*)(std::string_view);

std::string toGodotName(std::string_view name) {
    std::string converted = toValidUtf8(name);
    std::ranges::replace_if(converted, [](char letter) { return letter == ':' || letter == '/'; }, '_');
    return converted;
}

void reportAmbiguousNames(const Skeleton& skeleton, const HumanoidMap& map, NameConverter convertName,
                          std::string_view engine, Diagnostics& diagnostics) {
    std::map<std::string, int> useCounts;
    for (const Bone& bone : skeleton.bones) {
        ++useCounts[convertName(bone.name)];
    }
    for (const Role role : getAllRoles()) {
        const std::string name = map.hasRole(role) ? skeleton.bones[map[role]].name : "";
        if (map.hasRole(role) && (useCounts[convertName(name)] > 1 || !isValidUtf8(name))) {
            diagnostics.push_back(makeWarning("map.ambiguous-name", {},
                                              "{} may not find the {}, because its name '{}' is {}. Rename the bone, "
                                              "or export a GLB with renamed bones and map that.",
                                              engine, formatRole(role), name,
                                              isValidUtf8(name) ? "used more than once" : "not UTF-8")
                                      .attachBone(name));
        }
    }
}

/// These escapes are valid in both Godot resources and YAML. Other UTF-8 is written unescaped, except U+0085, U+2028
/// and U+2029, which are line breaks in YAML 1.1.
std::string quoteString(std::string_view utf8) {
    std::string text = "\"";
    for (size_t index = 0; index < utf8.size(); ++index) {
        const auto byte = static_cast<unsigned char>(utf8[index]);
        const std::string_view rest = utf8.substr(index);
        if (byte < 0x20 || byte == 0x7F) {
            text += std::format("\\u{:04X}", byte);
        } else if (byte == 0xC2 && static_cast<unsigned char>(rest[1]) < 0xA0) {
            text += std::format("\\u{:04X}", static_cast<unsigned char>(utf8[++index]));
        } else if (rest.starts_with("\u2028") || rest.starts_with("\u2029")) {
            text += rest.starts_with("\u2028") ? "\\u2028" : "\\u2029";
            index += 2;
        } else {
            text += byte == '"' || byte == '\\' ? "\\" : "";
            text += utf8[index];
        }
    }
    return text + '"';
}

std::string formatYamlScalar(std::string_view name) {
    const std::string lower = toLowerCase(name);
    constexpr std::array keywords{"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
    const bool isPlain = !lower.empty() && lower.front() >= 'a' && lower.front() <= 'z' &&
                         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.-: ") == std::string::npos &&
                         !lower.contains(": ") && lower.back() != ':' && lower.back() != ' ' &&
                         std::ranges::find(keywords, lower) == keywords.end();
    return isPlain ? std::string(name) : quoteString(toValidUtf8(name));
}

/// Returns Unity's name for `role`. Only finger names contain spaces, and the thumb uses the finger joint names.
std::string getUnityHumanName(Role role) {
    const auto finger = getFinger(role);
    if (!finger) {
        return getPascalCaseName(role);
    }
    constexpr std::array fingers{"Thumb", "Index", "Middle", "Ring", "Little"};
    constexpr std::array joints{"Proximal", "Intermediate", "Distal"};
    return std::format("{} {} {}", getSide(role) == Side::Left ? "Left" : "Right",
                       fingers[static_cast<size_t>(*finger)], joints[getFingerJointIndex(role)]);
}

BoneIndex findRootJoint(const Skeleton& skeleton, const HumanoidMap& map) {
    BoneIndex root = noBone;
    for (BoneIndex bone = map[Role::Hips]; bone != noBone; bone = skeleton.bones[bone].parent) {
        root = skeleton.bones[bone].isJoint && !map.findRole(bone) ? bone : root;
    }
    return root;
}

}  // namespace

std::string serializeGodotBoneMap(const Skeleton& skeleton, const HumanoidMap& map, Diagnostics& diagnostics) {
    reportAmbiguousNames(skeleton, map, toGodotName, "Godot", diagnostics);
    std::string text = "[gd_resource type=\"BoneMap\" load_steps=2 format=3]\n\n"
                       "[sub_resource type=\"SkeletonProfileHumanoid\" id=\"SkeletonProfileHumanoid_1\"]\n\n"
                       "[resource]\n"
                       "profile = SubResource(\"SkeletonProfileHumanoid_1\")\n";
    const auto addEntry = [&](std::string_view key, BoneIndex bone) {
        text += std::format("bone_map/{} = &{}\n", key,
                            quoteString(bone == noBone ? "" : toGodotName(skeleton.bones[bone].name)));
    };
    addEntry("Root", findRootJoint(skeleton, map));
    for (const Role role : getAllRoles()) {
        addEntry(getPascalCaseName(role), map[role]);
    }
    return text;
}

std::string serializeUnityTemplate(const Skeleton& skeleton, const HumanoidMap& map, std::string_view assetName,
                                   Diagnostics& diagnostics) {
    reportAmbiguousNames(skeleton, map, toValidUtf8, "Unity", diagnostics);
    std::map<std::string, BoneIndex> bones;
    for (const Role role : getAllRoles()) {
        if (map.hasRole(role)) {
            bones[getUnityHumanName(role)] = map[role];
        }
    }
    std::string text = "%YAML 1.1\n"
                       "%TAG !u! tag:unity3d.com,2011:\n"
                       "--- !u!1105 &110500000\n"
                       "HumanTemplate:\n"
                       "  m_ObjectHideFlags: 0\n"
                       "  m_CorrespondingSourceObject: {fileID: 0}\n"
                       "  m_PrefabInstance: {fileID: 0}\n"
                       "  m_PrefabAsset: {fileID: 0}\n";
    text += std::format("  m_Name: {}\n  m_BoneTemplate:{}\n", formatYamlScalar(assetName), bones.empty() ? " {}" : "");
    for (const auto& [humanName, bone] : bones) {
        text += std::format("    {}: {}\n", humanName, formatYamlScalar(skeleton.bones[bone].name));
    }
    return text;
}

}  // namespace rigtailor::humanoid
