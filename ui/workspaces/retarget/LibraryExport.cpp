#include "ui/workspaces/retarget/LibraryExport.h"

#include "ui/session/QtText.h"

#include <QFileInfo>

namespace rigtailor::ui::workspaces {

LibraryExport::LibraryExport(EditorContext& context, RetargetController& run)
    : ExportPanel(context, ExportVerb::Export), m_run(run),
      m_check(widgets::createPrimaryButton("checkClips", tr("Check"))) {
    addModelFormats();
    addFormat({tr("Directory of SMDs"), "smd"});
    addFormat({tr("Report as HTML"), "html"});
    addFormat({tr("Report as JSON"), "json"});
    layout()->addWidget(m_check);
    connect(m_check, &QPushButton::clicked, &run, &RetargetController::startEvaluation);
    connect(this, &ExportPanel::exportRequested, this, &LibraryExport::exportLibrary);
    connect(&run, &RetargetController::changed, this, &LibraryExport::updateButtons);
    updateButtons();
}

void LibraryExport::updateButtons() {
    const bool wasCancelled = m_run.state() == RetargetController::State::Cancelled;
    m_check->setVisible(wasCancelled);
    button().setVisible(!wasCancelled);
    // Stay enabled during reevaluation of the same pair, so that Ctrl+E works right after typing an option.
    button().setEnabled(m_run.library() != nullptr);
}

void LibraryExport::exportLibrary() {
    const QString extension = format().extension;
    const QString file = suggestOutputPath(m_run.target().settings.path,
                                           '_' + toQtPath(m_run.source().settings.path.stem()) + '.' + extension);
    const bool selectsDirectory = extension == "smd";
    const auto isEvaluationDiagnostic = [](const Diagnostic& diagnostic) {
        return diagnostic.code.starts_with("retarget.") || diagnostic.code.starts_with("map.");
    };
    const bool isReport = extension == "html" || extension == "json";
    const auto bindExport = [isReport, pair = m_run.addModelIds({})](const ExportTarget& target) {
        operations::RetargetArguments arguments{.pair = pair, .exportOptions = target.options};
        (isReport ? arguments.report.file : arguments.output) = target.output;
        return operations::bindOperation(operations::retargetLibrary, std::move(arguments));
    };
    requestExport({.bindExport = bindExport,
                   .suggestedPath = selectsDirectory ? QFileInfo(file).path() : file,
                   .isAlreadyListed = isEvaluationDiagnostic,
                   .selectsDirectory = selectsDirectory});
}

}  // namespace rigtailor::ui::workspaces
