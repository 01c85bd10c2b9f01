#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/inspect/RigEditor.h"
#include "ui/workspaces/inspect/VectorEditor.h"

#include <QCheckBox>

#include <array>

namespace rigtailor::ui::workspaces {

/// Edits the active bone's bind transform, and lists its weights, its properties and its transform in the current pose.
class BonePane : public QWidget {
    Q_OBJECT
public:
    explicit BonePane(RigEditor& editor);

protected:
    void showEvent(QShowEvent* /*event*/) override { showPose(); }

private:
    struct TransformFields {
        VectorEditor* position = nullptr;
        VectorEditor* rotation = nullptr;
        VectorEditor* scale = nullptr;
        QLabel* positionLabel = nullptr;
    };

    QLayout* createTransformGrid();
    QCheckBox* createOptionBox(const char* name, const QString& text, bool render::ViewOptions::* option);
    void updatePanel();
    void populateProperties(const Model& model, BoneIndex bone);
    void showBindTransform(const Model& model, BoneIndex bone);
    void showPose();
    void editPosition(const Vector3f& shownPosition, bool isLocal);
    void editRotation(const Vector3f& degrees, bool isLocal);

    RigEditor& m_editor;
    EditorContext& m_context;
    QLabel* m_hint;
    QWidget* m_details = new QWidget;
    QScrollArea* m_scrollArea = widgets::createScrollArea(m_details);
    QLabel* m_name = widgets::createParagraph({}, widgets::TextRole::Heading);
    TransformFields m_local;
    TransformFields m_inModel;
    QTreeWidget* m_properties;
    QTreeWidgetItem* m_length = nullptr;
    QTreeWidgetItem* m_posedPosition = nullptr;
    QTreeWidgetItem* m_posedRotation = nullptr;
    std::array<QTreeWidgetItem*, 3> m_axes{};
};

}  // namespace rigtailor::ui::workspaces
