#pragma once

#include "core/source/compiler/BoneTable.h"

namespace rigtailor::source {

/// Returns the existing `$animation` and `$sequence` files of `qc` as clips on `table`, before any subtraction and
/// oriented like the bind pose. Static poses, such as the proportion trick's files, are skipped. An unreadable file is
/// a warning; this fails only if the job is cancelled.
Result<std::vector<studio::StudioClip>> readQcLocalClips(const QcDescription& qc, const MeshSources& sources,
                                                         const BoneTable& table, ReadContext& context);

}  // namespace rigtailor::source
