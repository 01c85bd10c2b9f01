#pragma once

#include "core/base/FilePlan.h"
#include "core/source/trick/TrickAnalysis.h"

#include <string>

namespace rigtailor::source {

struct QcPatch {
    FilePlan files;    ///< The patched QC or include files; empty if unchanged.
    std::string diff;  ///< A unified diff of `files`.
};

/// Inserts the trick into `qc`, replacing any existing one. Other bytes, line endings and the encoding are kept.
Result<QcPatch> patchQc(const QcDescription& qc, const TrickAnalysis& analysis, const AdjacentQcIndex& adjacentQcs);

/// Returns the QC state at the trick's location after patching.
const QcState& getStateAtPatchedTrick(const QcDescription& qc, const TrickAnalysis& analysis);

}  // namespace rigtailor::source
