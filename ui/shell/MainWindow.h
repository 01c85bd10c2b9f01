#pragma once

#include "ui/shell/ProjectFiles.h"
#include "ui/shell/WorkspaceList.h"
#include "ui/viewport/Viewport.h"
#include "ui/widgets/MessageBar.h"
#include "ui/widgets/ThemeColors.h"
#include "ui/workspaces/Workspace.h"

#include <QMainWindow>

class QStackedWidget;

namespace rigtailor::ui::shell {

class Recovery;
class ViewActions;
class WorkArea;
class WorkspaceTabs;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    using WorkspaceFactory = std::vector<workspaces::Workspace*> (*)(EditorContext&);

    explicit MainWindow(viewport::Renderer renderer = viewport::Renderer::OpenGl,
                        WorkspaceFactory workspaceFactory = createWorkspaces);
    ~MainWindow() override;

    EditorContext& context() { return m_context; }
    RecentFiles& recentFiles() { return m_recent; }

    /// Opens `paths` (models, a project or a directory) asynchronously. A model is displayed in `workspaceId`, or in
    /// the most suitable workspace if that is empty.
    void openPaths(const QStringList& paths, const QString& workspaceId = {});
    /// Opens the sample of `workspaceId`, or else the sample QC.
    void openSample(const QString& workspaceId = {});

    QStringList getWorkspaceIds() const;
    /// Returns the active workspace's ID, or an empty string on the start page.
    QString workspaceId() const { return m_workspace != nullptr ? m_workspace->identity().id : QString(); }
    /// Activates the workspace `id`. An unknown `id` is ignored.
    void showWorkspace(const QString& id);
    void showTheme(widgets::Theme theme);

    /// Restores the previous window layout, and prompts for any recovery copy.
    void restoreSession();

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void createTopBar();
    void connectContext();
    void showOpenDialog();
    /// `skeletonFile` is for a VMD motion; if it is empty and needed, `selectSkeletonFile` supplies it.
    void openModel(const QString& path, const QString& workspaceId, const fs::path& skeletonFile = {});
    /// Returns the selected MMD model, or else prompts for one. Returns an empty path if the user cancels.
    fs::path selectSkeletonFile(const QString& motionPath);
    void openDirectory(const QString& path);
    void showBestWorkspace(const Model& model);
    void handleDocumentChange();
    void updateCurrentPage();

    EditorContext m_context;
    RecentFiles m_recent;
    ProjectFiles m_projectFiles;
    std::vector<workspaces::Workspace*> m_workspaces;
    workspaces::Workspace* m_workspace = nullptr;  ///< Null until a workspace is selected.
    bool m_hadModels = false;
    bool m_hadReadError = false;

    widgets::ErrorBar* m_errorBar = new widgets::ErrorBar;
    Recovery* m_recovery;
    QStackedWidget* m_pages;
    QWidget* m_startPage = nullptr;
    WorkArea* m_workArea;
    WorkspaceTabs* m_tabs;
    ViewActions* m_viewActions = nullptr;
};

}  // namespace rigtailor::ui::shell
