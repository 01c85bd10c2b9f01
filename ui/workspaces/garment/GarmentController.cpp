#include "ui/workspaces/garment/GarmentController.h"

#include "core/garment/Inpainting.h"
#include "core/garment/PokeThrough.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace garment;
using namespace operations;

Result<BoundGarmentSetup> inpaintBinding(Context& context, const std::shared_ptr<const BoundGarmentSetup>& bound) {
    BoundGarmentSetup inpainted = *bound;
    // Inpaint every object, because any of them may later be set to cloth.
    RT_TRY(inpainted.binding.clothWeights, inpaintWeights(bound->binding, {}, context.diagnostics, context.job));
    return inpainted;
}

}  // namespace

GarmentController::GarmentController(EditorContext& context, QObject* parent)
    : QObject(parent), m_context(context),
      m_binding(context.document, bindSetup, [this] { showBinding(m_binding.response().reply); }),
      m_inpainting(context.document, inpaintBinding, [this] { showBinding(m_inpainting.response().reply); }),
      m_measurement(context.document, measureBinding, [this] { showMeasurement(); }) {
    connect(&context.document, &Document::changed, this, &GarmentController::syncWithDocument);
}

void GarmentController::setActive(bool isActive) {
    m_isActive = isActive;
    syncWithDocument();
}

Result<GarmentSetup> GarmentController::resolveSetup() const {
    return resolveGarmentSetup(m_context.document.project(),
                               [this](const ProjectModel& model) { return m_context.document.findAsset(model.id); });
}

FitParameters GarmentController::getParameters() const {
    return {m_setup.body ? m_setup.body->section.options : FitOptions(), m_setup.collectEdits()};
}

const FitMetrics* GarmentController::getMetrics() const {
    const Measurement* measured = m_measurement.value();
    return m_preview && measured && measured->parameters == m_preview->parameters() ? &measured->metrics : nullptr;
}

std::optional<Diagnostic> GarmentController::getError() const {
    for (const OperationResult* result : std::array<const OperationResult*, 3>{
             &m_binding.response(), &m_inpainting.response(), &m_measurement.response()}) {
        if (result->isError()) {
            return result->diagnostics.back();
        }
    }
    return m_setupError;
}

Diagnostics GarmentController::getDiagnostics() const {
    Diagnostics all;
    for (const auto* response : {&m_binding.response(), &m_inpainting.response()}) {
        if (response->reply) {
            all.append_range(response->diagnostics);
        }
    }
    if (const std::optional<Diagnostic> error = getError(); error && error->code != "job.cancelled") {
        all.push_back(*error);
    }
    if (m_preview) {
        // The panel summary already reports "garment.all-cloth".
        std::ranges::copy_if(m_preview->rigidityDiagnostics(), std::back_inserter(all),
                             [](const Diagnostic& each) { return each.code != "garment.all-cloth"; });
    }
    if (const FitMetrics* measured = getMetrics()) {
        all.append_range(checkPenetration(m_preview->rigidity(), *measured));
    }
    return all;
}

void GarmentController::retryJob() {
    if (m_binding.response().isError()) {
        m_binding.reset();
    }
    if (m_inpainting.response().isError()) {
        m_inpainting.reset();
    }
    m_measurement.reset();
    syncWithDocument();
}

void GarmentController::setOptions(const FitOptionArguments& changes) {
    m_context.document.run(setFitOptions, {bodyId(), changes});
    endPreview();
}

void GarmentController::previewParameters(const FitParameters& parameters) {
    if (m_preview) {
        m_preview->setParameters(parameters, true);
        emit previewed();
    }
}

void GarmentController::endPreview() {
    if (m_preview) {
        m_preview->setParameters(getParameters(), false);
    }
    emit changed();
}

void GarmentController::syncWithDocument() {
    if (!m_isActive) {
        return;
    }
    const Result<GarmentSetup> resolvedSetup = resolveSetup();
    m_setup = resolvedSetup ? *resolvedSetup : GarmentSetup();
    m_setupError = resolvedSetup ? std::nullopt : std::optional(resolvedSetup.error());
    if (m_binding.key() != BindingKey{m_setup}) {
        m_binding.reset();
        m_inpainting.reset();
        m_measurement.reset();
        m_preview.reset();
    }
    startNextJob();
    endPreview();
}

void GarmentController::startNextJob() {
    if (!m_isActive || getError() || !m_setup.body || m_setup.garments.empty()) {
        return;
    }
    m_binding.setKey(tr("Binding the garments"), {m_setup});
    if (m_preview && m_setup.body->section.options.inpaints) {
        m_inpainting.setKey(tr("Smoothing the cloth's weights"), m_binding.response().reply);
    }
    if (m_preview && !m_inpainting.isRunning()) {
        m_measurement.setKey(tr("Measuring the fit"), {m_preview->boundSetup(), getParameters()});
    }
}

void GarmentController::showBinding(const SharedBinding& binding) {
    if (binding) {
        m_preview = std::make_unique<GarmentPreview>(binding, m_preview ? m_preview->parameters() : getParameters());
    }
    startNextJob();
    emit changed();
}

void GarmentController::showMeasurement() {
    if (const Measurement* measurement = m_measurement.value()) {
        m_preview->setDepths({measurement->metrics.depths, measurement->nonRigidDepths});
    }
    emit changed();
}

bool GarmentController::BindingKey::operator==(const BindingKey& other) const {
    const auto isSameFile = [](const SetupModel& a, const SetupModel& b) {
        return a.asset == b.asset && a.settings.bodyGroupSelection == b.settings.bodyGroupSelection;
    };
    const auto& [body, target, garments, otherBodies] = other.setup;
    return setup.body && body && isSameFile(*setup.body, *body) &&
           setup.body->section.options.inpaints == body->section.options.inpaints &&
           (setup.target && target ? isSameFile(*setup.target, *target) : !setup.target && !target) &&
           std::ranges::equal(setup.garments, garments, isSameFile);
}

Result<BoundGarmentSetup> GarmentController::bindSetup(Context& context, const BindingKey& key) {
    return bindGarmentSetup(key.setup, context.diagnostics, context.job);
}

Result<GarmentController::Measurement> GarmentController::measureBinding(Context& context, const MeasurementKey& key) {
    const auto& [bound, parameters] = key;
    const GarmentBinding& binding = bound->binding;
    RT_TRY(FitMetrics metrics, measureFit(binding, computeRigidity(binding, parameters.edits, context.diagnostics),
                                          *bound->bodyMesh, parameters.options, context.job.createSubrange(0, 0.7)));
    const std::vector<Vector3f> body = applyShapes(*bound->bodyMesh, parameters.options.shape);
    const auto fit = computeGarmentFit(binding, createZeroRigidity(binding), body, parameters.options.scalesOffsets);
    RT_TRY(auto depths, SkinProbe(binding, body).measureDepths(fit.positions, context.job.createSubrange(0.7, 1)));
    return Measurement{parameters, std::move(metrics), std::move(depths)};
}

}  // namespace rigtailor::ui::workspaces
