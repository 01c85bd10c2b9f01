#pragma once

#include "ui/session/EditorContext.h"
#include "ui/shell/RecentFiles.h"

namespace rigtailor::ui::shell {

class MainWindow;

/// The New, Open and Save actions for the project, with their dialogs and the unsaved-changes prompt.
class ProjectFiles : public QObject {
    Q_OBJECT
public:
    ProjectFiles(EditorContext& context, RecentFiles& recent, MainWindow& window)
        : m_context(context), m_recent(recent), m_window(window) {}

    /// Prompts if there are unsaved changes. Returns false if the project must stay open.
    bool confirmClose();

    void createProject();
    void openProject(const QString& path);
    /// `saveProject` and `saveProjectAs` return whether the project was saved.
    bool saveProject();
    bool saveProjectAs();

signals:
    void saved();

private:
    /// Asks whether to replace `file`, which another program has changed.
    bool confirmReplace(const fs::path& file);
    /// Reports that the directory of `file` is missing. Returns whether the user selected Save As.
    bool confirmSaveAs(const fs::path& file);
    bool saveToPath(const QString& path);

    EditorContext& m_context;
    RecentFiles& m_recent;
    MainWindow& m_window;
};

}  // namespace rigtailor::ui::shell
