#pragma once

#include "core/source/repair/PendingQcEdits.h"
#include "core/source/trick/TrickPlan.h"

#include <string>
#include <vector>

namespace rigtailor::source {

/// Returns the diagnostics of `auditQc` after a separate dry run of each repair. A successful repair sets `repair`
/// (label only) on its diagnostics; a failed one adds a note with the cause and the manual fix. Nothing is written.
Result<Diagnostics> auditWithRepairDryRuns(const fs::path& qc, const TrickOptions& options, const JobControl& job);

struct RepairPlan {
    std::vector<std::string> repairedCodes;
    FilePlan files;
    std::string diff;
    Diagnostics diagnostics;  ///< The repaired QC's audit, and the cause of each failed repair.
};

/// Plans repairs for the diagnostics of `auditQc`: all, or those with the code `codeFilter`. A repair is dropped unless
/// a second audit confirms it. A skeleton change also updates the trick. Nothing is written.
Result<RepairPlan> planRepairs(const fs::path& qc, const TrickOptions& options, std::string_view codeFilter,
                               const JobControl& job);

}  // namespace rigtailor::source
