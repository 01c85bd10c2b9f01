#include "core/source/repair/Repairs.h"

#include "core/base/Paths.h"
#include "core/source/audit/SourceAudit.h"
#include "core/source/repair/ChainRepair.h"
#include "core/source/repair/SkeletonRepair.h"
#include "core/source/repair/TunedTrick.h"
#include "core/source/trick/ReferenceSelection.h"
#include "core/source/trick/TrickBlock.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

struct RepairInput {
    const AuditedQc& audited;
    const TrickOptions& options;
    PendingQcEdits& pending;
    const JobControl& job;
};

template <Status (*edit)(const QcDescription&, const BoneTable&, const Reference&, QcEditor&)>
Status repairSkeleton(const RepairInput& input) {
    QcEditor editor(input.audited.qc, *input.options.adjacentQcs);
    Diagnostics ignored;
    const Reference reference = selectReference(input.audited.qc, input.options.reference, ignored);
    RT_CHECK(edit(input.audited.qc, input.audited.input.table, reference, editor));
    input.pending.applyChanges(editor.buildEditedFiles());
    return {};
}

Status repairIk(const RepairInput& input) {
    QcEditor editor(input.audited.qc, *input.options.adjacentQcs);
    RT_CHECK(repairChains(input.audited.qc, input.audited.input.table, editor));
    input.pending.applyChanges(editor.buildEditedFiles());
    return {};
}

Result<TrickPaths> applyTrickPatch(const RepairInput& input) {
    Diagnostics ignored;
    ReadContext context{input.pending.files, ignored, input.job};
    TrickOptions options = input.options;
    options.patchesQc = true;
    RT_TRY(TrickPlan plan, planTunedTrick(input.audited.qc.script.path(), options, context));
    std::erase_if(plan.files, [&](const PlannedFile& file) { return file.path == plan.paths.snippet; });
    input.pending.applyChanges(plan.files);
    return plan.paths;
}

Status repairTrick(const RepairInput& input) {
    RT_CHECK(applyTrickPatch(input));
    return {};
}

Status repairRagdoll(const RepairInput& input) {
    const AuditInput& auditInput = input.audited.input;
    for (size_t bone = 0; bone < auditInput.table.bones.size(); ++bone) {
        const studio::StudioBone& bind = auditInput.table.bones[bone];
        if (bind.parent != noBone &&
            !auditInput.ragdoll->pose[bone].linear().isApprox(bind.parentFromBone.linear(), 0.02)) {
            return makeUnsafeRepairError(auditInput.ragdoll->location,
                                         "the ragdoll has a pose of its own, which would be lost");
        }
    }
    RT_TRY(const TrickPaths paths, applyTrickPatch(input));
    RT_TRY(const AuditedQc patched, auditQc(auditInput.file, input.options.reference, input.pending.files, input.job));
    const QcClip& ragdoll = *std::ranges::find_if(patched.qc.clips, &QcClip::isRagdoll);
    const auto hasOption = [&](const char* option) { return ragdoll.hasOption(option); };
    if (ragdoll.files.size() != 1 || ragdoll.origin ||
        std::ranges::any_of(std::array{"frame", "frames", "scale", "rotate"}, hasOption)) {
        return makeUnsafeRepairError(auditInput.ragdoll->location, "the ragdoll does not simply name its file");
    }
    QcEditor editor(patched.qc, *input.options.adjacentQcs);
    RT_CHECK(editor.replaceToken(ragdoll.files.front().span, TrickBlock(ragdoll.state, paths).formatReferencePath()));
    input.pending.applyChanges(editor.buildEditedFiles());
    return {};
}

struct RepairKind {
    std::string_view codePrefix;
    std::string_view label;
    Status (*apply)(const RepairInput&);
    std::string_view task;       ///< The verb phrase after "RigTailor cannot".
    std::string_view manualFix;  ///< The instruction after "By hand:".
};

/// In application order: a new bone depends on its parent's axes, and the trick on all earlier repairs.
constexpr std::array repairKinds{
    RepairKind{"qc.collapsed-core-bones", "Define the bones", repairSkeleton<defineCoreBones>, "define the core bones",
               "remove $collapsebones and $alwayscollapse, or add a $definebone line for each core bone"},
    RepairKind{"bones.axes", "Re-orient", repairSkeleton<reorientCoreBones>, "re-orient the bones",
               "give the core bones Valve's axes in a 3D editor, with +X along each limb, and export again"},
    RepairKind{"bones.missing-core", "Add the bone", repairSkeleton<addMissingCoreBones>, "add the missing bone",
               "add it to the skeleton in a 3D editor, and export again"},
    RepairKind{"bones.parent", "Re-parent", repairSkeleton<restoreCoreParents>, "re-parent the bone",
               "give it the reference's parent, in the skeleton and in any $definebone or $hierarchy line"},
    RepairKind{"ik.", "Write the IK chains", repairIk, "write the IK chains",
               "make rhand, lhand, rfoot and lfoot the first $ikchain lines, each ending at that hand or foot"},
    RepairKind{"trick.", "Write the trick", repairTrick, "write the trick",
               "generate its files, and paste the snippet instead of any old trick"},
    RepairKind{"ragdoll.missing", "Add the ragdoll", repairTrick, "add the ragdoll",
               "generate the trick's files, and paste the snippet's ragdoll line"},
    RepairKind{"ragdoll.double-delta", "Use the reference file", repairRagdoll, "change the ragdoll",
               "let it play the trick's reference file, or its own pose on that file's bone lengths"},
};

bool isRepairedBy(const Diagnostic& diagnostic, const RepairKind& kind) {
    // A missing leaf bone, such as a fingertip, does not justify a generated bone.
    const bool isHarmless = diagnostic.code == "bones.missing-core" && diagnostic.severity != Severity::Error;
    return diagnostic.code.starts_with(kind.codePrefix) && !isHarmless;
}

const Diagnostic* findRepairableDiagnostic(const AuditedQc& audited, const RepairKind& kind) {
    const auto found = std::ranges::find_if(
        audited.diagnostics, [&](const Diagnostic& diagnostic) { return isRepairedBy(diagnostic, kind); });
    return found == audited.diagnostics.end() ? nullptr : &*found;
}

/// Returns whether `trick` translates fewer than three bones, which suggests a corrective layer instead of a trick.
bool isSparseDelta(const AuditedTrick& trick) {
    const auto isTranslated = [](const Isometry3d& delta) { return delta.translation().norm() > 0.01; };
    return trick.layer && std::ranges::count_if(trick.layer->delta, isTranslated) < 3;
}

/// Fails if the repair `kind` would depend on missing or ambiguous information.
Status checkRepairPreconditions(const RepairKind& kind, const AuditedQc& audited) {
    const auto hasCode = [&](const char* code) {
        return std::ranges::contains(audited.diagnostics, code, &Diagnostic::code);
    };
    constexpr const char* errorCode = "repair.premature";
    const SourceLocation location{audited.input.file};
    if (!audited.qc.script.missingIncludes.empty()) {
        return makeError(errorCode, location,
                         "The missing include '{}' may contain the relevant commands. Restore that file first.",
                         audited.qc.script.missingIncludes.front());
    }
    if (hasCode("anims.unknown")) {
        return makeError(errorCode, location,
                         "It is not known which animations the model plays. Choose its reference first.");
    }
    if (kind.codePrefix == "bones.missing-core" && hasCode("bones.axes")) {
        return makeError(errorCode, location,
                         "A new bone is placed along its parent's axes. Correct the bone axes first.");
    }
    if (audited.input.tricks.size() > 1 && !kind.codePrefix.starts_with("bones.") && kind.codePrefix != "ik." &&
        std::ranges::any_of(audited.input.tricks, isSparseDelta)) {
        return makeError(errorCode, audited.input.tricks.back().location,
                         "One of the layers moves so few bones that it may be intentional. If it is not, remove its "
                         "$sequence first.");
    }
    return {};
}

Result<AuditedQc> tryApplyRepair(const RepairKind& kind, const RepairInput& input) {
    RT_CHECK(checkRepairPreconditions(kind, input.audited));
    RT_CHECK(kind.apply(input));
    RT_TRY(AuditedQc after, auditQc(input.audited.input.file, input.options.reference, input.pending.files, input.job));
    if (kind.codePrefix.starts_with("bones.") && !after.input.tricks.empty()) {
        // The existing trick must be rewritten for the new skeleton, or the repair would distort the model.
        PendingQcEdits dryRun = input.pending;
        RT_CHECK(applyTrickPatch({after, input.options, dryRun, input.job}));
    }
    if (const Diagnostic* remaining = findRepairableDiagnostic(after, kind)) {
        return makeUnsafeRepairError(remaining->location, "other lines of the QC would undo it");
    }
    return after;
}

/// Collects failed repairs, and reports those with the same cause in one diagnostic.
class FailedRepairs {
public:
    void addFailure(const RepairKind& kind, const Diagnostic& cause) {
        const std::string reason = cause.code == "repair.unsafe"
                                       ? std::format(", because {}. By hand: {}.", cause.message, kind.manualFix)
                                       : ". " + cause.message;
        if (const auto existing = std::ranges::find(m_groups, reason, &Group::reason); existing != m_groups.end()) {
            existing->tasks += std::format(" or {}", kind.task);
        } else {
            m_groups.push_back({std::string(kind.task), reason, cause.location});
        }
    }

    void appendDiagnostics(Severity severity, const char* code, const fs::path& qc, Diagnostics& diagnostics) const {
        diagnostics.reserve(diagnostics.size() + m_groups.size());
        for (const Group& group : m_groups) {
            const std::string fileSuffix = group.location.file == qc ? "" : " for " + formatPath(qc.filename());
            diagnostics.push_back({severity, code, group.location,
                                   std::format("RigTailor cannot {}{}{}", group.tasks, fileSuffix, group.reason)});
        }
    }

private:
    struct Group {
        std::string tasks;
        std::string reason;
        SourceLocation location;
    };

    std::vector<Group> m_groups;
};

}  // namespace

Result<Diagnostics> auditWithRepairDryRuns(const fs::path& qc, const TrickOptions& options, const JobControl& job) {
    PendingQcEdits unedited;
    RT_TRY(AuditedQc audited, auditQc(qc, options.reference, unedited.files, job));
    FailedRepairs failures;
    const RepairKind* lastSuccessful = nullptr;
    AuditedQc lastRepaired;
    for (const RepairKind& kind : repairKinds) {
        if (findRepairableDiagnostic(audited, kind) == nullptr) {
            continue;
        }
        // The trick repair also adds the ragdoll, so one dry run covers both.
        if (lastSuccessful == nullptr || lastSuccessful->apply != kind.apply ||
            findRepairableDiagnostic(lastRepaired, kind) != nullptr) {
            PendingQcEdits attempt = unedited;
            Result<AuditedQc> after = tryApplyRepair(kind, {audited, options, attempt, job});
            RT_CHECK(JobControl{job.stop}.reportProgress(0, {}));
            if (!after) {
                failures.addFailure(kind, after.error());
                continue;
            }
            lastSuccessful = &kind;
            lastRepaired = *std::move(after);
        }
        for (Diagnostic& diagnostic : audited.diagnostics) {
            if (isRepairedBy(diagnostic, kind)) {
                diagnostic.repair = Repair{.label = std::string(kind.label)};
            }
        }
    }
    failures.appendDiagnostics(Severity::Info, "repair.not-possible", audited.input.file, audited.diagnostics);
    return std::move(audited.diagnostics);
}

Result<RepairPlan> planRepairs(const fs::path& qc, const TrickOptions& options, std::string_view codeFilter,
                               const JobControl& job) {
    PendingQcEdits pending;
    RT_TRY(AuditedQc audited, auditQc(qc, options.reference, pending.files, job));
    const auto isRequested = [&](const Diagnostic& entry) {
        return entry.code == codeFilter && std::ranges::any_of(repairKinds, std::bind_front(isRepairedBy, entry));
    };
    if (!codeFilter.empty() && std::ranges::none_of(audited.diagnostics, isRequested)) {
        return makeError("repair.no-such-finding", {qc},
                         "The QC has no diagnostic '{}' with a repair. Check it again to see those that it has.",
                         codeFilter);
    }
    RepairPlan plan;
    Diagnostics notes;
    FailedRepairs failures;
    for (const RepairKind& kind : repairKinds) {
        const Diagnostic* diagnostic = findRepairableDiagnostic(audited, kind);
        const bool needsTrickUpdate =
            kind.codePrefix == "trick." && !plan.repairedCodes.empty() && !audited.input.tricks.empty();
        if (diagnostic == nullptr ||
            !(codeFilter.empty() || codeFilter.starts_with(kind.codePrefix) || needsTrickUpdate)) {
            continue;
        }
        PendingQcEdits attempt = pending;
        Result<AuditedQc> after = tryApplyRepair(kind, {audited, options, attempt, job});
        RT_CHECK(JobControl{job.stop}.reportProgress(0, {}));
        if (!after) {
            failures.addFailure(kind, after.error());
            continue;
        }
        if (auto dependency = findRotatedBoneUse(audited.qc, audited.input.table, after->input.table)) {
            if (codeFilter.empty()) {
                dependency->message += " To re-orient regardless, use its Fix button or `--fix --only bones.axes`.";
                failures.addFailure(kind, *dependency);
                continue;
            }
            notes.push_back(*std::move(dependency));
        }
        plan.repairedCodes.push_back(diagnostic->code);
        audited = *std::move(after);
        pending = std::move(attempt);
    }
    plan.files = pending.plan();
    plan.diff = pending.formatDiff(audited.input.file.parent_path());
    plan.diagnostics = std::move(audited.diagnostics);
    plan.diagnostics.append_range(notes);
    failures.appendDiagnostics(Severity::Warning, "repair.not-made", audited.input.file, plan.diagnostics);
    return plan;
}

}  // namespace rigtailor::source
