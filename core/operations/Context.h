#pragma once

#include "core/base/FilePlan.h"
#include "core/base/JobControl.h"
#include "core/operations/SessionState.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rigtailor::operations {

/// The values are the exit statuses of the CLI. After `Error`, nothing was changed.
enum class ExitStatus { Success = 0, Failure = 1, Error = 2 };

struct LoadedModel {
    ProjectModel settings;  ///< Has the ID 0 if the model was named by path and is not in the project.
    std::shared_ptr<const Asset> asset;
};

/// The inputs and side effects of one run of an operation.
class Context {
public:
    Context(SessionSnapshot snapshot, JobControl control);

    /// Returns `path` as an absolute path, relative to `session.workingDirectory`.
    fs::path resolvePath(const fs::path& path) const;

    Result<ProjectModel> findModel(std::optional<AssetId> assetId) const;
    /// Returns the project's model `assetId`, or default settings for the first of `paths`. Fails if both are given.
    Result<ProjectModel> findModel(std::optional<AssetId> assetId, std::span<const fs::path> paths) const;

    /// Reads the model that `assetId` or `path` names, unless it is in `assets`. Fails if both are given.
    Result<LoadedModel> loadModel(std::optional<AssetId> assetId, const fs::path& path = {});

    /// Replaces the settings of the model `settings.id`, as one undo step.
    void editModel(ProjectModel settings, std::string label);

    /// Commits all of `plan` or nothing, and appends the result to `writtenFiles`. A dry run only reports the changes.
    Result<std::vector<WrittenFile>> writeFiles(const FilePlan& plan, bool isDryRun);

    /// Appends the diagnostics and written files of `child`, which ran a part of this operation.
    void merge(const Context& child);

    /// Returns `exitStatus`, or if that is `std::nullopt`, `Failure` if `diagnostics` has an error.
    ExitStatus getExitStatus() const;

    SessionSnapshot session;
    JobControl job;
    AssetStore assets;  ///< The assets of `session`, plus the assets that the operation has loaded.

    Diagnostics diagnostics;
    std::optional<ExitStatus> exitStatus;
    SessionChange change;
    std::vector<WrittenFile> writtenFiles;
    bool wasDryRun = false;
    /// The features that the exported files do not contain; `std::nullopt` if no model was exported.
    std::optional<FeatureCounts> dropped;
    /// If set, `writeFiles` appends a plan to it instead of writing while `dropped` is not empty. The GUI then asks the
    /// user first.
    std::optional<FilePlan> deferredPlan;
};

/// Fails if `outputPath` is one of the source files of `asset`.
Status checkNotInputFile(const Asset& asset, const fs::path& outputPath);

}  // namespace rigtailor::operations
