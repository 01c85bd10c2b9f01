#include "core/operations/source/PortOperations.h"

#include "core/base/Text.h"
#include "core/builtin/StockClips.h"
#include "core/operations/ModelExport.h"
#include "core/operations/map/MapArguments.h"
#include "core/source/build/Compiling.h"
#include "core/source/port/PortUpdate.h"

namespace rigtailor::operations {
namespace {

using namespace source;

/// The stored key `folder` is the argument `out`.
template <class Owner>
Field<Owner> describePortSettings(PortSettings Owner::* member) {
    Field<Owner> field = flattenFields(member);
    std::ranges::find(field.schema.children, "folder", &Schema::key)->key = "out";
    return field;
}

PortSettings mergePortSettings(const PortSettings& stored, const PortSettings& overrides) {
    Json merged = serialize(stored);
    const Json changes = serialize(overrides);
    for (const auto& [key, value] : changes.get_ref<const Json::object_t&>()) {
        // A map is merged by key. Each entry is replaced entirely, since serialization omits its default members.
        if (value.is_object() && merged.contains(key)) {
            merged[key].update(value);
        } else {
            merged[key] = value;
        }
    }
    return deserialize<PortSettings>(merged);
}

/// Writes `plan` and the report, preserving the user's edits to an earlier port. Returns the preserved files.
Result<std::vector<fs::path>> writePortFiles(Context& context, PortPlan& plan, const Asset& asset,
                                             const PortArguments& arguments) {
    const fs::path directory = plan.paths.qc.parent_path();
    const std::string& name = plan.name;
    plan.files.push_back({getPortReportPath(directory / (name + ".qc")), formatPortReport(plan.report)});
    for (const PlannedFile& file : plan.files) {
        RT_CHECK(checkNotInputFile(asset, file.path));
    }
    // The user's include is not in the manifest, so no later port replaces or removes it.
    FilePlan untrackedFiles;
    if (const auto include = std::ranges::find(plan.files, plan.paths.customInclude, &PlannedFile::path);
        include != plan.files.end()) {
        untrackedFiles.push_back({.path = include->path, .bytes = include->bytes, .expectedContent = ""});
        plan.files.erase(include);
    }
    RT_TRY(PortUpdate update,
           planPortUpdate(std::move(plan.files),
                          {directory / (name + "_manifest.json"), asset.sourcePaths, arguments.replacesEditedFiles},
                          context.diagnostics));
    update.files.append_range(untrackedFiles);
    RT_TRY(const std::vector<WrittenFile> written, context.writeFiles(update.files, arguments.isDryRun));
    for (const WrittenFile& file : written) {
        if (std::ranges::contains(update.overwrittenEditedFiles, file.path)) {
            context.diagnostics.push_back(
                makeWarning("port.replaced", {file.path}, "This port {} the edited {}. Copy your edits from {}.",
                            file.change == FileChange::Removed ? "removes" : "replaces",
                            formatPath(file.path.filename()), formatPath(file.backup.lexically_relative(directory))));
        }
    }
    return update.keptFiles;
}

/// Moves each submodel in `selection` to index 0 of its body group, which is the default in the game.
Model moveSelectedSubmodelsFirst(Model model, const BodyGroupSelection& selection) {
    for (BodyGroup& group : model.bodyGroups) {
        const auto entry = selection.find(group.name);
        if (entry != selection.end() && entry->second > 0 && entry->second < std::ssize(group.submodels)) {
            std::swap(group.submodels.front(), group.submodels[entry->second]);
        }
    }
    return model;
}

Result<LoadedModel> loadPortInput(Context& context, const PortArguments& arguments) {
    if (!arguments.path.empty() && !arguments.settings.directory) {
        return makeError("argument.missing", {}, "Specify the directory for the player model's sources (--out DIR).");
    }
    RT_TRY(LoadedModel loaded, context.loadModel(arguments.assetId, arguments.path));
    if (arguments.path.empty() || arguments.game.empty() || !isSourceFormat(loaded.asset->model->format)) {
        return loaded;
    }
    // The game's search path supplies the materials that the model's own directories lack.
    RT_TRY(const GameInstall game, resolveGame(arguments.game, context.session.workingDirectory));
    RT_TRY(const SearchPath searchPath, readSearchPath(game, Addons::Include));
    std::vector<fs::path> directories = loaded.asset->textureDirectories;
    directories.append_range(searchPath.roots);
    context.assets.setCommandTextureDirectories(std::move(directories));
    return context.loadModel(arguments.assetId, arguments.path);
}

Result<PortSettings> getEffectivePortSettings(const LoadedModel& loaded, const PortArguments& arguments) {
    RT_TRY(const PortSettings stored, loaded.settings.port.get());
    return mergePortSettings(stored, arguments.settings);
}

/// Reads the survivor `name` from the game of `arguments`, or else from the discovered Left 4 Dead 2.
Result<SurvivorStock> loadSurvivorStock(const Context& context, const PortArguments& arguments, std::string_view name) {
    RT_TRY(const GameInstall game,
           resolveGame(arguments.game.empty() ? l4d2GameId : arguments.game, context.session.workingDirectory));
    RT_TRY(const SearchPath searchPath, readSearchPath(game, Addons::Skip));
    FileSource files;
    return readSurvivorStock(*std::ranges::find(survivors, name, &Survivor::name), searchPath, files);
}

Result<PortReply> planModelPort(Context& context, const LoadedModel& loaded, const PortArguments& arguments,
                                TextureEncoding encoding, const JobControl& job) {
    const Asset& asset = *loaded.asset;
    RT_TRY(const PortSettings settings, getEffectivePortSettings(loaded, arguments));
    PortOptions options = resolvePortOptions(settings, asset.path);
    options.textureEncoding = encoding;
    RT_TRY(const auto effective, computeEffectiveMap(asset, loaded.settings, getRolePairs(arguments.roleOverrides)));
    PortReply reply{effective.map, MapBoneNames(asset.model->skeleton), options.animations.referenceId};
    if (Diagnostics blockingErrors = findPortBlockingErrors(effective); !blockingErrors.empty()) {
        if (blockingErrors.front().code == "map.not-humanoid") {
            return blockingErrors.front();
        }
        context.diagnostics = std::move(blockingErrors);
        return reply;
    }
    if (settings.survivor) {
        RT_TRY(options.survivor, loadSurvivorStock(context, arguments, *settings.survivor));
    }
    context.diagnostics = asset.diagnostics;
    checkLicense(asset.model->metadata, asset.path, context.diagnostics);
    // The port reparents every bone and generates a missing neck.
    const auto isRelevant = [](const auto& entry) { return entry.code != "map.order" && entry.code != "map.missing"; };
    std::ranges::copy_if(effective.diagnostics, std::back_inserter(context.diagnostics), isRelevant);

    FileSource files;
    files.setTextureDirectories(asset.textureDirectories);
    ReadContext readContext{files, context.diagnostics, job};
    RT_TRY(reply.plan, planPort(moveSelectedSubmodelsFirst(*asset.model, loaded.settings.bodyGroupSelection),
                                effective.map, options, builtin::createBuiltInClips, readContext));
    reply.referenceId = reply.plan->referenceId;
    return reply;
}

/// Fails if the steps after the port could not start, so that nothing is written in that case.
Status checkCompilerAndGame(const Context& context, const LoadedModel& loaded, const PortArguments& arguments) {
    RT_TRY(const PortSettings settings, getEffectivePortSettings(loaded, arguments));
    const std::string defaultId(settings.survivor ? l4d2GameId : gmodGameId);
    const Result<GameInstall> game =
        resolveGame(arguments.game.empty() ? defaultId : arguments.game, context.session.workingDirectory);
    if (!game && (arguments.installs || !arguments.game.empty())) {
        return game.error();
    }
    const fs::path& compiler = arguments.compiler.compiler;
    RT_CHECK(selectCompiler(game.value_or(GameInstall{defaultId}),
                            compiler.empty() ? compiler : context.resolvePath(compiler), arguments.compiler.launcher));
    return {};
}

Status compileAndInstall(Context& context, const PortArguments& arguments, PortReply& reply) {
    const PortPlan& plan = *reply.plan;
    const fs::path addonDirectory = plan.paths.qc.parent_path() / "addon";
    RT_TRY(reply.compilation, compileModels(context, {.paths = plan.paths.listQcs(),
                                                      .addonDirectory = addonDirectory,
                                                      .game = arguments.game,
                                                      .compiler = arguments.compiler}));
    if (arguments.installs && reply.compilation->isVerified()) {
        RT_TRY(reply.installation,
               installAddon(context, {.addonDirectory = addonDirectory, .game = arguments.game, .name = plan.name}));
    }
    return {};
}

}  // namespace

RT_SCHEMA(PortArguments, describeModelPath(&T::path, "MODEL"), describeAssetId(&T::assetId),
          describeRoleOverrides(&T::roleOverrides),
          describeArgument(&T::replacesEditedFiles, "force",
                           "Also replace files that were edited since the last port, and keep backups", "--force"),
          describeDryRun(&T::isDryRun), describePortSettings(&T::settings),
          describeArgument(&T::game, "game", "gmod, l4d2, or a directory that contains gameinfo.txt", "--game GAME"),
          describeArgument(&T::compiles, "compile",
                           "Also compile and verify the QCs, and assemble the add-on in DIR/addon", "--compile"),
          describeArgument(&T::installs, "install", "Also compile, and install the add-on under the port's name",
                           "--install"),
          flattenFields(&T::compiler))
RT_SCHEMA(SetPortSettingsArguments, describeAssetId(&T::assetId),
          describeArgument(&T::clearsHeight, "true_size", "Clear the stored height"),
          describeArgument(&T::replacesAll, "replace", "Reset the stored settings that are not given"),
          describePortSettings(&T::settings))

Result<PortReply> previewPort(Context& context, const PortArguments& arguments) {
    RT_TRY(const LoadedModel loaded, loadPortInput(context, arguments));
    return planModelPort(context, loaded, arguments, TextureEncoding::Preview, context.job);
}

Result<PortReply> portModel(Context& context, const PortArguments& arguments) {
    RT_TRY(const LoadedModel loaded, loadPortInput(context, arguments));
    const bool compiles = (arguments.compiles || arguments.installs) && !arguments.isDryRun;
    if (compiles) {
        RT_CHECK(checkCompilerAndGame(context, loaded, arguments));
    }
    RT_TRY(PortReply reply, planModelPort(context, loaded, arguments,
                                          arguments.isDryRun ? TextureEncoding::Skipped : TextureEncoding::Final,
                                          context.job.createSubrange(0, compiles ? 0.2 : 0.95)));
    if (!reply.plan) {
        return reply;
    }
    if (compiles) {
        reply.plan->report.nextSteps.clear();
    }
    RT_TRY(reply.keptFiles, writePortFiles(context, *reply.plan, *loaded.asset, arguments));
    reply.portFileCount = context.writtenFiles.size();
    if (hasErrors(context.diagnostics)) {
        reply.plan->report.nextSteps.clear();
    } else if (compiles) {
        const JobControl job = std::exchange(context.job, context.job.createSubrange(0.2, 1));
        // The sources are already written, so a failure is a diagnostic of the reply.
        if (const Status status = compileAndInstall(context, arguments, reply); !status) {
            context.diagnostics.push_back(status.error());
        }
        context.job = job;
    }
    return reply;
}

Status setPortSettings(Context& context, const SetPortSettingsArguments& arguments) {
    RT_TRY(ProjectModel model, context.findModel(arguments.assetId));
    PortSettings stored = arguments.replacesAll ? PortSettings() : model.port.getUnvalidated();
    if (arguments.clearsHeight) {
        stored.height.reset();
    }
    model.port.set(mergePortSettings(stored, arguments.settings));
    context.editModel(std::move(model), "Change port settings");
    return {};
}

Diagnostics findPortBlockingErrors(const EffectiveMap& effective) {
    const bool isComplete = effective.map.findMissingRoles(humanoid::MapProfile::Vrm).empty();
    Diagnostics blockingErrors;
    for (Diagnostic diagnostic : effective.diagnostics) {
        if (diagnostic.severity == Severity::Error && !(isComplete && diagnostic.code == "map.missing")) {
            diagnostic.message +=
                " Port needs a complete map: correct it in Bone Mapping, or on the command line with --set.";
            blockingErrors.push_back(std::move(diagnostic));
        }
    }
    return blockingErrors;
}

}  // namespace rigtailor::operations
