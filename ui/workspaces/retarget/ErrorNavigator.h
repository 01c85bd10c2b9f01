#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/retarget/RetargetController.h"

namespace rigtailor::ui::workspaces {

/// Selects the metric, and navigates from a peak or a diagnostic to its frame, its bone and its mapped role.
class ErrorNavigator : public QWidget {
    Q_OBJECT
public:
    ErrorNavigator(EditorContext& context, RetargetController& run);

    /// Has one item per metric, in enum order.
    const QComboBox& metricSelector() const { return *m_metric; }
    retarget::Metric metric() const { return retarget::allMetrics.at(m_metric->currentIndex()); }

    /// Returns the rig diagnostics, followed by those of the selected clip.
    std::vector<retarget::RetargetDiagnostic> collectDiagnostics() const;

    void navigateToDiagnostic(const Diagnostic& clicked);
    void selectTargetBone(humanoid::Role role);
    void showMapWorkspace();

private:
    void updateControls();
    void seekWorstFrame();

    EditorContext& m_context;
    RetargetController& m_run;
    QComboBox* m_metric;
    QPushButton* m_worstFrame;
    QLabel* m_legend;
    QLabel* m_selectionLabel;
    QPushButton* m_showInMap;
};

}  // namespace rigtailor::ui::workspaces
