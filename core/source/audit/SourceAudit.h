#pragma once

#include "core/source/Reference.h"
#include "core/source/StockChains.h"
#include "core/source/audit/AuditInput.h"

namespace rigtailor::source {

/// Returns the diagnostics on the model's compatibility with the stock animations; empty if it has no core bones.
/// Unless `userReference` is set, first-person arms and animation libraries are not compared with a body.
Diagnostics auditModel(const AuditInput& input, std::optional<Reference> userReference);

/// A parsed QC with its audit diagnostics and predicted compile errors. Reader diagnostics are excluded.
struct AuditedQc {
    QcDescription qc;
    AuditInput input;
    Diagnostics diagnostics;
};

Result<AuditedQc> auditQc(const fs::path& path, const std::optional<Reference>& userReference, FileSource& files,
                          const JobControl& job);

}  // namespace rigtailor::source
