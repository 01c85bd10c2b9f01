#include "ui/workspaces/compile/StepButton.h"

#include <QPushButton>
#include <QStyle>

namespace rigtailor::ui::workspaces {

void configureStepButton(QPushButton& button) {
    button.setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button.setFixedHeight(button.fontMetrics().height() + 20);
}

void markNextStep(QPushButton& button, bool isNextStep) {
    if (const QString role = isNextStep ? "main" : ""; button.property("role").toString() != role) {
        button.setProperty("role", role);
        button.style()->unpolish(&button);
        button.style()->polish(&button);
        button.update();
    }
}

}  // namespace rigtailor::ui::workspaces
