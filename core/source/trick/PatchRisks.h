#pragma once

#include "core/source/Reference.h"
#include "core/source/compiler/BoneTable.h"

namespace rigtailor::source {

/// Returns a warning if a third-party trick's bone lengths differ from `$definebone`, and the meshes also differ from
/// it or are missing. Replacing that trick or its files changes the model's shape.
std::optional<Diagnostic> findShapeChange(const QcDescription& qc, const MeshSources& sources, const BoneTable& table,
                                          const Reference& reference, FileSource& files);

/// Returns one warning per condition that may invalidate a trick computed for `qc`. `diagnostics` are the results of
/// parsing `qc`, auditing its bones and selecting its reference.
Diagnostics findPatchRisks(const QcDescription& qc, std::span<const Diagnostic> diagnostics);

/// Returns the error "patch.unsafe" with the messages of `risks`, which must not be empty.
Diagnostic makeUnsafePatchError(std::span<const Diagnostic> risks);

}  // namespace rigtailor::source
