#include "ui/workspaces/port/PortReportPage.h"

#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace widgets;

QString formatBulletList(std::span<const std::string> lines) {
    QString html = "<ul style='-qt-list-indent:0; margin:0'>";
    for (const std::string& line : lines) {
        html += "<li style='margin-left:16px'>" + toQString(line).toHtmlEscaped() + "</li>";
    }
    return html + "</ul>";
}

}  // namespace

PortReportPage::PortReportPage(EditorContext& context, PortController& controller) : m_controller(controller) {
    QPushButton* openDirectory = createButton("portOpenDirectory", tr("Open Folder"), createIcon(IconId::Directory));
    QPushButton* openQc = createButton("portOpenQc", tr("Open QC"), createIcon(IconId::File));
    openQc->setToolTip(tr("Check and tune the written model in Proportions"));
    m_fileButtons->setLayout(createRow({openDirectory, openQc}));
    m_summary->setObjectName("portSummary");
    QVBoxLayout* list = createColumn(this, 0, {m_summary, m_fileButtons});
    const std::array headings{tr("Edited files that were kept"), tr("Warnings"), tr("Generated"), tr("Merged"),
                              tr("Not converted")};
    const std::array names{"portKeptFiles", "portWarnings", "portGenerated", "portMerged", "portDropped"};
    for (size_t index = 0; index < m_sections.size(); ++index) {
        QLabel* heading = m_sections[index].first = createLabel(headings[index], TextRole::Heading);
        QLabel* text = m_sections[index].second = createParagraph();
        text->setObjectName(names[index]);
        text->setTextFormat(Qt::RichText);
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        list->addWidget(heading);
        list->addWidget(text);
    }
    list->addStretch();
    connect(openDirectory, &QPushButton::clicked, this, [this, &context] {
        showInFileManager(context, m_controller.findWrittenPort()->plan.paths.qc.parent_path());
    });
    connect(openQc, &QPushButton::clicked, this, [this, &context] {
        emit context.openRequested({toQtPath(m_controller.findWrittenPort()->plan.paths.qc)});
    });
    connect(&controller, &PortController::changed, this, &PortReportPage::updatePage);
}

void PortReportPage::updatePage() {
    const WrittenPort* written = m_controller.findWrittenPort();
    source::PortReport report;
    std::vector<std::string> keptFiles;
    if (written != nullptr) {
        const fs::path directory = written->plan.paths.qc.parent_path();
        report = written->plan.report;
        for (const fs::path& file : written->keptFiles) {
            keptFiles.push_back(formatNativePath(file.lexically_relative(directory)).toStdString());
        }
    } else if (const PlannedPort* port = m_controller.findPlan()) {
        report = port->plan.report;
    }
    std::vector<std::string> warnings;
    for (const Diagnostic& diagnostic :
         written != nullptr ? written->diagnostics : m_controller.planResult().diagnostics) {
        if (diagnostic.severity != Severity::Info && !std::ranges::contains(report.dropped, diagnostic.message)) {
            warnings.push_back(diagnostic.message);
        }
    }
    m_summary->setText(report.summary.empty() ? tr("The report appears when the preview is ready.")
                                              : toQString(report.summary));
    m_fileButtons->setVisible(written != nullptr);
    const std::array lines{keptFiles, warnings, report.generated, report.merged, report.dropped};
    for (size_t index = 0; index < lines.size(); ++index) {
        const auto& [heading, text] = m_sections[index];
        text->setText(formatBulletList(lines[index]));
        heading->setVisible(!lines[index].empty());
        text->setVisible(!lines[index].empty());
    }
}

}  // namespace rigtailor::ui::workspaces
