#pragma once

#include "ui/shell/ViewportMenu.h"
#include "ui/viewport/Viewport.h"
#include "ui/widgets/DiagnosticsList.h"
#include "ui/widgets/Outliner.h"
#include "ui/widgets/Timeline.h"
#include "ui/workspaces/Workspace.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QToolBar>

namespace rigtailor::ui::shell {

/// Contains the outliner, the viewport with its timeline and diagnostics, and the active workspace's panel.
class WorkArea : public QSplitter {
    Q_OBJECT
public:
    /// Takes ownership of `workspaces`.
    WorkArea(EditorContext& context, const std::vector<workspaces::Workspace*>& workspaces,
             viewport::Renderer renderer);

    void showWorkspace(workspaces::Workspace& workspace);

    /// Reframes a newly opened model, which another workspace may have framed in a different pose.
    void resetFraming();

    viewport::Viewport& viewport() const { return *m_viewport; }
    QToolBar& viewBar() const { return *m_viewBar; }

    void restoreLayout();
    void saveLayout() const;

private:
    /// The content that was last framed. Keyed by file path, so that a reload does not move the camera.
    struct FramingState {
        std::vector<fs::path> files;
        QString framingKey;
        int offsetInstanceCount = 0;
        float yaw = 0;
    };

    auto& currentWorkspace() const { return *static_cast<workspaces::Workspace*>(m_panels->currentWidget()); }
    void connectTools();
    void refresh();
    void redraw();
    void frameNewInstances();

    EditorContext& m_context;
    widgets::Outliner* m_outliner = new widgets::Outliner(m_context);
    QToolBar* m_viewBar = new QToolBar;
    viewport::Viewport* m_viewport;
    ViewportMenu* m_viewportMenu = new ViewportMenu(*m_viewport, m_context.selection);
    widgets::Timeline* m_timeline = new widgets::Timeline(m_context);
    widgets::DiagnosticsList* m_diagnostics = new widgets::DiagnosticsList(m_context);
    QSplitter* m_centerSplitter = new QSplitter(Qt::Vertical);
    QStackedWidget* m_panels = new QStackedWidget;
    std::vector<AssetId> m_instanceModels;
    QString m_framingKey;
    FramingState m_framing;
};

}  // namespace rigtailor::ui::shell
