#pragma once

#include "core/editing/Edit.h"
#include "core/humanoid/HumanoidMap.h"

namespace rigtailor::editing {

/// The `Repair::action` of a diagnostic from `validateRig`.
struct RigRepair {
    EditStack edits;
    bool isAutomatic = false;  ///< Whether it applies without review.
};

/// Returns warnings and info diagnostics, never errors, for the bind pose of `model`, which must have passed
/// `checkInvariants`. `map` is empty unless `model` is a humanoid. Bones with the same issue share one diagnostic,
/// which names the first or the worst. The order is that in which the repairs should apply.
Diagnostics validateRig(const Model& model, const SourceLocation& location, const humanoid::HumanoidMap& map = {});

}  // namespace rigtailor::editing
