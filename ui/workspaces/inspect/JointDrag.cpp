#include "ui/workspaces/inspect/JointDrag.h"

#include "core/base/Numbers.h"

namespace rigtailor::ui::workspaces {
namespace {

constexpr int rollRingAxis = 1;

/// Returns the rotate gizmo's axes in the bind pose: Y toward the main child, and X near one of the bone's axes.
Eigen::Matrix3f computeRingAxes(const RigAnalysis& rig, BoneIndex bone) {
    const Eigen::Matrix3f boneAxes = Transform::fromMatrix(rig.modelFromBone[bone]).rotation.toRotationMatrix();
    const Vector3f y = rig.findRollAxis(bone).value_or(boneAxes.col(1));
    const Vector3f x = projectOntoPlane(boneAxes.col(std::abs(boneAxes.col(0).dot(y)) < 0.7F ? 0 : 2), y).normalized();
    Eigen::Matrix3f axes;
    axes << x, y, x.cross(y);
    return axes;
}

/// Draws the bones of `instance` at `modelFromBone`, and skins its meshes as if they were at `modelFromSkinBone`.
void setSeparateSkinPose(render::ModelInstance& instance, std::vector<Affine3f> modelFromBone,
                         std::span<const Affine3f> modelFromSkinBone) {
    std::vector<Affine3f> boneFromSkinBone;
    for (size_t bone = 0; bone < modelFromBone.size(); ++bone) {
        const Affine3f correction = modelFromBone[bone].inverse() * modelFromSkinBone[bone];
        boneFromSkinBone.push_back(correction.matrix().allFinite() ? correction : Affine3f::Identity());
    }
    instance.meshOverrides.resize(instance.model->meshes.size());
    for (size_t mesh = 0; mesh < instance.meshOverrides.size(); ++mesh) {
        for (const SkinJoint& joint : instance.model->meshes[mesh].skin.joints) {
            instance.meshOverrides[mesh].boneFromMesh.push_back(boneFromSkinBone[joint.bone] * joint.boneFromMesh);
        }
    }
    instance.modelFromBone = std::move(modelFromBone);
}

/// Draws the axes of `bone`, because a roll changes nothing else that is visible.
void addBoneAxisLines(render::DrawList& list, const render::ModelInstance& instance, const RigEditor& editor,
                      BoneIndex bone) {
    const ViewState& viewState = editor.context().viewState;
    const float length = 0.04F * viewState.getBounds(editor.context().selection.model()).boundsInModel.sizes().norm();
    const Affine3f worldFromBone = instance.worldFromModel * instance.modelFromBone[bone];
    const Vector3f origin = worldFromBone.translation();
    for (int axis = 0; axis < 3; ++axis) {
        const Vector3f tip = origin + length * worldFromBone.linear().col(axis).normalized();
        const QColor& color = viewState.options().colors.axes[axis];
        list.lines.push_back({.pointsInWorld = {origin, tip}, .color = color, .widthInPixels = 2.5F});
        list.labels.push_back({.anchorInWorld = tip, .text = QString(QChar('X' + axis)), .color = color});
    }
}

}  // namespace

void addJointGizmo(render::DrawList& list, const render::ModelInstance& instance, const RigEditor& editor,
                   bool isDraggable) {
    const BoneIndex bone = editor.context().selection.bone();
    render::Handle handle{.id = "joint", .isDraggable = false};
    Affine3f modelFromHandle(Eigen::Translation3f(instance.modelFromBone[bone].translation()));
    if (editor.options().tool == RigTool::Move) {
        handle.gizmo = render::Gizmo::Move;
        handle.isDraggable = true;
    } else {
        const auto rig = editor.getAnalysis();
        const Affine3f posedFromBind = instance.modelFromBone[bone] * rig->modelFromBone[bone].inverse();
        modelFromHandle.linear() =
            Transform::fromMatrix(posedFromBind).rotation.toRotationMatrix() * computeRingAxes(*rig, bone);
        handle.gizmo = render::Gizmo::Rotate;
        handle.gizmoAxes.fill(editor.showsBindPose());
        handle.gizmoAxes[rollRingAxis] = rig->findRollAxis(bone).has_value();
        addBoneAxisLines(list, instance, editor, bone);
    }
    handle.worldFromHandle = instance.worldFromModel * modelFromHandle;
    if (isDraggable && handle.worldFromHandle.matrix().allFinite()) {
        list.handles.push_back(std::move(handle));
    }
}

JointDrag::JointDrag(const RigEditor& editor, const render::HandleDrag& first)
    : m_rig(editor.getAnalysis()), m_targets(editor.listEditedBones()) {
    const Skeleton& skeleton = m_rig->model->skeleton;
    const BoneIndex active = m_targets.front().bone;
    if (first.kind == render::Gizmo::Rotate) {
        m_kind = first.axis == rollRingAxis ? Kind::Roll : Kind::RestRotation;
        m_axis = computeRingAxes(*m_rig, active).col(first.axis);
        if (m_kind == Kind::Roll) {
            std::erase_if(m_targets, [this](const EditedBone& target) { return !m_rig->findRollAxis(target.bone); });
        }
        return;
    }
    const Affine3f posedParent = getParentFrame(skeleton, toModelSpace(skeleton, editor.computePose()), active);
    const Eigen::Matrix3f bindFromPosed =
        getParentFrame(skeleton, m_rig->modelFromBone, active).linear() * posedParent.linear().inverse();
    if (bindFromPosed.allFinite()) {
        m_bindFromPosed = bindFromPosed;
    }
    for (const EditedBone& target : m_targets) {
        m_previews.emplace_back(skeleton, target.bone, target.mirrorBone, m_rig->symmetry);
    }
    if (editor.options().isSnapping) {
        m_snapper.emplace(*m_rig, active);
    }
}

void JointDrag::update(const render::HandleDrag& drag) {
    m_radians = std::remainder(drag.angleInRadians, 2 * std::numbers::pi_v<float>);
    // The move gizmo has the axes of model space.
    m_offset = m_bindFromPosed * (drag.worldFromStart.linear().transpose() * drag.translationInWorld);
    if (m_snapper) {
        const Vector3f start = m_rig->getPosition(m_targets.front().bone);
        if (const std::optional<Vector3f> center = m_snapper->findCenter(start + m_offset)) {
            m_offset = *center - start;
        }
    }
}

void JointDrag::applyPreview(render::ModelInstance& instance, const Pose& pose) const {
    if (m_kind == Kind::Move) {
        previewMove(instance, pose);
    } else if (m_kind == Kind::Roll) {
        previewRoll(instance);
    } else {
        Pose rotated = pose;
        for (const auto& [bone, rotation] : computeRotations()) {
            rotated[bone].rotation = rotation;
        }
        instance.modelFromBone = toModelSpace(m_rig->model->skeleton, rotated);
    }
}

void JointDrag::previewMove(render::ModelInstance& instance, const Pose& pose) const {
    // A move changes only translations, linearly, so the displacements of several moves add up.
    const std::vector<Affine3f> unedited = toModelSpace(m_rig->model->skeleton, pose);
    std::vector<Affine3f> modelFromBone = instance.modelFromBone;
    std::vector<Affine3f> modelFromSkinBone = instance.modelFromBone;
    for (size_t index = 0; index < m_previews.size(); ++index) {
        const editing::JointDragPreview::Frame frame =
            m_previews[index].computeFrame(m_rig->getPosition(m_targets[index].bone) + m_offset, pose);
        for (size_t bone = 0; bone < unedited.size(); ++bone) {
            const Vector3f origin = unedited[bone].translation();
            modelFromBone[bone].translation() += frame.modelFromBone[bone].translation() - origin;
            modelFromSkinBone[bone].translation() += frame.modelFromSkinBone[bone].translation() - origin;
        }
    }
    setSeparateSkinPose(instance, std::move(modelFromBone), modelFromSkinBone);
}

void JointDrag::previewRoll(render::ModelInstance& instance) const {
    const std::vector<Affine3f> unedited = instance.modelFromBone;
    std::vector<Affine3f> rolled = unedited;
    const auto rollBone = [&](BoneIndex bone, float radians) {
        if (const std::optional<Vector3f> axis = bone == noBone ? std::nullopt : m_rig->findRollAxis(bone)) {
            const Eigen::Matrix3f bind = m_rig->modelFromBone[bone].linear();
            const Eigen::Matrix3f roll = bind.inverse() * Eigen::AngleAxisf(radians, *axis).toRotationMatrix() * bind;
            rolled[bone].linear() = unedited[bone].linear() * roll;
        }
    };
    for (const EditedBone& target : m_targets) {
        rollBone(target.bone, m_radians);
        rollBone(target.mirrorBone, -m_radians);
    }
    setSeparateSkinPose(instance, std::move(rolled), unedited);
}

std::map<BoneIndex, Quaternionf> JointDrag::computeRotations() const {
    return computeRestRotations(*m_rig, m_targets, Quaternionf(Eigen::AngleAxisf(m_radians, m_axis)));
}

editing::EditStack JointDrag::createEdits() const {
    if (m_kind == Kind::Move ? m_offset.isZero(0) : m_radians == 0) {
        return {};
    }
    if (m_kind == Kind::RestRotation) {
        return {createRestPoseEdit(*m_rig, computeRotations())};
    }
    editing::EditStack edits;
    for (const EditedBone& target : m_targets) {
        if (m_kind == Kind::Move) {
            edits.push_back(createMoveJointEdit(*m_rig, target, m_rig->getPosition(target.bone) + m_offset));
        } else {
            edits.push_back({.type = editing::EditType::Roll,
                             .bone = m_rig->formatReference(target.bone),
                             .isMirrored = target.mirrorBone != noBone,
                             .angleDegrees = toDegrees(m_radians)});
        }
    }
    return edits;
}

}  // namespace rigtailor::ui::workspaces
