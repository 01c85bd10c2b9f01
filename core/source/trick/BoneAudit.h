#pragma once

#include "core/source/Reference.h"
#include "core/source/compiler/BoneTable.h"

namespace rigtailor::source {

/// Returns the "bones.*" diagnostics: differences between `table` and `reference` that a translation delta cannot
/// correct. `rootRotation` is the QC's.
Diagnostics auditBones(const BoneTable& table, const Reference& reference, const Matrix3d& rootRotation);

/// Returns the "bones.parent" diagnostics of `auditBones` that no trick can compensate for.
Diagnostics findUncorrectableParents(const BoneTable& table, const Reference& reference, const Matrix3d& rootRotation);

}  // namespace rigtailor::source
