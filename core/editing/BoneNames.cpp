#include "core/editing/BoneNames.h"

#include "core/base/Text.h"
#include "core/editing/Edit.h"

#include <set>

namespace rigtailor::editing {
namespace {

void numberDuplicateNames(const Skeleton& skeleton, std::vector<std::string>& names) {
    const std::set<std::string> originalNames(names.begin(), names.end());
    std::map<std::string, int> useCounts;
    for (const bool isJoint : {true, false}) {
        for (BoneIndex bone = 0; bone < skeleton.size() && originalNames.size() < names.size(); ++bone) {
            const std::string name = names[bone];
            if (skeleton.bones[bone].isJoint != isJoint || ++useCounts[name] == 1) {
                continue;
            }
            int& number = useCounts[name];
            while (originalNames.contains(std::format("{}#{}", name, number))) {
                ++number;
            }
            names[bone] = std::format("{}#{}", name, number);
        }
    }
}

}  // namespace

BoneNames::BoneNames(const Skeleton& skeleton) {
    for (const Bone& bone : skeleton.bones) {
        m_storedNames.push_back(bone.name);
        m_displayNames.push_back(toValidUtf8(bone.name));
    }
    for (std::vector<std::string>* names : {&m_storedNames, &m_displayNames}) {
        numberDuplicateNames(skeleton, *names);
        for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
            m_bonesByName.try_emplace((*names)[bone], bone);
        }
    }
}

std::optional<BoneIndex> BoneNames::findBone(std::string_view name) const {
    if (const auto found = m_bonesByName.find(name); found != m_bonesByName.end()) {
        return found->second;
    }
    const auto found =
        std::ranges::find_if(m_displayNames, [&](const auto& item) { return equalsIgnoringCase(item, name); });
    return found == m_displayNames.end() ? std::nullopt
                                         : std::optional(static_cast<BoneIndex>(found - m_displayNames.begin()));
}

Result<BoneIndex> BoneNames::resolveBone(std::string_view key, std::string_view name) const {
    if (const auto bone = findBone(name)) {
        return *bone;
    }
    const std::string_view shortName = name.substr(0, 200);
    return makeError("edit.invalid", {}, "'{}' has the value \"{}\": the model has no such bone. {}", key, shortName,
                     formatNearestNames(shortName));
}

std::string BoneNames::formatNearestNames(std::string_view name) const {
    return m_displayNames.empty() ? "It has no bones at all."
                                  : "The nearest are " + formatList(findNearestNames(name, m_displayNames)) + ".";
}

std::string formatBoneReference(const Skeleton& skeleton, BoneIndex bone) {
    return BoneNames(skeleton).getDisplayName(bone);
}

std::optional<BoneIndex> findBone(const Skeleton& skeleton, std::string_view reference) {
    return BoneNames(skeleton).findBone(reference);
}

Result<BoneIndex> resolveBone(const Skeleton& skeleton, std::string_view key, std::string_view reference) {
    return BoneNames(skeleton).resolveBone(key, reference);
}

}  // namespace rigtailor::editing
