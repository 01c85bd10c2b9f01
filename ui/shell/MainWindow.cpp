#include "ui/shell/MainWindow.h"

#include "core/base/Archive.h"
#include "core/operations/ModelOperations.h"
#include "core/project/ProjectFile.h"
#include "ui/session/QtText.h"
#include "ui/shell/Appearance.h"
#include "ui/shell/ArchiveOpening.h"
#include "ui/shell/JobStatus.h"
#include "ui/shell/Menus.h"
#include "ui/shell/Recovery.h"
#include "ui/shell/StartPage.h"
#include "ui/shell/UserFiles.h"
#include "ui/shell/ViewActions.h"
#include "ui/shell/WindowKeys.h"
#include "ui/shell/WorkArea.h"
#include "ui/shell/WorkspaceTabs.h"
#include "ui/widgets/FileDialogs.h"

#include <QAbstractSlider>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStandardPaths>

namespace rigtailor::ui::shell {
namespace {

QStringList getLocalPaths(const QMimeData& mimeData) {
    QStringList paths;
    for (const QUrl& url : mimeData.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

/// Returns whether the focused `control` handles `key`, which is also a window shortcut.
bool isKeyUsedByControl(const QWidget* control, int key) {
    const auto* tree = qobject_cast<const QTreeView*>(control);
    const bool usesArrowKeys = qobject_cast<const QAbstractSlider*>(control) != nullptr ||
                               qobject_cast<const QTabBar*>(control) != nullptr ||
                               (tree != nullptr && tree->rootIsDecorated());
    return key == Qt::Key_Space ? qobject_cast<const QAbstractButton*>(control) != nullptr
                                : usesArrowKeys && (key == Qt::Key_Left || key == Qt::Key_Right || key == Qt::Key_Home);
}

}  // namespace

MainWindow::MainWindow(viewport::Renderer renderer, WorkspaceFactory workspaceFactory)
    : m_projectFiles(m_context, m_recent, *this), m_workspaces(workspaceFactory(m_context)),
      m_recovery(new Recovery(m_context, [this] { return m_projectFiles.confirmClose(); })),
      m_pages(new QStackedWidget), m_workArea(new WorkArea(m_context, m_workspaces, renderer)),
      m_tabs(new WorkspaceTabs(m_workspaces)) {
    setWindowIcon(loadApplicationIcon());
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    m_startPage = new StartPage(m_context, m_recent);
    m_pages->addWidget(m_startPage);
    m_pages->addWidget(m_workArea);
    auto* body = new QWidget;
    QVBoxLayout* column = widgets::createColumn(body, 0, {m_recovery, m_errorBar});
    column->setSpacing(0);
    column->addWidget(m_pages, 1);
    setCentralWidget(body);
    setStatusBar(new JobStatus(m_context));
    // Called last because it applies the theme: with a style sheet, every reparenting restyles all descendants.
    createTopBar();
    new WindowKeys(*this);
    // Text fields would otherwise consume file drops.
    for (QWidget* child : findChildren<QWidget*>()) {
        child->setAcceptDrops(false);
    }
    resize(QSize(1366, 768).boundedTo(screen()->availableSize() - QSize(0, 32)));
    m_pages->setFocus();  // Otherwise the first tab has the focus and appears selected.
    connectContext();
    handleDocumentChange();
}

MainWindow::~MainWindow() {
    m_workArea->viewport().tools().cancelInteraction();
    // The panels reference `m_context`, so destroy them first.
    delete takeCentralWidget();
}

void MainWindow::createTopBar() {
    auto* menus = new QMenuBar;
    menus->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    Menus::populateFileMenu(*menus->addMenu(tr("&File")), m_context, m_projectFiles, m_recent, *this);
    Menus::populateEditMenu(*menus->addMenu(tr("&Edit")), m_context, *this);
    QMenu& viewMenu = *menus->addMenu(tr("&View"));
    m_viewActions = new ViewActions(m_context, m_workArea->viewport(), viewMenu, m_workArea->viewBar());
    Menus::populateHelpMenu(*menus->addMenu(tr("&Help")), *this);
    auto* bar = new QWidget;
    bar->setObjectName("topBar");
    QHBoxLayout* row = widgets::createRow({menus, m_tabs, nullptr}, 28);
    row->setContentsMargins(4, 4, 4, 4);
    bar->setLayout(row);
    setMenuWidget(bar);
}

void MainWindow::connectContext() {
    connect(&m_context, &EditorContext::openRequested, this, [this](const QStringList& paths) { openPaths(paths); });
    connect(&m_context, &EditorContext::openDialogRequested, this, &MainWindow::showOpenDialog);
    connect(&m_context, &EditorContext::sampleRequested, this, [this] { openSample(workspaceId()); });
    connect(&m_context, &EditorContext::workspaceRequested, this, &MainWindow::showWorkspace);
    connect(&m_context, &EditorContext::errorReported, m_errorBar, &widgets::ErrorBar::addError);
    connect(&m_context.jobs, &JobQueue::failed, this, [this](const QString& title, const Diagnostic& error) {
        emit m_context.errorReported(tr("%1 failed").arg(title), error);
    });
    connect(&m_context.document, &Document::operationFailed, &m_context,
            [this](const Diagnostic& error) { emit m_context.errorReported(tr("The command failed"), error); });
    connect(&m_context.document, &Document::changed, this, &MainWindow::handleDocumentChange);
    connect(&m_context.selection, &Selection::changed, this, &MainWindow::handleDocumentChange);
    connect(&m_projectFiles, &ProjectFiles::saved, m_errorBar, &widgets::ErrorBar::clear);
    connect(m_tabs, &WorkspaceTabs::workspaceSelected, this, &MainWindow::showWorkspace);
    for (const workspaces::Workspace* workspace : m_workspaces) {
        connect(workspace, &workspaces::Workspace::changed, this, &MainWindow::updateCurrentPage);
    }
}

void MainWindow::restoreSession() {
    restoreGeometry(openUserSettings().value("layout/window").toByteArray());
    m_workArea->restoreLayout();
    m_recovery->promptForOrphanedCopy();
}

void MainWindow::showTheme(widgets::Theme theme) {
    m_viewActions->showTheme(theme);
}

void MainWindow::openPaths(const QStringList& paths, const QString& workspaceId) {
    m_errorBar->clear();
    const QString extension = toQString(projectExtension);
    const auto isProject = [&](const QString& path) { return path.endsWith(extension, Qt::CaseInsensitive); };
    QStringList ordered = paths;
    std::ranges::stable_partition(ordered, isProject);  // Opening a project closes all open models.
    for (const QString& inputPath : ordered) {
        const QFileInfo file(inputPath);
        if (file.isDir()) {
            openDirectory(file.absoluteFilePath());
        } else if (isProject(inputPath)) {
            m_projectFiles.openProject(file.absoluteFilePath());
        } else if (hasArchiveExtension(toFsPath(inputPath))) {
            openArchiveModel(m_context, *this, file.absoluteFilePath(),
                             [this, workspaceId](const QString& modelPath) { openModel(modelPath, workspaceId); });
        } else {
            openModel(file.absoluteFilePath(), workspaceId);
        }
    }
    showWorkspace(workspaceId);
}

void MainWindow::openSample(const QString& workspaceId) {
    showWorkspace(workspaceId);
    m_errorBar->clear();
    if (!workspaceId.isEmpty() && m_workspace != nullptr && m_workspace->openCustomSample()) {
        return;
    }
    if (const Result<fs::path> qc = installSample()) {
        openPaths({toQtPath(*qc)}, workspaceId);
    } else {
        emit m_context.errorReported(tr("The sample could not be written"), qc.error());
    }
}

void MainWindow::showOpenDialog() {
    const QString project = '*' + toQString(projectExtension);
    const QString filters = tr("Models and projects (%1 *.gma *.vpk %2);;QC files (*.qc);;Archives (*.gma "
                               "*.vpk);;Projects (%2);;All files (*)")
                                .arg(widgets::getModelFilePatterns(), project);
    QString latestPath = m_recent.paths().value(0);
    if (const std::optional<ArchivePath> archived = splitArchivePath(toFsPath(latestPath))) {
        latestPath = toQtPath(archived->archive);
    }
    // After a double-click launch the working directory is the application directory, which contains no models.
    const bool isAppDirectory = QDir::current() == QDir(QCoreApplication::applicationDirPath());
    const QString fallback = isAppDirectory ? QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation) : "";
    const QString directory = latestPath.isEmpty() ? fallback : QFileInfo(latestPath).path();
    if (const auto paths = QFileDialog::getOpenFileNames(this, tr("Open"), directory, filters); !paths.isEmpty()) {
        openPaths(paths);
    }
}

fs::path MainWindow::selectSkeletonFile(const QString& motionPath) {
    if (const auto asset = m_context.document.findAsset(m_context.selection.model())) {
        if (asset->model->format == FileFormat::Pmx || asset->model->format == FileFormat::Pmd) {
            return asset->path;
        }
        if (!asset->skeletonFile.empty()) {
            return asset->skeletonFile;
        }
    }
    const QFileInfo motion(motionPath);
    return toFsPath(QFileDialog::getOpenFileName(this, tr("Select the Model That %1 Animates").arg(motion.fileName()),
                                                 motion.path(), tr("MMD models (*.pmx *.pmd)")));
}

void MainWindow::openModel(const QString& path, const QString& workspaceId, const fs::path& skeletonFile) {
    const QString name = formatFileName(toFsPath(path));
    const auto handleResponse = [=, this](const operations::Response<operations::LoadedModel>& response) {
        if (response.isError() && response.diagnostics.back().code == "vmd.needs-skeleton" && skeletonFile.empty()) {
            if (const fs::path selected = selectSkeletonFile(path); !selected.empty()) {
                openModel(path, workspaceId, selected);
                return;
            }
        }
        if (m_context.reportError(tr("%1 could not be opened").arg(name), response)) {
            return;
        }
        m_recent.addPath(path);
        const AssetId id = response.reply->settings.id;
        const auto model = m_context.document.findModel(id);
        if (!model) {
            return;  // The model was closed during the reload.
        }
        m_context.selection.select(id);
        if (workspaceId.isEmpty()) {
            showBestWorkspace(*model);
        }
        m_workspace->handleModelOpened();
        m_workArea->viewport().setFocus();
    };
    m_context.document.start(tr("Opening %1").arg(name), operations::openModel,
                             {.path = toFsPath(path), .skeletonFile = skeletonFile}, this, handleResponse);
}

void MainWindow::openDirectory(const QString& path) {
    for (workspaces::Workspace* workspace : m_workspaces) {
        if (workspace->openDirectory(path)) {
            showWorkspace(workspace->identity().id);
            return;
        }
    }
}

QStringList MainWindow::getWorkspaceIds() const {
    QStringList ids;
    for (const workspaces::Workspace* workspace : m_workspaces) {
        ids << workspace->identity().id;
    }
    return ids;
}

void MainWindow::showWorkspace(const QString& id) {
    if (const qsizetype index = getWorkspaceIds().indexOf(id); index >= 0) {
        m_workspace = m_workspaces[index];
        m_workArea->showWorkspace(*m_workspace);
        updateCurrentPage();
    }
}

void MainWindow::showBestWorkspace(const Model& model) {
    const auto getSuitability = [&model](const auto* workspace) { return workspace->getSuitability(model); };
    const workspaces::Workspace* best = std::ranges::max(m_workspaces, {}, getSuitability);
    // Keep the current workspace if it supports `model` and no other is rated `Best`.
    const bool keepsWorkspace = m_workspace != nullptr &&
                                getSuitability(m_workspace) != workspaces::Suitability::None &&
                                getSuitability(best) != workspaces::Suitability::Best;
    if (!keepsWorkspace) {
        showWorkspace(best->identity().id);
        m_workArea->resetFraming();
    }
}

void MainWindow::handleDocumentChange() {
    const Document& document = m_context.document;
    const std::vector<ProjectModel>& models = document.project().models;
    const bool hasModels = !models.empty();
    if (std::exchange(m_hadModels, hasModels) && !hasModels) {
        m_workspace = nullptr;
        m_context.playback.setPlaying(false);
        m_errorBar->clear();
    }
    const auto hasFailed = [&](const ProjectModel& model) { return document.findReadError(model.id) != nullptr; };
    const bool hasReadError = std::ranges::any_of(models, hasFailed);
    if (std::exchange(m_hadReadError, hasReadError) && !hasReadError) {
        m_errorBar->clear();  // All read errors are resolved.
    }
    // Open the workspace that matches a section of the project. The project may have a section and no models.
    const auto isUsed = [&](auto ProjectModel::* section) {
        return std::ranges::any_of(models, [&](const ProjectModel& model) { return !(model.*section).isEmpty(); });
    };
    for (const auto& [id, hasSettings] :
         {std::pair("garment", isUsed(&ProjectModel::garment)),
          {"pose", isUsed(&ProjectModel::pose)},
          {"spline", isUsed(&ProjectModel::spline) || !document.project().spline.isEmpty()}}) {
        if (hasSettings && m_workspace == nullptr) {
            showWorkspace(id);
        }
    }
    if (const auto model = m_context.selectedModel(); model && m_workspace == nullptr) {
        showBestWorkspace(*model);
    }
    updateCurrentPage();
    const fs::path& file = document.session().projectFile();
    const QString name = formatFileName(file.empty() ? document.getModelPath(m_context.selection.model()) : file);
    setWindowTitle(name.isEmpty() ? "RigTailor[*]" : tr("%1[*] – RigTailor").arg(name));
    setWindowModified(document.hasUnsavedWork());
}

void MainWindow::updateCurrentPage() {
    QWidget* page = m_workspace != nullptr ? m_workspace->getFullWindowPage() : nullptr;
    if (page == nullptr) {
        page = m_workspace != nullptr || m_hadModels ? m_workArea : m_startPage;
    } else if (m_pages->indexOf(page) < 0) {
        m_pages->addWidget(page);
    }
    const bool losesFocus = page != m_pages->currentWidget() && m_pages->isAncestorOf(focusWidget());
    m_pages->setCurrentWidget(page);
    if (losesFocus && page == m_workArea) {
        m_workArea->viewport().setFocus();  // Otherwise the first button gets the focus and consumes Space.
    }
    m_tabs->setCurrentWorkspace(m_workspace);
}

bool MainWindow::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride &&
        isKeyUsedByControl(focusWidget(), static_cast<QKeyEvent*>(event)->key())) {
        event->accept();
        return true;
    }
    return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(m_projectFiles.confirmClose());
    if (event->isAccepted()) {
        openUserSettings().setValue("layout/window", saveGeometry());
        m_workArea->saveLayout();
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!getLocalPaths(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);  // After a move action, the file manager deletes the file.
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Deferred, so that a modal dialog does not block the drag source.
    QTimer::singleShot(0, this, [this, paths = getLocalPaths(*event->mimeData())] { openPaths(paths); });
}

}  // namespace rigtailor::ui::shell
