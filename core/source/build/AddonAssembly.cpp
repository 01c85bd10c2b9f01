#include "core/source/build/AddonAssembly.h"

#include "core/base/FileScope.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"
#include "core/source/build/AddonManifest.h"
#include "core/source/build/CompiledFiles.h"
#include "core/source/build/FileRecord.h"
#include "core/source/install/GameInstall.h"

namespace rigtailor::source {
namespace {

/// Returns the files of `qcDirectory` that belong in an add-on, with their paths in it.
Result<std::vector<AddonFile>> listCopiedFiles(const fs::path& qcDirectory, bool isForL4d2, FileSource& files) {
    std::vector<AddonFile> copied;
    for (const std::string_view name : {"materials", "lua"}) {
        const fs::path directory = files.resolvePathCase(qcDirectory / name);
        if (!platform::isDirectory(directory)) {
            continue;
        }
        // As in the material search, a link to another `materials` tree is accepted, for its materials and images.
        const bool isLinked = !isInDirectoryTree(directory, qcDirectory);
        const bool isOutside =
            isLinked && (name != "materials" ||
                         !equalsIgnoringCase(formatPath(platform::resolveLinks(directory).filename()), name));
        RT_TRY(const std::vector<AddonFile> listed, listAddonFiles(directory));
        for (const AddonFile& file : listed) {
            const bool isMaterialFile = std::ranges::contains(std::array{".vmt", ".vtf", ".png", ".jpg", ".jpeg"},
                                                              getLowerExtension(file.file));
            if (!isBackupFile(file.file) && (!isLinked || isOutside || isMaterialFile)) {
                copied.push_back({std::format("{}/{}", name, file.path), isOutside ? directory : file.file, file.size,
                                  isOutside || file.isOutside});
            }
        }
    }
    for (const std::string_view name :
         isForL4d2 ? std::vector{l4d2ManifestName, l4d2ImageName} : std::vector{gmodManifestName}) {
        if (const std::optional<fs::path> file = files.findFile(qcDirectory / name)) {
            copied.push_back({std::string(name), *file, 0, !isInDirectoryTree(*file, qcDirectory)});
        }
    }
    return copied;
}

fs::path getCompileRecordPath(const fs::path& addonDirectory) {
    return addonDirectory / addonStateDirectory / "compiled.txt";
}

class AddonPlanner {
public:
    AddonPlanner(const AddonSources& sources, const fs::path& directory)
        : m_sources(sources), m_directory(directory), m_recordFile(getCompileRecordPath(directory)),
          m_oldRecord(readFileRecord(m_recordFile)), m_record(m_oldRecord) {}

    Result<FilePlan> planFiles(const JobControl& job) {
        std::set<fs::path> qcDirectories;
        for (const auto& [qc, contents] : m_sources.compiledFiles) {
            for (const auto& [path, bytes] : contents) {
                RT_CHECK(addFile(path, bytes, addOrigin(qc)));
            }
            qcDirectories.insert(qc.parent_path());
        }
        for (const fs::path& qcDirectory : qcDirectories) {
            RT_CHECK(addCopiedFiles(qcDirectory, job));
        }
        RT_CHECK(addGeneratedManifest(addOrigin(*qcDirectories.begin())));
        RT_CHECK(removeStaleFiles());
        m_plan.push_back(planFileRecord(m_record, m_recordFile));
        return std::move(m_plan);
    }

private:
    /// Returns the record's name for `source`. The recorded files of these sources are stale unless they are added.
    const std::string& addOrigin(const fs::path& source) {
        return *m_origins.insert(formatPath(source.lexically_relative(m_directory))).first;
    }

    Status addCopiedFiles(const fs::path& qcDirectory, const JobControl& job) {
        RT_TRY(const auto files, listCopiedFiles(qcDirectory, m_sources.gameId == l4d2GameId, m_files));
        RT_TRY(const AddonContents contents, readAddonFiles(files, job));
        for (const AddonFile& file : files) {
            const std::string path = toLowerCase(file.path);
            if (std::error_code ignored;
                fs::equivalent(file.file, m_files.resolvePathCase(m_directory / parsePath(path)), ignored)) {
                // The user's original is inside the add-on. It is never recorded, so that it is never removed.
                m_contents.try_emplace(path, contents.at(path));
                m_record.erase(path);
            } else {
                RT_CHECK(addFile(path, contents.at(path), addOrigin(qcDirectory)));
            }
        }
        return {};
    }

    /// Returns a plan entry for `path`, which backs up the existing file unless RigTailor wrote its content.
    Result<PlannedFile> createPlanEntry(const std::string& path) {
        PlannedFile file{.path = m_files.resolvePathCase(m_directory / parsePath(path)),
                         .backupBasePath = m_directory / addonStateDirectory / "backups" / parsePath(path)};
        if (m_files.findFile(file.path)) {
            RT_TRY(file.expectedContent, m_files.read(file.path));
            file.backup = isRecordedContent(m_oldRecord, path, *file.expectedContent) ? Backup::None : Backup::Numbered;
        }
        return file;
    }

    Status addFile(const std::string& path, const SharedBytes& bytes, const std::string& origin) {
        if (const auto [existing, isNew] = m_contents.try_emplace(path, bytes); !isNew) {
            if (existing->second == bytes.view()) {
                return {};
            }
            return makeError("addon.conflict", {m_directory},
                             "Two QC directories have different files '{}', and an add-on holds only one. Rename one "
                             "of them, or compile the QCs into separate add-ons.",
                             path);
        }
        RT_TRY(PlannedFile file, createPlanEntry(path));
        file.appendedChunks = {bytes};
        m_plan.push_back(std::move(file));
        m_record[path] = {computeFingerprint(bytes), origin};
        return {};
    }

    Status addGeneratedManifest(const std::string& origin) {
        const bool isForL4d2 = m_sources.gameId == l4d2GameId;
        const std::string name(isForL4d2 ? l4d2ManifestName : gmodManifestName);
        const Result<std::string> existing = m_files.read(m_directory / name);
        if (m_contents.contains(name) || (existing && !isRecordedContent(m_oldRecord, name, *existing))) {
            m_contents.try_emplace(name);
            return {};
        }
        const bool replacesSurvivor = std::ranges::any_of(m_contents | std::views::keys, [](const std::string& path) {
            return path.starts_with("models/survivors/");
        });
        // The origin lets a compile for the other game remove it.
        return addFile(name,
                       isForL4d2 ? formatL4d2Manifest(m_sources.title, replacesSurvivor)
                                 : formatGmodManifest(m_sources.title),
                       origin);
    }

    Status removeStaleFiles() {
        // An old side file, such as the PHY of a removed collision model, would have another checksum than its MDL.
        std::set<std::string> stalePaths;
        for (const std::string& path : m_contents | std::views::keys) {
            for (const char* suffix : compiledFileSuffixes) {
                if (path.starts_with("models/") && path.ends_with(".mdl")) {
                    stalePaths.insert(formatPath(parsePath(path).replace_extension(suffix)));
                }
            }
        }
        const std::set<std::string> sideFiles = stalePaths;
        for (const auto& [path, entry] : m_oldRecord) {
            if (m_origins.contains(entry.origin)) {
                stalePaths.insert(path);
            }
        }
        for (const std::string& path : stalePaths) {
            if (m_contents.contains(path)) {
                continue;
            }
            m_record.erase(path);
            RT_TRY(PlannedFile file, createPlanEntry(path));
            file.isRemoval = file.expectedContent && (file.backup == Backup::None || sideFiles.contains(path)) &&
                             isInDirectoryTree(file.path, m_directory);
            if (file.isRemoval) {
                m_plan.push_back(std::move(file));
            }
        }
        return {};
    }

    const AddonSources& m_sources;
    const fs::path& m_directory;
    fs::path m_recordFile;
    FileRecord m_oldRecord;
    FileRecord m_record;
    FileSource m_files;
    std::set<std::string> m_origins;
    AddonContents m_contents;
    FilePlan m_plan;
};

}  // namespace

fs::path getDefaultAddonDirectory(const fs::path& qc, std::string_view modelPath) {
    FileSource files;
    const fs::path parent = files.resolvePathCase(qc.parent_path() / "addons");
    for (const fs::path& directory : files.listDirectory(parent)) {
        if (files.findFile(getCompileRecordPath(directory))) {
            return directory;
        }
    }
    for (const std::string_view prefix : {"models/", "player/"}) {
        modelPath.remove_prefix(modelPath.starts_with(prefix) ? prefix.size() : 0);
    }
    std::vector<std::string_view> parts = split(modelPath.substr(0, modelPath.rfind('.')), '/');
    parts.erase(std::ranges::unique(parts).begin(), parts.end());
    return parent / parsePath(joinText(parts, "_"));
}

Result<FilePlan> planAddon(const AddonSources& sources, const fs::path& addonDirectory, const JobControl& job) {
    return AddonPlanner(sources, addonDirectory).planFiles(job);
}

}  // namespace rigtailor::source
