#include "core/operations/Session.h"

#include "core/base/Exceptions.h"

namespace rigtailor::operations {
namespace {

void configureAssets(AssetStore& assets, const Project& project) {
    assets.clearModelSettings();
    for (const ProjectModel& model : project.models) {
        assets.setProjectTextureDirectories(model.path, model.textureDirectories);
        assets.setSkeletonFile(model.path, model.skeletonFile);
        assets.setEdits(model.path, model.edits);
    }
}

/// Applies the settings of the operation's new project to the assets that it has loaded.
Status updateLoadedAssets(Context& context) {
    const auto* edit = std::get_if<change::Edit>(&context.change);
    if (edit == nullptr) {
        return {};
    }
    configureAssets(context.assets, edit->project);
    std::map<fs::path, const ProjectModel*> modelsByPath;
    for (const ProjectModel& model : edit->project.models) {
        // Assets are keyed by path, so one file has one stack.
        if (const ProjectModel* other = modelsByPath.try_emplace(model.path, &model).first->second;
            other != &model && other->edits != model.edits) {
            return makeError("edit.shared-file", {model.path},
                             "The models {} and {} would have this file with different edits. Close one of them.",
                             other->id, model.id);
        }
        if (context.assets.find(model.path) != context.session.assets.find(model.path)) {
            RT_CHECK(context.assets.get(model.path, context.job));
        }
    }
    return {};
}

/// Adds the warning "edit.disabled" for each skipped edit of the models that the operation has used.
void reportDisabledEdits(Context& context) {
    std::set<std::string> reported;
    for (const Diagnostic& diagnostic : context.diagnostics) {
        reported.insert(diagnostic.code == "edit.disabled" ? formatDiagnostic(diagnostic) : "");
    }
    for (const fs::path& path : context.assets.requestedPaths()) {
        for (const Diagnostic& diagnostic : context.assets.find(path)->diagnostics) {
            if (diagnostic.code == "edit.disabled" && reported.insert(formatDiagnostic(diagnostic)).second) {
                context.diagnostics.push_back(diagnostic);
            }
        }
    }
    context.assets.clearRequestedPaths();
}

}  // namespace

PreparedOperation prepareOperation(Operation operation, SessionSnapshot snapshot, const JobControl& job) {
    Context context(snapshot, job);
    Status status;
    try {
        status = operation(context).and_then([&] { return updateLoadedAssets(context); });
    } catch (...) {
        status = describeCurrentException();
    }
    if (status) {
        reportDisabledEdits(context);
    } else {
        context.diagnostics.push_back(status.error());
        context.exitStatus = ExitStatus::Error;
        context.change = {};
        context.assets = snapshot.assets;
    }
    const ExitStatus exitStatus = context.getExitStatus();
    return {std::move(operation),
            {exitStatus, std::move(context.diagnostics), std::move(context.writtenFiles)},
            std::move(context.change),
            std::move(snapshot),
            std::move(context.assets)};
}

OperationResult Session::run(Operation operation, const JobControl& job) {
    return apply(prepareOperation(std::move(operation), createSnapshot(), job));
}

SessionSnapshot Session::createSnapshot() const {
    AssetStore assets = m_assets;
    configureAssets(assets, project());
    return {project(),         m_projectFile,    m_projectFileBytes, m_history.undoLabel(), m_history.redoLabel(),
            std::move(assets), m_playingMontages};
}

OperationResult Session::apply(PreparedOperation prepared) {
    m_assets.mergeChanges(prepared.assets, prepared.baseSnapshot.assets);
    if (std::holds_alternative<change::Edit>(prepared.change) && prepared.baseSnapshot.project != project()) {
        return run(std::move(prepared.operation));
    }
    applyChange(std::move(prepared.change), prepared.baseSnapshot.project);

    // Files of closed models are not watched, so evict their assets, which could become stale.
    std::set<fs::path> openPaths;
    for (const ProjectModel& model : project().models) {
        openPaths.insert(model.path);
        m_assets.selectCachedEdits(model.path, model.edits);
    }
    m_assets.retainPaths(openPaths);
    return std::move(prepared.result);
}

std::shared_ptr<const Asset> Session::findAsset(AssetId id) const {
    const ProjectModel* model = project().find(id);
    return model == nullptr ? nullptr : m_assets.find(model->path);
}

void Session::applyChange(SessionChange requested, const Project& baseProject) {
    if (auto* edit = std::get_if<change::Edit>(&requested)) {
        m_history.recordState(std::move(edit->project), std::move(edit->label));
    } else if (std::holds_alternative<change::Undo>(requested)) {
        m_history.undo();
    } else if (std::holds_alternative<change::Redo>(requested)) {
        m_history.redo();
    } else if (auto* saved = std::get_if<change::Saved>(&requested)) {
        m_savedProject = baseProject;
        m_projectFile = std::move(saved->file);
        m_projectFileBytes = std::move(saved->fileBytes);
    } else if (auto* replace = std::get_if<change::Replace>(&requested)) {
        m_savedProject = replace->isSaved ? replace->project : Project();
        m_history = History(std::move(replace->project));
        m_projectFile = std::move(replace->file);
        m_projectFileBytes = std::move(replace->fileBytes);
    }
}

}  // namespace rigtailor::operations
