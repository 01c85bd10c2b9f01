#include "ui/workspaces/proportions/LengthTable.h"

#include "ui/session/QtText.h"

#include <QScrollBar>

namespace rigtailor::ui::workspaces {

LengthTable::LengthTable(EditorContext& context) : m_context(context) {
    m_summary->setObjectName("boneSummary");
    QTreeWidgetItem* header = m_list->headerItem();
    header->setToolTip(1, tr("The bone's distance from its parent in the reference"));
    header->setToolTip(2, tr("The bone's distance from its parent in your model"));
    header->setToolTip(3, tr("How far the trick moves the bone"));
    for (int column = 1; column < header->columnCount(); ++column) {
        header->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    widgets::createColumn(this, 0, {m_summary})->addWidget(m_list, 1);
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr) {
            m_context.selection.selectBoneByName(item->data(0, Qt::UserRole).toString().toStdString());
        }
    });
    connect(&context.selection, &Selection::changed, this, &LengthTable::showSelection);
}

void LengthTable::setPlan(const source::TrickPlan* plan) {
    const QSignalBlocker blocker(m_list);
    const int scrollPosition = m_list->verticalScrollBar()->value();
    m_list->clear();
    m_summary->clear();
    if (plan == nullptr) {
        return;
    }
    m_summary->setText(
        tr("%L1 matched, %L2 custom. Units from the parent joint.").arg(plan->matched.size()).arg(plan->custom.size()));
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    for (const source::BoneComparison& bone : plan->matched) {
        addRow(bone.name, {bone.stockLength ? formatQNumber(*bone.stockLength, 2) : tr("none"),
                           formatQNumber(bone.modelLength, 2), formatQNumber(bone.delta.norm(), 2)})
            ->setFont(3, isBoneMoved(bone) ? bold : font());
    }
    if (!plan->custom.empty()) {
        auto* heading = new QTreeWidgetItem(m_list, {tr("Custom bones, which keep their own lengths")});
        heading->setFlags(Qt::NoItemFlags);
        heading->setFirstColumnSpanned(true);
    }
    for (const std::string& bone : plan->custom) {
        addRow(bone, {})->setFirstColumnSpanned(true);
    }
    m_list->doItemsLayout();
    m_list->verticalScrollBar()->setValue(scrollPosition);
    showSelection();
}

QTreeWidgetItem* LengthTable::addRow(const std::string& bone, const QStringList& values) {
    auto* item = new QTreeWidgetItem(m_list, QStringList(toQString(source::getShortBoneName(bone))) + values);
    item->setData(0, Qt::UserRole, toQString(bone));
    item->setToolTip(0, widgets::escapeToolTip(toQString(bone)));
    for (int column = 1; column <= values.size(); ++column) {
        item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    return item;
}

void LengthTable::showSelection() {
    const auto model = m_context.selectedModel();
    const BoneIndex bone = m_context.selection.bone();
    QTreeWidgetItem* selected = nullptr;
    if (model && bone != noBone) {
        const QString name = toQString(model->skeleton.bones[bone].name);
        for (int row = 0; row < m_list->topLevelItemCount() && selected == nullptr; ++row) {
            QTreeWidgetItem* item = m_list->topLevelItem(row);
            selected = item->data(0, Qt::UserRole).toString().compare(name, Qt::CaseInsensitive) == 0 ? item : nullptr;
        }
    }
    const QSignalBlocker blocker(m_list);
    m_list->setCurrentItem(selected);
}

}  // namespace rigtailor::ui::workspaces
