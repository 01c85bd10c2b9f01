#include "ui/widgets/DiagnosticsList.h"

#include "core/operations/rig/AutomaticEdits.h"
#include "core/source/References.h"
#include "ui/session/QtText.h"
#include "ui/widgets/ChangeReview.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>

namespace rigtailor::ui::widgets {
namespace {

enum DiagnosticColumn { MessageColumn, BoneColumn, LocationColumn, RepairColumn, DiagnosticColumnCount };

/// Omits the file name ("line 12") if `location` is in `modelFile`, to leave more width for the message.
QString formatModelLocation(const SourceLocation& location, const fs::path& modelFile) {
    if (location.file != modelFile) {
        return formatLocation(location);
    }
    return location.line > 0 ? DiagnosticsList::tr("line %1").arg(location.line) : QString();
}

bool hasRigRepair(const Diagnostic& diagnostic) {
    return diagnostic.repair && diagnostic.code.starts_with("rig.");
}

}  // namespace

DiagnosticsList::DiagnosticsList(EditorContext& context)
    : m_context(context), m_table(new MessageTable(DiagnosticColumnCount)) {
    m_counts->setObjectName("diagnosticCounts");
    m_table->setObjectName("diagnostics");
    m_table->setAccessibleName(tr("Diagnostics"));
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    QVBoxLayout* column = createColumn(this);
    column->setContentsMargins(panelMargin, 4, panelMargin, 6);
    column->setSpacing(4);
    column->addLayout(createRow({m_collapseButton, createLabel(tr("Diagnostics"), TextRole::Heading), m_severityIcon,
                                 m_counts, nullptr, m_fixAll, m_copy}));
    column->addWidget(m_table);
    m_fixAll->setToolTip(tr("Apply every repair of the rig that needs no review, as one undo step"));
    m_fixAll->setFixedHeight(fontMetrics().height() + 6);
    m_fixAll->setStyleSheet("padding-top: 0; padding-bottom: 0");
    connect(m_fixAll, &QPushButton::clicked, this, &DiagnosticsList::applyAutomaticRepairs);

    connect(m_collapseButton, &QToolButton::clicked, this, [this] { setCollapsed(!isCollapsed()); });
    QAction* copySelected = m_table->addAction(tr("Copy"), QKeySequence::Copy, this, [this] { copyToClipboard(true); });
    copySelected->setShortcutContext(Qt::WidgetShortcut);
    connect(m_copy, &QToolButton::clicked, this, [this] { copyToClipboard(false); });
    connect(m_table, &QTableWidget::cellClicked, this, &DiagnosticsList::activateRow);
    connect(m_table, &QTableWidget::cellActivated, this, &DiagnosticsList::activateRow);
    m_layoutTimer.setObjectName("layoutTimer");
    m_layoutTimer.setSingleShot(true);
    m_layoutTimer.setInterval(300);
    connect(&m_layoutTimer, &QTimer::timeout, this, [this] { updateExpansion(true); });
    const auto resetPlaybackFlag = [this] { m_wasOpenedByPlayback = false; };
    connect(&context.document, &Document::changed, this, resetPlaybackFlag);
    connect(&context.selection, &Selection::changed, this, resetPlaybackFlag);
    updateCounts();
    updateTableVisibility();
}

void DiagnosticsList::setCollapsed(bool isCollapsed) {
    m_isCollapsed = isCollapsed;
    updateTableVisibility();
}

void DiagnosticsList::updateExpansion(bool hasTimedOut) {
    const bool hasRows = !m_diagnostics.empty();
    if (hasRows == m_isExpandable) {
        m_layoutTimer.stop();
        return;
    }
    const bool isPlaying = m_context.playback.isPlaying();
    const bool mayRepopulate = !hasTimedOut || m_context.jobs.isBusy() || (isPlaying && m_wasOpenedByPlayback);
    if (QGuiApplication::mouseButtons() == Qt::NoButton && (hasRows || !mayRepopulate)) {
        m_isExpandable = hasRows;
        m_wasOpenedByPlayback = hasRows && isPlaying;
        updateTableVisibility();
    } else if (!m_layoutTimer.isActive()) {
        m_layoutTimer.start();
    }
}

void DiagnosticsList::updateTableVisibility() {
    const bool isOpen = m_isExpandable && !m_isCollapsed;
    m_table->setVisible(isOpen);
    m_collapseButton->setIcon(createIcon(isOpen ? IconId::Expanded : IconId::Collapsed));
    m_collapseButton->setEnabled(m_isExpandable);
    setMaximumHeight(isOpen ? QWIDGETSIZE_MAX : layout()->minimumSize().height());
}

void DiagnosticsList::showEvent(QShowEvent* /*event*/) {
    updateTableVisibility();  // The heading's themed height is valid only after the show event.
}

void DiagnosticsList::setDiagnostics(const Diagnostics& diagnostics) {
    Diagnostics distinct = deduplicateDiagnostics(diagnostics);
    const auto isSame = [](const Diagnostic& a, const Diagnostic& b) {
        return formatDiagnostic(a) == formatDiagnostic(b) && a.bone == b.bone &&
               a.repair.value_or(Repair()).label == b.repair.value_or(Repair()).label;
    };
    const bool hasSameRows = std::ranges::equal(distinct, m_diagnostics, isSame);
    m_diagnostics = std::move(distinct);  // Equal rows may still have newer repair actions.
    if (!hasSameRows) {
        m_table->setRowCount(0);
        m_table->setRowCount(static_cast<int>(m_diagnostics.size()));
        for (const int column : {BoneColumn, LocationColumn, RepairColumn}) {
            m_table->setColumnWidth(column, 0);
        }
        QWidget* lastTabStop = m_table;
        for (int row = 0; row < m_table->rowCount(); ++row) {
            fillRow(row);
            if (const QWidget* cell = m_table->cellWidget(row, RepairColumn)) {
                auto* fix = cell->findChild<QPushButton*>();
                setTabOrder(std::exchange(lastTabStop, fix), fix);
            }
        }
        m_table->fitRows();
    }
    updateCounts();
    updateExpansion(false);
}

void DiagnosticsList::fillRow(int row) {
    const Diagnostic& diagnostic = m_diagnostics[row];
    const auto widenColumn = [this](int column, int width) {
        m_table->setColumnWidth(column, std::max(m_table->columnWidth(column), std::min(width, 170)));
    };
    const auto addDetail = [&](int column, const QString& text, const QString& toolTip) {
        auto* item = new QTableWidgetItem(text);
        item->setToolTip(escapeToolTip(toolTip));
        m_table->setItem(row, column, item);
        widenColumn(column, text.isEmpty() ? 0 : fontMetrics().horizontalAdvance(text) + 24);
    };
    auto* message = new QTableWidgetItem(toQString(diagnostic.message));
    message->setIcon(createIcon(getSeverityIcon(diagnostic.severity)));
    message->setToolTip(escapeToolTip(message->text()));
    m_table->setItem(row, MessageColumn, message);
    addDetail(BoneColumn, toQString(source::getShortBoneName(diagnostic.bone)), toQString(diagnostic.bone));
    addDetail(LocationColumn,
              formatModelLocation(diagnostic.location, m_context.document.getModelPath(m_context.selection.model())),
              formatNativePath(diagnostic.location.file));
    if (diagnostic.repair) {
        QPushButton* fix = createButton("fix", tr("Fix"));
        fix->setToolTip(escapeToolTip(toQString(diagnostic.repair->label)));
        connect(fix, &QPushButton::clicked, this, [this, row] {
            const Repair repair = m_diagnostics[row].repair.value_or(Repair());
            if (hasRigRepair(m_diagnostics[row])) {
                applyRigRepair(repair);
            } else {
                applyRepair(repair);
            }
        });
        auto* cell = new QWidget;
        createColumn(cell, 1, {fix});
        m_table->setCellWidget(row, RepairColumn, cell);
        widenColumn(RepairColumn, cell->sizeHint().width());
    }
}

void DiagnosticsList::updateCounts() {
    QStringList parts;
    const auto addCount = [&](Severity severity, const QString& singular, const QString& plural) {
        if (const size_t count = std::ranges::count(m_diagnostics, severity, &Diagnostic::severity); count > 0) {
            parts << formatCountLabel(count, singular, plural);
        }
    };
    addCount(Severity::Error, tr("1 error"), tr("%L1 errors"));
    addCount(Severity::Warning, tr("1 warning"), tr("%L1 warnings"));
    addCount(Severity::Info, tr("1 note"), tr("%L1 notes"));
    const bool isBusy = m_context.jobs.isBusy();
    if (parts.isEmpty()) {
        m_counts->setText(isBusy ? tr("None so far") : tr("None"));
        m_severityIcon->setIcon(isBusy ? IconId::Info : IconId::Success);
    } else {
        m_counts->setText(parts.join(", "));
        m_severityIcon->setIcon(getSeverityIcon(m_diagnostics.front().severity));
    }
    m_fixAll->setVisible(std::ranges::any_of(m_diagnostics, hasRigRepair));
    m_copy->setEnabled(!m_diagnostics.empty());
}

void DiagnosticsList::activateRow(int row) {
    const Diagnostic diagnostic = m_diagnostics[row];  // Copied: selecting can change the list.
    if (!diagnostic.bone.empty()) {
        m_context.selection.selectBoneByName(diagnostic.bone);
    }
    emit diagnosticClicked(diagnostic);
}

void DiagnosticsList::copyToClipboard(bool onlySelected) const {
    Diagnostics selected;
    for (int row = 0; row < m_table->rowCount(); ++row) {
        if (!onlySelected || m_table->selectionModel()->isRowSelected(row)) {
            selected.push_back(m_diagnostics[row]);
        }
    }
    QGuiApplication::clipboard()->setText(formatForClipboard(selected));
    emit m_context.statusPosted(
        formatCountLabel(selected.size(), tr("Copied 1 diagnostic."), tr("Copied %L1 diagnostics.")));
}

void DiagnosticsList::applyRigRepair(const Repair& repair) {
    if (std::exchange(m_isRepairingRig, true)) {
        return;
    }
    // The repair's values are valid only for the model that was checked, which a queued edit may replace.
    const auto operation =
        [id = m_context.selection.model(), checkedModel = m_context.selectedModel(),
         addEdits = std::any_cast<operations::Operation>(repair.action)](operations::Context& context) -> Status {
        RT_TRY(const operations::LoadedModel loaded, context.loadModel(id));
        if (loaded.asset->model != checkedModel) {
            return makeError("repair.failed", {loaded.asset->path},
                             "The model changed after it was checked. Try again.");
        }
        return addEdits(context);
    };
    const QString label = toQString(repair.label);
    m_context.document.start(label, operations::Operation(operation), this,
                             [this, label](const operations::OperationResult& result) {
                                 m_isRepairingRig = false;
                                 if (!m_context.reportError(tr("The fix failed"), result)) {
                                     emit m_context.workspaceRequested("inspect");
                                     emit m_context.statusPosted(tr("Done: %1").arg(label));
                                 }
                             });
}

void DiagnosticsList::applyAutomaticRepairs() {
    if (std::exchange(m_isRepairingRig, true)) {
        return;
    }
    const auto handleResponse = [this](const operations::Response<size_t>& response) {
        m_isRepairingRig = false;
        if (m_context.reportError(tr("The fix failed"), response)) {
            return;
        }
        for (const Diagnostic& diagnostic : response.diagnostics) {
            if (diagnostic.code == "repair.failed") {
                emit m_context.errorReported(tr("A fix failed"), diagnostic);
            }
        }
        if (*response.reply == 0) {
            emit m_context.statusPosted(tr("The remaining repairs need review. Click Fix next to each one."));
            return;
        }
        emit m_context.workspaceRequested("inspect");
        emit m_context.statusPosted(formatCountLabel(*response.reply, tr("Added 1 edit."), tr("Added %L1 edits.")));
    };
    m_context.document.start(tr("Repairing the rig"), operations::addAutomaticEdits, {m_context.selection.model()},
                             this, handleResponse);
}

void DiagnosticsList::applyRepair(const Repair& repair) {
    const QString label = toQString(repair.label);
    const AssetId model = m_context.selection.model();
    const auto* patch = std::any_cast<operations::PatchOperation>(&repair.action);
    const auto handleResult = [=, this, writesFiles = patch != nullptr](const operations::OperationResult& result) {
        if (m_context.reportError(tr("The fix failed"), result)) {
            return;
        }
        emit m_context.statusPosted(tr("Done: %1").arg(label));
        if (writesFiles) {
            m_context.document.reloadModel(model);
        }
    };
    if (patch == nullptr) {
        m_context.document.start(label, std::any_cast<operations::Operation>(repair.action), this, handleResult);
        return;
    }
    reviewChange(m_context, this, model, *patch, [=, this, runPatch = *patch](bool isForced) {
        const auto operation = [=](operations::Context& context) {
            return runPatch(context, false, isForced).transform([](const auto&) {});
        };
        m_context.document.start(label, operation, this, handleResult);
    });
}

}  // namespace rigtailor::ui::widgets
