#pragma once

#include "ui/widgets/Controls.h"
#include "ui/widgets/SettingsForm.h"
#include "ui/workspaces/spline/SplineContent.h"

class QCheckBox;

namespace rigtailor::ui::workspaces {

/// Edits the gizmo mode, the selected control's transform, the pose attributes and the view options.
class SplinePosePane : public QWidget {
    Q_OBJECT
public:
    /// The gizmo shortcuts are active while `panel` is visible.
    SplinePosePane(EditorContext& context, SplineEditor& editor, QWidget& panel);

    const SplineView& view() const { return m_view; }

signals:
    void viewChanged();

private:
    QLayout* createToolRow(QWidget& panel);
    QLayout* createViewToggles();
    void connectForms();
    void populateControlList();
    void showPose();

    SplineEditor& m_editor;
    SplineView m_view;
    QComboBox* m_controls;
    widgets::SettingsForm<spline::ControlPose>* m_control;
    widgets::SettingsForm<spline::SplinePose>* m_attributes;
    QPushButton* m_resetControl;
    widgets::Notice* m_hint;
    QCheckBox* m_tweakers = nullptr;
    QCheckBox* m_tube = nullptr;
};

}  // namespace rigtailor::ui::workspaces
