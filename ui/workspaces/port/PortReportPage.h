#pragma once

#include "ui/widgets/Controls.h"
#include "ui/workspaces/port/PortController.h"

namespace rigtailor::ui::workspaces {

/// Lists what the port generates, merges and drops; and once it is written, the kept files and the next steps.
class PortReportPage : public QWidget {
    Q_OBJECT
public:
    PortReportPage(EditorContext& context, PortController& controller);

private:
    void updatePage();

    PortController& m_controller;
    QLabel* m_summary = widgets::createParagraph();
    QWidget* m_fileButtons = new QWidget;
    std::array<std::pair<QLabel*, QLabel*>, 5> m_sections;  ///< Heading and text.
};

}  // namespace rigtailor::ui::workspaces
