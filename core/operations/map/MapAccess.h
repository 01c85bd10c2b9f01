#pragma once

#include "core/assets/Asset.h"
#include "core/humanoid/Matcher.h"
#include "core/operations/map/MapBoneNames.h"
#include "core/project/Project.h"

namespace rigtailor::operations {

/// Bone names by role name, in argument order. An empty name unmaps the role; `std::nullopt` is a JSON null.
using RoleOverrides = std::vector<std::pair<std::string, std::optional<std::string>>>;

/// The map used by solvers: the detected map with the user's overrides applied.
struct EffectiveMap {
    humanoid::HumanoidMap map;
    humanoid::HumanoidMap detected;
    humanoid::PerRole<bool> isOverridden;  ///< False if the override's bone is missing; the detected bone is used.
    humanoid::MapProfile profile = humanoid::MapProfile::Vrm;
    humanoid::HumanoidMatch match;  ///< The matcher's result for the current file.
    /// Sorted by severity: the results of `checkMap` and the matcher, map.not-humanoid (an error if no role is mapped),
    /// map.override-gone and map.unknown-role (warnings), map.stored-differs and map.detected-again (infos).
    Diagnostics diagnostics;

    bool isComplete() const { return map.findMissingRoles(profile).empty(); }

    /// Returns whether the matcher detected a humanoid, or the map is complete with the user's overrides.
    bool isHumanoid() const { return match.isHumanoid || isComplete(); }

    /// Returns whether `role` has a low-confidence detected bone and no override.
    bool hasLowConfidence(humanoid::Role role) const;
};

/// Uses the `stored` detection if it is valid for `model`, else detects again. Fails only for invalid `extraOverrides`,
/// with map.unknown-role or map.unknown-bone and the most similar names.
Result<EffectiveMap> computeEffectiveMap(const Model& model, const std::optional<StoredMap>& stored,
                                         const RoleNames& extraOverrides = {});

/// This overload adds the file path to each diagnostic and, for a project model, a repair.
Result<EffectiveMap> computeEffectiveMap(const Asset& asset, const ProjectModel& settings,
                                         const RoleNames& extraOverrides = {});

/// Returns the map diagnostics for a general rig check: empty for a non-humanoid, and map.missing is only a warning.
Diagnostics validateHumanoid(const Asset& asset, const ProjectModel& settings);

/// Returns whether `names` contains every bone in `stored`, so that its overrides are applicable.
bool isSameSkeleton(const StoredMap& stored, const MapBoneNames& names);

/// Returns the entries of `overrides` that are not null, as `extraOverrides`.
RoleNames getRolePairs(const RoleOverrides& overrides);

}  // namespace rigtailor::operations
