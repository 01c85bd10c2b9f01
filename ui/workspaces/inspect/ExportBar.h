#pragma once

#include "ui/workspaces/ExportPanel.h"

namespace rigtailor::ui::workspaces {

/// Exports the selected model in another format.
class ExportBar : public QWidget {
    Q_OBJECT
public:
    explicit ExportBar(EditorContext& context);

private:
    bool exportsSelectedClip() const;
    void updateControls();
    void exportModel();

    EditorContext& m_context;
    bool m_hasUserFormat = false;  ///< If false, the format follows the selected model's.
    widgets::Notice* m_notice = new widgets::Notice("exportObstacle");
    ExportPanel* m_panel = new ExportPanel(m_context, ExportVerb::Export);
};

}  // namespace rigtailor::ui::workspaces
