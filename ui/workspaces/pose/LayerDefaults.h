#pragma once

#include "ui/workspaces/pose/PosedModel.h"

namespace rigtailor::ui::workspaces {

/// Replaces the zero or missing values of newly enabled settings in `edited` with defaults for the model's current
/// pose, and removes a ground type that a newly selected one replaces.
pose::PoseSettings applyLayerDefaults(PosedModel& model, pose::PoseSettings edited);

/// Returns a look-at target in front of the character.
Vector3f computeDefaultLookAtPoint(PosedModel& model);

}  // namespace rigtailor::ui::workspaces
