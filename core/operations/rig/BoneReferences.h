#pragma once

#include "core/assets/Asset.h"
#include "core/project/Project.h"

namespace rigtailor::operations {

/// Returns the humanoid map's overrides in `settings`, which name bones of `from`, as `Edit::roles` for `to`. Both are
/// results of one unedited model. An override whose bone `to` lacks is omitted.
RoleNames convertRoleOverrides(const ProjectModel& settings, const Asset& from, const Asset& to);

/// Updates the bone names in the humanoid map, the pose layers and the spline rig of `settings`, from the names that
/// the bones have in `from` to those in `to`. A name stays if `to` lacks its bone.
void updateBoneReferences(ProjectModel& settings, const Asset& from, const Asset& to);

}  // namespace rigtailor::operations
