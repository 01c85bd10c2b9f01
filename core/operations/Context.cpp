#include "core/operations/Context.h"

#include "core/assets/ExportLoss.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"

namespace rigtailor::operations {

Context::Context(SessionSnapshot snapshot, JobControl control)
    : session(std::move(snapshot)), job(std::move(control)), assets(session.assets) {}

fs::path Context::resolvePath(const fs::path& path) const {
    return toAbsolutePath(session.workingDirectory / path);
}

Result<ProjectModel> Context::findModel(std::optional<AssetId> assetId) const {
    if (!assetId) {
        return makeError("command.missing-argument", {}, "No model was given. Give its file or its asset_id.");
    }
    if (const ProjectModel* model = session.project.find(*assetId)) {
        return *model;
    }
    std::vector<std::string> names;
    names.reserve(session.project.models.size());
    for (const ProjectModel& model : session.project.models) {
        names.push_back(std::format("{} ({})", model.id, formatPath(model.path.filename())));
    }
    return makeError("command.unknown-asset", {}, "No model has the asset_id {}. {}", *assetId,
                     names.empty() ? "Open one with model.open." : "The project has " + formatList(names) + ".");
}

Result<ProjectModel> Context::findModel(std::optional<AssetId> assetId, std::span<const fs::path> paths) const {
    if (assetId && !paths.empty()) {
        return makeError("command.bad-argument", {}, "Give either 'paths' or 'asset_id', not both.");
    }
    return paths.empty() ? findModel(assetId) : ProjectModel{.path = paths.front()};
}

Result<LoadedModel> Context::loadModel(std::optional<AssetId> assetId, const fs::path& path) {
    if (assetId && !path.empty()) {
        return makeError("command.bad-argument", {}, "Give either 'path' or 'asset_id', not both.");
    }
    RT_TRY(ProjectModel settings, path.empty() ? findModel(assetId) : ProjectModel{.path = path});
    RT_TRY(std::shared_ptr<const Asset> asset, assets.get(settings.path, job));
    return LoadedModel{std::move(settings), std::move(asset)};
}

void Context::editModel(ProjectModel settings, std::string label) {
    Project project = session.project;
    ProjectModel* entry = project.find(settings.id);
    *entry = std::move(settings);
    change = change::Edit{std::move(project), std::move(label)};
}

Result<std::vector<WrittenFile>> Context::writeFiles(const FilePlan& plan, bool isDryRun) {
    RT_CHECK(JobControl{job.stop}.reportProgress(0, {}));
    if (deferredPlan && !isDryRun && dropped && !dropped->empty()) {
        deferredPlan->append_range(plan);
        return previewFiles(plan);
    }
    RT_TRY(std::vector<WrittenFile> files, isDryRun ? previewFiles(plan) : commitFiles(plan));
    writtenFiles.append_range(files);
    wasDryRun = isDryRun;
    return files;
}

void Context::merge(const Context& child) {
    diagnostics.append_range(child.diagnostics);
    writtenFiles.append_range(child.writtenFiles);
    wasDryRun = wasDryRun || child.wasDryRun;
    if (child.dropped) {
        addFeatureCounts(dropped ? *dropped : dropped.emplace(), *child.dropped);
    }
}

ExitStatus Context::getExitStatus() const {
    return exitStatus.value_or(hasErrors(diagnostics) ? ExitStatus::Failure : ExitStatus::Success);
}

Status checkNotInputFile(const Asset& asset, const fs::path& outputPath) {
    for (const fs::path& input : asset.sourcePaths) {
        if (std::error_code ignored; fs::equivalent(input, outputPath, ignored)) {
            return makeError("file.is-input", {outputPath},
                             "This is one of the model's input files, which are never changed. Choose another name.");
        }
    }
    return {};
}

}  // namespace rigtailor::operations
