#include "core/base/FilePlan.h"

#include "core/base/FileSource.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"

#include <algorithm>
#include <chrono>
#include <list>
#include <random>
#include <ranges>
#include <set>

namespace rigtailor::inline base {
namespace {

/// The suffix of temporary files. No other program uses it, so stale files with it can be removed.
constexpr std::string_view temporarySuffix = ".rigtailor-part";

/// Returns a write error for `path` with `cause` and the optional system error code `error`.
Diagnostic makeWriteError(const fs::path& path, std::string_view cause, std::error_code error = {}) {
    const bool isDiskFull = error == std::errc::no_space_on_device || error == std::errc::file_too_large;
    return makeError("file.unwritable", {path},
                     "'{}' cannot be written: {}. Nothing was changed. {}, or choose another directory.",
                     formatPath(path.filename()), cause,
                     isDiskFull ? "Free disk space" : "Make the path writable and close programs that use it");
}

Diagnostic makeConflictError(const fs::path& path) {
    return makeError("file.changed-meanwhile", {path},
                     "'{}' was changed by another program after it was read. Nothing was written. "
                     "Run the command again to use its current content.",
                     formatPath(path.filename()));
}

/// Returns the first unused path of `basePath`.bak, `basePath`.bak2 and so on.
fs::path findUnusedBackupPath(const fs::path& basePath) {
    for (int number = 1;; ++number) {
        fs::path path = basePath;
        path += number == 1 ? ".bak" : std::format(".bak{}", number);
        std::error_code ignored;
        if (!fs::exists(fs::symlink_status(path, ignored))) {
            return path;
        }
    }
}

bool hasContent(const PlannedFile& file, std::string_view content) {
    for (const std::string_view chunk : file.listChunks()) {
        if (!content.starts_with(chunk)) {
            return false;
        }
        content.remove_prefix(chunk.size());
    }
    return content.empty();
}

struct Step {
    const PlannedFile* planned;
    WrittenFile result;
    std::string oldBytes;
    std::optional<fs::perms> oldPermissions;
    fs::path target;  ///< With symbolic links resolved, to preserve them. A removal deletes the link itself.
    fs::path staged;
    fs::path stagedBackup;
    bool isPublished = false;
    bool isBackupPublished = false;

    bool isChange() const { return result.change != FileChange::Unchanged; }
};

Result<Step> inspectTarget(const PlannedFile& file) {
    Step step{.planned = &file,
              .result = {file.path, file.isRemoval ? FileChange::Unchanged : FileChange::Created},
              .target = toAbsolutePath(file.path)};
    std::error_code error;
    const fs::file_status status = fs::status(file.path, error);
    if (fs::exists(status)) {
        if (!fs::is_regular_file(status)) {
            return makeWriteError(file.path, "a directory or a device has that name");
        }
        RT_TRY(step.oldBytes, FileSource().read(file.path));
        step.oldPermissions = status.permissions();
        const FileChange contentChange = hasContent(file, step.oldBytes) ? FileChange::Unchanged : FileChange::Replaced;
        step.result.change = file.isRemoval ? FileChange::Removed : contentChange;
        const fs::path resolved = fs::canonical(file.path, error);
        step.target = error || file.isRemoval ? step.target : resolved;
    }
    if (!step.isChange()) {
        return step;
    }
    if (file.expectedContent && *file.expectedContent != step.oldBytes) {
        return makeConflictError(file.path);
    }
    if (step.result.change != FileChange::Created && file.backup != Backup::None) {
        fs::path basePath = file.backupBasePath.empty() ? file.path : file.backupBasePath;
        step.result.backup = file.backup == Backup::Single ? basePath.concat(".bak") : findUnusedBackupPath(basePath);
    }
    return step;
}

/// Locks the existing files that `steps` change, in path order so that two transactions cannot deadlock.
std::list<platform::PathLock> lockTargets(const std::vector<Step>& steps) {
    // Each lock takes a file descriptor. Further files are still compared before they are replaced.
    constexpr size_t maxLockCount = 256;
    std::set<fs::path> targets;
    for (const Step& step : steps) {
        // Two links to one file would take its lock twice.
        const auto isSameFile = [&](const fs::path& other) {
            std::error_code ignored;
            return fs::equivalent(other, step.target, ignored);
        };
        if (step.oldPermissions && step.isChange() && targets.size() < maxLockCount &&
            std::ranges::none_of(targets, isSameFile)) {
            targets.insert(step.target);
        }
    }
    return {targets.begin(), targets.end()};
}

/// Fails if publishing `step` would discard content that was written after `inspectTarget` read the file.
Status checkTargetUnchanged(const Step& step) {
    std::error_code ignored;
    if (step.planned->backup == Backup::None && !step.planned->expectedContent) {
        return {};
    }
    if (!fs::exists(step.target, ignored)) {
        return step.planned->expectedContent && step.oldPermissions ? makeConflictError(step.planned->path) : Status();
    }
    RT_TRY(const std::string bytes, FileSource().read(step.target));
    if (bytes != step.oldBytes && !hasContent(*step.planned, bytes)) {
        return makeConflictError(step.planned->path);
    }
    return {};
}

Result<std::vector<Step>> inspectTargets(const FilePlan& plan) {
    std::vector<Step> steps;
    std::set<std::string> lowerPaths;
    for (const PlannedFile& file : plan) {
        RT_TRY(Step step, inspectTarget(file));
        for (const fs::path& path : {step.target, step.result.backup}) {
            if (!path.empty() && !lowerPaths.insert(toLowerCase(formatPath(toAbsolutePath(path)))).second) {
                return makeWriteError(path == step.target ? file.path : path, "two output files have this name");
            }
        }
        steps.push_back(std::move(step));
    }
    return steps;
}

std::vector<WrittenFile> collectResults(const std::vector<Step>& steps) {
    return steps | std::views::transform(&Step::result) | std::ranges::to<std::vector>();
}

/// Removes temporary files left by a killed process. Files under 10 minutes old may still be in use and are kept.
void removeStaleTemporaryFiles(const std::vector<Step>& steps) {
    const fs::file_time_type staleBefore = fs::file_time_type::clock::now() - std::chrono::minutes(10);
    std::set<fs::path> directories;
    for (const Step& step : steps) {
        directories.insert(step.target.parent_path());
    }
    for (const fs::path& directory : directories) {
        std::error_code error;
        for (fs::directory_iterator entry(directory, error); !error && entry != std::default_sentinel;
             entry.increment(error)) {
            std::error_code fileError;
            if (getLowerExtension(entry->path()).starts_with(temporarySuffix) &&
                entry->last_write_time(fileError) < staleBefore && !fileError) {
                fs::remove(entry->path(), fileError);
            }
        }
    }
}

/// Writes every new file and backup under a temporary name, so that a full disk fails before anything is replaced.
/// Then locks the targets, compares them with what was read, and renames.
class Transaction {
public:
    Status commit(std::vector<Step>& steps) {
        auto changes = steps | std::views::filter(&Step::isChange);
        for (Step& step : changes) {
            RT_CHECK(stageFile(step));
        }
        m_locks = lockTargets(steps);
        for (const Step& step : changes) {
            RT_CHECK(checkTargetUnchanged(step));
        }
        for (Step& step : changes) {
            RT_CHECK(publishFile(step));
        }
        return {};
    }

    void rollBack(const std::vector<Step>& steps) {
        std::error_code error;
        for (const Step& step : steps) {
            if (step.isPublished && step.result.change == FileChange::Created) {
                fs::remove(step.target, error);
            } else if (step.isPublished && !restoreFile(step)) {
                continue;  // Keep the backup, which is now the only copy.
            }
            if (step.planned->backup == Backup::Numbered && step.isBackupPublished) {
                fs::remove(step.result.backup, error);
            }
        }
        for (const fs::path& path : m_created | std::views::reverse) {
            fs::remove(path, error);
        }
    }

private:
    Status stageFile(Step& step) {
        if (step.oldPermissions && (*step.oldPermissions & fs::perms::owner_write) == fs::perms::none) {
            return makeWriteError(step.planned->path, "it is marked read-only");
        }
        if (!step.planned->isRemoval) {
            RT_CHECK(createDirectories(step.target.parent_path(), step.planned->path));
            RT_TRY(step.staged, writeTemporaryFile(step.target, step.planned->listChunks(), step.oldPermissions));
        }
        if (!step.result.backup.empty()) {
            RT_CHECK(createDirectories(toAbsolutePath(step.result.backup).parent_path(), step.result.backup));
            RT_TRY(step.stagedBackup, writeTemporaryFile(step.result.backup, {step.oldBytes}, step.oldPermissions));
        }
        return {};
    }

    static Status publishFile(Step& step) {
        std::error_code error;
        if (!step.stagedBackup.empty()) {
            error = platform::replaceFile(step.stagedBackup, step.result.backup);
            step.isBackupPublished = !error;
        }
        if (!error && step.planned->isRemoval) {
            fs::remove(step.target, error);
        } else if (step.result.change == FileChange::Created && step.planned->expectedContent) {
            // A file that does not exist yet cannot be locked.
            error = platform::renameWithoutReplacing(step.staged, step.target);
            if (error == std::errc::file_exists) {
                return makeConflictError(step.planned->path);
            }
        } else if (!error) {
            error = platform::replaceFile(step.staged, step.target);
        }
        step.isPublished = !error;
        return error ? Status(makeWriteError(step.planned->path, error.message(), error)) : Status();
    }

    bool restoreFile(const Step& step) {
        const Result<fs::path> temporaryFile = writeTemporaryFile(step.target, {step.oldBytes}, step.oldPermissions);
        return temporaryFile && !platform::replaceFile(*temporaryFile, step.target);
    }

    Status createDirectories(const fs::path& directory, const fs::path& forFile) {
        std::error_code error;
        if (platform::isDirectory(directory) || !directory.has_relative_path()) {
            return {};
        }
        // Test again, because another process may have just created the directory.
        if (fs::exists(directory, error) && !platform::isDirectory(directory)) {
            return makeWriteError(forFile, std::format("'{}' is a file, not a directory", formatPath(directory)));
        }
        RT_CHECK(createDirectories(directory.parent_path(), forFile));
        if (fs::create_directory(directory, error); error) {
            return makeWriteError(forFile, std::format("its directory cannot be created ({})", error.message()), error);
        }
        m_created.push_back(directory);
        return {};
    }

    Result<fs::path> writeTemporaryFile(const fs::path& path, const std::vector<std::string_view>& chunks,
                                        std::optional<fs::perms> mode) {
        // The random number keeps concurrent transactions on one file from choosing the same name.
        fs::path temporaryFile = fs::path(path).concat(std::format("{}{:x}", temporarySuffix, std::random_device()()));
        if (const std::error_code error = platform::writeNewFile(temporaryFile, chunks, mode)) {
            return makeWriteError(path, error.message(), error);
        }
        m_created.push_back(temporaryFile);
        return temporaryFile;
    }

    std::vector<fs::path> m_created;
    std::list<platform::PathLock> m_locks;
};

}  // namespace

std::vector<std::string_view> PlannedFile::listChunks() const {
    std::vector<std::string_view> chunks{bytes};
    chunks.append_range(appendedChunks);
    return chunks;
}

std::string PlannedFile::joinChunks() const {
    return listChunks() | std::views::join | std::ranges::to<std::string>();
}

Result<std::vector<WrittenFile>> previewFiles(const FilePlan& plan) {
    RT_TRY(const std::vector<Step> steps, inspectTargets(plan));
    return collectResults(steps);
}

Result<std::vector<WrittenFile>> commitFiles(const FilePlan& plan) {
    RT_TRY(std::vector<Step> steps, inspectTargets(plan));
    removeStaleTemporaryFiles(steps);
    Transaction transaction;
    if (const Status status = transaction.commit(steps); !status) {
        transaction.rollBack(steps);
        return status.error();
    }
    return collectResults(steps);
}

}  // namespace rigtailor::inline base
