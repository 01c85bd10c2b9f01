#include "ui/workspaces/garment/PartsPane.h"

#include "ui/session/QtText.h"
#include "ui/widgets/ThemeColors.h"

#include <QHeaderView>
#include <QScrollBar>

namespace rigtailor::ui::workspaces {

PartsPane::PartsPane(EditorContext& context, GarmentController& controller)
    : m_context(context), m_controller(controller),
      m_list(widgets::createTreeWidget("garmentParts",
                                       {tr("Part"), tr("Scale"), tr("Rest"), tr("Avg."), tr("Dom."), tr("Depth")})),
      m_weights(widgets::createComboBox("rigidWeights", tr("Weights of rigid parts"))),
      m_resolve(widgets::createButton("resolvePart", tr("Resolve"))),
      m_reset(widgets::createButton("resetPart", tr("Reset"))) {
    const QStringList toolTips{tr("Vertices that move as one"),
                               tr("Scale relative to the file, including the penetration adjustment"),
                               tr("Distortion on this body at rest, in mm"),
                               tr("Maximum distortion in the body's clips, with averaged weights"),
                               tr("Maximum distortion in the body's clips, on the dominant bone"),
                               tr("Penetration depth, in mm")};
    for (int column = 0; column < toolTips.size(); ++column) {
        m_list->headerItem()->setToolTip(column, toolTips[column]);
        if (column > 0) {
            m_list->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
            m_list->header()->setMinimumSectionSize(30);
            m_list->header()->setSectionResizeMode(column, QHeaderView::Fixed);
            m_list->setColumnWidth(column, fontMetrics().horizontalAdvance("Dom.") + 12);
        }
    }
    m_list->setIconSize({10, 10});
    m_weights->addItems({tr("Averaged weights"), tr("Dominant bone")});
    m_weights->setToolTip(tr("Averaged weights follow a joint halfway, but shrink a part across it. On its dominant "
                             "bone alone, a part keeps its form."));
    m_resolve->setToolTip(tr("Enlarge the part until it is no deeper than authored; click again to clear the skin"));
    m_reset->setToolTip(tr("Reset the penetration adjustment of the selected part"));
    QVBoxLayout* column = widgets::createColumn(this, 0);
    column->setContentsMargins(0, 6, 0, 0);
    column->addWidget(m_list, 1);
    column->addWidget(widgets::createParagraph(tr("In mm: distortion at rest, maximum distortion in the clips with "
                                                  "averaged or dominant weights, and penetration depth."),
                                               widgets::TextRole::Secondary));
    QHBoxLayout* row = widgets::createRow({m_weights, m_resolve, m_reset});
    row->setStretch(0, 1);
    column->addLayout(row);

    connect(m_weights, &QComboBox::activated, this, [this](int index) {
        m_controller.setOptions({.rigidWeights = static_cast<garment::RigidWeights>(index)});
    });
    connect(m_resolve, &QPushButton::clicked, this, [this] { resolvePenetration(getSelectedName(), false); });
    connect(m_reset, &QPushButton::clicked, this, [this] { resolvePenetration(getSelectedName(), true); });
    connect(m_list, &QTreeWidget::currentItemChanged, this, [this] {
        updateButtons();
        emit selectionChanged();
    });
    connect(&controller, &GarmentController::changed, this, &PartsPane::populatePartList);
}

QString PartsPane::getSelectedName() const {
    return m_list->currentItem() != nullptr ? m_list->currentItem()->text(0) : QString();
}

int PartsPane::getSelectedGroup() const {
    const int row = m_list->indexOfTopLevelItem(m_list->currentItem());
    const GarmentPreview* preview = m_controller.preview();
    return isVisible() && preview && row < std::ssize(preview->rigidity().groups) ? row : -1;
}

void PartsPane::populatePartList() {
    const QSignalBlocker blocker(m_list);
    const QString selected = getSelectedName();
    const int scrollPosition = m_list->verticalScrollBar()->value();
    m_list->clear();
    m_weights->setCurrentIndex(static_cast<int>(m_controller.getParameters().options.rigidWeights));
    const GarmentPreview* preview = m_controller.preview();
    const garment::FitMetrics* metrics = m_controller.getMetrics();
    // Limit the table to 500 rows, to bound its creation time and keep it readable.
    const int count = preview == nullptr ? 0 : std::min(static_cast<int>(preview->rigidity().groups.size()), 500);
    for (int index = 0; index < count; ++index) {
        const garment::RigidGroup& group = preview->rigidity().groups[index];
        QStringList cells{toQString(group.name),
                          formatQNumber(preview->fit().transforms[index].scale * group.adjustment.scale, 2)};
        const auto groupMetrics = metrics ? metrics->groups[index] : garment::GroupMetrics();
        for (const float meters : {groupMetrics.distortion, groupMetrics.averageModeDistortion,
                                   groupMetrics.dominantModeDistortion, groupMetrics.depth}) {
            cells << (metrics != nullptr ? formatQNumber(1000 * meters, 1) : QString("…"));
        }
        auto* row = new QTreeWidgetItem(m_list, cells);
        QPixmap swatch(10, 10);
        swatch.fill(getGroupColor(index));
        row->setIcon(0, swatch);
        const QString toolTip = tr("%1: %L2 vertices. As cloth its distortion would be %3 mm.").arg(cells[0]);
        const QString distortion = formatQNumber(1000 * groupMetrics.clothDistortion, 1);
        row->setToolTip(0, widgets::escapeToolTip(toolTip.arg(group.vertices.size()).arg(distortion)));
        for (int column = 1; column < cells.size(); ++column) {
            row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        }
        if (groupMetrics.isPenetrating()) {
            QFont bold = m_list->font();
            bold.setBold(true);
            row->setFont(5, bold);
            row->setForeground(5, widgets::getThemeColors().warning);
        }
        if (cells[0] == selected) {
            m_list->setCurrentItem(row);
        }
    }
    if (metrics && count == std::ssize(metrics->groups) &&
        std::ranges::contains(preview->rigidity().groupByVertex, -1)) {
        const QString depth = formatQNumber(1000 * metrics->clothDepth, 1);
        auto* cloth = new QTreeWidgetItem(m_list, QStringList{tr("Cloth"), "", "", "", "", depth});
        cloth->setTextAlignment(5, Qt::AlignRight | Qt::AlignVCenter);
        cloth->setFlags(Qt::ItemIsEnabled);
    }
    m_list->verticalScrollBar()->setValue(scrollPosition);
    updateButtons();
}

void PartsPane::updateButtons() {
    const int row = m_list->indexOfTopLevelItem(m_list->currentItem());
    const GarmentPreview* preview = m_controller.preview();
    const bool isSelected = preview && row >= 0 && row < std::ssize(preview->rigidity().groups);
    m_resolve->setEnabled(isSelected && m_controller.getMetrics() && m_controller.getMetrics()->groups[row].depth > 0);
    m_reset->setEnabled(isSelected && !preview->rigidity().groups[row].adjustment.isIdentity());
}

void PartsPane::resolvePenetration(const QString& name, bool isReset) {
    const auto showReply = [this](const operations::OperationResult& reply) {
        if (!m_context.reportError(tr("No part was changed"), reply) && !reply.diagnostics.empty()) {
            emit m_context.errorReported(tr("Check the adjusted parts"), reply.diagnostics.front());
        }
    };
    m_context.document.start(tr("Resolving penetration"), operations::adjustGarmentParts, {name.toStdString(), isReset},
                             this, showReply);
}

}  // namespace rigtailor::ui::workspaces
