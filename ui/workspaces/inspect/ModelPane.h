#pragma once

#include "ui/session/EditorContext.h"
#include "ui/widgets/Controls.h"

namespace rigtailor::ui::workspaces {

/// Lists the selected model's contents, and selects its bind pose or its default pose for display.
class ModelPane : public QWidget {
    Q_OBJECT
public:
    explicit ModelPane(EditorContext& context);

private:
    void updatePanel();
    void addSkeletonRows();
    void listMeshes();
    void addMaterialRows();
    void addMotionRows();
    void addMetadataRows();
    void addSpringRows();
    void addExpressionRows();
    void addSceneObjectRows();
    void comparePoses();
    QString getBoneName(BoneIndex bone) const;
    QTreeWidgetItem* addGroup(const QString& name, size_t count);

    EditorContext& m_context;
    std::shared_ptr<const Model> m_model;
    QTreeWidget* m_properties;
    QComboBox* m_restPose = widgets::createComboBox("restPose", tr("Rest pose"));
    QLabel* m_poseDifference = widgets::createParagraph({}, widgets::TextRole::Secondary);
};

}  // namespace rigtailor::ui::workspaces
