#pragma once

#include "ui/workspaces/ExportPanel.h"
#include "ui/workspaces/retarget/RetargetController.h"

namespace rigtailor::ui::workspaces {

/// The primary button: Check while there is no evaluation, and otherwise Export, for all clips or their report.
class LibraryExport : public ExportPanel {
    Q_OBJECT
public:
    LibraryExport(EditorContext& context, RetargetController& run);

private:
    void updateButtons();
    void exportLibrary();

    RetargetController& m_run;
    QPushButton* m_check;
};

}  // namespace rigtailor::ui::workspaces
