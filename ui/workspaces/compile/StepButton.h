#pragma once

class QPushButton;

namespace rigtailor::ui::workspaces {

/// Gives `button` a size that does not depend on whether it is the primary button.
void configureStepButton(QPushButton& button);

/// Styles `button` as the primary button if it is the next step of a workflow.
void markNextStep(QPushButton& button, bool isNextStep);

}  // namespace rigtailor::ui::workspaces
