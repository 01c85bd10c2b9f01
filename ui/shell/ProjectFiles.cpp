#include "ui/shell/ProjectFiles.h"

#include "core/base/Platform.h"
#include "core/operations/ProjectOperations.h"
#include "core/project/ProjectFile.h"
#include "ui/session/QtText.h"
#include "ui/shell/MainWindow.h"
#include "ui/widgets/FileDialogs.h"
#include "ui/widgets/Icons.h"

#include <QDir>
#include <QMessageBox>

namespace rigtailor::ui::shell {
namespace {

class SavePrompt : public QMessageBox {
public:
    SavePrompt(QWidget& window, const QString& title, const QString& question, const QString& detail)
        : QMessageBox(NoIcon, title, question, Save | Cancel, &window) {
        setTextFormat(Qt::PlainText);
        setIconPixmap(widgets::createIcon(widgets::IconId::Warning).pixmap(36));
        setInformativeText(detail);
        setDefaultButton(Save);
    }
};

}  // namespace

bool ProjectFiles::confirmReplace(const fs::path& file) {
    SavePrompt question(m_window, tr("Changed Elsewhere"),
                        tr("Another program has changed %1. Replace it?").arg(formatFileName(file)),
                        tr("Its version is kept as a backup. To keep both as projects, cancel and choose Save As."));
    question.button(QMessageBox::Save)->setText(tr("Replace"));
    question.setDefaultButton(QMessageBox::Cancel);
    return question.exec() == QMessageBox::Save;
}

bool ProjectFiles::confirmSaveAs(const fs::path& file) {
    const QString directory = formatNativePath(file.parent_path());
    SavePrompt question(m_window, tr("Directory Not Found"),
                        tr("The directory of %1 has been moved or deleted.").arg(formatFileName(file)),
                        tr("It was %1. Your work is still here: choose where to save it.").arg(directory));
    question.button(QMessageBox::Save)->setText(tr("Save As…"));
    return question.exec() == QMessageBox::Save;
}

bool ProjectFiles::confirmClose() {
    if (!m_context.document.hasUnsavedWork()) {
        return true;
    }
    const fs::path& file = m_context.document.session().projectFile();
    SavePrompt question(m_window, tr("Unsaved Work"),
                        file.empty() ? tr("Save your settings as a project?")
                                     : tr("Save the changes to %1?").arg(formatFileName(file)),
                        tr("A project stores the open models and their settings. Files that you generated or exported "
                           "are on the disk either way."));
    question.addButton(QMessageBox::Discard)->setText(tr("Don't Save"));
    const int button = question.exec();
    return button == QMessageBox::Discard || (button == QMessageBox::Save && saveProject());
}

void ProjectFiles::createProject() {
    if (confirmClose()) {
        m_context.jobs.cancelAll();
        m_context.document.run(operations::createProject, {.discardsUnsavedChanges = true});
    }
}

void ProjectFiles::openProject(const QString& path) {
    if (!confirmClose()) {
        return;
    }
    // Runs synchronously, so that no edit can occur between the prompt and the project change.
    m_context.jobs.cancelAll();
    const fs::path file = toFsPath(path);
    const auto response = m_context.document.run(operations::openProject, {.path = file, .replacement = {true}});
    if (!m_context.reportError(tr("%1 could not be opened").arg(formatFileName(file)), response)) {
        m_recent.addPath(path);
        m_window.showWorkspace(toQString(*response.reply));
    }
}

bool ProjectFiles::saveProject() {
    const fs::path& file = m_context.document.session().projectFile();
    if (file.empty()) {
        return saveProjectAs();
    }
    // Do not recreate a missing directory: if it was moved, its new location would keep a stale project file.
    if (!platform::isDirectory(file.parent_path())) {
        return confirmSaveAs(file) && saveProjectAs();
    }
    return saveToPath(toQtPath(file));
}

bool ProjectFiles::saveProjectAs() {
    const Document& document = m_context.document;
    fs::path suggestion = document.session().projectFile();
    if (suggestion.empty()) {
        suggestion = document.project().models.empty() ? toFsPath(QDir::home().filePath(tr("Untitled")))
                                                       : document.project().models.front().path;
    }
    suggestion.replace_extension(projectExtension);
    const QString path =
        widgets::promptForSavePath(&m_window, tr("Save Project"), toQtPath(suggestion), tr("RigTailor project"));
    return !path.isEmpty() && saveToPath(path);
}

bool ProjectFiles::saveToPath(const QString& path) {
    operations::SaveProjectArguments arguments{toFsPath(path)};
    if (!m_window.workspaceId().isEmpty()) {
        arguments.workspace = m_window.workspaceId().toStdString();
    }
    auto result =
        m_context.document.runWithoutErrorReport(operations::bindOperation(operations::saveProject, arguments));
    if (result.isError() && result.diagnostics.back().code == "file.changed-meanwhile") {
        if (!confirmReplace(toFsPath(path))) {
            return false;
        }
        arguments.isForced = true;
        result =
            m_context.document.runWithoutErrorReport(operations::bindOperation(operations::saveProject, arguments));
    }
    if (m_context.reportError(tr("%1 was not saved").arg(formatFileName(toFsPath(path))), result)) {
        return false;
    }
    m_recent.addPath(path);
    emit saved();
    emit m_context.statusPosted(tr("Saved %1").arg(formatNativePath(toFsPath(path))));
    return true;
}

}  // namespace rigtailor::ui::shell
