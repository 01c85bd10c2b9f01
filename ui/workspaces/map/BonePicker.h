#pragma once

#include "ui/workspaces/map/MapEditor.h"

#include <QFrame>
#include <QLineEdit>
#include <QTreeWidget>

namespace rigtailor::ui::workspaces {

/// A popup list of all bones for the current role, with rejection reasons. Candidates come first, then suitable bones,
/// then the rest. Any bone can be selected.
class BonePicker : public QFrame {
    Q_OBJECT
public:
    BonePicker(MapEditor& editor, QWidget* parent);

    void showPopup(const QWidget& button);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void listBones();
    void filterBones(const QString& filter);
    void assignItem(const QTreeWidgetItem* item);

    MapEditor& m_editor;
    QLineEdit* m_filter;
    QTreeWidget* m_list;
};

}  // namespace rigtailor::ui::workspaces
