#include "core/source/trick/TrickPlan.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/studio/SmdWriter.h"
#include "core/source/audit/ModelKind.h"
#include "core/source/compiler/MissingFiles.h"
#include "core/source/trick/BoneAudit.h"
#include "core/source/trick/PatchRisks.h"
#include "core/source/trick/ReferenceSelection.h"
#include "core/source/trick/TrickBlock.h"
#include "core/source/trick/TrickChecks.h"
#include "core/source/trick/TrickPatch.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

Status checkCoreBones(const QcDescription& qc, const MeshSources& sources, const BoneTable& table) {
    if (qc.isStaticProp) {
        return makeError("bones.no-core", {qc.script.path()},
                         "$staticprop merges all bones into one, so there is nothing to animate. Remove it for "
                         "a player model.");
    }
    if (std::ranges::any_of(table.bones, isCoreBone, &studio::StudioBone::name)) {
        return {};
    }
    const auto quoteName = [](const studio::StudioBone& bone) { return std::format("'{}'", bone.name); };
    const auto names = table.bones | std::views::transform(quoteName) | std::ranges::to<std::vector>();
    return makeError(
        "bones.no-core", table.locations.front(),
        "{}The model has no ValveBiped core bone, such as ValveBiped.Bip01_Pelvis; it has {}.{} The stock "
        "animations find bones by name, so the trick has nothing to move. Use Port (command line: `rigtailor-cli "
        "port`) to put it on Valve's skeleton; if only the names differ, $renamebone is enough.",
        qc.isLikelyGoldSrc ? "This looks like a GoldSrc (Half-Life 1) model. " : "", formatList(names, 3),
        qc.definedBones.size() < getCoreBoneNames().size() ? formatMissingFiles(qc, sources) : "");
}

Status checkSharedBones(const BoneTable& table, const Reference& reference) {
    if (std::ranges::any_of(table.bones, [&](const studio::StudioBone& bone) {
            return isCoreBone(bone.name) && studio::findBone(reference.skeleton, bone.name);
        })) {
        return {};
    }
    return makeError("reference.no-shared-bones", {reference.file},
                     "The reference {} has none of the model's ValveBiped core bones. Choose the "
                     "skeleton that the model's animations were made for.",
                     reference.label);
}

/// Formats the snippet for `qc`. The text is identical before and after patching, so regeneration is idempotent.
std::string formatSnippet(const QcDescription& qc, const TrickAnalysis& analysis, const Reference& reference) {
    const QcState& anchored =
        analysis.anchorCommand ? qc.getStateBefore(*analysis.anchorCommand + 1) : qc.getFinalState();
    const QcState& patched = getStateAtPatchedTrick(qc, analysis);
    // The pose files depend on the root rotation, so if it differs at the anchor, the patch location is used.
    const bool isAnchorValid = anchored.rootDegrees == patched.rootDegrees;
    const std::string_view locationText = !isAnchorValid ? "where Patch QC would put it, below any $upaxis or $origin"
                                          : analysis.anchorCommand ? "after the first $sequence"
                                          : needsStableIndices(qc, reference)
                                              ? "at the end of the QC, so that the other sequences keep their numbers"
                                              : "at the end of the QC";
    std::set<size_t> removedClips = analysis.removal.clips;
    if (analysis.generatedRagdoll) {
        removedClips.insert(*analysis.generatedRagdoll);
    }
    ClipNameAllocator names(qc, removedClips);
    const TrickBlock block(isAnchorValid ? anchored : patched, analysis.paths);
    std::string lines = block.formatCommands(names, analysis.userOffset);
    lines += analysis.needsRagdoll ? block.formatRagdoll(names) : "";
    return convertLineEndings(std::format("// Take out any older proportion trick, then paste this {}.\n{}{}",
                                          locationText, formatTrickComments(qc), block.wrapInUnitScale(lines)),
                              detectLineEnding(qc.script.files.front().content.text));
}

void applyHeightOffset(const QcDescription& qc, TrickAnalysis& analysis, double heightOffset) {
    const Vector3d up = getStateAtPatchedTrick(qc, analysis).getRootRotation().transpose() * Vector3d::UnitZ();
    const Vector3d change = up * (-heightOffset - up.dot(analysis.userOffset));
    analysis.userOffset += change;
    analysis.isCurrent = analysis.isCurrent && change.isZero(1e-5);
}

/// studiomdl also applies `$renamebone` to pose files, so the inverse rename is applied to affected `bones`.
Result<std::string> serializePoseFile(const QcDescription& qc, studio::StudioSkeleton bones) {
    for (studio::StudioBone& bone : bones) {
        if (equalsIgnoringCase(qc.resolveBoneName(bone.name), bone.name)) {
            continue;
        }
        const auto rename = std::ranges::find_if(
            qc.newBoneNames, [&](const auto& names) { return equalsIgnoringCase(names.second, bone.name); });
        if (rename == qc.newBoneNames.end()) {
            return makeError("qc.renamed-away", {qc.script.path()},
                             "$renamebone takes the name '{}' from every animation file, so the trick "
                             "cannot move that bone. Remove the $renamebone, or the bone's $definebone.",
                             bone.name);
        }
        bone.name = rename->first;
    }
    return studio::writeSmd({.bones = std::move(bones)});
}

/// Plans writing `bytes` to `path`. The write fails if a concurrent run modifies the file after this call.
PlannedFile planPoseFile(const fs::path& path, std::string bytes, FileSource& files) {
    return {.path = path, .bytes = std::move(bytes), .expectedContent = files.read(path).value_or("")};
}

/// Parses `qc` with `patch` applied, and fails unless its trick is current. An unterminated comment or macro at the end
/// of the file would enclose the inserted block.
Status verifyPatch(const QcDescription& qc, const QcPatch& patch, const Reference& reference,
                   const AdjacentQcIndex& adjacentQcs, TrickPathOptions pathOptions, const TrickPaths& paths,
                   const FileSource& files) {
    FileSource preview = files;
    for (const PlannedFile& file : patch.files) {
        preview.addOverlay(file.path, file.bytes);
    }
    preview.addOverlay(paths.proportions, "");
    pathOptions.preservesTrickFiles = false;
    Diagnostics ignored;
    ReadContext silentContext{preview, ignored};
    if (const Result<QcDescription> patched = readQc(qc.script.path(), silentContext)) {
        const TrickAnalysis after = analyzeTricks(*patched, reference, adjacentQcs, pathOptions, silentContext);
        if (after.isCurrent && after.paths.proportions == paths.proportions) {
            return {};
        }
    }
    return makeError("patch.unsafe", {qc.script.path()},
                     "The patched QC would not read back with one valid trick, so it was not modified. Look for a /* "
                     "comment or a macro that is left open at its end, or paste the snippet by hand.");
}

/// Returns the diagnostics that make patching `qc` unsafe, excluding changes to the model's shape.
Diagnostics collectPatchRisks(const QcDescription& qc, const BoneTable& table, const Reference& reference,
                              const TrickAnalysis& analysis, const Diagnostics& diagnostics) {
    Diagnostics risks = findPatchRisks(qc, diagnostics);
    for (const Diagnostic& parent : findUncorrectableParents(table, reference, qc.getFinalState().getRootRotation())) {
        risks.push_back(makeWarning("patch.wrong-parent", parent.location, parent.message));
    }
    std::ranges::copy_if(describeReplacedTricks(qc, analysis), std::back_inserter(risks),
                         [](const Diagnostic& replacement) { return replacement.severity != Severity::Info; });
    return risks;
}

std::string formatRiskComments(const QcDescription& qc, std::span<const Diagnostic> risks) {
    std::string comments;
    for (const Diagnostic& risk : risks) {
        // A quoted name in the message may contain a line break, which would end the comment.
        std::string message = risk.message;
        std::ranges::replace_if(message, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
        comments += std::format("// Warning: {}\n", message);
    }
    return convertLineEndings(comments, detectLineEnding(qc.script.files.front().content.text));
}

Status addPatch(TrickPlan& plan, const QcDescription& qc, const TrickAnalysis& analysis,
                const TrickPathOptions& pathOptions, const TrickOptions& options, ReadContext& context) {
    if (analysis.tricks.empty()) {
        RT_CHECK(checkIncludersHaveNoTrick(qc, *options.adjacentQcs, context));
    }
    RT_TRY(QcPatch patch, patchQc(qc, analysis, *options.adjacentQcs));
    if (!plan.patchRisks.empty() && !options.forcesPatch) {
        return makeUnsafePatchError(plan.patchRisks);
    }
    context.diagnostics.append_range(plan.patchRisks);
    std::ranges::copy_if(describeReplacedTricks(qc, analysis), std::back_inserter(context.diagnostics),
                         [](const Diagnostic& replacement) { return replacement.severity == Severity::Info; });
    RT_CHECK(verifyPatch(qc, patch, plan.reference, *options.adjacentQcs, pathOptions, plan.paths, context.files));
    plan.diff = std::move(patch.diff);
    std::ranges::move(patch.files, std::back_inserter(plan.files));
    return {};
}

}  // namespace

Result<TrickPlan> planTrick(const fs::path& qcPath, TrickOptions options, ReadContext& context) {
    RT_TRY(const QcDescription qc, readQc(qcPath, context));
    RT_TRY(const MeshSources sources, readMeshSources(qc, studio::StudioDetail::Skeleton, context));
    RT_TRY(const BoneTable table, buildBoneTable(qc, sources, context));
    RT_CHECK(checkCoreBones(qc, sources, table));

    const std::optional<Diagnostic> nonBodyNote =
        options.reference ? std::nullopt : describeNonBodyModel(classifyModel(qc), qc.includedModels, qc.script.path());
    TrickPlan plan{.reference = selectReference(qc, std::move(options.reference), context.diagnostics)};
    RT_CHECK(checkSharedBones(table, plan.reference));
    const Matrix3d rootRotation = qc.getFinalState().getRootRotation();
    context.diagnostics.append_range(nonBodyNote ? Diagnostics{*nonBodyNote}
                                                 : auditBones(table, plan.reference, rootRotation));

    const std::optional<Diagnostic> shapeChange = findShapeChange(qc, sources, table, plan.reference, context.files);
    const TrickPathOptions pathOptions{options.directory.empty() ? qc.script.path().parent_path() : options.directory,
                                       plan.reference.id, options.sharesDirectory, options.patchesQc,
                                       shapeChange.has_value()};
    AdjacentQcIndex& adjacentQcs = *options.adjacentQcs;
    adjacentQcs.addAdjacentDirectories(qc.script.path().parent_path(), context.job.stop);
    adjacentQcs.addAdjacentDirectories(toAbsolutePath(pathOptions.directory), context.job.stop);
    RT_CHECK(JobControl{context.job.stop}.reportProgress(0, {}));
    TrickAnalysis analysis = analyzeTricks(qc, plan.reference, adjacentQcs, pathOptions, context);
    if (options.tuning.heightOffset) {
        applyHeightOffset(qc, analysis, *options.tuning.heightOffset);
    }
    const TrickState trickState = analysis.isCurrent ? TrickState::Current : TrickState::Other;
    plan.existing = analysis.tricks.empty() ? TrickState::None : trickState;
    plan.paths = analysis.paths;
    plan.patchRisks = collectPatchRisks(qc, table, plan.reference, analysis, context.diagnostics);
    if (shapeChange) {
        plan.patchRisks.insert(plan.patchRisks.begin(), *shapeChange);
    }
    plan.snippet = (options.patchesQc ? "" : formatRiskComments(qc, plan.patchRisks)) +
                   formatSnippet(qc, analysis, plan.reference);

    TrickPoses poses = makeTrickPoses(table, plan.reference.skeleton,
                                      {rootRotation, getStateAtPatchedTrick(qc, analysis).getRootRotation()});
    plan.matched = std::move(poses.matched);
    plan.custom = std::move(poses.custom);
    RT_TRY(std::string proportions, serializePoseFile(qc, poses.proportions));
    RT_TRY(std::string reference, serializePoseFile(qc, poses.reference));
    RT_CHECK(checkSharedIncludeSkeletons(qc, table, plan.paths, adjacentQcs, context.files));
    checkExistingRagdoll(qc, table, analysis, plan.matched, context);
    plan.files = {planPoseFile(plan.paths.proportions, std::move(proportions), context.files),
                  planPoseFile(plan.paths.reference, std::move(reference), context.files),
                  {plan.paths.snippet, plan.snippet}};
    const auto isUnchanged = [](const BoneComparison& bone) { return bone.delta.norm() <= 0.1; };
    const bool isUnneeded = plan.reference.id == firstPersonArmsId || std::ranges::all_of(plan.matched, isUnchanged);
    if (options.patchesQc && options.skipsUnneeded && isUnneeded && analysis.tricks.empty()) {
        context.diagnostics.push_back(makeInfo("patch.not-needed", {qc.script.path()},
                                               "A trick would do nothing for this model, so its QC was left "
                                               "alone. To patch it all the same, give it by itself."));
        options.patchesQc = false;
    }
    if (options.patchesQc) {
        RT_CHECK(addPatch(plan, qc, analysis, pathOptions, options, context));
    } else {
        reportExistingTrick(qc, analysis, context.diagnostics);
    }
    return plan;
}

}  // namespace rigtailor::source
