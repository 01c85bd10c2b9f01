#include "ui/workspaces/game/SequencePane.h"

#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {

SequencePane::SequencePane(ModelPreview& preview) : m_preview(preview) {
    m_filter->setObjectName("sequenceFilter");
    m_filter->setPlaceholderText(tr("Filter sequences"));
    m_filter->setAccessibleName(m_filter->placeholderText());
    m_filter->setClearButtonEnabled(true);
    m_list->setObjectName("sequences");
    m_list->setAccessibleName(tr("Sequences"));
    m_list->setUniformItemSizes(true);
    m_list->setFixedHeight(8 * fontMetrics().height());
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    QVBoxLayout* column = widgets::createColumn(this, 0);
    QHBoxLayout* row = widgets::createRow({m_filter, m_holdType});
    row->setStretch(0, 1);
    row->setStretch(1, 1);
    column->addLayout(row);
    column->addWidget(m_list);
    column->addWidget(m_parameters);

    connect(m_filter, &QLineEdit::textChanged, this, &SequencePane::listSequences);
    connect(m_holdType, &QComboBox::activated, this, &SequencePane::selectHoldType);
    connect(m_list, &QListWidget::itemSelectionChanged, this, [this] {
        if (const QListWidgetItem* item = m_list->selectedItems().value(0); item != nullptr && m_preview.scene()) {
            m_preview.selectMotion(item->data(Qt::UserRole).toULongLong());
        }
    });
    connect(m_parameters, &ValueSliders::valueEdited, this, [this](const std::string& name, double value) {
        source::PoseParameters parameters = m_preview.options().poseParameters;
        parameters[name] = value;
        m_preview.setOption(&PreviewOptions::poseParameters, parameters);
    });
    connect(&preview, &ModelPreview::sceneChanged, this, &SequencePane::listHoldTypes);
    connect(&preview, &ModelPreview::changed, this, &SequencePane::updatePanel);
    hide();
}

void SequencePane::listHoldTypes() {
    const QString previous = m_holdType->currentData().toString();
    m_holdType->clear();
    const PreviewScene* scene = m_preview.scene().get();
    setVisible(scene != nullptr && scene->player);
    if (scene != nullptr && scene->player) {
        if (!scene->viewModel) {
            m_holdType->addItem(tr("All hold types"), QString());
        }
        std::set<const source::HoldType*> available(std::from_range, scene->viewHoldTypes);
        for (const size_t sequence : scene->sequences) {
            available.insert(scene->getHoldType({.sequence = sequence}));
        }
        for (const source::HoldType* holdType : available) {
            m_holdType->addItem(toQString(holdType->name), toQString(holdType->name));
        }
        m_holdType->setCurrentIndex(
            std::max(m_holdType->findData(scene->viewModel ? toQString(scene->viewHoldType->name) : previous), 0));
    }
    listSequences();
}

void SequencePane::listSequences() {
    const QSignalBlocker blocker(m_list);
    m_list->clear();
    const PreviewScene* scene = m_preview.scene().get();
    if (scene == nullptr || !scene->player) {
        return;
    }
    const source::SequenceSet& set = scene->player->set();
    const auto* holdType =
        scene->viewModel ? nullptr : source::findHoldType(m_holdType->currentData().toString().toStdString());
    for (const size_t sequence : set.listSequences(m_filter->text().toStdString(), holdType)) {
        auto* item = new QListWidgetItem(toQString(set.getSequence(sequence).name), m_list);
        item->setToolTip(widgets::escapeToolTip(toQString(set.getSequence(sequence).activity)));
        item->setData(Qt::UserRole, static_cast<qulonglong>(std::ranges::lower_bound(scene->sequences, sequence) -
                                                            scene->sequences.begin()));
    }
    updatePanel();
}

void SequencePane::selectHoldType() {
    const PreviewScene& scene = *m_preview.scene();
    const source::HoldType* holdType = source::findHoldType(m_holdType->currentData().toString().toStdString());
    if (scene.viewModel) {
        m_preview.setOption(&PreviewOptions::viewHoldType, holdType);
        return;
    }
    listSequences();
    if (holdType != nullptr && holdType != scene.getHoldType(m_preview.getMotion())) {
        const auto standing = std::ranges::find(scene.sequences, scene.player->set().findStandingSequence(*holdType));
        if (standing != scene.sequences.end()) {
            m_preview.selectMotion(standing - scene.sequences.begin());
        }
    }
}

void SequencePane::updatePanel() {
    const PreviewScene* scene = m_preview.scene().get();
    if (scene == nullptr || !scene->player) {
        return;
    }
    const size_t selected = m_preview.getMotionIndex();
    int selectedRow = -1;
    for (int row = 0; row < m_list->count(); ++row) {
        selectedRow = m_list->item(row)->data(Qt::UserRole).toULongLong() == selected ? row : selectedRow;
    }
    if (selectedRow != m_list->currentRow()) {
        const QSignalBlocker blocker(m_list);
        m_list->setCurrentRow(selectedRow);
    }
    std::vector<ValueSliders::Range> ranges;
    std::vector<double> values;
    if (const source::Motion motion = m_preview.getMotion(); motion.clip == nullptr) {
        const source::SequenceSet& set = scene->player->set();
        for (const size_t index : set.findUsedParameters(motion.sequence)) {
            const mdl::MdlPoseParameter& parameter = set.poseParameters[index];
            ranges.push_back({parameter.name, parameter.min, parameter.max});
            values.push_back(source::getPoseParameter(parameter, motion.parameters));
        }
    }
    m_parameters->setValues(ranges, values);
}

}  // namespace rigtailor::ui::workspaces
