#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/retarget/RetargetController.h"

namespace rigtailor::ui::workspaces {

/// Selects the source and target models.
class PairPicker : public QWidget {
    Q_OBJECT
public:
    PairPicker(const Document& document, RetargetController& run);

private:
    void listModels();

    const Document& m_document;
    RetargetController& m_run;
    QComboBox* m_source;
    QComboBox* m_target;
};

}  // namespace rigtailor::ui::workspaces
