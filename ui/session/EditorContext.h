#pragma once

#include "ui/session/FileWatcher.h"
#include "ui/session/ModelDiagnostics.h"
#include "ui/session/ViewState.h"

namespace rigtailor::ui {

/// The services shared by one window's panels. Panels send requests to the window through its signals.
class EditorContext : public QObject {
    Q_OBJECT
public:
    /// Returns null if no model is selected or its file is not loaded.
    std::shared_ptr<const Model> selectedModel() const { return document.findModel(selection.model()); }

    /// Calls `refresh` whenever the document or the selection has changed.
    template <class Receiver>
    void connectRefresh(Receiver* receiver, void (Receiver::*refresh)()) const {
        connect(&document, &Document::changed, receiver, refresh);
        connect(&selection, &Selection::changed, receiver, refresh);
    }

    /// Emits `errorReported` if `result` is an error other than a cancellation. Returns `result.isError()`.
    bool reportError(const QString& heading, const operations::OperationResult& result) {
        if (result.isError() && !result.wasCancelled) {
            emit errorReported(heading, result.diagnostics.back());
        }
        return result.isError();
    }

    JobQueue jobs;
    Document document{jobs};
    Selection selection{document};
    Playback playback{document, selection};
    ViewState viewState{document, selection, playback};
    ModelDiagnostics diagnostics{document};
    FileWatcher watcher{document, jobs};

signals:
    /// Requests opening `paths`: models, projects or directories.
    void openRequested(const QStringList& paths);
    void openDialogRequested();
    void sampleRequested();
    void workspaceRequested(const QString& id);

    /// Displays `error` above the viewport until it is dismissed.
    void errorReported(const QString& heading, const rigtailor::Diagnostic& error);
    /// Displays `message` in the status bar.
    void statusPosted(const QString& message);

    /// Emitted when a playing montage reaches a notify; forwarded to scripts.
    void notifyFired(rigtailor::AssetId model, const QString& name, double seconds);
};

}  // namespace rigtailor::ui
