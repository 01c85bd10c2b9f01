#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/garment/GarmentController.h"

namespace rigtailor::ui::workspaces {

/// Shows the metrics of each rigid part, selects their weighting mode, and resolves penetration.
class PartsPane : public QWidget {
    Q_OBJECT
public:
    PartsPane(EditorContext& context, GarmentController& controller);

    /// Returns the group index of the selected row, or -1 if there is none or the pane is hidden.
    int getSelectedGroup() const;

    /// Resolves the penetration of the part `name`, or of every penetrating part if `name` is empty.
    void resolvePenetration(const QString& name, bool isReset);

signals:
    void selectionChanged();

private:
    void populatePartList();
    void updateButtons();
    QString getSelectedName() const;

    EditorContext& m_context;
    GarmentController& m_controller;
    QTreeWidget* m_list;
    QComboBox* m_weights;
    QPushButton* m_resolve;
    QPushButton* m_reset;
};

}  // namespace rigtailor::ui::workspaces
