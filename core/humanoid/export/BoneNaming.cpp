#include "core/humanoid/export/BoneNaming.h"

#include "core/base/Text.h"
#include "core/humanoid/matching/Vocabulary.h"

#include <algorithm>
#include <format>
#include <set>

namespace rigtailor::humanoid {
namespace {

/// Indexed by `BodyPart`.
constexpr std::array mixamoNames{"Hips", "Spine",    "Spine1",    "Spine2",    "Neck",       "Head",     "Jaw",
                                 "Eye",  "Shoulder", "Arm",       "ForeArm",   "Hand",       "UpLeg",    "Leg",
                                 "Foot", "ToeBase",  "HandThumb", "HandIndex", "HandMiddle", "HandRing", "HandPinky"};
constexpr std::array unrealNames{"pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head",  "jaw",
                                 "eye",    "clavicle", "upperarm", "lowerarm", "hand",    "thigh", "calf",
                                 "foot",   "ball",     "thumb",    "index",    "middle",  "ring",  "pinky"};

/// A case-insensitive set of names, converted to valid UTF-8 as on export.
class NameRegistry {
public:
    bool contains(std::string_view name) const { return m_names.contains(toLowerCase(toValidUtf8(name))); }

    /// Returns false if `name` is already reserved.
    bool reserveName(std::string_view name) { return m_names.insert(toLowerCase(toValidUtf8(name))).second; }

    std::string reserveNumberedName(const std::string& name) {
        int& number = m_lastNumbers.try_emplace(name, 1).first->second;
        std::string numbered;
        do {
            numbered = std::format("{}_{}", name, ++number);
        } while (!reserveName(numbered));
        return numbered;
    }

private:
    std::set<std::string> m_names;
    std::map<std::string, int> m_lastNumbers;
};

/// Returns the chain from the spine to the top chest if it has unmapped bones and only torso roles; otherwise empty.
std::vector<BoneIndex> findExtendedSpine(const Skeleton& skeleton, const HumanoidMap& map) {
    const BoneIndex base = map[Role::Spine];
    const BoneIndex top = map[map.hasRole(Role::UpperChest) ? Role::UpperChest : Role::Chest];
    if (base == noBone || top == noBone || !skeleton.isAncestor(base, top)) {
        return {};
    }
    std::vector<BoneIndex> bones;
    for (BoneIndex bone = top; bone != skeleton.bones[base].parent; bone = skeleton.bones[bone].parent) {
        bones.insert(bones.begin(), bone);
    }
    const auto count = std::ranges::count_if(bones, [&](BoneIndex bone) { return map.findRole(bone).has_value(); });
    const auto torsoCount = std::ssize(map.collectBones({Role::Spine, Role::Chest, Role::UpperChest}));
    const bool containsChest = !map.hasRole(Role::Chest) || std::ranges::contains(bones, map[Role::Chest]);
    return containsChest && count == torsoCount && count < std::ssize(bones) ? bones : std::vector<BoneIndex>();
}

}  // namespace

std::string getSchemeBoneName(Role role, NamingScheme scheme) {
    if (scheme == NamingScheme::Vrm) {
        return getRoleName(role);
    }
    const auto finger = getFinger(role);
    const auto part = static_cast<size_t>(getBodyPart(role));
    const auto selectBySide = [&](const char* left, const char* right) {
        return getSide(role) == Side::Center ? "" : getSide(role) == Side::Left ? left : right;
    };
    const std::string joint = finger ? std::to_string(getFingerJointIndex(role) + 1) : "";
    return scheme == NamingScheme::Mixamo
               ? std::format("mixamorig:{}{}{}", selectBySide("Left", "Right"), mixamoNames[part], joint)
               : std::format("{}{}{}{}", unrealNames[part], finger ? "_0" : "", joint, selectBySide("_l", "_r"));
}

std::string getPascalCaseName(Role role) {
    std::string name = getRoleName(role);
    name.front() = static_cast<char>(name.front() - 'a' + 'A');
    return name;
}

int getFingerJointIndex(Role role) {
    return static_cast<int>(role) - static_cast<int>(getFingerRole(getSide(role), *getFinger(role), 0));
}

Model applyNamingScheme(Model model, const HumanoidMap& map, NamingScheme scheme) {
    NameRegistry reservedNames;
    for (const Role role : getAllRoles()) {
        reservedNames.reserveName(getSchemeBoneName(role, scheme));
    }
    std::map<BoneIndex, std::string> spineNames;
    if (scheme == NamingScheme::Unreal) {
        for (const BoneIndex bone : findExtendedSpine(model.skeleton, map)) {
            const std::string name = std::format("spine_{:02}", spineNames.size() + 1);
            reservedNames.reserveName(name);
            spineNames[bone] = name;
        }
    }
    NameRegistry usedNames = reservedNames;
    std::vector<std::string*> conflicts;
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        std::string& name = model.skeleton.bones[bone].name;
        if (spineNames.contains(bone)) {
            name = spineNames[bone];
        } else if (const auto role = map.findRole(bone)) {
            name = getSchemeBoneName(*role, scheme);
        } else if (!usedNames.reserveName(name)) {
            conflicts.push_back(&name);
        }
    }
    for (Mesh& mesh : model.meshes) {
        usedNames.reserveName(mesh.name);
        if (reservedNames.contains(mesh.name)) {
            conflicts.push_back(&mesh.name);
        }
    }
    for (std::string* name : conflicts) {
        *name = usedNames.reserveNumberedName(*name);
    }
    return model;
}

}  // namespace rigtailor::humanoid
