#pragma once

#include "core/base/JobControl.h"

namespace rigtailor::source {

/// Compares the compiled model `mdl` with the prediction for `qc`: checksums, bones, bind pose, proportion deltas,
/// hitboxes, attachments, includes, materials, mesh bounds and collision solids. Returns one "verify.*" error per
/// difference or unpredictable part. Fails if either model cannot be read.
Result<Diagnostics> verifyCompiledModel(const fs::path& qc, const fs::path& mdl, const JobControl& job);

}  // namespace rigtailor::source
