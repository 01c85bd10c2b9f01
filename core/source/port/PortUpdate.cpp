#include "core/source/port/PortUpdate.h"

#include "core/base/FileScope.h"
#include "core/base/Parallel.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/build/AddonManifest.h"
#include "core/source/port/PortManifest.h"
#include "core/source/trick/AdjacentQcIndex.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// Returns std::nullopt if `file` is not a regular file. Unlike `FileSource::read`, it requires the exact path.
Result<std::optional<std::string>> readOptionalFile(const fs::path& file) {
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
        return std::nullopt;
    }
    return FileSource().read(file);
}

struct FileComparison {
    std::string newHash;
    std::optional<std::string> existing;
    std::string differentHash;  ///< The hash of `existing` if it differs from the planned content; otherwise empty.
};

Result<FileComparison> compareWithExistingFile(const PlannedFile& file) {
    const std::string joined = file.appendedChunks.empty() ? "" : file.joinChunks();
    const std::string& content = file.appendedChunks.empty() ? file.bytes : joined;
    FileComparison comparison{computeContentHash(content)};
    RT_TRY(comparison.existing, readOptionalFile(file.path));
    if (comparison.existing && *comparison.existing != content) {
        comparison.differentHash = computeContentHash(*comparison.existing);
    }
    return comparison;
}

/// A directory has one of each of these files, which belongs to the first port in it or to the user.
bool isSharedAddonFile(std::string_view relativePath) {
    return relativePath == gmodManifestName || relativePath == l4d2ManifestName || relativePath == l4d2ImageName;
}

/// Returns whether the file type of `referrer` can reference the file type of `target`.
bool canReferenceFile(const fs::path& referrer, const fs::path& target) {
    const std::string from = getLowerExtension(referrer);
    const std::string to = getLowerExtension(target);
    return ((from == ".qc" || from == ".qci") && (to == ".smd" || to == ".vta" || to == ".vrd")) ||
           ((from == ".qc" || from == ".smd") && to == ".vmt") || (from == ".vmt" && to == ".vtf");
}

class PortUpdatePlanner {
public:
    PortUpdatePlanner(const PortUpdateOptions& options, Diagnostics& diagnostics)
        : m_options(options), m_directory(options.manifestFile.parent_path()), m_diagnostics(diagnostics) {}

    Result<PortUpdate> createUpdate(FilePlan generatedFiles) && {
        RT_TRY(PlannedFile manifestFile, loadManifest());
        std::vector<FileComparison> comparisons(generatedFiles.size());
        RT_CHECK(runInParallel(generatedFiles.size(), [&](size_t index) -> Status {
            RT_TRY(comparisons[index], compareWithExistingFile(generatedFiles[index]));
            return {};
        }));
        for (auto&& [file, comparison] : std::views::zip(generatedFiles, comparisons)) {
            planWrite(std::move(file), std::move(comparison));
        }
        RT_CHECK(planRemovals());
        manifestFile.bytes = serializePortManifest(m_newManifest);
        m_update.files.push_back(std::move(manifestFile));
        reportKeptFiles();
        return std::move(m_update);
    }

private:
    std::string getRelativePath(const fs::path& file) const { return formatPath(file.lexically_relative(m_directory)); }

    /// Returns the plan entry that replaces the manifest, without its new content.
    Result<PlannedFile> loadManifest() {
        RT_TRY(const std::optional<std::string> bytes, readOptionalFile(m_options.manifestFile));
        PlannedFile file{.path = m_options.manifestFile, .backup = Backup::None, .expectedContent = bytes.value_or("")};
        Result<PortManifest> manifest = bytes ? parsePortManifest(*bytes, file.path) : PortManifest();
        if (manifest) {
            m_oldManifest = *std::move(manifest);
        } else {
            file.backup = Backup::Numbered;
            m_diagnostics.push_back(manifest.error());
            m_diagnostics.back().severity = Severity::Warning;
        }
        return file;
    }

    /// Adds `file` to the plan. Backups of addon files are written to `backups`, to exclude them from the package.
    void addToPlan(PlannedFile file) {
        const fs::path relativePath = file.path.lexically_relative(m_directory);
        const std::string topDirectory = toLowerCase(formatPath(*relativePath.begin()));
        if (topDirectory == "materials" || topDirectory == "lua" || topDirectory == "models") {
            file.backupBasePath = m_directory / "backups" / relativePath;
        }
        m_update.files.push_back(std::move(file));
    }

    void planWrite(PlannedFile file, FileComparison comparison) {
        const std::string relativePath = getRelativePath(file.path);
        m_generatedPaths.insert(toLowerCase(relativePath));
        auto& [newHash, existing, differentHash] = comparison;
        const auto recorded = m_oldManifest.find(relativePath);
        const std::string recordedHash = recorded == m_oldManifest.end() ? "" : recorded->second;
        const bool isEdited = !differentHash.empty() && differentHash != recordedHash;
        if (existing && recordedHash.empty() && isSharedAddonFile(relativePath)) {
            return;
        }
        if (isEdited && !m_options.replacesEditedFiles) {
            // Retain the recorded hash, so that the file is classified as unedited if the user reverts the edit.
            if (!recordedHash.empty()) {
                m_newManifest[relativePath] = recordedHash;
            }
            const std::string extension = getLowerExtension(file.path);
            if (newHash != recordedHash &&
                (extension == ".qc" || extension == ".smd" || extension == ".vta" || extension == ".vrd")) {
                m_outdatedSources.push_back(relativePath);
            }
            keepFile(file.path, *existing);
            return;
        }
        if (isEdited) {
            m_update.overwrittenEditedFiles.push_back(file.path);
        }
        m_newManifest[relativePath] = newHash;
        file.expectedContent = std::move(existing).value_or("");
        addToPlan(std::move(file));
    }

    void keepFile(const fs::path& file, std::string_view bytes) {
        m_update.keptFiles.push_back(file);
        m_referrers.emplace(file, toLowerCase(bytes));
    }

    /// Returns false if `file` resolves through a symlink to an input file or a path outside the output directory.
    bool isRemovable(const fs::path& file) const {
        std::error_code ignored;
        return fs::is_regular_file(fs::symlink_status(file, ignored)) && isInDirectoryTree(file, m_directory) &&
               std::ranges::none_of(m_options.inputFiles,
                                    [&](const fs::path& input) { return fs::equivalent(input, file, ignored); });
    }

    Status planRemovals() {
        FilePlan removals;
        for (const auto& [relativePath, hash] : m_oldManifest) {
            const fs::path file = m_directory / parsePath(relativePath);
            if (m_generatedPaths.contains(toLowerCase(relativePath)) || !isRemovable(file)) {
                continue;
            }
            RT_TRY(std::string bytes, FileSource().read(file));
            const bool isEdited = computeContentHash(bytes) != hash;
            m_newManifest[relativePath] = hash;
            if (isEdited && !m_options.replacesEditedFiles) {
                keepFile(file, bytes);
                continue;
            }
            removals.push_back({.path = file,
                                .backup = isEdited ? Backup::Numbered : Backup::None,
                                .expectedContent = std::move(bytes),
                                .isRemoval = true});
        }
        if (!removals.empty()) {
            RT_CHECK(addOtherScriptsAsReferrers());
            dropFilesOfAdjacentQcs(removals);
            dropReferencedFiles(removals);
        }
        for (PlannedFile& removal : removals) {
            m_newManifest.erase(getRelativePath(removal.path));
            if (removal.backup != Backup::None) {
                m_update.overwrittenEditedFiles.push_back(removal.path);
            }
            addToPlan(std::move(removal));
        }
        return {};
    }

    /// Adds the user's QCs and includes in the output directory as referrers: they may use the earlier port's SMDs.
    Status addOtherScriptsAsReferrers() {
        for (const fs::path& file : FileSource().listDirectory(m_directory)) {
            const std::string extension = getLowerExtension(file);
            if ((extension == ".qc" || extension == ".qci") &&
                !m_generatedPaths.contains(toLowerCase(getRelativePath(file)))) {
                RT_TRY(const std::optional<std::string> bytes, readOptionalFile(file));
                m_referrers.emplace(file, toLowerCase(bytes.value_or("")));
            }
        }
        return {};
    }

    /// Erases from `removals` each SMD that a QC in a parent, child or sibling directory uses.
    void dropFilesOfAdjacentQcs(FilePlan& removals) {
        AdjacentQcIndex adjacentQcs;
        adjacentQcs.addAdjacentDirectories(m_directory);
        const auto isInOtherDirectory = [this](const IndexedFileUse& use) {
            return use.qc->path().parent_path() != m_directory;
        };
        std::erase_if(removals, [&](const PlannedFile& removal) {
            const bool isUsed = adjacentQcs.findReferencingQc(removal.path, {}, isInOtherDirectory) != nullptr;
            if (isUsed) {
                m_referrers.emplace(removal.path, toLowerCase(*removal.expectedContent));
            }
            return isUsed;
        });
    }

    /// Erases from `removals` each file whose stem occurs in a referrer, transitively.
    void dropReferencedFiles(FilePlan& removals) {
        const auto isReferenced = [this](const PlannedFile& removal) {
            const std::string stem = toLowerCase(formatPath(removal.path.stem()));
            return std::ranges::any_of(m_referrers, [&](const auto& referrer) {
                return canReferenceFile(referrer.first, removal.path) && referrer.second.contains(stem);
            });
        };
        for (auto removal = std::ranges::find_if(removals, isReferenced); removal != removals.end();
             removal = std::ranges::find_if(removals, isReferenced)) {
            m_referrers.emplace(removal->path, toLowerCase(*removal->expectedContent));
            removals.erase(removal);
        }
    }

    void reportKeptFiles() {
        if (m_update.keptFiles.empty()) {
            return;
        }
        const auto formatName = [this](const fs::path& file) { return getRelativePath(file); };
        const auto names = m_update.keptFiles | std::views::transform(formatName) | std::ranges::to<std::vector>();
        std::string message =
            std::format("Kept {} edited, or not recorded by an earlier port: {}.",
                        formatCount(names.size(), "file that was", "files that were"), formatList(names, names.size()));
        if (!m_outdatedSources.empty()) {
            message += std::format(" The new skeleton and meshes may not match {}, so do not compile the model yet.",
                                   formatList(m_outdatedSources));
        }
        message += " To replace them and keep backups, click Replace Edited Files, or pass --force.";
        const DiagnosticFactory& makeDiagnostic = m_outdatedSources.empty() ? makeWarning : makeError;
        m_diagnostics.push_back(makeDiagnostic("port.user-edited", {m_update.keptFiles.front()}, std::move(message)));
    }

    const PortUpdateOptions& m_options;
    fs::path m_directory;
    Diagnostics& m_diagnostics;
    PortManifest m_oldManifest;
    PortManifest m_newManifest;
    std::set<std::string> m_generatedPaths;       ///< Relative and in lower case.
    std::map<fs::path, std::string> m_referrers;  ///< Lower-case content of files that are kept but not generated.
    std::vector<std::string> m_outdatedSources;   ///< Kept QCs and SMDs whose generated content has changed.
    PortUpdate m_update;
};

}  // namespace

Result<PortUpdate> planPortUpdate(FilePlan generatedFiles, const PortUpdateOptions& options, Diagnostics& diagnostics) {
    return PortUpdatePlanner(options, diagnostics).createUpdate(std::move(generatedFiles));
}

}  // namespace rigtailor::source
