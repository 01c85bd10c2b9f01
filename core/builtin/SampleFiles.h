#pragma once

#include "core/base/FilePlan.h"

namespace rigtailor::builtin {

/// Plans the sample mannequin's sources in `directory`: `mannequin.qc` first, then its SMDs and materials. The QC has
/// no proportion trick. The output is deterministic.
FilePlan planSampleFiles(const fs::path& directory);

}  // namespace rigtailor::builtin
