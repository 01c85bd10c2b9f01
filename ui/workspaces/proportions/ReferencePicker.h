#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/proportions/TrickDryRun.h"

namespace rigtailor::ui::workspaces {

/// Shows the selected QC's reference skeleton and the reason for it, and lets the user select another.
class ReferencePicker : public QWidget {
    Q_OBJECT
public:
    ReferencePicker(EditorContext& context, const TrickDryRun& analysis);

private:
    void updateItems();
    void selectReference(int row);

    EditorContext& m_context;
    const TrickDryRun& m_analysis;
    QComboBox* m_comboBox = widgets::createComboBox("reference", tr("Reference"));
    QLabel* m_reason = widgets::createParagraph({}, widgets::TextRole::Secondary);
};

}  // namespace rigtailor::ui::workspaces
