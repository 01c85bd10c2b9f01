#include "ui/workspaces/proportions/TrickButtons.h"

#include "ui/widgets/Controls.h"
#include "ui/workspaces/compile/StepButton.h"

namespace rigtailor::ui::workspaces {

TrickButtons::TrickButtons()
    : m_generate(widgets::createPrimaryButton("generate", tr("Generate"))),
      m_patch(widgets::createButton("patch", tr("Patch QC…"))) {
    m_generate->setShortcut(tr("Ctrl+G"));
    m_generate->setToolTip(
        tr("Write the trick's files into the QC's directory (Ctrl+G). The QC itself is not changed."));
    m_patch->setShortcut(tr("Ctrl+P"));
    m_patch->setToolTip(tr("Put the trick's lines into the QC, and write its files (Ctrl+P). You see the change "
                           "first, and a backup is kept."));
    configureStepButton(*m_generate);
    configureStepButton(*m_patch);
    setLayout(widgets::createRow({m_generate, m_patch}));
    connect(m_generate, &QPushButton::clicked, this, &TrickButtons::generateRequested);
    connect(m_patch, &QPushButton::clicked, this, &TrickButtons::patchRequested);
}

void TrickButtons::setActionsEnabled(bool canGenerate, bool canPatch) {
    m_generate->setEnabled(canGenerate);
    m_patch->setEnabled(canPatch);
}

void TrickButtons::setNextStep(TrickStep step) {
    markNextStep(*m_generate, step == TrickStep::Generate);
    markNextStep(*m_patch, step == TrickStep::Patch);
}

}  // namespace rigtailor::ui::workspaces
