#include "ui/shell/Menus.h"

#include "core/base/Resources.h"
#include "core/operations/ModelOperations.h"
#include "core/operations/ProjectOperations.h"
#include "ui/session/QtText.h"
#include "ui/shell/Appearance.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Manual.h"
#include "ui/widgets/Controls.h"
#include "ui/workspaces/ExportDialog.h"
#include "ui/workspaces/compile/PreferencesDialog.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QMessageBox>

namespace rigtailor::ui::shell {
namespace {

void undoStep(EditorContext& context) {
    const QString step = toQString(context.document.session().history().undoLabel());
    const size_t oldModelCount = context.document.project().models.size();
    if (!context.document.run(operations::undoEdit).isError()) {
        // Undoing a patch or port closes the model without restoring its files; report this in the message.
        const QString message = context.document.project().models.size() < oldModelCount
                                    ? Menus::tr("Undone: %1. Files that were written or patched stay as they are.")
                                    : Menus::tr("Undone: %1");
        emit context.statusPosted(message.arg(step));
    }
}

void redoStep(EditorContext& context) {
    const QString step = toQString(context.document.session().history().redoLabel());
    if (!context.document.run(operations::redoEdit).isError()) {
        emit context.statusPosted(Menus::tr("Redone: %1").arg(step));
    }
}

}  // namespace

void Menus::populateFileMenu(QMenu& menu, EditorContext& context, ProjectFiles& project, RecentFiles& recent,
                             QWidget& window) {
    menu.addAction(tr("&New Project"), QKeySequence::New, &project, &ProjectFiles::createProject);
    menu.addAction(tr("&Open…"), QKeySequence::Open, &context, &EditorContext::openDialogRequested);
    menu.addAction(tr("Open &Folder of QCs…"), &context, [&context, &window] {
        const QString directory = QFileDialog::getExistingDirectory(&window, tr("Open a Folder of QCs"));
        if (!directory.isEmpty()) {
            emit context.openRequested({directory});
        }
    });
    QMenu* recentMenu = menu.addMenu(tr("Open &Recent"));
    QObject::connect(&menu, &QMenu::aboutToShow, recentMenu,
                     [recentMenu, &context, &recent] { populateRecentMenu(*recentMenu, context, recent); });
    menu.addAction(tr("Open the Sa&mple"), &context, &EditorContext::sampleRequested);
    menu.addSeparator();
    menu.addAction(tr("&Save Project"), QKeySequence::Save, &project, &ProjectFiles::saveProject);
    menu.addAction(tr("Save Project &As…"), tr("Ctrl+Shift+S"), &project, &ProjectFiles::saveProjectAs);
    menu.addSeparator();
    QAction* exportAction = menu.addAction(tr("&Export…"), tr("Ctrl+Shift+E"), &context, [&context, &window] {
        (new workspaces::ExportDialog(context, window))->open();
    });
    menu.addAction(tr("&Port to Source…"), &context, [&context] { emit context.workspaceRequested("port"); });
    menu.addSeparator();
    QAction* reload = menu.addAction(tr("Re&load Model"), Qt::Key_F5, &context,
                                     [&context] { context.document.reloadModel(context.selection.model()); });
    QAction* close = menu.addAction(tr("&Close Model"), tr("Ctrl+W"), &context, [&context] {
        context.document.run(operations::closeModel, {context.selection.model()});
    });
    menu.addSeparator();
    menu.addAction(tr("&Quit"), tr("Ctrl+Q"), &window, &QWidget::close);

    const auto updateActions = [exportAction, reload, close, &context] {
        exportAction->setEnabled(context.selectedModel() != nullptr);
        reload->setEnabled(context.selection.model() != 0);
        close->setEnabled(context.selection.model() != 0);
    };
    QObject::connect(&context.selection, &Selection::changed, &menu, updateActions);
    QObject::connect(&context.document, &Document::changed, &menu, updateActions);
    updateActions();
}

void Menus::populateRecentMenu(QMenu& menu, EditorContext& context, RecentFiles& recent) {
    menu.clear();
    const QStringList paths = recent.paths();
    for (const QString& path : paths) {
        menu.addAction(widgets::escapeMenuText(formatNativePath(toFsPath(path))), &context,
                       [&context, path] { emit context.openRequested({path}); });
    }
    menu.addSeparator();
    menu.addAction(tr("&Clear the List"), &recent, &RecentFiles::clear);
    menu.setEnabled(!paths.isEmpty());
}

void Menus::populateEditMenu(QMenu& menu, EditorContext& context, QWidget& window) {
    Document* document = &context.document;
    QAction* undo = menu.addAction({}, QKeySequence::Undo, document, [&context] { undoStep(context); });
    QAction* redo = menu.addAction({}, document, [&context] { redoStep(context); });
    menu.addSeparator();
    menu.addAction(tr("&Preferences…"), tr("Ctrl+,"), &window,
                   [&window] { (new workspaces::PreferencesDialog(&window))->open(); });
    undo->setObjectName("undo");
    redo->setObjectName("redo");
    redo->setShortcuts({QKeySequence(tr("Ctrl+Shift+Z")), QKeySequence(tr("Ctrl+Y"))});
    const auto updateActions = [=] {
        const History& history = document->session().history();
        undo->setEnabled(history.canUndo());
        redo->setEnabled(history.canRedo());
        undo->setText(tr("&Undo %1").arg(widgets::escapeMenuText(toQString(history.undoLabel()))).trimmed());
        redo->setText(tr("&Redo %1").arg(widgets::escapeMenuText(toQString(history.redoLabel()))).trimmed());
    };
    QObject::connect(document, &Document::changed, &menu, updateActions);
    updateActions();
}

void Menus::populateHelpMenu(QMenu& menu, MainWindow& window) {
    menu.addAction(tr("&Manual"), Qt::Key_F1, &window,
                   [&window] { openManual(window.context(), QCoreApplication::applicationDirPath()); });
    menu.addAction(tr("Mouse and &Keys"), &window, [&window] { showShortcuts(window); });
    menu.addAction(tr("&About RigTailor"), &window, [&window] { showAbout(window); });
}

void Menus::showShortcuts(QWidget& window) {
    QDialog dialog(&window);
    dialog.setWindowTitle(tr("Mouse and Keys"));
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(24);
    for (const auto& [task, binding] : {std::pair{tr("Orbit"), tr("Drag with the left or the middle button")},
                                        {tr("Pan"), tr("Shift+drag, or Alt+middle drag")},
                                        {tr("Zoom"), tr("Wheel, or right drag")},
                                        {tr("Select a bone"), tr("Click it, or the mesh that it moves")},
                                        {tr("Bone menu (Rig)"), tr("Right-click a bone")},
                                        {tr("Move, rotate"), tr("G, R")},
                                        {tr("Paint weights (Rig)"), tr("W")},
                                        {tr("Rename the bone (Rig)"), tr("F2")},
                                        {tr("Delete the bones (Rig)"), tr("Delete")},
                                        {tr("Add an edit (Rig)"), tr("Shift+A")},
                                        {tr("Frame the selection"), tr("F")},
                                        {tr("Front, side, top"), tr("1, 3, 7; with Ctrl for the opposite side")},
                                        {tr("Orthographic"), tr("5")},
                                        {tr("Play or pause"), tr("Space")},
                                        {tr("Step a frame"), tr("Left, Right")},
                                        {tr("Select another clip"), tr("Ctrl+Up, Ctrl+Down")},
                                        {tr("Change workspace"), tr("Alt+1, Alt+2, …")},
                                        {tr("Generate, or port"), tr("Ctrl+G")},
                                        {tr("Patch the QC"), tr("Ctrl+P")},
                                        {tr("Compile, install"), tr("Ctrl+B, Ctrl+Shift+B")},
                                        {tr("Export"), tr("Ctrl+E")},
                                        {tr("Export the model, with options"), tr("Ctrl+Shift+E")}}) {
        form->addRow(widgets::createLabel(task, widgets::TextRole::Secondary), widgets::createLabel(binding));
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QVBoxLayout* column = widgets::createColumn(&dialog, 20);
    column->addLayout(form);
    column->addWidget(buttons);
    dialog.exec();
}

void Menus::showAbout(QWidget& window) {
    QMessageBox about(QMessageBox::NoIcon, tr("About RigTailor"),
                      tr("RigTailor %1").arg(toQString(getProductVersion())), QMessageBox::Close, &window);
    about.setIconPixmap(loadApplicationIcon().pixmap(64));
    auto text = tr("Inspects and corrects character rigs.\n\nFree software under the MIT license. Built with Qt %1.");
    about.setInformativeText(text.arg(qVersion()));
    about.exec();
}

}  // namespace rigtailor::ui::shell
