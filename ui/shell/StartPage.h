#pragma once

#include "ui/session/EditorContext.h"
#include "ui/shell/RecentFiles.h"
#include "ui/widgets/Controls.h"

namespace rigtailor::ui::shell {

/// The page displayed when no model is open: a drop zone, the Open and sample buttons, and the recent files.
class StartPage : public QWidget {
    Q_OBJECT
public:
    StartPage(EditorContext& context, const RecentFiles& recent);

protected:
    /// Resizes the recent file list, because the theme's row height is unavailable until the page is shown.
    void showEvent(QShowEvent* /*event*/) override { resizeRecentList(); }

private:
    QWidget* createDropZone(EditorContext& context);
    void populateRecentList(const QStringList& paths);
    void resizeRecentList();

    QLabel* m_recentHeading = widgets::createLabel(tr("Recent"), widgets::TextRole::Heading);
    QTreeWidget* m_recent = widgets::createTreeWidget("recentFiles", {tr("File"), tr("Directory")});
};

}  // namespace rigtailor::ui::shell
