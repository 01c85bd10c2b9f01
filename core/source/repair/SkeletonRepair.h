#pragma once

#include "core/source/Reference.h"
#include "core/source/compiler/BoneTable.h"
#include "core/source/repair/QcEditor.h"

namespace rigtailor::source {

/// Writes a `$definebone` line for each core bone of `table`, which exempts it from `$collapsebones`, and for each
/// child of a bone with a fixup. No joint moves.
Status defineCoreBones(const QcDescription& qc, const BoneTable& table, const Reference& reference, QcEditor& editor);

/// Defines each missing core ancestor of an existing core bone, at the reference's length ratio. No joint moves.
Status addMissingCoreBones(const QcDescription& qc, const BoneTable& table, const Reference& reference,
                           QcEditor& editor);

/// Gives each core bone the reference's parent, with `$hierarchy`. No joint moves.
Status restoreCoreParents(const QcDescription& qc, const BoneTable& table, const Reference& reference,
                          QcEditor& editor);

/// Reorients the core bones to Valve's axes with 12-number `$definebone` lines, whose fixups leave the mesh unchanged.
Status reorientCoreBones(const QcDescription& qc, const BoneTable& table, const Reference& reference, QcEditor& editor);

/// Returns a warning at the first command of `qc` with coordinates in the local space of a bone whose axes differ
/// between `before` and `after`. The intended axes are unknown, so the coordinates cannot be converted.
std::optional<Diagnostic> findRotatedBoneUse(const QcDescription& qc, const BoneTable& before, const BoneTable& after);

}  // namespace rigtailor::source
