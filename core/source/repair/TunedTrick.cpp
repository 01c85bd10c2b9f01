#include "core/source/repair/TunedTrick.h"

#include "core/source/audit/SourceAudit.h"
#include "core/source/repair/ChainRepair.h"
#include "core/source/repair/PendingQcEdits.h"
#include "core/source/trick/TrickBlock.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

Status patchFootLocks(const fs::path& qcPath, const TrickOptions& options, PendingQcEdits& pending,
                      const JobControl& job) {
    RT_TRY(AuditedQc audited, auditQc(qcPath, std::nullopt, pending.files, job));
    if (!hasFootChains(audited.qc)) {
        QcEditor editor(audited.qc, *options.adjacentQcs);
        RT_CHECK(repairChains(audited.qc, audited.input.table, editor));
        pending.applyChanges(editor.buildEditedFiles());
        RT_TRY(audited, auditQc(qcPath, std::nullopt, pending.files, job));
    }
    if (!hasFootChains(audited.qc)) {
        return makeUnsafeRepairError(audited.input.chainsLocation, "other chains already have the feet's names");
    }
    QcEditor editor(audited.qc, *options.adjacentQcs);
    RT_CHECK(setFootLocks(audited.qc, *options.tuning.footLocks, editor));
    pending.applyChanges(editor.buildEditedFiles());
    return {};
}

}  // namespace

Result<TrickPlan> planTunedTrick(const fs::path& qcPath, const TrickOptions& options, ReadContext& context) {
    if (!options.tuning.footLocks) {
        return planTrick(qcPath, options, context);
    }
    PendingQcEdits pending;
    pending.files = context.files;
    if (Status status = options.patchesQc ? patchFootLocks(qcPath, options, pending, context.job) : Status(); !status) {
        Diagnostic& error = status.error();
        if (error.code == "repair.unsafe") {
            error.message = "The lock weights cannot be patched in, because " + error.message + ". Set them by hand.";
        }
        return error;
    }
    ReadContext pendingContext{pending.files, context.diagnostics, context.job};
    RT_TRY(TrickPlan plan, planTrick(qcPath, options, pendingContext));

    Diagnostics ignored;
    ReadContext silentContext{pending.files, ignored};
    RT_TRY(const QcDescription qc, readQc(qcPath, silentContext));
    plan.snippet.insert(
        plan.snippet.find(TrickBlock::heading),
        convertLineEndings(formatFootLockLines(qc, *options.tuning.footLocks), detectLineEnding(plan.snippet)));
    std::ranges::find(plan.files, plan.paths.snippet, &PlannedFile::path)->bytes = plan.snippet;
    pending.applyChanges(plan.files);
    plan.files = pending.plan();
    plan.diff = pending.formatDiff(qc.script.path().parent_path());
    return plan;
}

}  // namespace rigtailor::source
