#pragma once

#include "ui/workspaces/ExportPanel.h"
#include "ui/workspaces/Workspace.h"
#include "ui/workspaces/pose/PosePreview.h"

#include <QCheckBox>
#include <QSpinBox>

namespace rigtailor::ui::workspaces {

/// Bakes the timeline's animation, and saves and loads the pose settings.
class BakeBar : public QWidget {
    Q_OBJECT
public:
    BakeBar(EditorContext& context, PosePreview& preview, const Workspace& workspace);

    /// Returns the bake duration, or 0 to derive it from the clip and the montages.
    double getDuration() const { return m_length->value(); }
    int getFrameRate() const { return m_rate->value(); }

    void clearResult() { m_export->clearResult(); }

signals:
    void timingChanged();

private:
    QString getOutputPath(const QString& suffix) const;
    void bakeAnimation();
    void saveSettings();
    void loadSettings();

    EditorContext& m_context;
    PosePreview& m_preview;
    const Workspace& m_workspace;
    QDoubleSpinBox* m_length;
    QSpinBox* m_rate;
    QCheckBox* m_easesIn;
    ExportPanel* m_export;
};

}  // namespace rigtailor::ui::workspaces
