#pragma once

#include "ui/workspaces/map/MapEditor.h"

#include <QButtonGroup>
#include <QWidget>

namespace rigtailor::ui::workspaces {

/// Selects the displayed pose: rest pose, test pose or T-pose. A clip selected in the timeline takes precedence.
class PoseSelector : public QWidget {
    Q_OBJECT
public:
    PoseSelector(EditorContext& context, const MapEditor& editor);

    /// Returns the editor's model in the selected pose, with a caption that describes the expected result.
    render::ModelInstance createInstance() const;

signals:
    void changed();

private:
    enum PoseKind { Rest, Test, TPose };

    void updatePose();
    void updateButtons();

    EditorContext& m_context;
    const MapEditor& m_editor;
    QButtonGroup m_buttons;
    PoseKind m_kind = Test;
    std::vector<Affine3f> m_modelFromBone;  ///< Empty if the view state's pose is displayed.
    QString m_caption;
};

}  // namespace rigtailor::ui::workspaces
