#pragma once

#include "ui/workspaces/ExportPanel.h"
#include "ui/workspaces/spline/SplineEditor.h"

namespace rigtailor::ui::workspaces {

/// Bakes the rig's keys, or its rest pose.
class SplineBakeBar : public ExportPanel {
    Q_OBJECT
public:
    SplineBakeBar(EditorContext& context, SplineEditor& editor);

private:
    void bakeRig();

    const Document& m_document;
    SplineEditor& m_editor;
};

}  // namespace rigtailor::ui::workspaces
