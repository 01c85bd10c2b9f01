#pragma once

#include "ui/session/EditorContext.h"
#include "ui/shell/ProjectFiles.h"

#include <QCoreApplication>
#include <QMenu>

namespace rigtailor::ui::shell {

/// Populates the File, Edit and Help menus.
class Menus {
    Q_DECLARE_TR_FUNCTIONS(Menus)
public:
    static void populateFileMenu(QMenu& menu, EditorContext& context, ProjectFiles& project, RecentFiles& recent,
                                 QWidget& window);
    static void populateEditMenu(QMenu& menu, EditorContext& context, QWidget& window);
    static void populateHelpMenu(QMenu& menu, MainWindow& window);

private:
    static void populateRecentMenu(QMenu& menu, EditorContext& context, RecentFiles& recent);
    static void showShortcuts(QWidget& window);
    static void showAbout(QWidget& window);
};

}  // namespace rigtailor::ui::shell
