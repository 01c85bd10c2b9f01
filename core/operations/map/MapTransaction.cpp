#include "core/operations/map/MapTransaction.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/humanoid/export/MapFile.h"

namespace rigtailor::operations {

using namespace humanoid;

MapTransaction::MapTransaction(LoadedModel loaded)
    : m_loaded(std::move(loaded)), m_names(model().skeleton),
      m_original(*computeEffectiveMap(model(), m_loaded.settings.map)) {
    m_loaded.settings.map = m_loaded.settings.map.value_or(StoredMap());
    storeDetection(m_original.detected);
}

void MapTransaction::storeDetection(const HumanoidMap& detected) {
    storedMap().detected.clear();
    for (const Role role : getAllRoles()) {
        if (detected.hasRole(role)) {
            storedMap().detected[getRoleName(role)] = m_names.getStoredName(detected[role]);
        }
    }
}

void MapTransaction::overrideUnlessDetected(Role role, BoneIndex bone) {
    if (bone == m_original.detected[role]) {
        storedMap().overrides.erase(getRoleName(role));
    } else {
        storedMap().overrides[getRoleName(role)] = m_names.getStoredName(bone);
    }
}

void MapTransaction::assignRole(Role role, BoneIndex bone) {
    const BoneCandidate& matched = m_original.match.roles[role].selected;
    if (bone != noBone && bone == matched.bone && matched.confidence < lowConfidenceThreshold) {
        storedMap().overrides[getRoleName(role)] = m_names.getStoredName(bone);
    } else {
        overrideUnlessDetected(role, bone);
    }
}

void MapTransaction::assignChangedRoles(const HumanoidMap& map) {
    for (const Role role : getAllRoles()) {
        if (map[role] != m_original.map[role]) {
            overrideUnlessDetected(role, map[role]);
        }
    }
}

void MapTransaction::swapSides() {
    const RoleNames oldOverrides = storedMap().overrides;
    const auto isBoneMissing = [&](Role role) {
        return oldOverrides.contains(getRoleName(role)) && !m_original.isOverridden[role];
    };
    for (const Role role : getAllRoles()) {
        const Role oppositeRole = getMirrorRole(role);
        if (isBoneMissing(oppositeRole)) {
            storedMap().overrides[getRoleName(role)] = oldOverrides.at(getRoleName(oppositeRole));
        } else if (isBoneMissing(role) || m_original.map[oppositeRole] != m_original.map[role]) {
            overrideUnlessDetected(role, m_original.map[oppositeRole]);
        }
    }
}

Status MapTransaction::loadFile(const fs::path& file) {
    FileSource files;
    RT_TRY(const MapFile loaded, readMapFile(file, files));
    storedMap().profile = getProfileName(loaded.profile);
    std::vector<std::string> missingBones;
    size_t matchedCount = 0;
    for (const Role role : getAllRoles()) {
        if (const auto bone = m_names.find(loaded.bones[role])) {
            assignRole(role, *bone);
            matchedCount += *bone == noBone ? 0 : 1;
        } else {
            missingBones.push_back(storedMap().overrides[getRoleName(role)] = loaded.bones[role]);
        }
    }
    if (missingBones.size() > matchedCount) {
        return makeError("map.other-skeleton", {file},
                         "This map is for another skeleton: {} has no {}. Choose a map that was made for this one.",
                         formatPath(m_loaded.asset->path.filename()), formatList(missingBones, 4));
    }
    return {};
}

Result<MapReply> createMapReply(Context& context, const LoadedModel& loaded, const RoleNames& extraOverrides) {
    RT_TRY(EffectiveMap effective, computeEffectiveMap(*loaded.asset, loaded.settings, extraOverrides));
    context.diagnostics.append_range(effective.diagnostics);
    return MapReply{std::move(effective), MapBoneNames(loaded.asset->model->skeleton),
                    loaded.settings.map.value_or(StoredMap()).overrides};
}

}  // namespace rigtailor::operations
