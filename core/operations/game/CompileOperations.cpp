#include "core/operations/game/CompileOperations.h"

#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/operations/CommonArguments.h"
#include "core/source/build/AddonAssembly.h"
#include "core/source/build/Compiling.h"
#include "core/source/build/Verification.h"

namespace rigtailor::operations {
namespace {

struct CompileTarget {
    source::QcDescription qc;
    std::string modelPath;
};

/// Returns the QCs that `paths` name, each with whether it was found in a directory.
std::vector<std::pair<fs::path, bool>> listCompiledQcs(std::span<const fs::path> paths, FileSource& files) {
    std::vector<std::pair<fs::path, bool>> qcs;
    std::set<fs::path> listed;
    for (const fs::path& argument : paths) {
        const fs::path path = files.resolvePathCase(argument);
        const bool isDirectory = platform::isDirectory(path);
        for (const fs::path& qc : isDirectory ? files.listDirectory(path) : std::vector{path}) {
            if ((!isDirectory || getLowerExtension(qc) == ".qc") && listed.insert(qc).second) {
                qcs.emplace_back(qc, isDirectory);
            }
        }
    }
    return qcs;
}

Status checkIsQc(const fs::path& path, FileSource& files) {
    RT_TRY(const FileFormat format, detectFileFormat(path, files));
    if (format != FileFormat::Qc) {
        return makeError("compile.not-a-qc", {path}, "This is a model file. Give the QC that compiles it.");
    }
    return {};
}

Result<std::vector<CompileTarget>> readCompileTargets(Context& context, std::span<const fs::path> paths) {
    FileSource files(context.session.workingDirectory);
    Diagnostics ignored;
    ReadContext readContext{files, ignored, {context.job.stop}};
    std::vector<CompileTarget> targets;
    std::map<std::string, fs::path> qcsByModelPath;
    for (const auto& [path, isFromDirectory] : listCompiledQcs(paths, files)) {
        RT_CHECK(checkIsQc(path, files));
        RT_TRY(source::QcDescription qc, source::readQc(path, readContext));
        if (isFromDirectory && qc.modelName.empty()) {
            context.diagnostics.push_back(
                makeInfo("compile.skipped", {path}, "This QC has no $modelname, so it was not compiled by itself."));
            continue;
        }
        RT_TRY(std::string modelPath, source::getCompiledModelPath(qc));
        if (const auto [other, isNew] = qcsByModelPath.try_emplace(modelPath, path); !isNew) {
            return makeError("compile.duplicate-model", {path},
                             "This QC and '{}' both compile to '{}'. Compile one of them, or change a $modelname.",
                             formatPath(other->second.filename()), modelPath);
        }
        targets.push_back({std::move(qc), std::move(modelPath)});
    }
    if (targets.empty()) {
        return makeError("file.none-found", {paths.empty() ? fs::path() : paths.front()},
                         "No QC with a $modelname is directly in this directory. Specify a QC or another directory.");
    }
    return targets;
}

/// A model that cannot be compared is unverified, and is still assembled.
Result<bool> verifyStagedModel(Context& context, const CompileTarget& target, const source::StagingGame& staging) {
    const fs::path& qc = target.qc.script.path();
    const Result<Diagnostics> differences =
        source::verifyCompiledModel(qc, staging.getStagedPath(target.modelPath), {context.job.stop});
    if (context.job.stop.stop_requested()) {
        return makeCancellationError();
    }
    if (!differences) {
        context.diagnostics.push_back(makeError("verify.unreadable", {qc}, "The compiled model cannot be verified. {}",
                                                differences.error().message));
        return false;
    }
    context.diagnostics.append_range(*differences);
    return !hasErrors(*differences);
}

/// Warns about the materials of the compiled models that are in neither the add-on nor the stock files of `game`.
void reportMissingMaterials(Context& context, const CompileReply& reply,
                            const std::optional<source::GameInstall>& game) {
    source::SearchPath searchPath;
    if (game) {
        searchPath = source::readSearchPath(*game, source::Addons::Skip).value_or(searchPath);
    }
    searchPath.roots.insert(searchPath.roots.begin(), reply.addonDirectory);
    FileSource files;
    Diagnostics ignored;
    ReadContext readContext{files, ignored};
    for (const CompiledModel& model : reply.models) {
        const Result<mdl::MdlFile> compiled = mdl::readMdl(model.mdl, readContext);
        if (!compiled) {
            continue;
        }
        std::vector<std::string> missing;
        for (const std::string& material : compiled->model.materials) {
            const auto containsMaterial = [&](const std::string& directory) {
                return searchPath.findFile(std::format("materials/{}/{}.vmt", directory, material), files).has_value();
            };
            if (std::ranges::none_of(compiled->model.materialDirectories, containsMaterial)) {
                missing.push_back(material);
            }
        }
        if (!missing.empty()) {
            context.diagnostics.push_back(
                makeWarning("compile.missing-materials", {model.qc},
                            "Neither the add-on nor the game has a VMT for {}, so the game will draw a checkerboard. "
                            "Put the 'materials' directory beside the QC, and compile again.",
                            formatList(missing)));
        }
    }
}

/// Warns about player models if no Lua file of the add-on registers a model.
void reportUnregisteredPlayerModels(Context& context, const CompileReply& reply,
                                    std::span<const CompileTarget> targets) {
    const auto registersModel = [](const source::AddonFile& file) {
        return FileSource().read(file.file).value_or("").contains("AddValidModel");
    };
    if (const auto scripts = source::listAddonFiles(FileSource().resolvePathCase(reply.addonDirectory / "lua"));
        scripts && std::ranges::any_of(*scripts, registersModel)) {
        return;
    }
    const auto isPlayerAnimationSet = [](const source::QcIncludedModel& model) {
        return toLowerCase(model.path).ends_with("_anm.mdl");
    };
    for (const CompileTarget& target : targets) {
        if (std::ranges::any_of(target.qc.includedModels, isPlayerAnimationSet)) {
            const std::string name = formatPath(parsePath(target.modelPath).stem());
            context.diagnostics.push_back(
                makeWarning("compile.missing-lua", {target.qc.script.path()},
                            "No Lua file registers this player model, so the game's menu will not list it. Create "
                            "lua/autorun/{}.lua beside the QC with the line player_manager.AddValidModel(\"{}\", "
                            "\"{}\"), and compile again.",
                            name, name, target.modelPath));
        }
    }
}

Status assembleAddon(Context& context, const CompileArguments& arguments, std::span<const CompileTarget> targets,
                     const source::StagingGame& staging, CompileReply& reply) {
    const fs::path& addon = reply.addonDirectory;
    source::AddonSources sources{.gameId = reply.gameId, .title = arguments.title};
    if (sources.title.empty()) {
        sources.title = formatPath(parseFileReference(targets.front().qc.modelName).stem());
    }
    for (size_t index = 0; index < targets.size(); ++index) {
        const CompileTarget& target = targets[index];
        RT_CHECK(context.job.reportProgress(0.9, "Verifying " + target.modelPath));
        RT_TRY(reply.models[index].isVerified, verifyStagedModel(context, target, staging));
        RT_TRY(sources.compiledFiles[target.qc.script.path()], staging.readCompiledFiles(target.modelPath));
        reply.models[index].mdl = FileSource().resolvePathCase(addon / parsePath(target.modelPath));
    }
    RT_CHECK(context.job.reportProgress(0.95, "Assembling the add-on"));
    RT_TRY(const FilePlan plan, source::planAddon(sources, addon, context.job));
    RT_CHECK(context.writeFiles(plan, false));
    reply.isAssembled = true;
    return {};
}

}  // namespace

RT_SCHEMA(CompilerArguments,
          describeArgument(&T::compiler, "compiler", "The studiomdl to run (default: the game's)", "--compiler EXE"),
          describeArgument(&T::launcher, "launcher",
                           "The command that precedes the compiler (default on Linux for an .exe: Wine or Proton)",
                           "--launcher CMD"),
          describeArgument(&T::timeoutSeconds, "timeout", "Terminate the compiler after this many seconds per QC",
                           "--timeout S")
              .range(0.1, 86'400, "s"))
RT_SCHEMA(CompileArguments,
          describeArgument(&T::paths, "paths", "QC files, or directories that contain them", "QC").required(),
          describeArgument(&T::addonDirectory, "out", "The add-on's directory (default: addons/MODEL beside the QC)",
                           "--out ADDON"),
          describeArgument(&T::game, "game", "gmod, l4d2 or a game's directory (default: the game that fits the QC)",
                           "--game GAME"),
          flattenFields(&T::compiler),
          describeArgument(&T::title, "title", "The title in a generated manifest (default: the model's name)",
                           "--title TEXT"))
RT_SCHEMA(VerifyArguments, describeArgument(&T::qc, "qc", "The QC", "QC").required(),
          describeArgument(&T::mdl, "mdl", "The model that was compiled from it", "MDL").required())

Result<CompileReply> compileModels(Context& context, const CompileArguments& arguments) {
    RT_TRY(const std::vector<CompileTarget> targets, readCompileTargets(context, arguments.paths));
    const bool isForL4d2 = std::ranges::any_of(
        targets, [](const CompileTarget& target) { return source::getTargetGameId(target.qc) == source::l4d2GameId; });
    const std::string_view defaultGameId = isForL4d2 ? source::l4d2GameId : source::gmodGameId;
    const Result<source::GameInstall> resolved =
        source::resolveGame(arguments.game.empty() ? defaultGameId : arguments.game, context.session.workingDirectory);
    if (!resolved && !arguments.game.empty()) {
        return resolved.error();
    }
    const auto game = resolved ? std::optional(*resolved) : std::nullopt;
    const auto& [compiler, launcher, timeoutSeconds] = arguments.compiler;
    CompileReply reply{.gameId = game ? game->id : std::string(defaultGameId)};
    const CompileTarget& first = targets.front();
    reply.addonDirectory =
        FileSource(context.session.workingDirectory)
            .resolvePathCase(arguments.addonDirectory.empty()
                                 ? source::getDefaultAddonDirectory(first.qc.script.path(), first.modelPath)
                                 : arguments.addonDirectory);
    RT_TRY(source::CompilerSetup setup,
           source::selectCompiler(game.value_or(source::GameInstall{reply.gameId}),
                                  compiler.empty() ? compiler : context.resolvePath(compiler), launcher));
    source::StagingGame staging(std::move(setup));
    RT_CHECK(staging.createDirectory(game));
    bool areAllCompiled = true;
    for (const CompileTarget& target : targets) {
        const double share = 0.9 / static_cast<double>(targets.size());
        const double start = share * static_cast<double>(reply.models.size());
        RT_TRY(const bool isCompiled,
               staging.compileQc(target.qc, timeoutSeconds, context.job.createSubrange(start, start + share),
                                 context.diagnostics));
        areAllCompiled = areAllCompiled && isCompiled;
        reply.models.push_back({target.qc.script.path()});
    }
    RT_TRY(reply.log, staging.saveLog());
    if (areAllCompiled) {
        RT_CHECK(assembleAddon(context, arguments, targets, staging, reply));
        reportMissingMaterials(context, reply, game);
        reportUnregisteredPlayerModels(context, reply, targets);
    }
    return reply;
}

Result<bool> verifyModel(Context& context, const VerifyArguments& arguments) {
    FileSource files;
    RT_CHECK(checkIsQc(context.resolvePath(arguments.qc), files));
    RT_TRY(const Diagnostics differences, source::verifyCompiledModel(context.resolvePath(arguments.qc),
                                                                      context.resolvePath(arguments.mdl), context.job));
    context.diagnostics.append_range(differences);
    return !hasErrors(differences);
}

}  // namespace rigtailor::operations
