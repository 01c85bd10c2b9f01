#include "ui/workspaces/pose/PoseWorkspace.h"

#include "core/animation/Sampling.h"
#include "core/operations/pose/PoseEditing.h"
#include "ui/session/QtText.h"
#include "ui/widgets/EmptyState.h"
#include "ui/workspaces/CheckBox.h"
#include "ui/workspaces/SampleLoader.h"
#include "ui/workspaces/pose/BakeBar.h"
#include "ui/workspaces/pose/LayerPages.h"
#include "ui/workspaces/pose/PoseGizmos.h"
#include "ui/workspaces/pose/SocketPage.h"

#include <QGridLayout>

#include <ranges>

namespace rigtailor::ui::workspaces {
namespace {

render::ModelInstance createPosedInstance(const ViewState& viewState, PosedModel& model) {
    render::ModelInstance instance = viewState.createBindInstance(model.id());
    const std::span<const Affine3f> bones = model.player().pose().getModelTransforms();
    instance.modelFromBone.assign(bones.begin(), bones.end());
    const pose::RootMotionClip& base = *model.stack().base;
    if (base.clip() != nullptr && !base.clip()->morphs.empty()) {
        const Clip morphs{.morphs = base.clip()->morphs};
        for (const Mesh& mesh : instance.model->meshes) {
            const auto index = static_cast<int>(instance.morphWeights.size());
            animation::sampleMorphWeights(mesh, index, morphs, base.wrapTime(model.player().seconds()),
                                          instance.morphWeights.emplace_back(mesh.morphs.size()));
        }
    }
    return instance;
}

}  // namespace

PoseWorkspace::PoseWorkspace(EditorContext& context, fs::path sampleDirectory)
    : Workspace(context, {"pose", tr("IK Preview"), tr("Preview IK, look-at, montages and sockets, and bake them")}),
      m_sampleDirectory(std::move(sampleDirectory)), m_preview(new PosePreview(context, this)),
      m_emptyState(widgets::createEmptyState(
          context, widgets::IconId::Character, tr("IK Preview needs a rig"),
          tr("Drop a character to stand it on a slope, give it a rifle, or make it look around."))) {
    widgets::createColumn(this, 0, {m_emptyState});
    context.connectRefresh(this, &PoseWorkspace::updatePanel);
    const auto reloadFiles = [this] {
        if (isVisible()) {
            updatePanel();
            emit changed();
        }
    };
    connect(m_preview, &PosePreview::filesChanged, this, reloadFiles, Qt::QueuedConnection);
    connect(m_preview, &PosePreview::poseChanged, this, [this] {
        if (isVisible()) {
            updateHint();
            emit redrawRequested();
        }
    });
}

void PoseWorkspace::buildPanel() {
    m_panel = new QWidget;
    m_hint = new widgets::Notice("poseHint");
    m_showsGizmos = createCheckBox("showGizmos", tr("Gizmos"));
    m_showsGizmos->setChecked(true);
    m_rotateMode = createCheckBox("rotateHandles", tr("Rotate hands and sockets"));
    m_rotateMode->setToolTip(tr("Show the rotation gizmo instead of the translation gizmo"));
    m_pages = new LayerPages(context(), *m_preview);
    m_bakeBar = new BakeBar(context(), *m_preview, *this);
    QVBoxLayout* column = widgets::createColumn(m_panel);
    column->addLayout(createQuickSetupButtons());
    column->addLayout(widgets::createRow({m_showsGizmos, m_rotateMode, nullptr}));
    column->addWidget(m_pages, 1);
    column->addWidget(m_hint);
    column->addWidget(m_bakeBar);
    layout()->addWidget(m_panel);
    for (QCheckBox* box : {m_showsGizmos, m_rotateMode}) {
        connect(box, &QCheckBox::clicked, this, &Workspace::redrawRequested);
    }
    connect(m_pages, &LayerPages::pageChanged, this, &Workspace::redrawRequested);
    connect(m_bakeBar, &BakeBar::timingChanged, this, &Workspace::changed);
}

QLayout* PoseWorkspace::createQuickSetupButtons() {
    auto* grid = new QGridLayout;
    grid->setSpacing(6);
    const auto addButton = [&](operations::PosePreset preset, const char* name, const char* layer, const QString& text,
                               const QString& toolTip) {
        QPushButton* button = widgets::createButton(name, text, widgets::createIcon(widgets::IconId::Add));
        button->setToolTip(toolTip);
        grid->addWidget(button, grid->count() / 2, grid->count() % 2);
        connect(button, &QPushButton::clicked, this, [this, preset, layer] {
            m_preview->applyPreset(preset);
            m_pages->showLayer(layer);
        });
    };
    using enum operations::PosePreset;
    addButton(RifleHands, "rifle_hands", "hand_ik", tr("Rifle Hands"), tr("Hold a rifle in both hands"));
    addButton(LookAt, "look_at", "look_at", tr("Look At"), tr("Look where the camera points"));
    addButton(FootIk, "foot_ik", "foot_ik", tr("Foot IK"), tr("Stand on a slope"));
    addButton(ReloadMontage, "reload_montage", "montages", tr("Add Reload Montage"),
              tr("Reload with the upper body, over any clip"));
    return grid;
}

void PoseWorkspace::updatePanel() {
    if (!isVisible()) {
        return;
    }
    const bool hasRig = m_preview->getSelectedModel() != nullptr;
    if (hasRig && m_panel == nullptr) {
        buildPanel();
    }
    m_emptyState->setVisible(!hasRig);
    if (m_panel != nullptr) {
        m_panel->setVisible(hasRig);
    }
    if (hasRig) {
        m_pages->updateForms();
        m_bakeBar->clearResult();
        updateHint();
    }
}

void PoseWorkspace::updateHint() {
    PosedModel* model = m_preview->getSelectedModel();
    if (model == nullptr || m_hint == nullptr) {
        return;
    }
    const pose::PosePlayer& player = model->player();
    QString hint;
    if (model->scriptLookTarget || std::min({player.weights.feet, player.weights.hands, player.weights.look}) < 1) {
        hint = tr("A script has changed the look or a weight. A bake leaves that out.");
    } else if (player.getLookTarget().kind == pose::LookTarget::Kind::Aim && player.look().weight < 0.05F) {
        hint = tr("The head follows the camera's direction. Orbit behind the character, where a player would be.");
    } else if (player.feet().isOffGround) {
        hint = tr("A foot has no part of the ground's mesh under it. Drag the square to move the mesh.");
    } else if (!model->rig().map.findMissingRoles(humanoid::MapProfile::Vrm).empty()) {
        hint = tr("The humanoid map is not complete. Finish it in Bone Mapping, or name bones in the layers.");
    }
    m_hint->setMessage(widgets::IconId::Info, hint);
}

Suitability PoseWorkspace::getSuitability(const Model& model) const {
    for (const ProjectModel& each : context().document.project().models) {
        if (context().document.findModel(each.id).get() == &model && !each.pose.isEmpty()) {
            return Suitability::Best;
        }
    }
    return model.skeleton.size() > 0 ? Suitability::Fallback : Suitability::None;
}

std::vector<PoseHandle> PoseWorkspace::createHandles(PosedModel& model) const {
    const SocketPage* sockets = m_pages->getActiveSocketPage();
    const QString selected = sockets != nullptr ? socketHandlePrefix + sockets->getSelectedName() : m_selectedHandle;
    std::vector<PoseHandle> all = sockets != nullptr ? createSocketHandles(model) : createLayerHandles(model);
    for (PoseHandle& each : all) {
        each.handle.isSelected = each.handle.id == selected && m_pages->isLayerVisible(each.layer);
        if (each.handle.isSelected) {
            const bool rotates = each.canRotate && m_rotateMode->isChecked();
            each.handle.gizmo = rotates ? render::Gizmo::Rotate : render::Gizmo::Move;
        }
    }
    return all;
}

ViewportContent PoseWorkspace::buildContent() const {
    ViewportContent content;
    PosedModel* model = m_preview->getSelectedModel();
    if (model == nullptr) {
        return content;
    }
    const ViewState& viewState = context().viewState;
    ModelBounds bounds = viewState.getBounds(model->id());
    if (model->rig().map.hasRole(humanoid::Role::Hips) && model->rig().frame.up.y() > 0.9F) {
        bounds.facingInModel = model->rig().frame.forward;
    }
    content.addInstance(model->id(), createPosedInstance(viewState, *model), bounds);
    if (const auto other = m_preview->findLookAtTargetModel(*model)) {
        render::ModelInstance instance = viewState.createBindInstance(other->id);
        instance.worldFromModel = other->placement.modelFromOther;
        content.addInstance(other->id, std::move(instance), viewState.getBounds(other->id));
    }
    for (render::ModelInstance& instance : m_environment.createInstances(*model)) {
        content.addInstance(0, std::move(instance), {});
    }
    addIkResiduals(*model, content.drawList);
    if (m_panel != nullptr && m_showsGizmos->isChecked()) {
        if (m_pages->getActiveSocketPage() == nullptr) {
            addPoseGizmos(*model, content.drawList);
        }
        content.drawList.handles.append_range(createHandles(*model) | std::views::transform(&PoseHandle::handle));
    }
    return content;
}

Diagnostics PoseWorkspace::getDiagnostics() const {
    const PosedModel* model = m_preview->getSelectedModel();
    return model != nullptr ? model->getDiagnostics() : Diagnostics();
}

TimelineSource PoseWorkspace::getTimelineSource() const {
    const float framesPerSecond = m_bakeBar != nullptr ? static_cast<float>(m_bakeBar->getFrameRate()) : 30;
    return m_preview->buildTimelineSource(m_bakeBar != nullptr ? m_bakeBar->getDuration() : 0, framesPerSecond);
}

TimelineAnnotations PoseWorkspace::getTimelineAnnotations() const {
    TimelineAnnotations annotations;
    const PosedModel* model = m_preview->getSelectedModel();
    for (const pose::ScheduledMontage& played :
         model != nullptr ? pose::computeMontageSchedule(model->stack()) : std::vector<pose::ScheduledMontage>()) {
        const pose::MontageSettings& settings = played.montage->settings;
        annotations.spans.push_back(
            {static_cast<float>(*settings.start), static_cast<float>(played.end), toQString(settings.id)});
        for (const pose::Notify& notify : settings.notifies) {
            const double time = *settings.start + notify.normalizedTime * played.montage->getDuration();
            if (const QString name = toQString(notify.name); time <= played.end) {
                annotations.markers.push_back({name, static_cast<float>(time), name, {}, MarkerShape::Flag});
            }
        }
    }
    return annotations;
}

void PoseWorkspace::handleAnnotationClick(const QString& /*id*/) {
    m_pages->showLayer("montages");
}

void PoseWorkspace::selectHandle(const QString& id) {
    m_selectedHandle = id;
    if (SocketPage* sockets = m_pages->getActiveSocketPage()) {
        sockets->selectSocket(id.mid(QString(socketHandlePrefix).size()));
    }
    for (const PoseHandle& each : createHandles(*m_preview->getSelectedModel())) {
        if (each.handle.id == id) {
            m_pages->showLayer(each.layer);
        }
    }
    emit redrawRequested();
}

pose::PoseSettings PoseWorkspace::applyDrag(const PoseHandle& handle, const render::HandleDrag& drag) const {
    pose::PoseSettings settings = m_dragStartSettings;
    handle.applyDrag(settings, drag);
    return settings;
}

void PoseWorkspace::previewDrag(const render::HandleDrag& drag) {
    if (PosedModel* model = m_preview->getSelectedModel(); !m_dragged && model != nullptr) {
        for (PoseHandle& each : createHandles(*model)) {
            if (each.handle.id == drag.id) {
                m_dragged = std::move(each);
                m_dragStartSettings = model->stack().settings;
            }
        }
    }
    if (m_dragged) {
        m_preview->previewSettings(applyDrag(*m_dragged, drag));
    }
}

void PoseWorkspace::commitDrag(const render::HandleDrag& drag) {
    if (const std::optional<PoseHandle> dragged = std::exchange(m_dragged, {})) {
        m_preview->commitLayer(dragged->layer, applyDrag(*dragged, drag));
    }
}

void PoseWorkspace::cancelDrag(const QString& /*id*/) {
    m_dragged.reset();
    m_preview->endPreview();
}

void PoseWorkspace::pickBone(AssetId model, BoneIndex bone) {
    m_selectedHandle.clear();
    Workspace::pickBone(model, bone);
    emit redrawRequested();
}

bool PoseWorkspace::openCustomSample() {
    const auto openFiles = [this](const operations::Response<operations::PoseSampleFiles>& response) {
        if (context().reportError(tr("The sample could not be written"), response)) {
            return;
        }
        SampleLoader::loadSample(context(), [files = *response.reply](SampleLoader& sample) {
            const AssetId id = sample.openModel(files.model);
            sample.addEdit(operations::bindOperation(operations::loadPoseSettings, {id, files.settings}));
            sample.addEdit(operations::bindOperation(operations::setPoseClip, {id, "aim"}));
            return id;
        });
    };
    context().document.start(tr("Generating the sample"), operations::writePoseSample, {m_sampleDirectory}, this,
                             openFiles);
    return true;
}

}  // namespace rigtailor::ui::workspaces
