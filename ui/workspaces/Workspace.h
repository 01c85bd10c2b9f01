#pragma once

#include "ui/render/ViewInput.h"
#include "ui/session/EditorContext.h"
#include "ui/workspaces/ViewportContent.h"

#include <QWidget>

namespace rigtailor::ui::workspaces {

/// How well a workspace matches a newly opened model. The GUI activates the highest-rated workspace.
enum class Suitability { None, Fallback, Good, Best };

/// One tab of the GUI. The widget is the side panel, and the virtual functions supply the rest of the window while the
/// tab is active. To add a workspace, derive from this class in a subdirectory, with a constructor that takes an
/// `EditorContext`, and list it in ui/shell/WorkspaceList.cpp.
class Workspace : public QWidget {
    Q_OBJECT
public:
    struct Identity {
        QString id;  ///< For `--workspace`; also the widget's object name.
        QString title;
        QString summary;  ///< The tab's tooltip.
    };

    const Identity& identity() const { return m_identity; }

    virtual Suitability getSuitability(const Model& model) const = 0;

    /// Returns the viewport content, which need not include a project model. Called after every change of document,
    /// selection, playback or view state, so it must be fast enough to run per frame.
    virtual ViewportContent buildContent() const = 0;

    /// Returns the workspace's diagnostics for the selected model, excluding those of the model itself.
    virtual Diagnostics getDiagnostics() const { return {}; }

    /// Called after a diagnostics row is clicked and its bone selected. The diagnostic may belong to the model.
    virtual void handleDiagnosticClick(const Diagnostic& /*diagnostic*/) {}

    /// Whether the timeline is visible for a model that has clips.
    virtual bool hasTimeline() const { return true; }

    /// Returns clips that replace the selected model's in the timeline. Called after `changed` and after any change of
    /// document or selection. Read the playback position from `Playback`.
    virtual TimelineSource getTimelineSource() const { return {}; }

    /// Returns the timeline's markers, spans and curves. Called at the same frequency as `buildContent`.
    virtual TimelineAnnotations getTimelineAnnotations() const { return {}; }

    /// Called after a click on a marker or peak has moved the playhead to it.
    virtual void handleAnnotationClick(const QString& /*id*/) {}

    /// Previews a key marker at the given time. `handleKeyRelease` follows when the drag is dropped or canceled.
    virtual void handleKeyDrag(const QString& /*id*/, float /*seconds*/) {}
    virtual void handleKeyRelease(bool /*isDropped*/) {}

    /// Called on a mouse press on a handle of the draw list. A drag may follow.
    virtual void selectHandle(const QString& /*id*/) {}

    /// Must preview the drag, including the handle's new position. Exactly one of `commitDrag`, which runs one command,
    /// and `cancelDrag` follows.
    virtual void previewDrag(const render::HandleDrag& /*drag*/) {}
    virtual void commitDrag(const render::HandleDrag& /*drag*/) {}
    virtual void cancelDrag(const QString& /*id*/) {}

    /// A brush stroke calls `beginStroke`, then `addDab` repeatedly, then `finishStroke` or `cancelStroke`.
    virtual void beginStroke() {}
    virtual void addDab(const render::BrushDab& /*dab*/) {}
    virtual void finishStroke() {}
    virtual void cancelStroke() {}

    /// Returns the camera viewpoint, which is updated only while the workspace is visible.
    const render::Viewpoint& viewpoint() const { return m_viewpoint; }
    void setViewpoint(const render::Viewpoint& viewpoint);

    /// Opens a workspace-specific sample and returns true, or returns false for the default QC sample. The workspace is
    /// already visible.
    virtual bool openCustomSample() { return false; }

    /// Returns one short outliner label per bone of the selected model, or an empty list.
    virtual QStringList getBoneAnnotations() const { return {}; }

    /// Handles a click in the viewport or the outliner. `model` is 0 for empty space.
    virtual void pickBone(AssetId model, BoneIndex bone);

    /// Returns the context menu of the selected bones, which is read when the workspace is activated. Unless it is
    /// empty, bones can be dragged onto a new parent in the outliner, which calls `reparentBones`.
    virtual QList<QAction*> getBoneActions() const { return {}; }
    virtual void reparentBones(const std::vector<BoneIndex>& /*bones*/, BoneIndex /*parentBone*/) {}

    /// Called when the user has opened a model, it is selected, and this workspace is active.
    virtual void handleModelOpened() {}

    /// Returns whether the workspace accepted the dropped directory.
    virtual bool openDirectory(const QString& /*directory*/) { return false; }

    /// Returns a widget that replaces the outliner, the viewport and the panel, or null.
    virtual QWidget* getFullWindowPage() const { return nullptr; }

signals:
    /// Emit when internal state changes the content, the diagnostics or the full-window page.
    void changed();

    /// Cheaper than `changed`, for each frame of a drag: updates only the content and the timeline annotations.
    void redrawRequested();

    /// Requests that the viewport frame the selected bone, or all content if no bone is selected.
    void framingRequested();

protected:
    Workspace(EditorContext& context, Identity identity);

    EditorContext& context() const { return m_context; }

    /// Called when the camera or the pointer moves. No redraw occurs unless the workspace requests one.
    virtual void handleViewpointChange() {}

private:
    EditorContext& m_context;
    Identity m_identity;
    render::Viewpoint m_viewpoint;
};

}  // namespace rigtailor::ui::workspaces
