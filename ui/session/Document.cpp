#include "ui/session/Document.h"

#include "core/operations/ModelOperations.h"
#include "core/operations/rig/RigOperations.h"
#include "ui/session/QtText.h"
#include "ui/session/UserDirectory.h"

#include <QPointer>

namespace rigtailor::ui {

using namespace operations;

Document::Document(JobQueue& jobs) : m_jobs(jobs) {
    m_session.addTextureGrants(loadTextureGrants(getUserDataDirectory()));
}

std::shared_ptr<const Model> Document::findModel(AssetId id) const {
    const auto found = findAsset(id);
    return found ? found->model : nullptr;
}

fs::path Document::getModelPath(AssetId id) const {
    const ProjectModel* found = project().find(id);
    return found != nullptr ? found->path : fs::path();
}

bool Document::hasModelAt(const fs::path& path) const {
    return std::ranges::contains(project().models, path, &ProjectModel::path);
}

const Diagnostic* Document::findReadError(AssetId id) const {
    const auto found = m_readErrors.find(getModelPath(id));
    return found == m_readErrors.end() ? nullptr : &found->second;
}

bool Document::hasUnsavedWork() const {
    const auto hasSettings = [](const auto& item) { return item != ProjectModel{.id = item.id, .path = item.path}; };
    return m_session.hasUnsavedChanges() && (!m_session.projectFile().empty() || !project().spline.isEmpty() ||
                                             std::ranges::any_of(project().models, hasSettings));
}

OperationResult Document::run(Operation operation) {
    OperationResult result = runWithoutErrorReport(std::move(operation));
    if (result.isError()) {
        emit operationFailed(result.diagnostics.back());
    }
    return result;
}

OperationResult Document::runWithoutErrorReport(Operation operation) {
    return apply(prepareOperation(std::move(operation), m_session.createSnapshot()));
}

void Document::start(const QString& title, Operation operation, QObject* receiver, ResultHandler handler,
                     std::stop_source stop) {
    const auto prepared = std::make_shared<PreparedOperation>(std::move(operation));
    const auto takeSnapshot = [this, prepared] { prepared->baseSnapshot = m_session.createSnapshot(); };
    const auto runOperation = [prepared](const JobControl& job) {
        *prepared = prepareOperation(std::move(prepared->operation), std::move(prepared->baseSnapshot), job);
    };
    auto deliverResult = [this, prepared, guard = QPointer(receiver), handler = std::move(handler)](bool wasCancelled) {
        // Written files must be reported even if the job was canceled after writing them.
        const OperationResult result = wasCancelled && prepared->result.writtenFiles.empty()
                                           ? OperationResult{ExitStatus::Error, {makeCancellationError()}, {}, true}
                                           : apply(std::move(*prepared));
        if (guard) {
            handler(result);
        }
    };
    m_jobs.enqueueJob({title, takeSnapshot, runOperation, std::move(deliverResult), std::move(stop)});
}

void Document::reloadModel(AssetId id) {
    const fs::path path = getModelPath(id);
    m_loadingPaths.insert(path);
    start(tr("Reading %1").arg(formatFileName(path)), operations::reloadModel, {id}, this,
          [this, id, path](const OperationResult& result) {
              m_loadingPaths.erase(path);
              if (getModelPath(id) == path && result.isError()) {
                  if (m_readErrors.insert_or_assign(path, result.diagnostics.back()).second && !findAsset(id) &&
                      !result.wasCancelled) {
                      emit operationFailed(result.diagnostics.back());  // Reports a failed initial load.
                  }
              } else {
                  m_readErrors.erase(path);
              }
              loadMissingAssets();
              emit changed();
          });
}

void Document::loadMissingAssets() {
    const AssetStore assets = m_session.createSnapshot().assets;
    for (const ProjectModel& item : project().models) {
        if (m_loadingPaths.contains(item.path) || assets.isCurrent(item.path)) {
            continue;
        }
        if (assets.isFileCurrent(item.path)) {
            startApplyingEdits(item);
        } else if (!m_readErrors.contains(item.path)) {
            reloadModel(item.id);
        }
    }
}

void Document::startApplyingEdits(const ProjectModel& model) {
    m_loadingPaths.insert(model.path);
    start(tr("Applying the edits of %1").arg(formatFileName(model.path)), listEdits, {model.id}, this,
          [this, path = model.path](const OperationResult& result) {
              m_loadingPaths.erase(path);
              // After an error or a cancellation, the next change to the document retries.
              if (!result.isError()) {
                  loadMissingAssets();
              }
          });
}

OperationResult Document::apply(PreparedOperation prepared) {
    if (const auto* replace = std::get_if<change::Replace>(&prepared.change);
        replace != nullptr && !replace->discardsUnsavedChanges && hasUnsavedWork()) {
        emit aboutToReplaceUnsavedProject();
    }
    const SessionSnapshot before = m_session.createSnapshot();
    const auto* play = std::get_if<change::Play>(&prepared.change);
    const std::optional<change::Play> playRequest = play != nullptr ? std::optional(*play) : std::nullopt;
    bool hasChanged = !playRequest && !std::holds_alternative<std::monostate>(prepared.change);
    OperationResult result = m_session.apply(std::move(prepared));
    if (m_session.textureGrants() != before.assets.textureGrants()) {
        hasChanged = true;
        if (const Status saved = saveTextureGrants(getUserDataDirectory(), m_session.textureGrants()); !saved) {
            emit operationFailed(saved.error());
        }
    }

    std::set<fs::path> unchangedPaths;
    for (const ProjectModel& item : project().models) {
        const std::shared_ptr<const Asset> asset = findAsset(item.id);
        const std::shared_ptr<const Asset> previous = before.assets.find(item.path);
        hasChanged = hasChanged || asset != previous;
        if (asset == previous || (asset && previous && asset->uneditedModel == previous->uneditedModel)) {
            unchangedPaths.insert(item.path);
        }
    }
    std::erase_if(m_readErrors, [&](const auto& failure) { return !unchangedPaths.contains(failure.first); });
    if (hasChanged) {
        loadMissingAssets();
        emit changed();
    }
    if (playRequest && !result.isError()) {
        emit playbackRequested(*playRequest);
    }
    return result;
}

}  // namespace rigtailor::ui
