#include "core/operations/map/MapAccess.h"

#include "core/base/Text.h"
#include "core/humanoid/MapChecks.h"
#include "core/humanoid/export/MapFile.h"
#include "core/operations/map/MapOperations.h"

namespace rigtailor::operations {
namespace {

using namespace humanoid;

/// Also validates the map, because a re-exported file may assign the `stored` names to different bones.
std::optional<HumanoidMap> restoreDetection(const Model& model, const MapBoneNames& names, const RoleNames& stored) {
    HumanoidMap map;
    for (const auto& [name, boneName] : stored) {
        const auto role = parseRole(name);
        const auto bone = names.find(boneName);
        if (!role || !bone) {
            return std::nullopt;
        }
        map[*role] = *bone;
    }
    const bool isValid = std::ranges::none_of(checkMap(model, map), [](const Diagnostic& diagnostic) {
        return diagnostic.severity == Severity::Error && diagnostic.code != "map.missing";
    });
    return map.countMappedRoles() > 0 && isValid ? std::optional(map) : std::nullopt;
}

/// Uses the current detection instead of `stored` if it adds or changes a required role.
void selectDetection(const std::optional<HumanoidMap>& stored, EffectiveMap& effective) {
    const HumanoidMap& current = effective.match.map;
    std::vector<std::string> changed;
    for (const Role role : getAllRoles()) {
        if (stored && isRequired(role, effective.profile) && current.hasRole(role) &&
            current[role] != (*stored)[role]) {
            changed.push_back(formatRole(role));
        }
    }
    effective.detected = stored && changed.empty() ? *stored : current;
    if (!changed.empty()) {
        effective.diagnostics.push_back(makeInfo("map.detected-again", {},
                                                 "The current file has a different bone for the {} than the stored "
                                                 "map, so the map was detected again. Your overrides are kept.",
                                                 formatList(changed, 4)));
    }
}

/// Returns whether overrides cover the roles that the matcher's `diagnostic` refers to.
bool isResolvedByOverride(const Diagnostic& diagnostic, const EffectiveMap& effective) {
    if (diagnostic.code == "map.doubtful") {
        return std::ranges::none_of(getAllRoles(), [&](Role role) {
            return isRequired(role, MapProfile::Vrm) && effective.hasLowConfidence(role);
        });
    }
    const bool isSideWarning = diagnostic.code == "map.names-swapped" || diagnostic.code == "map.sides-assumed";
    return isSideWarning && (effective.isOverridden[Role::LeftUpperArm] || effective.isOverridden[Role::LeftUpperLeg]);
}

void addMatchDiagnostics(EffectiveMap& effective) {
    Diagnostics& diagnostics = effective.diagnostics;
    if (effective.detected != effective.match.map) {
        diagnostics.push_back(makeInfo("map.stored-differs", {},
                                       "The map detected in the current file differs from the stored map. Auto-match "
                                       "applies it and keeps your overrides."));
        return;
    }
    std::ranges::copy_if(effective.match.diagnostics, std::back_inserter(diagnostics),
                         [&](const Diagnostic& diagnostic) { return !isResolvedByOverride(diagnostic, effective); });
    if (!effective.isHumanoid() && effective.map.countMappedRoles() == 0) {
        std::erase_if(diagnostics, [](const Diagnostic& diagnostic) { return diagnostic.code == "map.missing"; });
        diagnostics.push_back(makeError("map.not-humanoid", {},
                                        "This is not a humanoid. {} You can still assign its bones manually.",
                                        effective.match.failureReason));
    }
}

/// Creates a warning for the stored override `key`. If `id` is nonzero, its repair removes the override.
Diagnostic createOverrideWarning(const char* code, std::string message, const std::string& key, AssetId id) {
    Diagnostic diagnostic = makeWarning(code, {}, std::move(message));
    if (id != 0) {
        diagnostic.repair = Repair{"Remove override", bindOperation(setMap, {id, RoleOverrides{{key, std::nullopt}}})};
    }
    return diagnostic;
}

void reportUnknownRoles(const RoleNames& overrides, AssetId id, Diagnostics& diagnostics) {
    for (const auto& [key, boneName] : overrides) {
        if (const auto role = parseRole(key); !role || getRoleName(*role) != key) {
            diagnostics.push_back(
                createOverrideWarning("map.unknown-role",
                                      std::format("The project assigns '{}' to the unknown role '{}', so the override "
                                                  "is ignored. The nearest roles are {}.",
                                                  boneName, key, formatList(findNearestNames(key, getAllRoleNames()))),
                                      key, id));
        }
    }
}

Result<EffectiveMap> resolveMap(const Model& model, const StoredMap& stored, const RoleNames& extraOverrides,
                                AssetId id) {
    const MapBoneNames names(model.skeleton);
    EffectiveMap effective{.profile = parseProfile(stored.profile).value_or(MapProfile::Vrm)};
    for (const auto& [name, boneName] : extraOverrides) {
        RT_TRY(const Role role, findRole(name));
        RT_TRY(effective.map[role], names.requireBone(boneName));
        effective.isOverridden[role] = true;
    }
    effective.match = matchHumanoid(model);
    selectDetection(restoreDetection(model, names, stored.detected), effective);
    reportUnknownRoles(stored.overrides, id, effective.diagnostics);
    for (const Role role : getAllRoles()) {
        if (effective.isOverridden[role]) {
            continue;
        }
        const auto selected = stored.overrides.find(getRoleName(role));
        const auto bone = selected == stored.overrides.end() ? std::nullopt : names.find(selected->second);
        effective.map[role] = bone.value_or(effective.detected[role]);
        effective.isOverridden[role] = bone.has_value();
        if (selected != stored.overrides.end() && !bone) {
            effective.diagnostics.push_back(createOverrideWarning(
                "map.override-gone",
                std::format("The override bone '{}' for the {} is missing from the file. The override is kept, and the "
                            "detected bone is used while it is missing.",
                            selected->second, formatRole(role)),
                selected->first, id));
        }
    }
    effective.diagnostics.append_range(checkMap(model, effective.map, effective.profile));
    addMatchDiagnostics(effective);
    std::ranges::stable_sort(effective.diagnostics, std::greater{}, &Diagnostic::severity);
    return effective;
}

}  // namespace

bool EffectiveMap::hasLowConfidence(Role role) const {
    const BoneCandidate& selected = match.roles[role].selected;
    return map.hasRole(role) && !isOverridden[role] && selected.bone == map[role] &&
           selected.confidence < lowConfidenceThreshold;
}

Result<EffectiveMap> computeEffectiveMap(const Model& model, const std::optional<StoredMap>& stored,
                                         const RoleNames& extraOverrides) {
    return resolveMap(model, stored.value_or(StoredMap()), extraOverrides, 0);
}

Result<EffectiveMap> computeEffectiveMap(const Asset& asset, const ProjectModel& settings,
                                         const RoleNames& extraOverrides) {
    RT_TRY(auto effective, resolveMap(*asset.model, settings.map.value_or(StoredMap()), extraOverrides, settings.id));
    const bool areBothLimbsCrossed = std::ranges::count(effective.diagnostics, "map.side", &Diagnostic::code) > 1;
    for (Diagnostic& diagnostic : effective.diagnostics) {
        diagnostic.location.file = asset.path;
        if (settings.id != 0 && diagnostic.code == "map.side" && areBothLimbsCrossed) {
            diagnostic.repair = Repair{"Swap sides", bindOperation(swapMapSides, {settings.id})};
        } else if (settings.id != 0 && diagnostic.code == "map.stored-differs") {
            diagnostic.repair = Repair{"Auto-match", bindOperation(detectMap, {settings.id})};
        }
    }
    return effective;
}

Diagnostics validateHumanoid(const Asset& asset, const ProjectModel& settings) {
    EffectiveMap effective = *computeEffectiveMap(asset, settings);
    for (Diagnostic& diagnostic : effective.diagnostics) {
        diagnostic.severity = diagnostic.code == "map.missing" ? Severity::Warning : diagnostic.severity;
    }
    return effective.isHumanoid() ? std::move(effective.diagnostics) : Diagnostics();
}

bool isSameSkeleton(const StoredMap& stored, const MapBoneNames& names) {
    bool hasBoneName = false;
    for (const RoleNames* roles : {&stored.detected, &stored.overrides}) {
        for (const auto& [role, bone] : *roles) {
            if (!names.find(bone)) {
                return false;
            }
            hasBoneName |= !bone.empty();
        }
    }
    return hasBoneName;
}

RoleNames getRolePairs(const RoleOverrides& overrides) {
    RoleNames pairs;
    for (const auto& [role, bone] : overrides) {
        if (bone) {
            pairs[role] = *bone;
        }
    }
    return pairs;
}

}  // namespace rigtailor::operations
