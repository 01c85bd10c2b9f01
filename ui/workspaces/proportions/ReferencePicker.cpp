#include "ui/workspaces/proportions/ReferencePicker.h"

#include "core/operations/source/TrickOperations.h"
#include "ui/session/QtText.h"
#include "ui/widgets/FileDialogs.h"

namespace rigtailor::ui::workspaces {

ReferencePicker::ReferencePicker(EditorContext& context, const TrickDryRun& analysis)
    : m_context(context), m_analysis(analysis) {
    m_reason->setObjectName("referenceReason");
    m_comboBox->setToolTip(tr("The skeleton that the model's included animations were made for"));
    QLabel* heading = widgets::createLabel(tr("Reference skeleton"), widgets::TextRole::Heading);
    widgets::createColumn(this, 0, {heading, m_comboBox, m_reason});
    connect(m_comboBox, &QComboBox::activated, this, &ReferencePicker::selectReference);
    connect(&analysis, &TrickDryRun::changed, this, &ReferencePicker::updateItems);
}

void ReferencePicker::updateItems() {
    const ProjectModel* settings = m_context.document.project().find(m_analysis.qcId());
    if (settings == nullptr) {
        return;
    }
    const QString selected = toQString(settings->reference);
    const source::TrickPlan* plan = m_analysis.plan();
    const bool isAutomaticKnown = selected.isEmpty() && plan != nullptr && !m_analysis.isRunning();
    m_comboBox->clear();
    m_comboBox->addItem(isAutomaticKnown ? tr("Automatic: %1").arg(toQString(plan->reference.label)) : tr("Automatic"),
                        "");
    m_comboBox->insertSeparator(m_comboBox->count());
    for (const source::StockSet& set : source::getStockSets()) {
        m_comboBox->addItem(toQString(set.label), toQString(set.id));
    }
    m_comboBox->insertSeparator(m_comboBox->count());
    if (m_comboBox->findData(selected) < 0) {
        m_comboBox->addItem(formatFileName(toFsPath(selected)), selected);
    }
    m_comboBox->addItem(tr("From a File…"));
    m_comboBox->setCurrentIndex(selected.isEmpty() ? 0 : m_comboBox->findData(selected));
    m_reason->setText(plan != nullptr ? toQString(plan->reference.reason) : QString());
    m_reason->setVisible(!m_reason->text().isEmpty());
}

void ReferencePicker::selectReference(int row) {
    const AssetId qc = m_analysis.qcId();
    QString reference = m_comboBox->itemData(row).toString();
    if (row == m_comboBox->count() - 1) {
        updateItems();
        reference = widgets::promptForModelFile(this, tr("Choose a Reference Skeleton"),
                                                toQtPath(m_context.document.getModelPath(qc).parent_path()));
        if (reference.isEmpty()) {
            return;
        }
    }
    m_context.document.start(tr("Changing the reference"), operations::setTrickReference, {qc, reference.toStdString()},
                             this, [this](const operations::OperationResult& result) {
                                 m_context.reportError(tr("The reference could not be changed"), result);
                                 updateItems();
                             });
}

}  // namespace rigtailor::ui::workspaces
