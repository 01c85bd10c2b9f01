#include "core/source/build/Installing.h"

#include "core/base/FileScope.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/source/build/AddonFiles.h"
#include "core/source/build/FileRecord.h"
#include "core/source/build/Packing.h"

namespace rigtailor::source {
namespace {

Diagnostic makeInstallConflictError(const fs::path& path, std::string_view cause) {
    return makeError("install.exists", {path},
                     "'{}' {}, so nothing was installed. Move or delete it, or rename the add-on's directory.",
                     formatPath(path), cause);
}

/// Plans `contents` in `directory`, the removal of the recorded files that `contents` lacks, and the new record.
Result<FilePlan> planRecordedFiles(const AddonContents& contents, const fs::path& directory, const fs::path& recordFile,
                                   const fs::path& addonDirectory, Diagnostics& diagnostics) {
    const FileRecord oldRecord = readFileRecord(recordFile);
    FileRecord record;
    FileSource files;
    FilePlan plan;
    for (const auto& [path, bytes] : contents) {
        PlannedFile file{.path = files.resolvePathCase(directory / parsePath(path)),
                         .backup = Backup::None,
                         .expectedContent = "",
                         .appendedChunks = {bytes}};
        if (files.findFile(file.path)) {
            RT_TRY(file.expectedContent, files.read(file.path));
            if (bytes != *file.expectedContent && !isRecordedContent(oldRecord, path, *file.expectedContent)) {
                return makeInstallConflictError(file.path, oldRecord.contains(path)
                                                               ? "was changed after RigTailor installed it"
                                                               : "was not installed by RigTailor");
            }
        }
        record[path] = {computeFingerprint(bytes), formatPath(addonDirectory)};
        plan.push_back(std::move(file));
    }
    for (const std::string& path : oldRecord | std::views::keys) {
        const std::optional<fs::path> file = files.findFile(directory / parsePath(path));
        if (contents.contains(path) || !file || !isInDirectoryTree(*file, directory)) {
            continue;
        }
        RT_TRY(std::string bytes, files.read(*file));
        if (isRecordedContent(oldRecord, path, bytes)) {
            plan.push_back({*file, {}, Backup::None, std::move(bytes), true});
        } else {
            diagnostics.push_back(makeInfo("install.kept", {*file},
                                           "The add-on no longer has '{}', but the installed file was changed, so it "
                                           "was kept. Delete it if it is not needed.",
                                           path));
        }
    }
    plan.push_back(planFileRecord(record, recordFile));
    return plan;
}

/// Fails if `destination` was installed from another directory, and has none of the models in `paths`. An add-on that
/// was only moved still has its models.
Status checkSameAddon(const std::ranges::input_range auto& paths, const fs::path& addonDirectory,
                      const fs::path& destination, const fs::path& recordFile) {
    const FileRecord record = readFileRecord(recordFile);
    FileSource files;
    const auto isInstalledModel = [&](const std::string& path) {
        return path.ends_with(".mdl") && files.findFile(destination / parsePath(path));
    };
    if (std::error_code ignored; record.empty() || record.begin()->second.origin == formatPath(addonDirectory) ||
                                 !fs::exists(destination, ignored) || std::ranges::any_of(paths, isInstalledModel)) {
        return {};
    }
    return makeInstallConflictError(
        destination, std::format("is another add-on, installed from '{}'", record.begin()->second.origin));
}

Result<InstallPlan> planVpkInstall(const fs::path& addonDirectory, const fs::path& archive, const JobControl& job,
                                   Diagnostics& diagnostics) {
    RT_TRY(const PackPlan pack, planPack(addonDirectory, ArchiveFormat::Vpk, archive, job));
    if (!pack.listing.skippedPaths.empty()) {
        diagnostics.push_back(makeInfo("install.skipped", {addonDirectory},
                                       "The VPK omits files that are empty or not on the game's whitelist: {}.",
                                       formatList(pack.listing.skippedPaths)));
    }
    const fs::path recordFile = fs::path(archive).concat(".rigtailor-record");
    RT_CHECK(checkSameAddon(pack.listing.entries | std::views::transform(&PackedEntry::path), addonDirectory, archive,
                            recordFile));
    const AddonContents contents{{formatPath(archive.filename()), pack.archive.joinChunks()}};
    RT_TRY(FilePlan plan, planRecordedFiles(contents, archive.parent_path(), recordFile, addonDirectory, diagnostics));
    return InstallPlan{archive, std::move(plan)};
}

}  // namespace

Result<InstallPlan> planInstall(const fs::path& addonDirectory, const GameInstall& game, std::string_view name,
                                const JobControl& job, Diagnostics& diagnostics) {
    if (!isSafeEntryPath(name) || name.find_first_of("/\\") != std::string_view::npos) {
        return makeError("command.bad-argument", {},
                         "'{}' cannot be the name of an add-on. Use a name without slashes and colons.", name);
    }
    FileSource files;
    const fs::path base = game.directory / "addons" / parsePath(name);
    if (game.id == l4d2GameId) {
        return planVpkInstall(addonDirectory, files.resolvePathCase(fs::path(base).concat(".vpk")), job, diagnostics);
    }
    RT_CHECK(job.reportProgress(0, "Copying the add-on"));
    RT_TRY(std::vector<AddonFile> addonFiles, listAddonFiles(addonDirectory));
    std::erase_if(addonFiles, [](const AddonFile& file) { return isBackupFile(file.file); });
    const auto isContent = [](const AddonFile& file) {
        return std::ranges::any_of(std::array{"models/", "materials/", "lua/", "sound/"},
                                   std::bind_front(startsWithIgnoringCase, file.path));
    };
    if (std::ranges::none_of(addonFiles, isContent)) {
        return makeError("addon.empty", {addonDirectory},
                         "The directory has no 'models', 'materials', 'lua' or 'sound' with a file in it. Give the "
                         "add-on's directory, which `compile` creates.");
    }
    const fs::path destination = files.resolvePathCase(base);
    if (std::error_code ignored; fs::equivalent(destination, addonDirectory, ignored)) {
        return InstallPlan{destination};
    }
    const fs::path recordFile = destination / addonStateDirectory / "installed.txt";
    if (std::error_code ignored; fs::exists(destination, ignored) && !files.findFile(recordFile) &&
                                 !(platform::isDirectory(destination) && fs::is_empty(destination, ignored))) {
        return makeInstallConflictError(destination, "was not installed by RigTailor");
    }
    RT_TRY(const AddonContents contents, readAddonFiles(addonFiles, job));
    RT_CHECK(checkSameAddon(contents | std::views::keys, addonDirectory, destination, recordFile));
    RT_TRY(FilePlan plan, planRecordedFiles(contents, destination, recordFile, addonDirectory, diagnostics));
    return InstallPlan{destination, std::move(plan)};
}

}  // namespace rigtailor::source
