#include "ui/workspaces/inspect/InspectWorkspace.h"

#include "core/animation/Sampling.h"
#include "core/base/Numbers.h"
#include "ui/session/QtText.h"
#include "ui/widgets/EmptyState.h"
#include "ui/workspaces/inspect/BonePane.h"
#include "ui/workspaces/inspect/EditStackPane.h"
#include "ui/workspaces/inspect/ExportBar.h"
#include "ui/workspaces/inspect/ModelPane.h"
#include "ui/workspaces/inspect/MorphPane.h"
#include "ui/workspaces/inspect/RigToolBar.h"

#include <QGuiApplication>

namespace rigtailor::ui::workspaces {
namespace {

editing::EditStack listAppliedTransforms(const Asset& asset) {
    editing::EditStack transforms;
    for (size_t index = 0; index < asset.edits.size(); ++index) {
        if (asset.edits[index].type == editing::EditType::Transform &&
            asset.editStatuses[index].state == editing::EditState::Applied) {
            transforms.push_back(asset.edits[index]);
        }
    }
    return transforms;
}

}  // namespace

InspectWorkspace::InspectWorkspace(EditorContext& context)
    : Workspace(context, {"inspect", tr("Rig"), tr("Inspect and correct any rig, play its clips and export it")}),
      m_emptyState(widgets::createEmptyState(
          context, widgets::IconId::Search, tr("Rig needs a model"),
          tr("Drop any character or animation file to see and correct its bones, weights and rest pose, and to save "
             "it in another format."))) {
    m_tabs->addTab(new ModelPane(context), tr("Model"));
    m_tabs->addTab(new BonePane(m_editor), tr("Bone"));
    m_tabs->addTab(new MorphPane(context), tr("Morphs"));
    QVBoxLayout* form = widgets::createColumn(m_form, 0, {new RigToolBar(m_editor, *m_menu), m_painter});
    form->addWidget(m_tabs, 1);
    form->addWidget(new EditStackPane(m_editor));
    form->addWidget(new ExportBar(context));
    QVBoxLayout* column = widgets::createColumn(this, 0, {m_emptyState, m_form});
    column->setContentsMargins(widgets::panelMargin, 4, widgets::panelMargin, widgets::panelMargin);
    addActions(m_menu->boneActions());  // Their shortcuts are active while this panel is visible.

    context.connectRefresh(this, &InspectWorkspace::updatePanel);
    connect(&context.document, &Document::changed, this, &InspectWorkspace::updateFraming);
    connect(&context.selection, &Selection::changed, this, [this, &context] {
        if (context.selection.bone() != noBone) {
            m_tabs->setCurrentIndex(BoneTab);
        } else if (m_tabs->currentIndex() == BoneTab) {
            m_tabs->setCurrentIndex(ModelTab);
        }
    });
    connect(&m_editor, &RigEditor::optionsChanged, this, [this] {
        updatePanel();
        emit changed();
    });
    connect(m_painter, &WeightPainter::redrawRequested, this, &Workspace::redrawRequested);
    updatePanel();
}

void InspectWorkspace::updatePanel() {
    const auto model = context().selectedModel();
    m_emptyState->setVisible(!model);
    m_form->setVisible(model != nullptr);
    m_painter->setVisible(m_editor.options().tool == RigTool::Paint);
    const auto hasMorphs = [](const Mesh& mesh) { return !mesh.morphs.empty(); };
    m_tabs->setTabVisible(MorphTab, model && std::ranges::any_of(model->meshes, hasMorphs));
}

void InspectWorkspace::updateFraming() {
    const Document& document = context().document;
    std::erase_if(m_framing, [&](const auto& entry) { return document.project().find(entry.first) == nullptr; });
    for (const ProjectModel& model : document.project().models) {
        const auto asset = document.findAsset(model.id);
        if (!asset) {
            continue;
        }
        ModelFraming current{asset->uneditedModel, listAppliedTransforms(*asset), std::nullopt};
        const auto [entry, isNew] = m_framing.try_emplace(model.id, current);
        const bool isTransformed = entry->second.transforms != current.transforms;
        if (isTransformed || entry->second.uneditedModel.lock() != asset->uneditedModel) {
            entry->second = std::move(current);
        }
        if (isTransformed) {
            // Deferred until the active workspace has handled the change.
            QMetaObject::invokeMethod(this, &InspectWorkspace::frameAllModels, Qt::QueuedConnection);
        }
    }
}

void InspectWorkspace::frameAllModels() {
    m_isFraming = true;
    emit framingRequested();
    m_isFraming = false;
    emit redrawRequested();
}

ModelBounds InspectWorkspace::getStableBounds(AssetId model) const {
    ModelBounds bounds = context().viewState.getBounds(model);
    if (const auto found = m_framing.find(model); found != m_framing.end()) {
        bounds.facingInModel = found->second.facingInModel.value_or(bounds.facingInModel);
        found->second.facingInModel = bounds.facingInModel;
    }
    return bounds;
}

render::ModelInstance InspectWorkspace::createEditedInstance() const {
    render::ModelInstance instance = m_editor.createPosedInstance();
    if (m_drag && m_drag->model() == context().selectedModel()) {
        m_drag->applyPreview(instance, m_editor.computePose());
    }
    instance.boneStyles.resize(instance.modelFromBone.size());
    for (const BoneIndex bone : context().selection.bones()) {
        instance.boneStyles[bone].color = context().viewState.options().colors.selectedBone.darker(125);
    }
    if (m_isFraming) {
        instance.selectedBone = noBone;  // The viewport would frame only the selected bone.
    }
    return instance;
}

ViewportContent InspectWorkspace::buildContent() const {
    ViewportContent content;
    const Selection& selection = context().selection;
    const std::vector<ProjectModel>& models = context().document.project().models;
    for (const ProjectModel& model : models) {
        if (!context().document.findAsset(model.id)) {
            continue;
        }
        render::ModelInstance instance =
            model.id == selection.model() ? createEditedInstance() : context().viewState.createPosedInstance(model.id);
        const ModelBounds bounds = getStableBounds(model.id);
        const Eigen::AngleAxisf rotation = content.computeFacingRotation(bounds);
        instance.worldFromModel = rotation;
        if (models.size() > 1) {
            const int degrees = qRound(toDegrees(std::abs(rotation.angle())));
            const QString name = formatFileName(model.path);
            instance.caption = degrees == 0 ? name : tr("%1 (rotated %2°)").arg(name, QString::number(degrees));
        }
        content.appendToRow(model.id, std::move(instance), bounds);
        render::DrawList& list = content.drawList;
        if (list.instances.back().selectedBone == noBone) {
            continue;
        }
        if (m_editor.options().tool == RigTool::Paint) {
            m_painter->addToDrawList(list, static_cast<int>(list.instances.size()) - 1);
        } else {
            addJointGizmo(list, list.instances.back(), m_editor, !m_isCommittingDrag);
        }
    }
    return content;
}

TimelineSource InspectWorkspace::getTimelineSource() const {
    const Clip* clip = m_editor.findActiveRangeOfMotion();
    if (clip == nullptr) {
        return {};
    }
    return {.clips = {TimelineClip{tr("Range of motion"), animation::countFrames(*clip), clip->framesPerSecond}},
            .startsPlaying = true};
}

void InspectWorkspace::pickBone(AssetId model, BoneIndex bone) {
    const Qt::KeyboardModifiers modifiers = QGuiApplication::keyboardModifiers();
    if (!modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
        Workspace::pickBone(model, bone);
    } else if (bone != noBone) {
        context().selection.toggleBone(model, bone);
    }
}

void InspectWorkspace::previewDrag(const render::HandleDrag& drag) {
    if (m_isCommittingDrag || context().selection.bone() == noBone) {
        return;
    }
    if (!m_drag) {
        m_drag.emplace(m_editor, drag);
    }
    m_drag->update(drag);
    emit redrawRequested();
}

void InspectWorkspace::commitDrag(const render::HandleDrag& drag) {
    if (m_drag && m_drag->model() != context().selectedModel()) {
        emit context().statusPosted(tr("The drag was cancelled, because the model changed."));
        m_drag.reset();
    }
    editing::EditStack edits = m_drag ? m_drag->createEdits() : editing::EditStack();
    if (edits.empty()) {
        cancelDrag(drag.id);
        return;
    }
    m_isCommittingDrag = true;
    m_editor.addEdits(std::move(edits), [this] {
        m_isCommittingDrag = false;
        cancelDrag({});
    });
    emit redrawRequested();
}

void InspectWorkspace::cancelDrag(const QString& /*id*/) {
    m_drag.reset();
    emit redrawRequested();
}

}  // namespace rigtailor::ui::workspaces
