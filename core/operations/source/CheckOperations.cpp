#include "core/operations/source/CheckOperations.h"

#include "core/editing/EditFile.h"
#include "core/editing/validation/AutomaticRepairs.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/operations/CommonArguments.h"
#include "core/operations/ModelExport.h"
#include "core/operations/OutputFiles.h"
#include "core/operations/map/MapAccess.h"
#include "core/operations/rig/RigOperations.h"
#include "core/operations/source/SceneAccess.h"
#include "core/operations/source/TrickOperations.h"
#include "core/source/audit/SourceAudit.h"
#include "core/source/audit/SurvivorAudit.h"

namespace rigtailor::operations {
namespace {

using namespace source;

PatchOperation bindQcRepair(const ProjectModel& model, const std::string& code) {
    return [id = model.id, path = model.path, code](Context& context, bool isDryRun, bool /*isForced*/) {
        CheckArguments arguments = id == 0 ? CheckArguments{.paths = {path}} : CheckArguments{.assetId = id};
        arguments.appliesRepairs = true;
        arguments.codeFilter = code;
        arguments.isDryRun = isDryRun;
        const auto getDiff = [](const CheckReply& reply) { return reply.repair ? reply.repair->diff : ""; };
        return checkModel(context, arguments).transform(getDiff);
    };
}

/// Checks a QC or MDL for compatibility with the stock animations. Sets `reply.repair` if it repairs a QC.
Result<Diagnostics> auditSourceModel(Context& context, const ProjectModel& model, FileFormat format,
                                     const CheckArguments& arguments, TrickOptions options, CheckReply& reply) {
    FileSource files(context.session.workingDirectory);
    Diagnostics ignoredDiagnostics;
    ReadContext readContext{files, ignoredDiagnostics, context.job};
    RT_TRY(options.reference, openOptionalReference(arguments.reference.value_or(model.reference), readContext));
    options.tuning = model.tuning;
    if (format == FileFormat::Mdl) {
        RT_TRY(const mdl::MdlFile mdl, mdl::readMdl(model.path, readContext));
        return auditModel(createMdlAuditInput(mdl, model.path), std::move(options.reference));
    }
    if (arguments.appliesRepairs && !arguments.hasRigOutput()) {
        RT_TRY(reply.repair, planRepairs(model.path, options, arguments.codeFilter.value_or(""), context.job));
        RT_CHECK(
            writeQcFiles(context, std::exchange(reply.repair->files, {}), arguments.isDryRun, *options.adjacentQcs));
        return std::move(reply.repair->diagnostics);
    }
    RT_TRY(Diagnostics diagnostics, auditWithRepairDryRuns(model.path, options, context.job));
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.repair) {
            diagnostic.repair->action = bindQcRepair(model, diagnostic.code);
        }
    }
    return diagnostics;
}

/// Adds the diagnostics of loading `model` in `game`: its includes, their skeleton, and its materials.
Status checkInGame(Context& context, const Asset& asset, std::optional<GameModel> model, const GameInstall& game,
                   CheckReply& reply) {
    FileSource files;
    files.setTextureDirectories(asset.textureDirectories);
    Diagnostics diagnostics;
    ReadContext readContext{files, diagnostics, context.job};
    if (model) {
        RT_TRY(const GameScene scene, openGameScene(*std::move(model), asset.path, game, readContext));
        reply.isTrickCorrect = scene.model.hasCorrectTrick;
    } else {
        RT_TRY(const GameAssets gameAssets, openGameAssets(game));
        gameAssets.mountInto(files);
    }
    RT_CHECK(loadDisplayModel(asset.path, asset.model->format == FileFormat::Mdl, {}, readContext));
    // The game's search path may supply materials that the model's own directories lack.
    std::erase_if(context.diagnostics, [](const Diagnostic& entry) { return entry.code == "material.missing"; });
    for (Diagnostic& diagnostic : diagnostics) {
        if (!std::ranges::contains(context.diagnostics, diagnostic.message, &Diagnostic::message)) {
            context.diagnostics.push_back(std::move(diagnostic));
        }
    }
    return {};
}

/// Confirms a correct trick in `reply`, and checks the QC or MDL `asset` against the game of `arguments`.
Status checkPlayback(Context& context, const Asset& asset, const std::string& reference,
                     const CheckArguments& arguments, CheckReply& reply) {
    RT_TRY(const auto game, resolveOptionalGame(context, arguments.game));
    if (asset.model->format == FileFormat::Qc) {
        context.diagnostics.append_range(auditSurvivor(asset.path, asset.model->skeleton, game ? &*game : nullptr));
    }
    const auto isTrickFault = [](const Diagnostic& entry) { return entry.code.starts_with("trick."); };
    if (!game && std::ranges::any_of(context.diagnostics, isTrickFault)) {
        return {};
    }
    FileSource files(context.session.workingDirectory);
    Diagnostics ignoredDiagnostics;
    ReadContext readContext{files, ignoredDiagnostics, context.job};
    // A model without core bones, such as a prop, has no playback to check, but it has materials.
    Result<GameModel> model = openGameModel(asset.path, reference, readContext);
    reply.isTrickCorrect = model && model->hasCorrectTrick;
    return game ? checkInGame(context, asset, model ? std::optional(*std::move(model)) : std::nullopt, *game, reply)
                : Status();
}

humanoid::HumanoidMap findCheckedMap(const Model& model, const ProjectModel& settings) {
    const Result<EffectiveMap> effective = computeEffectiveMap(model, settings.map);
    return effective && effective->isHumanoid() ? effective->map : humanoid::HumanoidMap();
}

/// Replaces each `RigRepair` with the operation that adds its edits. A model outside the project has no edit stack.
void bindRigRepairs(Diagnostics& diagnostics, AssetId id) {
    for (Diagnostic& diagnostic : diagnostics) {
        if (id == 0) {
            diagnostic.repair.reset();
        } else if (diagnostic.repair) {
            editing::EditStack edits = std::any_cast<const editing::RigRepair&>(diagnostic.repair->action).edits;
            diagnostic.repair->action = bindOperation(addEdits, {id, std::move(edits)});
        }
    }
}

/// Writes the model after its automatic repairs, and the stack that reproduces it from the file.
Status writeRepairedRig(Context& context, const Asset& asset, const ProjectModel& settings,
                        const CheckArguments& arguments, CheckReply& reply) {
    const auto getMap = [&](const Model& model) { return findCheckedMap(model, settings); };
    RT_TRY(editing::RepairedRig repaired,
           editing::applyAutomaticRepairs(*asset.model, {asset.path}, getMap, context.job));
    bindRigRepairs(repaired.diagnostics, 0);
    context.diagnostics.append_range(repaired.diagnostics);
    reply.repairedRigCodes = std::move(repaired.codes);
    FilePlan plan;
    if (!arguments.outputPath.empty()) {
        RT_TRY(plan, planModelExport(context, repaired.model, settings, arguments.outputPath, arguments.exportOptions));
    }
    if (!arguments.editsPath.empty()) {
        editing::EditStack edits;
        for (const auto& [edit, status] : std::views::zip(asset.edits, asset.editStatuses)) {
            if (status.state == editing::EditState::Applied) {
                edits.push_back(edit);
            }
        }
        edits.append_range(repaired.edits);
        plan.push_back({arguments.editsPath, editing::formatEditFile(edits)});
    }
    for (const PlannedFile& file : plan) {
        RT_CHECK(checkNotInputFile(asset, file.path));
    }
    RT_CHECK(context.writeFiles(plan, arguments.isDryRun));
    return {};
}

/// Checks `model`. All files of a batch share `options`, to reuse `options.adjacentQcs`.
Result<CheckReply> checkFile(Context& context, const ProjectModel& model, const CheckArguments& arguments,
                             const TrickOptions& options) {
    RT_TRY(const auto asset, context.assets.get(model.path, context.job));
    const FileFormat format = asset->model->format;
    CheckReply reply{asset->path};
    context.diagnostics = asset->diagnostics;
    if (format == FileFormat::Qc || format == FileFormat::Mdl) {
        RT_TRY(const Diagnostics diagnostics, auditSourceModel(context, model, format, arguments, options, reply));
        context.diagnostics.append_range(diagnostics);
        RT_CHECK(checkPlayback(context, *asset, arguments.reference.value_or(model.reference), arguments, reply));
    } else if (model.id == 0) {  // For a project model, the map commands report map errors after each edit.
        context.diagnostics.append_range(validateHumanoid(*asset, model));
    }
    if (arguments.hasRigOutput()) {
        RT_CHECK(writeRepairedRig(context, *asset, model, arguments, reply));
        return reply;
    }
    if (arguments.appliesRepairs && format != FileFormat::Qc) {
        context.diagnostics.push_back(makeInfo(
            "repair.not-a-qc", {asset->path},
            "Only a QC is repaired in place, so this file was only checked. Add --out FILE to write a repaired copy."));
    }
    Diagnostics rigDiagnostics =
        editing::validateRig(*asset->model, {asset->path}, findCheckedMap(*asset->model, model));
    bindRigRepairs(rigDiagnostics, model.id);
    context.diagnostics.append_range(rigDiagnostics);
    return reply;
}

/// Removes SMD and DMX files in or below a QC's directory, which the QC check covers, except `explicitPaths`.
void excludeQcDependencies(std::vector<fs::path>& files, const std::vector<fs::path>& explicitPaths) {
    const std::set explicitFiles(std::from_range, explicitPaths);
    std::set<fs::path> qcDirectories;
    for (const fs::path& file : files) {
        if (getLowerExtension(file) == ".qc") {
            qcDirectories.insert(file.parent_path());
        }
    }
    std::erase_if(files, [&](const fs::path& file) {
        bool isBelowQc = false;
        for (fs::path directory = file; directory.has_relative_path() && !isBelowQc;) {
            directory = directory.parent_path();
            isBelowQc = qcDirectories.contains(directory);
        }
        const std::string extension = getLowerExtension(file);
        return isBelowQc && (extension == ".smd" || extension == ".dmx") && !explicitFiles.contains(file);
    });
}

/// Returns the model that `arguments` select. Fails if `arguments` conflict.
Result<ProjectModel> findCheckedModel(const Context& context, const CheckArguments& arguments) {
    if (arguments.codeFilter && !arguments.appliesRepairs) {
        return makeError("command.bad-argument", {}, "'only' chooses a repair, so it needs 'fix' too.");
    }
    if (arguments.hasRigOutput() && (!arguments.appliesRepairs || arguments.codeFilter || isBatch(arguments.paths))) {
        return makeError("command.bad-argument", {},
                         "'out' and 'save_edits' write the repairs of one model, so they need 'fix', and exclude "
                         "'only' and several files.");
    }
    if (!arguments.outputPath.empty()) {
        RT_CHECK(requireModelExtension(arguments.outputPath, "check.unknown-format"));
    }
    if (!arguments.editsPath.empty()) {
        RT_CHECK(requireExtension(arguments.editsPath, "check.unknown-format", {".json"}));
    }
    return context.findModel(arguments.assetId, arguments.paths);
}

}  // namespace

RT_SCHEMA(
    CheckArguments, describeArgument(&T::paths, "paths", "Model files, or directories to search for them", "FILE"),
    describeAssetId(&T::assetId),
    describeArgument(&T::reference, "reference", "For a QC or MDL: a stock set's ID, or any file with a skeleton",
                     "--reference ID|FILE"),
    describeArgument(&T::appliesRepairs, "fix",
                     "Make every safe repair: to a QC in place, with a backup, or with --out to a copy of any model",
                     "--fix"),
    describeArgument(&T::codeFilter, "only", "With --fix: repair only the diagnostic with this code", "--only CODE"),
    describeArgument(&T::outputPath, "out", "With --fix: the repaired model to write, in any format of convert",
                     "--out FILE"),
    describeArgument(&T::editsPath, "save_edits", "With --fix: the file for the edit stack of the repairs",
                     "--save-edits FILE"),
    describeArgument(&T::game, "game",
                     "For a QC or MDL: look up its includes and materials in this game: gmod, l4d2 or a directory",
                     "--game GAME"),
    describeDryRun(&T::isDryRun), flattenFields(&T::exportOptions))

Result<CheckReply> checkModel(Context& context, const CheckArguments& arguments) {
    RT_TRY(const ProjectModel model, findCheckedModel(context, arguments));
    return checkFile(context, model, arguments, {});
}

Result<BatchReply<CheckReply>> checkModels(Context& context, const CheckArguments& arguments) {
    RT_CHECK(findCheckedModel(context, arguments));
    // A VMD motion cannot be read without its model, and many files that end in .x are not models.
    std::vector extensions(std::from_range, getModelExtensions());
    std::erase_if(extensions, [](std::string_view extension) { return extension == ".vmd" || extension == ".x"; });
    RT_TRY(std::vector<fs::path> files, collectBatchFiles(arguments.paths, extensions));
    excludeQcDependencies(files, arguments.paths);
    sortIncludedQcsFirst(files);
    return runBatch<CheckReply>(context, files, std::bind_back(checkFile, std::cref(arguments), TrickOptions()));
}

}  // namespace rigtailor::operations
