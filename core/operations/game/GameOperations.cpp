#include "core/operations/game/GameOperations.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/operations/CommonArguments.h"
#include "core/operations/OutputFiles.h"
#include "core/source/build/AddonManifest.h"
#include "core/source/build/Installing.h"

namespace rigtailor::operations {
namespace {

Result<std::shared_ptr<const Archive>> openArchiveArgument(const Context& context, const fs::path& path) {
    FileSource files(context.session.workingDirectory);
    const std::optional<fs::path> file = files.findFile(path);
    if (!file) {
        return makeError("file.missing", {path}, "There is no archive '{}'. Check its name and directory.",
                         formatPath(path));
    }
    return openArchive(*file);
}

/// Makes the materials and side files of the game available, and finds a missing `model.path` in the game.
Status mountGame(Context& context, const InspectArguments& arguments, ModelArguments& model) {
    RT_TRY(const source::GameInstall game, source::resolveGame(arguments.game, context.session.workingDirectory));
    RT_TRY(const source::SearchPath searchPath, source::readSearchPath(game, source::Addons::Include));
    RT_TRY(std::vector<fs::path> directories, resolveTextureDirectories(arguments.textures.directories));
    directories.append_range(searchPath.roots);
    context.assets.setCommandTextureDirectories(std::move(directories));
    if (FileSource files; !model.path.empty() && !files.findFile(model.path)) {
        const fs::path gamePath = model.path.lexically_relative(context.resolvePath({}));
        model.path = searchPath.findFile(formatPath(gamePath), files).value_or(model.path);
    }
    return {};
}

/// Removes the directories below `root` that the removals in `files` have emptied.
void removeEmptiedDirectories(std::span<const WrittenFile> files, const fs::path& root) {
    for (const WrittenFile& file : files) {
        std::error_code ignored;
        for (fs::path directory = file.path.parent_path();
             file.change == FileChange::Removed && directory.native().size() > root.native().size() &&
             fs::is_directory(fs::symlink_status(directory, ignored)) && fs::remove(directory, ignored);) {
            directory = directory.parent_path();
        }
    }
}

}  // namespace

RT_SCHEMA(InspectArguments, flattenFields(&T::model),
          describeArgument(&T::entry, "entry", "In a VPK or GMA: the model to describe (default: list the entries)",
                           "--entry PATH"),
          describeArgument(&T::game, "game",
                           "Also load materials and side files from this game: gmod, l4d2 or its directory",
                           "--game GAME"),
          flattenFields(&T::textures))
RT_SCHEMA(UnpackArguments, describeArgument(&T::archive, "path", "The VPK or GMA", "ARCHIVE").required(),
          describeArgument(&T::outputDirectory, "out", "The output directory", "--out DIR").required(),
          describeDryRun(&T::isDryRun))
RT_SCHEMA(PackArguments, describeArgument(&T::addonDirectory, "path", "The add-on's directory", "ADDON").required(),
          describeArgument(&T::output, "out", "The file to write: .gma or .vpk", "--out FILE").required(),
          describeDryRun(&T::isDryRun))
RT_SCHEMA(InstallArguments, describeArgument(&T::addonDirectory, "path", "The add-on's directory", "ADDON").required(),
          describeArgument(&T::game, "game",
                           "gmod, l4d2 or a game's directory (default: l4d2 with addoninfo.txt, otherwise gmod)",
                           "--game GAME"),
          describeArgument(&T::name, "name", "The installed name (default: the directory's)", "--name NAME"),
          describeDryRun(&T::isDryRun))

Result<std::vector<source::GameInstall>> listGames(Context& /*context*/, const NoArguments& /*arguments*/) {
    return source::findGames();
}

Result<Inspection> inspectFile(Context& context, const InspectArguments& arguments) {
    ModelArguments model = arguments.model;
    if (hasArchiveExtension(model.path)) {
        RT_TRY(std::shared_ptr<const Archive> archive, openArchiveArgument(context, model.path));
        if (arguments.entry.empty()) {
            return archive;
        }
        if (!isSafeEntryPath(arguments.entry)) {
            return makeError("command.bad-argument", {},
                             "'entry' must be a relative path inside the archive, not '{}'.", arguments.entry);
        }
        model.path = archive->file() / parsePath(normalizeEntryPath(arguments.entry));
    } else if (!arguments.entry.empty()) {
        return makeError("command.bad-argument", {model.path}, "'entry' applies only to a .vpk or .gma file.");
    }
    if (!arguments.game.empty()) {
        RT_CHECK(mountGame(context, arguments, model));
    }
    return inspectModel(context, model);
}

Result<std::vector<std::string>> listArchiveModels(Context& context, const fs::path& archive) {
    RT_TRY(const std::shared_ptr<const Archive> opened, openArchiveArgument(context, archive));
    const std::vector<ArchiveEntry>& entries = opened->index().entries;
    std::set<std::string> models;
    for (const ArchiveEntry& entry : entries) {
        if (const std::string path = toLowerCase(entry.path); path.ends_with(".mdl") && isSafeEntryPath(path)) {
            models.insert(normalizeEntryPath(path));
        }
    }
    if (models.empty()) {
        return makeError("archive.no-models", {archive},
                         "The archive has {}, and no MDL. Open another one, or extract it with `rigtailor-cli unpack`.",
                         formatCount(entries.size(), "entry", "entries"));
    }
    return std::vector(std::from_range, models);
}

Status unpackArchive(Context& context, const UnpackArguments& arguments) {
    RT_TRY(const std::shared_ptr<const Archive> archive, openArchiveArgument(context, arguments.archive));
    RT_TRY(const FilePlan plan,
           source::planUnpack(*archive, context.resolvePath(arguments.outputDirectory), context.job));
    for (const PlannedFile& file : plan) {
        if (std::error_code ignored;
            hasArchiveExtension(file.path) && fs::equivalent(file.path, archive->file(), ignored)) {
            return makeError("file.is-input", {file.path},
                             "An entry would replace the archive itself. Choose another output directory.");
        }
    }
    return context.writeFiles(plan, arguments.isDryRun).transform([](const auto&) {});
}

Result<source::PackListing> packAddon(Context& context, const PackArguments& arguments) {
    RT_CHECK(requireExtension(arguments.output, "pack.unknown-format", {".gma", ".vpk"}));
    const ArchiveFormat format =
        getLowerExtension(arguments.output) == ".gma" ? ArchiveFormat::Gma : ArchiveFormat::Vpk;
    RT_TRY(source::PackPlan plan,
           source::planPack(FileSource().resolvePathCase(context.resolvePath(arguments.addonDirectory)), format,
                            context.resolvePath(arguments.output), context.job));
    RT_CHECK(context.writeFiles({std::move(plan.archive)}, arguments.isDryRun));
    return std::move(plan.listing);
}

Result<InstallReply> installAddon(Context& context, const InstallArguments& arguments) {
    FileSource files(context.session.workingDirectory);
    const fs::path addon = files.resolvePathCase(arguments.addonDirectory);
    const std::string_view defaultGameId =
        files.findFile(addon / source::l4d2ManifestName) ? source::l4d2GameId : source::gmodGameId;
    RT_TRY(source::GameInstall game, source::resolveGame(arguments.game.empty() ? defaultGameId : arguments.game,
                                                         context.session.workingDirectory));
    RT_TRY(const source::InstallPlan plan,
           source::planInstall(addon, game, arguments.name.empty() ? formatPath(addon.filename()) : arguments.name,
                               context.job, context.diagnostics));
    RT_TRY(const std::vector<WrittenFile> written, context.writeFiles(plan.files, arguments.isDryRun));
    if (!arguments.isDryRun) {
        removeEmptiedDirectories(written, plan.destination);
    }
    return InstallReply{std::move(game), plan.destination};
}

}  // namespace rigtailor::operations
