#pragma once

#include "core/source/compiler/BoneTable.h"

namespace rigtailor::source {

/// Returns "qc.*" diagnostics for input that studiomdl rejects or silently ignores: unknown commands and bones,
/// duplicate names, missing files and collapsed core bones. A prediction that a missing mesh or include could
/// invalidate is a warning. `table` must have been built from `qc` and `sources` with `StaticCoreBones::Keep`.
Diagnostics predictCompileErrors(const QcDescription& qc, const MeshSources& sources, const BoneTable& table,
                                 ReadContext& context);

}  // namespace rigtailor::source
