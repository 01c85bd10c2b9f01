#include "ui/workspaces/inspect/RigEditor.h"

#include "core/animation/Sampling.h"
#include "core/builtin/RangeOfMotion.h"
#include "core/operations/map/MapAccess.h"
#include "core/operations/rig/RigOperations.h"
#include "ui/session/QtText.h"

#include <QPointer>

#include <ranges>

namespace rigtailor::ui::workspaces {

RigAnalysis::RigAnalysis(std::shared_ptr<const Model> source, std::optional<StoredMap> projectMap)
    : model(std::move(source)), storedMap(std::move(projectMap)),
      modelFromBone(toModelSpace(model->skeleton, model->skeleton.bindPose)) {
    if (const auto effective = operations::computeEffectiveMap(*model, storedMap);
        effective && effective->isHumanoid()) {
        map = effective->map;
        rangeOfMotion = builtin::buildRangeOfMotionClip(*model, map);
    }
    symmetry = editing::findSymmetry(*model, map);
    mainChildren = editing::findMainChildren(model->skeleton, map);
}

std::optional<Vector3f> RigAnalysis::findRollAxis(BoneIndex bone) const {
    constexpr float lengthEpsilon = 1e-5F;
    const auto findDirection = [&](const auto& getNextBone) -> std::optional<Vector3f> {
        for (BoneIndex other = getNextBone(bone); other != noBone; other = getNextBone(other)) {
            if (const Vector3f offset = getPosition(other) - getPosition(bone); offset.norm() > lengthEpsilon) {
                return offset.normalized();
            }
        }
        return std::nullopt;
    };
    if (const auto toChild = findDirection([this](BoneIndex index) { return mainChildren[index]; })) {
        return toChild;
    }
    const auto toParent = findDirection([this](BoneIndex index) { return model->skeleton.bones[index].parent; });
    return toParent ? std::optional<Vector3f>(-*toParent) : std::nullopt;
}

Affine3f getParentFrame(const Skeleton& skeleton, std::span<const Affine3f> modelFromBone, BoneIndex bone) {
    const BoneIndex parent = skeleton.bones[bone].parent;
    return parent == noBone ? Affine3f::Identity() : modelFromBone[parent];
}

editing::Edit createMoveJointEdit(const RigAnalysis& rig, const EditedBone& target, const Vector3f& position) {
    return {.type = editing::EditType::MoveJoint,
            .bone = rig.formatReference(target.bone),
            .position = position,
            .isMirrored = target.mirrorBone != noBone};
}

std::map<BoneIndex, Quaternionf> computeRestRotations(const RigAnalysis& rig, std::span<const EditedBone> targets,
                                                      const Quaternionf& rotationInModel) {
    const Skeleton& skeleton = rig.model->skeleton;
    std::map<BoneIndex, Quaternionf> rotations;
    const auto rotateBone = [&](BoneIndex bone, const Quaternionf& rotation) {
        const Affine3f modelFromParent = getParentFrame(skeleton, rig.modelFromBone, bone);
        const Transform inParent =
            Transform::fromMatrix(modelFromParent.inverse() * Affine3f(rotation) * modelFromParent);
        rotations[bone] = (inParent.rotation * skeleton.bindPose[bone].rotation).normalized();
    };
    // A rotation axis is a pseudovector: a reflection keeps its normal component and negates the others.
    Quaternionf mirrored = rotationInModel;
    mirrored.vec() =
        2 * rig.symmetry.leftAxis.dot(rotationInModel.vec()) * rig.symmetry.leftAxis - rotationInModel.vec();
    for (const EditedBone& target : targets) {
        rotateBone(target.bone, rotationInModel);
        if (target.mirrorBone != noBone) {
            rotateBone(target.mirrorBone, mirrored);
        }
    }
    return rotations;
}

editing::Edit createRestPoseEdit(const RigAnalysis& rig, const std::map<BoneIndex, Quaternionf>& localRotations) {
    editing::Edit edit{.type = editing::EditType::SetRestPose};
    for (const auto& [bone, rotation] : localRotations) {
        edit.rotations[rig.formatReference(bone)] = {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
    }
    return edit;
}

void RigEditor::setOptions(const RigOptions& newOptions) {
    m_options = newOptions;
    emit optionsChanged();
}

std::shared_ptr<const RigAnalysis> RigEditor::getAnalysis() const {
    const auto model = m_context.selectedModel();
    if (!model) {
        m_analysis.reset();
        return nullptr;
    }
    const std::optional<StoredMap>& storedMap = m_context.document.project().find(m_context.selection.model())->map;
    if (!m_analysis || m_analysis->model != model || m_analysis->storedMap != storedMap) {
        m_analysis = std::make_shared<const RigAnalysis>(model, storedMap);
    }
    return m_analysis;
}

std::vector<EditedBone> RigEditor::listEditedBones() const {
    std::vector<EditedBone> targets;
    for (const BoneIndex bone : m_context.selection.bones() | std::views::reverse) {
        if (!std::ranges::contains(targets, bone, &EditedBone::mirrorBone)) {
            targets.push_back({bone, m_options.isMirrored ? getAnalysis()->symmetry.mirrorBones[bone] : noBone});
        }
    }
    return targets;
}

const Clip* RigEditor::findActiveRangeOfMotion() const {
    const auto rig = m_options.playsRangeOfMotion ? getAnalysis() : nullptr;
    return rig && rig->rangeOfMotion ? &*rig->rangeOfMotion : nullptr;
}

bool RigEditor::showsBindPose() const {
    return findActiveRangeOfMotion() == nullptr && m_context.playback.selectedClip() == nullptr &&
           m_context.viewState.restPose() == RestPoseKind::Bind;
}

Pose RigEditor::computePose() const {
    if (const Clip* clip = findActiveRangeOfMotion()) {
        return animation::samplePose(m_context.selectedModel()->skeleton, *clip, m_context.playback.getSeconds());
    }
    return m_context.viewState.computePose(m_context.selection.model());
}

render::ModelInstance RigEditor::createPosedInstance() const {
    if (findActiveRangeOfMotion() == nullptr) {
        return m_context.viewState.createPosedInstance(m_context.selection.model());
    }
    render::ModelInstance instance = m_context.viewState.createBindInstance(m_context.selection.model());
    instance.modelFromBone = toModelSpace(instance.model->skeleton, computePose());
    return instance;
}

void RigEditor::startOperation(const QString& title, operations::Operation operation, QObject* receiver,
                               const Document::ResultHandler& handler) {
    const auto handleResult = [this, title, handler,
                               guard = QPointer<QObject>(receiver)](const operations::OperationResult& result) {
        if (handler && guard) {
            handler(result);
        } else {
            m_context.reportError(tr("%1 failed").arg(title), result);
        }
        emit operationFinished();
    };
    m_context.document.start(title, std::move(operation), this, handleResult);
}

void RigEditor::addEdits(editing::EditStack edits, const std::function<void()>& onFinished) {
    const QString title = toQString(editing::formatEditLabel(edits.front()));
    startOperation(title,
                   operations::bindOperation(operations::addEdits, {m_context.selection.model(), std::move(edits)}),
                   this, [this, title, onFinished](const operations::OperationResult& result) {
                       m_context.reportError(tr("%1 failed").arg(title), result);
                       if (onFinished) {
                           onFinished();
                       }
                   });
}

}  // namespace rigtailor::ui::workspaces
