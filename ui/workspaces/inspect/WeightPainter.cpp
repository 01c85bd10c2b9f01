#include "ui/workspaces/inspect/WeightPainter.h"

#include "core/base/SchemaTable.h"
#include "core/model/Skinning.h"
#include "ui/render/Batches.h"
#include "ui/session/QtText.h"

#include <tuple>
#include <utility>

namespace rigtailor::ui::workspaces {
namespace {

/// Returns whether the bone, mesh, vertex and triangle indices of `first` are valid for `second`.
bool hasSamePaintIndices(const Model& first, const Model& second) {
    const auto getLayout = [](const Mesh& mesh) {
        return std::tuple(mesh.positions.size(), mesh.indices.size(), hasEditableWeights(mesh));
    };
    return std::ranges::equal(first.skeleton.bones, second.skeleton.bones, {}, &Bone::name, &Bone::name) &&
           std::ranges::equal(first.meshes, second.meshes, {}, getLayout, getLayout);
}

render::Legend createWeightLegend(const std::string& boneName) {
    render::Legend legend{.title = WeightPainter::tr("Weights of %1").arg(toQString(boneName)), .isGradient = true};
    for (const Vector3f& color : render::getWeightRamp()) {
        legend.entries.push_back({QColor::fromRgbF(color[0], color[1], color[2]), QString()});
    }
    legend.entries.front().text = "0";
    legend.entries.back().text = "1";
    return legend;
}

}  // namespace

RT_SCHEMA(WeightBrushSettings,
          describeField(&T::mode, "weightMode", WeightPainter::tr("Mode").toStdString())
              .values({"add", "subtract", "smooth"}),
          describeField(&T::radiusInCentimeters, "weightRadius", WeightPainter::tr("Radius").toStdString())
              .range(0.2, 100, "cm"),
          describeField(&T::weight, "weightValue", WeightPainter::tr("Weight").toStdString()).range(0, 1))

WeightPainter::WeightPainter(RigEditor& editor) : m_editor(editor) {
    widgets::createColumn(this, 0, {m_form});
    connect(m_form, &widgets::SchemaForm::edited, this, [this] {
        m_settings = m_form->getValue();
        m_form->setValue(m_settings);
        // The weight is the target of Add and the strength of Smooth. The target of Subtract is 0.
        m_form->findChild<QWidget*>("weightValue")
            ->parentWidget()
            ->setEnabled(m_settings.mode != WeightBrushMode::Subtract);
        emit redrawRequested();
    });
    // Coalesces the many dabs of a fast stroke into one redraw.
    m_redrawTimer.setSingleShot(true);
    connect(&m_redrawTimer, &QTimer::timeout, this, &WeightPainter::redrawRequested);
}

void WeightPainter::updateState() {
    const auto rig = m_editor.getAnalysis();
    const AssetId modelId = m_editor.context().selection.model();
    const bool hasUnfinishedStrokes = m_strokeBone != noBone || m_queuedStrokeCount > 0;
    const bool isCurrent = m_state.rig == rig || (hasUnfinishedStrokes && rig && m_state.rig &&
                                                  hasSamePaintIndices(*m_state.rig->model, *rig->model));
    if (m_state.modelId != modelId || !isCurrent) {
        m_strokeBone = noBone;
        m_state = {.modelId = modelId, .rig = rig};
    }
}

void WeightPainter::updateColors() {
    const Model& model = *m_state.rig->model;
    const BoneIndex bone = m_strokeBone != noBone ? m_strokeBone : m_editor.context().selection.bone();
    const std::vector<editing::WeightChange> changes = std::exchange(m_state.pendingChanges, {});
    if (std::exchange(m_state.coloredBone, bone) != bone) {
        m_state.colors.clear();
        for (int mesh = 0; mesh < std::ssize(model.meshes); ++mesh) {
            if (!hasEditableWeights(model.meshes[mesh])) {
                m_state.colors.emplace_back();
                continue;
            }
            const std::vector<float> weights = m_state.brush ? m_state.brush->getBoneWeights(mesh, bone)
                                                             : render::computeBoneWeights(model.meshes[mesh], bone);
            std::vector<Vector3f> colors(weights.size());
            std::ranges::transform(weights, colors.begin(), render::sampleWeightRamp);
            m_state.colors.push_back(std::make_shared<const std::vector<Vector3f>>(std::move(colors)));
        }
        return;
    }
    // Renderers detect a change by pointer identity, so a changed mesh gets a copy.
    std::map<int, std::shared_ptr<std::vector<Vector3f>>> copies;
    for (const editing::WeightChange& change : changes) {
        if (!m_state.colors[change.mesh]) {
            continue;
        }
        auto& copy = copies[change.mesh];
        if (!copy) {
            copy = std::make_shared<std::vector<Vector3f>>(*m_state.colors[change.mesh]);
            m_state.colors[change.mesh] = copy;
        }
        (*copy)[change.vertex] = render::sampleWeightRamp(change.weight);
    }
}

void WeightPainter::addToDrawList(render::DrawList& list, int instance) {
    const auto model = m_editor.context().selectedModel();
    render::Brush brush{.radiusInMeters = m_settings.radiusInCentimeters / 100};
    for (int mesh = 0; mesh < std::ssize(model->meshes); ++mesh) {
        if (hasEditableWeights(model->meshes[mesh])) {
            brush.targets.push_back({instance, mesh});
        }
    }
    if (brush.targets.empty()) {
        return;
    }
    updateState();
    updateColors();
    render::ModelInstance& painted = list.instances[instance];
    painted.meshOverrides.resize(m_state.colors.size());
    for (size_t mesh = 0; mesh < m_state.colors.size(); ++mesh) {
        painted.meshOverrides[mesh].colors = m_state.colors[mesh];
    }
    list.brush = std::move(brush);
    list.legend = createWeightLegend(model->skeleton.bones[painted.selectedBone].name);
    if (m_editor.context().viewState.options().showsWeights) {
        painted.selectedBone = noBone;  // Otherwise the model's weights would replace those of the stroke.
    }
}

Vector3f WeightPainter::computeBindPoint(const render::SurfacePoint& point) {
    const Mesh& mesh = m_state.rig->model->meshes[point.mesh];
    std::vector<Vector3f>& positions = m_state.bindPositions[point.mesh];
    if (positions.empty()) {
        positions = computePosedPositions(mesh, m_state.rig->modelFromBone);
    }
    Vector3f bindPoint = Vector3f::Zero();
    for (int corner = 0; corner < 3; ++corner) {
        bindPoint += point.barycentrics[corner] * positions[mesh.indices[3 * point.triangle + corner]];
    }
    return bindPoint;
}

void WeightPainter::beginStroke(Qt::KeyboardModifiers modifiers) {
    using enum WeightBrushMode;
    WeightBrushMode mode = m_settings.mode;
    if (modifiers.testFlag(Qt::ShiftModifier)) {
        mode = Smooth;
    } else if (modifiers.testFlag(Qt::ControlModifier)) {
        mode = mode == Subtract ? Add : Subtract;
    }
    editing::WeightStroke stroke{.radius = m_settings.radiusInCentimeters / 100,
                                 .weight = mode == Subtract ? 0 : m_settings.weight};
    stroke.isSmoothing = mode == Smooth;
    if (!m_state.brush) {
        m_state.brush.emplace(*m_state.rig->model);
    }
    m_strokeBone = m_editor.context().selection.bone();
    m_hasChangedWeights = false;
    m_state.brush->beginStroke(m_strokeBone, stroke);
}

void WeightPainter::addDab(const render::BrushDab& dab) {
    updateState();
    // `dab` was picked in the last draw list, which may be of an earlier version of the model.
    if (!m_state.rig || dab.mesh >= std::ssize(m_state.rig->model->meshes) ||
        std::cmp_greater_equal(dab.triangle, m_state.rig->model->meshes[dab.mesh].countTriangles())) {
        return;
    }
    if (m_strokeBone == noBone) {
        if (m_editor.context().selection.bone() == noBone) {
            return;
        }
        beginStroke(dab.modifiers);
    }
    const std::vector<editing::WeightChange> changes = m_state.brush->addDab(computeBindPoint(dab));
    m_hasChangedWeights = m_hasChangedWeights || !changes.empty();
    m_state.pendingChanges.append_range(changes);
    m_redrawTimer.start(0);
}

editing::EditStack WeightPainter::createEdits() const {
    const RigAnalysis& rig = *m_state.rig;
    editing::WeightStroke stroke = m_state.brush->getStroke();
    editing::EditStack edits{
        {.type = editing::EditType::PaintWeights, .bone = rig.formatReference(m_strokeBone), .strokes = {stroke}}};
    if (!m_editor.options().isMirrored) {
        return edits;
    }
    for (Vector3f& point : stroke.points) {
        point = rig.symmetry.mirrorPoint(point);
    }
    if (const BoneIndex mirrorBone = rig.symmetry.mirrorBones[m_strokeBone]; mirrorBone != noBone) {
        edits.push_back(
            {.type = editing::EditType::PaintWeights, .bone = rig.formatReference(mirrorBone), .strokes = {stroke}});
    } else if (std::abs(rig.symmetry.computeDistance(rig.getPosition(m_strokeBone))) < stroke.radius) {
        edits.front().strokes.push_back(stroke);  // A center bone is its own mirror bone.
    }
    return edits;
}

void WeightPainter::finishStroke() {
    updateState();
    if (m_strokeBone != noBone && m_hasChangedWeights) {
        ++m_queuedStrokeCount;
        m_editor.addEdits(createEdits(), [this] {
            // The brush has strokes that the model lacks if the edit has failed.
            if (--m_queuedStrokeCount == 0 && m_strokeBone == noBone) {
                m_state = {};
            }
            emit redrawRequested();
        });
    }
    m_strokeBone = noBone;
}

void WeightPainter::cancelStroke() {
    m_strokeBone = noBone;
    m_state = {.modelId = m_state.modelId, .rig = m_state.rig};
    emit redrawRequested();
}

}  // namespace rigtailor::ui::workspaces
