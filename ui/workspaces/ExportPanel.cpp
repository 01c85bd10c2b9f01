#include "ui/workspaces/ExportPanel.h"

#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"

namespace rigtailor::ui::workspaces {

using namespace widgets;

ExportPanel::ExportPanel(EditorContext& context, ExportVerb verb)
    : m_context(context), m_verb(verb), m_result(new Notice("exportResult")),
      m_openDirectory(createIconButton("openExportDirectory", IconId::Directory, tr("Open Folder"))),
      m_format(createComboBox("exportFormat", verb == ExportVerb::Bake ? tr("Bake as") : tr("Export as"))),
      m_button(createPrimaryButton("export", verb == ExportVerb::Bake ? tr("Bake…") : tr("Export…"))) {
    m_button->setShortcut(tr("Ctrl+E"));
    m_button->setToolTip(m_button->shortcut().toString(QKeySequence::NativeText));
    QHBoxLayout* resultRow = createRow({m_result, m_openDirectory});
    resultRow->setStretch(0, 1);
    resultRow->setAlignment(m_result, Qt::AlignVCenter);
    QVBoxLayout* column = createColumn(this, 0);
    column->setSpacing(6);
    column->addLayout(resultRow);
    column->addLayout(createRow({createLabel(m_format->accessibleName(), TextRole::Secondary), m_format}));
    column->addWidget(m_button);
    connect(m_button, &QPushButton::clicked, this, &ExportPanel::exportRequested);
    connect(m_format, &QComboBox::activated, this, &ExportPanel::formatSelected);
    connect(m_openDirectory, &QToolButton::clicked, this, [this] { showInFileManager(m_context, m_directory); });
    connect(&context.document, &Document::changed, this, &ExportPanel::clearResult);
    clearResult();
}

void ExportPanel::addFormat(const ExportFormat& format) {
    m_formats.append(format);
    m_format->addItem(format.title);
}

void ExportPanel::addModelFormats() {
    for (const ExportFormat& format : listModelFormats()) {
        addFormat(format);
    }
}

void ExportPanel::selectFormat(const QString& extension) {
    const auto found = std::ranges::find(m_formats, extension, &ExportFormat::extension);
    m_format->setCurrentIndex(static_cast<int>(found - m_formats.begin()));
}

void ExportPanel::requestExport(ExportRequest request) {
    request.options.isAnimationOnly = format().isAnimationOnly;
    clearResult();
    startExport(m_context, *this, m_verb, request, [this](const ExportResult& result) { showResult(result); });
}

void ExportPanel::clearResult() {
    m_result->setMessage(IconId::Info, {});
    m_openDirectory->hide();
}

void ExportPanel::showResult(const ExportResult& result) {
    const QString name = formatFileName(result.path);
    const bool isMultiFile = result.path == result.directory && result.fileCount > 1;
    QStringList lines{
        formatExportMessage(m_verb, isMultiFile ? tr("%L1 files to %2").arg(result.fileCount).arg(name) : name) + '.'};
    for (const Diagnostic& diagnostic : deduplicateDiagnostics(result.diagnostics)) {
        lines << toQString(diagnostic.message);
    }
    const auto isLoss = [](const Diagnostic& diagnostic) { return diagnostic.severity != Severity::Info; };
    const IconId icon = std::ranges::any_of(result.diagnostics, isLoss) ? IconId::Warning : IconId::Success;
    // Limit the line count, so that the panel does not exceed the window height.
    constexpr int maxLineCount = 3;
    const QString overflowText =
        lines.size() > maxLineCount ? tr(" Hover for %L1 more.").arg(lines.size() - maxLineCount) : QString();
    m_result->setMessage(icon, lines.mid(0, maxLineCount).join(' ') + overflowText);
    m_result->setToolTip(escapeToolTip(formatNativePath(result.path) + '\n' + lines.join('\n')));
    m_directory = result.directory;
    m_openDirectory->show();
}

}  // namespace rigtailor::ui::workspaces
