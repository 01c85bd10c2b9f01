#include "ui/workspaces/garment/BodyPane.h"

#include "core/base/SchemaTable.h"
#include "ui/session/QtText.h"

#include <QGridLayout>

namespace rigtailor::ui::workspaces {

using namespace widgets;
using garment::GarmentRole, garment::ShapeWeights;

BodyPane::BodyPane(EditorContext& context, GarmentController& controller)
    : m_context(context), m_controller(controller), m_body(createComboBox("garmentBody", tr("Body"))),
      m_target(createComboBox("garmentTarget", tr("Target body"))), m_shapeArea(createScrollArea(new QWidget)) {
    m_body->setToolTip(tr("The body that the garments were made for"));
    m_target->setToolTip(tr("Another body with the same vertices, to move the garments to"));
    auto* grid = new QGridLayout;
    grid->addWidget(createLabel(tr("Base body"), TextRole::Secondary), 0, 0);
    grid->addWidget(m_body, 0, 1);
    grid->addWidget(createLabel(tr("Target body"), TextRole::Secondary), 1, 0);
    grid->addWidget(m_target, 1, 1);
    grid->setColumnStretch(1, 1);
    createColumn(this, 0, {m_shapeArea})->insertLayout(0, grid);
    connect(m_body, &QComboBox::activated, this, [this] { setRole(m_body->currentData().toInt(), GarmentRole::Body); });
    connect(m_target, &QComboBox::activated, this, [this] {
        if (const AssetId selected = m_target->currentData().toInt(); selected != 0) {
            setRole(selected, GarmentRole::Target);
        } else if (m_controller.setup().target) {
            setRole(m_controller.targetId(), GarmentRole::Unused);
        }
    });
    connect(&controller, &GarmentController::changed, this, &BodyPane::updatePanel);
}

void BodyPane::setRole(AssetId model, GarmentRole role) {
    m_context.document.run(operations::setGarmentRole, {model, role});
}

void BodyPane::populateBodyList() {
    m_body->clear();
    m_target->clear();
    m_target->addItem(tr("The same body"), 0);
    for (const ProjectModel& model : m_context.document.project().models) {
        m_body->addItem(formatFileName(model.path), model.id);
        if (model.id != m_controller.bodyId() && !m_controller.isGarment(model.id)) {
            m_target->addItem(formatFileName(model.path), model.id);
        }
    }
    m_body->setCurrentIndex(m_body->findData(m_controller.bodyId()));
    m_target->setCurrentIndex(m_target->findData(m_controller.targetId()));
}

void BodyPane::updatePanel() {
    populateBodyList();
    m_shapeArea->setEnabled(m_controller.preview() != nullptr);
    if (m_controller.preview() == nullptr) {
        m_shapeArea->setVisible(m_sliders != nullptr && m_controller.bodyId() != 0);
        return;
    }
    ShapeWeights weights = m_controller.preview()->parameters().options.shape;
    decltype(m_sliderRanges) ranges;
    for (const garment::BodyShape& shape : m_controller.preview()->boundSetup()->bodyMesh->shapes) {
        const double weight = weights.try_emplace(shape.name, shape.defaultWeight).first->second;
        ranges.emplace_back(shape.name, std::min(std::floor(weight), 0.0), std::max(std::ceil(weight), 1.0));
    }
    if (std::exchange(m_sliderRanges, ranges) != ranges) {
        createSliders();
    }
    if (m_sliders != nullptr) {
        m_sliders->setValue(weights);
    }
    m_shapeArea->setVisible(!ranges.empty());
}

void BodyPane::createSliders() {
    std::vector<Field<ShapeWeights>> fields;
    for (const auto& [name, minimum, maximum] : m_sliderRanges) {
        const auto getWeight = [name](ShapeWeights& weights) -> float& { return weights[name]; };
        fields.push_back(describeField<ShapeWeights>(getWeight, name, name).range(minimum, maximum));
    }
    const Schema schema = describeObject(std::move(fields));
    // Deferred deletion, because an old slider may be emitting the signal that led to this call.
    m_shapeArea->takeWidget()->deleteLater();
    m_sliders = new SettingsForm<ShapeWeights>(schema.children, schema);
    m_shapeArea->setWidget(m_sliders);
    m_sliders->setAutoFillBackground(false);
    m_shapeArea->setFixedHeight(std::min(m_sliders->sizeHint().height() + 2, 140));
    connect(m_sliders, &SchemaForm::previewed, this, [this](const QString& key) {
        FitParameters parameters = m_controller.getParameters();
        parameters.options.shape[key.toStdString()] = m_sliders->getValue()[key.toStdString()];
        m_controller.previewParameters(parameters);
    });
    connect(m_sliders, &SchemaForm::edited, this, [this](const QString& key) {
        const std::string name = key.toStdString();
        m_controller.setOptions({.shape = {{name, std::format("{}", m_sliders->getValue()[name])}}});
    });
    connect(m_sliders, &SchemaForm::cancelled, &m_controller, &GarmentController::endPreview);
}

}  // namespace rigtailor::ui::workspaces
