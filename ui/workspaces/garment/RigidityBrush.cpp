#include "ui/workspaces/garment/RigidityBrush.h"

#include "core/base/SchemaTable.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/SettingsForm.h"

namespace rigtailor::ui::workspaces {

RT_SCHEMA(
    BrushSettings, describeField(&T::rigidity, "brushDial", RigidityBrush::tr("Rigidity").toStdString()).range(0, 1),
    describeField(&T::radiusInCentimeters, "brushRadius", RigidityBrush::tr("Radius").toStdString()).range(1, 30, "cm"))

RigidityBrush::RigidityBrush(EditorContext& context, GarmentController& controller)
    : m_context(context), m_controller(controller) {
    auto* form = new widgets::SettingsForm<BrushSettings>;
    const QString help = tr("Drag over a garment to paint its rigidity: 1 is rigid and 0 is "
                            "cloth. Hold Ctrl to paint cloth, or Alt to orbit the view.");
    auto* column = widgets::createColumn(this, 0, {widgets::createParagraph(help, widgets::TextRole::Secondary), form});
    column->setContentsMargins(0, 6, 0, 0);
    column->addStretch();
    connect(form, &widgets::SchemaForm::edited, this, [this, form] {
        m_settings = form->getValue();
        form->setValue(m_settings);
        emit radiusChanged();
    });
    // Coalesces the many dabs of a fast stroke into one preview.
    m_previewTimer.setSingleShot(true);
    connect(&m_previewTimer, &QTimer::timeout, this, &RigidityBrush::previewStroke);
}

/// Returns whether the current stroke is valid. Rebinding invalidates it; inpainting preserves the body and does not.
bool RigidityBrush::isStrokeValid() const {
    return m_boundSetup && m_controller.preview() != nullptr &&
           m_controller.preview()->boundSetup()->binding.body == m_boundSetup->binding.body;
}

void RigidityBrush::addDab(const render::BrushDab& dab) {
    if (m_controller.preview() == nullptr) {
        return;
    }
    const garment::GarmentBinding& binding = m_controller.preview()->boundSetup()->binding;
    if (m_stroke.restPoints.empty()) {
        m_boundSetup = m_controller.preview()->boundSetup();
        m_objectIndex = dab.mesh;
        const float scale = m_controller.preview()->heightRatio() * m_boundSetup->bodyMesh->size / binding.body->size;
        m_stroke.radius = getRadius() / std::max(scale, 0.05F);
        m_stroke.rigidity = dab.modifiers.testFlag(Qt::ControlModifier) ? 0 : m_settings.rigidity;
    }
    if (!isStrokeValid() || static_cast<size_t>(dab.mesh) != m_objectIndex) {
        return;
    }
    const TriangleCorners& corners = binding.getTriangles(binding.objects[m_objectIndex])[dab.triangle];
    Vector3f point = Vector3f::Zero();
    for (int corner = 0; corner < 3; ++corner) {
        point += dab.barycentrics[corner] * binding.surface.positions[corners[corner]];
    }
    if (m_stroke.restPoints.empty() || (point - m_stroke.restPoints.back()).norm() > m_stroke.radius / 6) {
        m_stroke.restPoints.push_back(point);
        m_previewTimer.start(0);
    }
}

void RigidityBrush::previewStroke() {
    if (isStrokeValid()) {
        const garment::GarmentObject& object = m_boundSetup->binding.objects[m_objectIndex];
        FitParameters parameters = m_controller.getParameters();
        parameters.edits[object.file][object.key].strokes.push_back(m_stroke);
        m_controller.previewParameters(parameters);
    }
}

void RigidityBrush::finishStroke() {
    if (isStrokeValid()) {
        const garment::GarmentObject& object = m_boundSetup->binding.objects[m_objectIndex];
        m_context.document.run(operations::paintObjectRigidity,
                               {m_controller.setup().garments[object.file].settings.id, object.key, m_stroke});
    }
    cancelStroke();
}

void RigidityBrush::cancelStroke() {
    m_previewTimer.stop();
    m_stroke = {};
    m_boundSetup.reset();
    m_controller.endPreview();
}

}  // namespace rigtailor::ui::workspaces
