#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/game/ModelPreview.h"
#include "ui/workspaces/game/ValueSliders.h"

#include <QLineEdit>
#include <QListWidget>

namespace rigtailor::ui::workspaces {

/// Lists the game's sequences by filter and hold type, with a slider for each pose parameter that affects the selected
/// one. Hidden if the preview has no sequences.
class SequencePane : public QWidget {
    Q_OBJECT
public:
    explicit SequencePane(ModelPreview& preview);

private:
    void listHoldTypes();
    void listSequences();
    void selectHoldType();
    void updatePanel();

    ModelPreview& m_preview;
    QLineEdit* m_filter = new QLineEdit;
    QComboBox* m_holdType = widgets::createComboBox("holdType", tr("Hold type"));
    QListWidget* m_list = new QListWidget;
    ValueSliders* m_parameters = new ValueSliders("poseParameter_");
};

}  // namespace rigtailor::ui::workspaces
