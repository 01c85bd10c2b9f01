#include "core/operations/rig/BoneReferences.h"

#include "core/editing/BoneNames.h"
#include "core/pose/PoseSettings.h"
#include "core/spline/SplineSettings.h"

#include <nlohmann/json.hpp>

namespace rigtailor::operations {
namespace {

/// Finds a bone of one edited model in another result of the same unedited model.
class BoneNameConverter {
public:
    BoneNameConverter(const Asset& from, const Asset& to)
        : m_oldNames(from.model->skeleton), m_newNames(to.model->skeleton),
          m_oldIds(from.editCache.findResult(from.edits)->boneIds) {
        for (const auto& [bone, id] : std::views::enumerate(to.editCache.findResult(to.edits)->boneIds)) {
            m_newBones.try_emplace(id, static_cast<BoneIndex>(bone));
        }
    }

    std::optional<std::string> findNewDisplayName(const std::string& name) const {
        return findNewBone(name).transform([&](BoneIndex bone) { return m_newNames.getDisplayName(bone); });
    }

    /// `isStored` selects the file's encoding instead of UTF-8.
    void updateName(std::string& name, bool isStored) const {
        if (const auto bone = findNewBone(name); bone && m_newNames.findBone(name) != bone) {
            name = isStored ? m_newNames.getStoredName(*bone) : m_newNames.getDisplayName(*bone);
        }
    }

private:
    std::optional<BoneIndex> findNewBone(const std::string& name) const {
        const std::optional<BoneIndex> oldBone = m_oldNames.findBone(name);
        const auto found = oldBone ? m_newBones.find(m_oldIds[*oldBone]) : m_newBones.end();
        return found == m_newBones.end() ? std::nullopt : std::optional(found->second);
    }

    editing::BoneNames m_oldNames;
    editing::BoneNames m_newNames;
    std::vector<editing::BoneId> m_oldIds;
    std::map<editing::BoneId, BoneIndex> m_newBones;
};

/// Updates each value of the type `Bone` in `value`, unless it names a role.
void updateBoneValues(const Schema& schema, Json& value, const BoneNameConverter& converter) {
    if (schema.type == ValueType::Bone && value.is_string() && !humanoid::parseRole(value.get<std::string>())) {
        converter.updateName(value.get_ref<std::string&>(), false);
    }
    for (const Schema& child : schema.children) {
        if (schema.type == ValueType::Object && value.contains(child.key)) {
            updateBoneValues(child, value[child.key], converter);
        } else if (schema.type == ValueType::Variant && matchesSchema(child, value)) {
            updateBoneValues(child, value, converter);
            break;
        } else if ((schema.type == ValueType::Array || schema.type == ValueType::Map) && value.is_structured()) {
            for (Json& item : value) {
                updateBoneValues(child, item, converter);
            }
        }
    }
}

}  // namespace

RoleNames convertRoleOverrides(const ProjectModel& settings, const Asset& from, const Asset& to) {
    const BoneNameConverter converter(from, to);
    RoleNames roles;
    for (const auto& [role, bone] : settings.map.value_or(StoredMap()).overrides) {
        if (const auto name = bone.empty() ? bone : converter.findNewDisplayName(bone);
            name && humanoid::parseRole(role)) {
            roles[role] = *name;
        }
    }
    return roles;
}

void updateBoneReferences(ProjectModel& settings, const Asset& from, const Asset& to) {
    const BoneNameConverter converter(from, to);
    if (settings.map) {
        for (RoleNames* roles : {&settings.map->detected, &settings.map->overrides}) {
            for (std::string& name : *roles | std::views::values) {
                converter.updateName(name, true);
            }
        }
    }
    // An invalid section stays as it is stored.
    if (const auto layers = settings.pose.get(); layers && !settings.pose.isEmpty()) {
        Json json = serialize(*layers);
        updateBoneValues(pose::PoseSettings::getSchema(), json, converter);
        settings.pose.set(deserialize<pose::PoseSettings>(json));
    }
    if (auto rig = settings.spline.get(); rig && !rig->options.chain.empty()) {
        for (std::string& name : rig->options.chain) {
            converter.updateName(name, false);
        }
        settings.spline.set(*std::move(rig));
    }
}

}  // namespace rigtailor::operations
