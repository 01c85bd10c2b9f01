#include "ui/workspaces/spline/SplineEditor.h"

#include "core/spline/SparsePoses.h"
#include "core/spline/SplineKeys.h"
#include "core/spline/StripedTube.h"
#include "ui/session/QtText.h"

namespace rigtailor::ui::workspaces {
namespace {

using namespace spline;

Result<SplinePreview> buildSplinePreview(const Result<SplineSettings>& settings, const Model* model,
                                         Diagnostics& diagnostics) {
    RT_CHECK(settings);
    RT_TRY(AnimatedSpline spline, buildAnimatedSpline(*settings, model ? &model->skeleton : nullptr, {}, diagnostics));
    auto tube = std::make_shared<const Model>(buildStripedTube(spline.rig));
    return SplinePreview{std::move(spline), std::move(tube)};
}

}  // namespace

SplineEditor::SplineEditor(EditorContext& context, QObject* parent) : QObject(parent), m_context(context) {
    context.connectRefresh(this, &SplineEditor::syncWithContext);
}

void SplineEditor::selectModel(AssetId id) {
    if (id != 0) {
        m_context.selection.select(id);
    }
    m_modelId = id;
    m_selectedControl.reset();
    syncWithContext();
    emit changed();
}

void SplineEditor::syncWithContext() {
    const AssetId selectedModel = m_context.selection.model();
    const bool hasSelectionChanged = std::exchange(m_lastSelectedModel, selectedModel) != selectedModel;
    if (hasSelectionChanged) {
        m_modelId = selectedModel;
        m_selectedControl.reset();
    }
    const Project& project = m_context.document.project();
    const ProjectModel* entry = project.find(m_modelId);
    const operations::SplineSection& section = entry ? entry->spline : project.spline;
    const std::shared_ptr<const Model> loaded = m_context.document.findModel(m_modelId);
    if (hasSelectionChanged || section != m_section || loaded != m_model) {
        m_section = section;
        m_errorMessage.clear();
        m_model = loaded;
        buildRig(m_section.get(), false);
        emit changed();
    }
}

void SplineEditor::buildRig(const Result<SplineSettings>& settings, bool isPreview) {
    m_previewPose.reset();
    m_hasPreviewSettings = isPreview;
    if (!hasRig() || (m_modelId != 0 && !m_model)) {
        m_spline.reset();
        m_diagnostics.clear();
    } else if (Diagnostics found; Result<SplinePreview> built = buildSplinePreview(settings, m_model.get(), found)) {
        m_spline = *std::move(built);
        m_diagnostics = std::move(found);
        if (isPreview) {
            remapTipPoses(m_spline->rig, getStoredSettings().options.ikCount, m_spline->animation);
        }
    } else if (!isPreview) {
        m_spline.reset();
        m_diagnostics = {built.error()};
    }
    if (m_selectedControl &&
        (!m_spline || m_selectedControl->index >= m_spline->rig.getControlCount(m_selectedControl->kind))) {
        m_selectedControl.reset();
    }
}

SplinePose SplineEditor::getStoredPose() const {
    const SplineAnimation& animation = m_spline->animation;
    const Playback& playback = m_context.playback;
    return sampleSplinePose(animation, playback.isPlaying() ? playback.getSeconds() * animation.framesPerSecond
                                                            : playback.frame());
}

SplineSolution SplineEditor::solvePose() const {
    return solveSpline(m_spline->rig, m_previewPose ? *m_previewPose : getStoredPose());
}

void SplineEditor::selectControl(const std::optional<ControlId>& control) {
    if (std::exchange(m_selectedControl, control) != control) {
        m_errorMessage.clear();
        emit changed();
    }
}

void SplineEditor::previewSettings(SplineSettings settings) {
    SplineSettings stored = getStoredSettings();
    settings.pose = std::move(stored.pose);
    settings.keys = std::move(stored.keys);
    Section<SplineSettings> preview;
    preview.set(std::move(settings));
    buildRig(preview.get(), true);
    emit previewChanged();
}

void SplineEditor::previewPose(const SparsePose& changes) {
    if (!m_spline) {
        return;
    }
    if (m_context.playback.isPlaying()) {
        m_context.playback.setPlaying(false);
    }
    if (Result<SplinePose> pose = applyPoseChanges(getStoredPose(), changes)) {
        m_previewPose = *std::move(pose);
        emit previewChanged();
    }
}

void SplineEditor::endPreview() {
    m_previewPose.reset();
    if (m_hasPreviewSettings) {
        buildRig(m_section.get(), false);
    }
    emit changed();
}

bool SplineEditor::runEdit(operations::Operation operation) {
    const operations::OperationResult result = m_context.document.runWithoutErrorReport(std::move(operation));
    m_errorMessage = result.isError() ? toQString(result.diagnostics.back().message) : QString();
    for (const Diagnostic& diagnostic : result.diagnostics) {
        if (diagnostic.severity == Severity::Info) {
            emit m_context.statusPosted(toQString(diagnostic.message));
        }
    }
    endPreview();
    return !result.isError();
}

}  // namespace rigtailor::ui::workspaces
