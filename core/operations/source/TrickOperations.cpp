#include "core/operations/source/TrickOperations.h"

#include "core/assets/OpenReference.h"
#include "core/base/Numbers.h"
#include "core/operations/CommonArguments.h"
#include "core/operations/source/SceneAccess.h"
#include "core/source/repair/TunedTrick.h"

namespace rigtailor::operations {

using namespace source;

namespace {

/// Computes the `suggest` tuning for `qc`, keeping the values set in `fixed`. Reports the result as an info.
Result<TrickTuning> computeSuggestedTuning(Context& context, const fs::path& qc, std::optional<Reference> reference,
                                           const TrickTuning& fixed, const std::optional<GameInstall>& game) {
    FileSource files;
    Diagnostics ignoredDiagnostics;
    ReadContext readContext{files, ignoredDiagnostics, context.job};
    RT_TRY(GameModel model, readQcForGame(qc, std::move(reference), readContext));
    ReadContext gameContext{files, context.diagnostics, context.job};
    RT_TRY(const GameScene scene, openGameScene(std::move(model), qc, game, gameContext));
    const TrickTuning best = suggestTuning(scene.model, scene.stockClips, fixed);
    std::string values = "a height offset of " + formatShortest(*best.heightOffset);
    if (best.footLocks) {
        values += std::format(" and foot locks of {},{}", formatShortest(best.footLocks->position),
                              formatShortest(best.footLocks->rotation));
    }
    context.diagnostics.push_back(makeInfo("trick.suggested", {qc}, "The ground offset is smallest with {}.", values));
    return best;
}

Result<std::optional<Reference>> resolveTrickReference(Context& context, std::string_view idOrPath) {
    FileSource files(context.session.workingDirectory);
    ReadContext readContext{files, context.diagnostics, context.job};
    return openOptionalReference(idOrPath, readContext);
}

void confirmExistingTrick(Context& context, const fs::path& qc, const std::optional<Reference>& reference) {
    FileSource files;
    Diagnostics ignoredDiagnostics;
    ReadContext readContext{files, ignoredDiagnostics, context.job};
    if (const Result<GameModel> model = readQcForGame(qc, reference, readContext); model && model->hasCorrectTrick) {
        context.diagnostics.push_back(makeInfo("trick.correct", {qc},
                                               "The QC's proportion trick is correct for {}, and need not be replaced.",
                                               model->reference.id));
    }
}

/// `arguments` and `model` supply the reference, the tuning and the patch flags of `options`.
Result<TrickPlan> generateForQc(Context& context, const ProjectModel& model, const GenerateTrickArguments& arguments,
                                TrickOptions options) {
    FileSource files;
    ReadContext readContext{files, context.diagnostics, context.job};
    RT_TRY(options.reference, resolveTrickReference(context, arguments.reference.value_or(model.reference)));
    RT_TRY(const FileFormat format, detectFileFormat(model.path, files));
    if (format != FileFormat::Qc) {
        return makeError("proportions.not-a-qc", {model.path},
                         "The proportion trick is made from a QC, and this is a model file. Give the QC that "
                         "compiles it; decompile an MDL to get one.");
    }
    RT_TRY(const auto game, resolveOptionalGame(context, arguments.game));
    options.patchesQc = arguments.patchesQc;
    options.forcesPatch = arguments.isForced;
    options.tuning = arguments.tuning.applyTo(arguments.suggestsTuning ? TrickTuning() : model.tuning);
    if (arguments.suggestsTuning) {
        RT_TRY(options.tuning, computeSuggestedTuning(context, model.path, options.reference, options.tuning, game));
    }
    RT_TRY(TrickPlan plan, planTunedTrick(model.path, options, readContext));
    if (options.reference && std::ranges::contains(plan.files, options.reference->file, &PlannedFile::path)) {
        return makeError("file.is-input", {options.reference->file},
                         "The reference is one of the files that would be written. Copy it under another name.");
    }
    if (plan.existing == TrickState::Other && !arguments.patchesQc) {
        confirmExistingTrick(context, model.path, options.reference);
    }
    RT_CHECK(writeQcFiles(context, std::exchange(plan.files, {}), arguments.isDryRun, *options.adjacentQcs));
    plan.reference.skeleton = studio::StudioSkeleton();
    return plan;
}

fs::path findCommonDirectory(std::span<const fs::path> files) {
    fs::path common = files.front().parent_path();
    for (const fs::path& file : files) {
        const fs::path directory = file.parent_path();
        while (common.has_relative_path() && std::ranges::mismatch(common, directory).in1 != common.end()) {
            common = common.parent_path();
        }
    }
    return common;
}

}  // namespace

RT_SCHEMA(TuningArguments,
          describeArgument(&T::heightOffset, "height_offset",
                           "Raise the model by this many units, or lower it if negative (default: the QC's value)",
                           "--height-offset UNITS")
              .range(-maxHeightOffset, maxHeightOffset),
          describeArgument(&T::locks, "locks",
                           "The position and rotation weights of both foot locks (default: the QC's values)",
                           "--locks A,B")
              .range(0, 1))
RT_SCHEMA(GenerateTrickArguments,
          describeArgument(&T::paths, "paths", "QC files, or directories to search for them", "QC"),
          describeAssetId(&T::assetId),
          describeArgument(&T::reference, "reference",
                           "A stock set's ID, or any file with a skeleton (default: by $includemodel)",
                           "--reference ID|FILE"),
          describeArgument(&T::outputDirectory, "out", "The output directory (default: the QC's)", "--out DIR"),
          describeArgument(&T::patchesQc, "patch",
                           "Insert the trick into the QC, replace any existing one, and keep a backup", "--patch"),
          describeArgument(&T::isForced, "force", "With --patch: patch even if the result may be wrong (patch.unsafe)",
                           "--force"),
          flattenFields(&T::tuning),
          describeArgument(&T::suggestsTuning, "suggest",
                           "Choose the height offset and lock weights that minimize the ground offset", "--suggest"),
          describeArgument(&T::game, "game", "With --suggest: measure this game's sequences: gmod, l4d2 or a directory",
                           "--game GAME"),
          describeDryRun(&T::isDryRun))
RT_SCHEMA(SetTrickReferenceArguments, describeAssetId(&T::assetId),
          describeArgument(&T::reference, "reference", "A stock set's ID or a file; empty follows the QC").required())
RT_SCHEMA(SetTrickTuningArguments, describeAssetId(&T::assetId), flattenFields(&T::tuning),
          describeArgument(&T::clearsTuning, "clear", "First reset to the QC's values"))

TrickTuning TuningArguments::applyTo(TrickTuning tuning) const {
    return {heightOffset ? heightOffset : tuning.heightOffset,
            locks ? LockWeights{locks->front(), locks->back()} : tuning.footLocks};
}

Result<std::optional<Reference>> openOptionalReference(std::string_view idOrPath, ReadContext& context) {
    std::optional<Reference> reference;
    if (!idOrPath.empty()) {
        RT_TRY(reference, openReference(idOrPath, context));
    }
    return reference;
}

Result<TrickPlan> generateTrick(Context& context, const GenerateTrickArguments& arguments) {
    RT_TRY(const ProjectModel model, context.findModel(arguments.assetId, arguments.paths));
    return generateForQc(context, model, arguments, {.directory = arguments.outputDirectory});
}

Result<BatchReply<TrickPlan>> generateTricks(Context& context, const GenerateTrickArguments& arguments) {
    RT_CHECK(context.findModel(arguments.assetId, arguments.paths));
    RT_CHECK(resolveTrickReference(context, arguments.reference.value_or("")));
    RT_TRY(std::vector<fs::path> qcs, collectBatchFiles(arguments.paths, std::array<std::string_view, 1>{".qc"}));
    sortIncludedQcsFirst(qcs);
    const fs::path common = findCommonDirectory(qcs);
    std::map<fs::path, size_t> qcCountByDirectory;
    for (const fs::path& qc : qcs) {
        ++qcCountByDirectory[qc.parent_path()];
    }
    TrickOptions options{.skipsUnneeded = true};
    return runBatch<TrickPlan>(context, qcs, [&](Context& fileContext, const ProjectModel& model) {
        const fs::path directory = model.path.parent_path();
        if (!arguments.outputDirectory.empty()) {
            options.directory = toAbsolutePath(arguments.outputDirectory / directory.lexically_relative(common));
        }
        options.sharesDirectory = qcCountByDirectory[directory] > 1;
        return generateForQc(fileContext, model, arguments, options);
    });
}

Status setTrickReference(Context& context, const SetTrickReferenceArguments& arguments) {
    RT_TRY(ProjectModel model, context.findModel(arguments.assetId));
    RT_TRY(const std::optional<Reference> reference, resolveTrickReference(context, arguments.reference));
    model.reference = !reference ? "" : reference->file.empty() ? reference->id : formatPath(reference->file);
    context.editModel(std::move(model), "Choose reference");
    return {};
}

Status setTrickTuning(Context& context, const SetTrickTuningArguments& arguments) {
    RT_TRY(ProjectModel model, context.findModel(arguments.assetId));
    model.tuning = arguments.tuning.applyTo(arguments.clearsTuning ? TrickTuning() : model.tuning);
    context.editModel(std::move(model), "Set height and locks");
    return {};
}

}  // namespace rigtailor::operations
