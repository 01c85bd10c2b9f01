#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/garment/GarmentController.h"

#include <QDoubleSpinBox>
#include <QLineEdit>

namespace rigtailor::ui::workspaces {

/// Lists the garment files and their objects, and sets the rigidity of the selected object.
class ObjectsPane : public QWidget {
    Q_OBJECT
public:
    ObjectsPane(EditorContext& context, GarmentController& controller);

private:
    /// In the order of the `m_kind` items.
    enum Kind { FromFile, Cloth, Rigid, PartlyRigid, PerIsland, Painted, Named };

    static Kind classifyValue(const garment::RigidValue& value);
    QString formatSetting(size_t object) const;
    bool hasStrokes(size_t index) const;
    std::optional<size_t> findSelectedObject() const;
    void populateObjectList();
    void showSelectedObject();
    void setKind(int kind);

    EditorContext& m_context;
    GarmentController& m_controller;
    QTreeWidget* m_list;
    QComboBox* m_kind;
    QDoubleSpinBox* m_rigidity;
    QLineEdit* m_groupName;
    QPushButton* m_clearPaint;
    std::pair<AssetId, std::string> m_selected;
};

}  // namespace rigtailor::ui::workspaces
