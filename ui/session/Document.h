#pragma once

#include "core/operations/Session.h"
#include "ui/session/JobQueue.h"

#include <map>
#include <set>

namespace rigtailor::ui {

/// The GUI's session. It is modified only by operations, and loads the file of every model added to the project.
class Document : public QObject {
    Q_OBJECT
public:
    using ResultHandler = std::function<void(const operations::OperationResult&)>;

    explicit Document(JobQueue& jobs);

    const operations::Session& session() const { return m_session; }
    const Project& project() const { return m_session.project(); }

    /// Returns null while the file of `id` is loading, or if loading failed. After an undo, the asset may have
    /// other edits than the project until `changed` is emitted again.
    std::shared_ptr<const Asset> findAsset(AssetId id) const { return m_session.findAsset(id); }
    std::shared_ptr<const Model> findModel(AssetId id) const;

    /// Returns an empty path if `id` is not in the project.
    fs::path getModelPath(AssetId id) const;
    bool hasModelAt(const fs::path& path) const;

    /// Returns the error of the last load of `id`, or null. A previously loaded asset may still be cached.
    const Diagnostic* findReadError(AssetId id) const;

    /// Returns whether closing would lose state other than the list of open files.
    bool hasUnsavedWork() const;

    /// Runs a fast `operation` synchronously. Emits `operationFailed` on error.
    operations::OperationResult run(operations::Operation operation);
    /// Like `run`, but the caller reports errors.
    operations::OperationResult runWithoutErrorReport(operations::Operation operation);
    /// Runs `operation` on the worker thread, unless `stop` is requested. Calls `handler`, which must report errors, on
    /// the UI thread unless `receiver` was destroyed.
    void start(const QString& title, operations::Operation operation, QObject* receiver, ResultHandler handler,
               std::stop_source stop = {});

    template <class Reply, class Arguments>
    operations::Response<Reply> run(operations::OperationFunction<Reply, Arguments> function,
                                    std::type_identity_t<Arguments> arguments = {}) {
        const auto reply = std::make_shared<std::shared_ptr<const Reply>>();
        return {run(operations::bindOperation(function, std::move(arguments), reply)), *reply};
    }

    /// Typed overload: `handler` takes a `const Response<Reply>&`.
    template <class Reply, class Arguments>
    void start(const QString& title, operations::OperationFunction<Reply, Arguments> function,
               std::type_identity_t<Arguments> arguments, QObject* receiver, const auto& handler,
               const std::stop_source& stop = {}) {
        const auto reply = std::make_shared<std::shared_ptr<const Reply>>();
        const auto handleResult = [reply, handler](const operations::OperationResult& result) {
            handler(operations::Response<Reply>{result, result.wasCancelled ? nullptr : *reply});
        };
        start(title, operations::bindOperation(function, std::move(arguments), reply), receiver, handleResult, stop);
    }

    void reloadModel(AssetId id);

    /// Records the montage that `model` is playing, for commands to query. An empty `name` means no montage.
    void setPlayingMontage(AssetId model, const std::string& name) { m_session.setPlayingMontage(model, name); }

signals:
    /// Emitted when the project, its history, its file path or an asset changes.
    void changed();
    /// Emitted before an operation replaces a project whose unsaved changes the user has not agreed to discard.
    void aboutToReplaceUnsavedProject();
    void operationFailed(const rigtailor::Diagnostic& error);
    /// Emitted for an accepted playback command. Handle it synchronously: the reply is sent afterwards.
    void playbackRequested(const rigtailor::operations::change::Play& playRequest);

private:
    operations::OperationResult apply(operations::PreparedOperation prepared);
    /// Starts a job for each model whose asset is missing, or does not have the project's settings and edits.
    void loadMissingAssets();
    void startApplyingEdits(const ProjectModel& model);

    JobQueue& m_jobs;
    operations::Session m_session;
    std::set<fs::path> m_loadingPaths;
    std::map<fs::path, Diagnostic> m_readErrors;
};

}  // namespace rigtailor::ui
