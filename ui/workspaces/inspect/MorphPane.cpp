#include "ui/workspaces/inspect/MorphPane.h"

#include "ui/session/QtText.h"

#include <QSlider>

namespace rigtailor::ui::workspaces {

MorphPane::MorphPane(EditorContext& context) : m_context(context), m_area(widgets::createScrollArea(new QWidget)) {
    QPushButton* reset = widgets::createButton("resetMorphs", tr("Reset"));
    QVBoxLayout* column = widgets::createColumn(this, 0);
    column->addWidget(m_area, 1);
    column->addLayout(widgets::createRow(
        {widgets::createLabel(tr("These change only the view."), widgets::TextRole::Secondary), nullptr, reset}));
    connect(reset, &QPushButton::clicked, this, [this] {
        m_context.viewState.setMorphWeights(m_context.selection.model(), {});
        rebuildSliders();
    });
    context.connectRefresh(this, &MorphPane::syncWithSelection);
}

void MorphPane::syncWithSelection() {
    if (m_model != m_context.selectedModel()) {
        m_model = m_context.selectedModel();
        rebuildSliders();
    }
}

void MorphPane::rebuildSliders() {
    auto* content = new QWidget;
    auto* grid = new QGridLayout(content);
    grid->setContentsMargins(0, 0, 4, 0);
    grid->setAlignment(Qt::AlignTop);
    std::set<std::string> listed;
    for (const Mesh& mesh : m_model ? std::span(m_model->meshes) : std::span<const Mesh>()) {
        for (const Morph& morph : mesh.morphs) {
            if (listed.insert(morph.name).second) {
                addSlider(*grid, morph);
            }
        }
    }
    m_area->setWidget(content);
}

void MorphPane::addSlider(QGridLayout& grid, const Morph& morph) {
    constexpr float steps = 100;
    const AssetId model = m_context.selection.model();
    ViewState::MorphWeights current = m_context.viewState.getMorphWeights(model);
    const float weight = current.try_emplace(morph.name, morph.defaultWeight).first->second;
    const QString name = toQString(morph.name);
    QLabel* label = widgets::createLabel(fontMetrics().elidedText(name, Qt::ElideMiddle, 140));
    label->setToolTip(widgets::escapeToolTip(name));
    QLabel* value = widgets::createLabel(formatQNumber(weight, 2), widgets::TextRole::Secondary);
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName("morph");
    slider->setAccessibleName(name);
    slider->setRange(0, static_cast<int>(steps));
    slider->setValue(qRound(weight * steps));
    connect(slider, &QSlider::valueChanged, this, [this, model, value, key = morph.name](int position) {
        ViewState::MorphWeights weights = m_context.viewState.getMorphWeights(model);
        weights[key] = static_cast<float>(position) / steps;
        value->setText(formatQNumber(weights[key], 2));
        m_context.viewState.setMorphWeights(model, std::move(weights));
    });
    const int row = grid.rowCount();
    grid.addWidget(label, row, 0);
    grid.addWidget(slider, row, 1);
    grid.addWidget(value, row, 2);
}

}  // namespace rigtailor::ui::workspaces
