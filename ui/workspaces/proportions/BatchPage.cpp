#include "ui/workspaces/proportions/BatchPage.h"

#include "core/base/Paths.h"
#include "core/operations/source/CheckOperations.h"
#include "ui/session/QtText.h"

#include <QDir>
#include <QHeaderView>

namespace rigtailor::ui::workspaces {
namespace {

using namespace operations;
using namespace widgets;

enum BatchColumn { QcColumn, ResultColumn, ReferenceColumn, MessageColumn };

constexpr int qcPathRole = Qt::UserRole;
constexpr int detailsRole = Qt::UserRole + 1;

using TrickResults = BatchReply<source::TrickPlan>;

/// Adds the diagnostics of `audits` to the result for the same QC, unless that has failed.
TrickResults mergeAuditResults(TrickResults results, const BatchReply<CheckReply>& audits) {
    std::map<fs::path, std::span<const Diagnostic>> diagnosticsByQc;
    for (const FileResponse<CheckReply>& audit : audits) {
        diagnosticsByQc[audit.file] = audit.diagnostics;
    }
    const auto getKey = [](const Diagnostic& entry) { return std::pair(entry.severity, getDiagnosticKey(entry)); };
    for (FileResponse<source::TrickPlan>& result : results) {
        auto listed = result.diagnostics | std::views::transform(getKey) | std::ranges::to<std::set>();
        for (const Diagnostic& diagnostic : diagnosticsByQc[result.file]) {
            if (!result.isError() && listed.insert(getKey(diagnostic)).second) {
                result.diagnostics.push_back(diagnostic);
                result.exitStatus = diagnostic.severity == Severity::Error ? ExitStatus::Failure : result.exitStatus;
            }
        }
    }
    return results;
}

}  // namespace

BatchPage::BatchPage(EditorContext& context)
    : m_context(context),
      m_table(createTreeWidget("batchTable", {tr("QC"), tr("Result"), tr("Reference"), tr("Main diagnostic")})) {
    setObjectName("batch");
    m_summary->setObjectName("batchSummary");
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->header()->setSectionResizeMode(MessageColumn, QHeaderView::Stretch);
    m_details->setReadOnly(true);
    m_details->setFixedHeight(120);
    m_details->setPlaceholderText(tr("The selected QC has no diagnostics."));
    m_generate->setMinimumWidth(200);
    QPushButton* back = createButton("leaveBatch", tr("Back"));

    QVBoxLayout* column = createColumn(this, 2 * panelMargin, {m_title, m_summary});
    column->addWidget(m_table, 1);
    column->addWidget(m_details);
    column->addLayout(createRow({back, m_open, nullptr, m_generate}));

    connect(back, &QPushButton::clicked, this, &BatchPage::closeRequested);
    connect(m_generate, &QPushButton::clicked, this, [this] { runBatch(m_directory, false); });
    connect(m_open, &QPushButton::clicked, this, &BatchPage::openSelectedModel);
    connect(m_table, &QTreeWidget::itemDoubleClicked, this, &BatchPage::openSelectedModel);
    connect(m_table, &QTreeWidget::currentItemChanged, this, [this] {
        const QTreeWidgetItem* item = m_table->currentItem();
        m_details->setPlainText(item != nullptr ? item->data(QcColumn, detailsRole).toString() : QString());
        m_open->setEnabled(item != nullptr);
    });
}

void BatchPage::runBatch(const QString& directory, bool isDryRun) {
    const QString name = formatFileName(toFsPath(directory));
    const auto handleTricks = [=, this](const Response<TrickResults>& tricks) {
        if (!tricks.reply) {
            m_context.reportError(tr("The directory %1 could not be used").arg(name), tricks);
            return;
        }
        const auto handleAudits = [=, this, results = tricks.reply](const Response<BatchReply<CheckReply>>& audits) {
            if (audits.wasCancelled && isDryRun) {
                return;
            }
            m_directory = directory;
            m_title->setText(tr("QCs in %1").arg(name));
            showResults(audits.reply ? mergeAuditResults(*results, *audits.reply) : *results, isDryRun);
            if (audits.wasCancelled) {
                m_summary->setText(tr("%1 The QCs themselves were not checked.").arg(m_summary->text()));
            }
            emit resultsChanged();
        };
        const auto qcs = *tricks.reply | std::views::transform(&TrickResults::value_type::file);
        m_context.document.start(tr("Checking the QCs in %1").arg(name), checkModels,
                                 {.paths = std::ranges::to<std::vector>(qcs)}, this, handleAudits);
    };
    m_context.document.start((isDryRun ? tr("Scanning %1") : tr("Generating for the QCs in %1")).arg(name),
                             generateTricks, {.paths = {toAbsolutePath(toFsPath(directory))}, .isDryRun = isDryRun},
                             this, handleTricks);
}

void BatchPage::showResults(const TrickResults& results, bool isDryRun) {
    m_table->clear();
    std::map<ExitStatus, int> counts;
    for (const auto& result : results) {
        addResult(result, isDryRun);
        ++counts[result.exitStatus];
    }
    m_table->setCurrentItem(m_table->topLevelItem(0));
    const QString summaryFormat =
        isDryRun
            ? tr("%L1 ready, %L2 with errors, %L3 failed. Nothing has been written yet. Generate All writes the files "
                 "into each QC's directory, and changes no QC.")
            : tr("%L1 generated, %L2 generated with errors, %L3 failed. Open a QC to patch it, or paste its snippet.");
    using enum ExitStatus;
    m_summary->setText(summaryFormat.arg(counts[Success]).arg(counts[Failure]).arg(counts[Error]));
    m_generate->setEnabled(counts[Error] < std::ssize(results));
}

void BatchPage::addResult(const FileResponse<source::TrickPlan>& result, bool isDryRun) {
    QStringList details;
    QString error;
    QString warning;
    for (const Diagnostic& diagnostic : result.diagnostics) {
        const QString message = toQString(diagnostic.message);
        const QString location = formatLocation(diagnostic.location);
        details << (location.isEmpty() ? message : tr("%1: %2").arg(location, message));
        if (diagnostic.severity == Severity::Error) {
            error = message;
        } else if (diagnostic.severity == Severity::Warning && warning.isEmpty()) {
            warning = message;
        }
    }
    const auto status = static_cast<size_t>(result.exitStatus);
    const std::array statusTexts{isDryRun ? tr("Ready") : tr("Generated"),
                                 isDryRun ? tr("Has errors") : tr("Generated with errors"), tr("Failed")};
    const QString qc = toQtPath(result.file);
    const QString name = QDir::toNativeSeparators(QDir(m_directory).relativeFilePath(qc));
    const QString reference = result.reply ? toQString(result.reply->reference.label) : QString();
    auto* item =
        new QTreeWidgetItem(m_table, {name, statusTexts[status], reference, error.isEmpty() ? warning : error});
    item->setIcon(ResultColumn, createIcon(std::array{IconId::Success, IconId::Warning, IconId::Error}[status]));
    item->setData(QcColumn, qcPathRole, qc);
    item->setData(QcColumn, detailsRole, details.join('\n'));
}

void BatchPage::openSelectedModel() {
    if (const QTreeWidgetItem* item = m_table->currentItem()) {
        emit m_context.openRequested({item->data(QcColumn, qcPathRole).toString()});
    }
}

}  // namespace rigtailor::ui::workspaces
