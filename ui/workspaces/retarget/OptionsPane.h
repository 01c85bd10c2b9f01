#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/retarget/RetargetController.h"

class QCheckBox;
class QDoubleSpinBox;

namespace rigtailor::ui::workspaces {

/// Edits the target's options and both reference poses. Each change is one undo step.
class OptionsPane : public QWidget {
    Q_OBJECT
public:
    OptionsPane(EditorContext& context, RetargetController& run);

private:
    QCheckBox* createFlagBox(const char* name, const QString& text,
                             std::optional<bool> operations::RetargetMotionArguments::* member);
    QDoubleSpinBox* createNumberBox(const char* name, double minimum, double maximum,
                                    std::optional<double> operations::RetargetPairArguments::* member);
    void selectPose(const QComboBox& box, AssetId model);
    void updateControls();

    EditorContext& m_context;
    RetargetController& m_run;
    QCheckBox* m_plantFeet;
    QCheckBox* m_inPlace;
    QDoubleSpinBox* m_rate;
    QDoubleSpinBox* m_limit;
    QComboBox* m_sourcePose;
    QComboBox* m_targetPose;
};

}  // namespace rigtailor::ui::workspaces
