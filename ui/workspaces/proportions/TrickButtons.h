#pragma once

#include <QPushButton>

namespace rigtailor::ui::workspaces {

enum class TrickStep { None, Generate, Patch, Compile };

/// The Generate and Patch QC buttons. The next step is styled as the primary button.
class TrickButtons : public QWidget {
    Q_OBJECT
public:
    TrickButtons();

    void setActionsEnabled(bool canGenerate, bool canPatch);
    void setNextStep(TrickStep step);

signals:
    void generateRequested();
    void patchRequested();

private:
    QPushButton* m_generate;
    QPushButton* m_patch;
};

}  // namespace rigtailor::ui::workspaces
