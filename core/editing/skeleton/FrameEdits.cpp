#include "core/base/Numbers.h"
#include "core/editing/BoneNames.h"
#include "core/editing/skeleton/AttachedObjects.h"
#include "core/editing/skeleton/FrameChange.h"
#include "core/model/UnscaledFormatData.h"

/// The edits that change the bones' bind frames, and keep the hierarchy.
namespace rigtailor::editing {
namespace {

std::vector<Affine3d> computeMovedFrames(const Skeleton& skeleton, BoneIndex bone, BoneIndex mirrorBone,
                                         const Symmetry& symmetry, const Vector3f& position) {
    std::vector<Affine3d> frames = computeBindFrames(skeleton);
    frames[bone].translation() = position.cast<double>();
    if (mirrorBone != noBone) {
        frames[mirrorBone].translation() = symmetry.mirrorPoint(position).cast<double>();
    }
    return frames;
}

/// Returns the mirror bone of `bone`, or `noBone` with a warning if `bone` is not on the sagittal plane.
BoneIndex findEditedMirrorBone(EditContext& context, const Symmetry& symmetry, BoneIndex bone) {
    const Skeleton& skeleton = context.model.skeleton;
    const Vector3f position = computeBindFrames(skeleton)[bone].translation().cast<float>();
    if (symmetry.mirrorBones[bone] == noBone &&
        std::abs(symmetry.computeDistance(position)) > 0.01F * position.norm()) {
        const std::string& name = skeleton.bones[bone].name;
        context.diagnostics.push_back(
            makeWarning("edit.no-mirror-bone", {}, "'{}' has no mirror bone, so 'mirror' has no effect.", name)
                .attachBone(name));
    }
    return symmetry.mirrorBones[bone];
}

/// Returns the unit direction from `bone` to the first bone along `nextBones` that has another position.
std::optional<Vector3d> findBoneDirection(std::span<const Affine3d> frames, std::span<const BoneIndex> nextBones,
                                          BoneIndex bone) {
    for (BoneIndex next = nextBones[bone]; next != noBone; next = nextBones[next]) {
        const Vector3d offset = frames[next].translation() - frames[bone].translation();
        if (offset.norm() > 1e-5 * frames[next].translation().norm()) {
            return offset.normalized();
        }
    }
    return std::nullopt;
}

/// Returns the orthonormal axes of `frame`, which are left-handed if it is mirrored.
Matrix3d extractAxes(const Affine3d& frame) {
    Matrix3d axes = extractRotation(frame.linear());
    axes.col(0) *= std::copysign(1.0, frame.linear().determinant());
    return axes;
}

/// Gives `frame` the orthonormal `axes`. Its scale becomes uniform, because other scales do not survive a rotation.
void setAxes(Affine3d& frame, const Matrix3d& axes) {
    frame.linear() = axes * computeMeanScale(frame.linear());
}

Vector3d toAxisVector(SignedAxis axis) {
    return Vector3d::Unit(std::to_underlying(axis) / 2) * (std::to_underlying(axis) % 2 == 0 ? 1 : -1);
}

/// Returns the axes with which `edit.aimAxis` points along `aim`, with the handedness of `currentAxes`.
Matrix3d computeAimedAxes(const Edit& edit, const Vector3d& aim, const Matrix3d& currentAxes) {
    const Vector3d localAim = toAxisVector(*edit.aimAxis);
    const Vector3d localUp = toAxisVector(*edit.upAxis);
    Vector3d normal = aim.cross(edit.upDirection->cast<double>().normalized());
    if (normal.norm() < 1e-4) {
        normal = aim.cross(currentAxes * localUp);
    }
    normal = normal.norm() < 1e-4 ? aim.unitOrthogonal() : normal.normalized();
    return aim * localAim.transpose() + normal.cross(aim) * localUp.transpose() +
           std::copysign(1.0, currentAxes.determinant()) * normal * localAim.cross(localUp).transpose();
}

}  // namespace

Status applyScale(EditContext& context) {
    Model& model = context.model;
    std::vector<Affine3d> frames = computeBindFrames(model.skeleton);
    for (Affine3d& frame : frames) {
        frame.linear() = extractRotation(frame.linear());
    }
    changeBindFrames(context, frames);
    moveRigidMeshesIntoModelSpace(model);
    for (Mesh& mesh : model.meshes) {
        if (mesh.formatData && dynamic_cast<const UnscaledFormatData*>(mesh.formatData.get()) == nullptr) {
            mesh.formatData = std::make_shared<const UnscaledFormatData>(mesh.formatData);
        }
    }
    for (SceneObject& object : model.sceneObjects) {
        object.boneFromObject.scale.setOnes();
    }
    for (Attachment& attachment : model.attachments) {
        attachment.boneFromAttachment.scale.setOnes();
    }
    return {};
}

Status moveJoint(EditContext& context) {
    const Edit& edit = context.edit;
    RT_TRY(const BoneIndex bone, resolveBone(context.model.skeleton, "bone", edit.bone));
    Symmetry symmetry;
    BoneIndex mirrorBone = noBone;
    if (edit.isMirrored) {
        RT_TRY(const humanoid::HumanoidMap map, resolveHumanoidMap(context.model, edit));
        symmetry = findSymmetry(context.model, map);
        mirrorBone = findEditedMirrorBone(context, symmetry, bone);
    }
    changeBindFrames(context, computeMovedFrames(context.model.skeleton, bone, mirrorBone, symmetry, *edit.position));
    return {};
}

Status symmetrizeJoints(EditContext& context) {
    RT_TRY(const humanoid::HumanoidMap map, resolveHumanoidMap(context.model, context.edit));
    const Symmetry symmetry = findSymmetry(context.model, map);
    if (!std::ranges::contains(symmetry.sides, context.edit.sourceSide)) {
        return makeEditError(context.edit, "from",
                             "the model has no pair of left and right bones. Name them as in Hand.L and Hand.R.");
    }
    std::vector<Affine3d> frames = computeBindFrames(context.model.skeleton);
    for (size_t bone = 0; bone < frames.size(); ++bone) {
        if (symmetry.sides[bone] == context.edit.sourceSide) {
            frames[symmetry.mirrorBones[bone]].translation() =
                symmetry.mirrorPoint(frames[bone].translation().cast<float>()).cast<double>();
        }
    }
    changeBindFrames(context, frames);
    return {};
}

Status orientBones(EditContext& context) {
    const Skeleton& skeleton = context.model.skeleton;
    const BoneNames names(skeleton);
    std::vector<bool> isSelected(skeleton.size());
    for (const std::string& name : context.edit.bones) {
        RT_TRY(const BoneIndex bone, names.resolveBone("bones", name));
        isSelected[bone] = true;
    }
    RT_TRY(const humanoid::HumanoidMap map, resolveHumanoidMap(context.model, context.edit));
    const std::vector<BoneIndex> mainChildren = findMainChildren(skeleton, map);
    std::vector<Affine3d> frames = computeBindFrames(skeleton);
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (!(context.edit.bones.empty() ? skeleton.bones[bone].isJoint : isSelected[bone])) {
            continue;
        }
        if (const auto aim = findBoneDirection(frames, mainChildren, bone)) {
            setAxes(frames[bone], computeAimedAxes(context.edit, *aim, extractAxes(frames[bone])));
        } else if (const BoneIndex parent = skeleton.bones[bone].parent; parent != noBone) {
            setAxes(frames[bone], extractAxes(frames[parent]));
        }
    }
    changeBindFrames(context, frames);
    return {};
}

Status rollBone(EditContext& context) {
    const Edit& edit = context.edit;
    const Skeleton& skeleton = context.model.skeleton;
    RT_TRY(const BoneIndex bone, resolveBone(skeleton, "bone", edit.bone));
    RT_TRY(const humanoid::HumanoidMap map, resolveHumanoidMap(context.model, edit));
    const BoneIndex mirrorBone =
        edit.isMirrored ? findEditedMirrorBone(context, findSymmetry(context.model, map), bone) : noBone;
    const std::vector<BoneIndex> mainChildren = findMainChildren(skeleton, map);
    const auto parents = skeleton.bones | std::views::transform(&Bone::parent) | std::ranges::to<std::vector>();
    std::vector<Affine3d> frames = computeBindFrames(skeleton);
    for (const auto& [rolledBone, sign] : {std::pair(bone, 1.0), std::pair(mirrorBone, -1.0)}) {
        if (rolledBone == noBone) {
            continue;
        }
        // A leaf continues the direction from its parent.
        const auto axis = findBoneDirection(frames, mainChildren, rolledBone).or_else([&] {
            return findBoneDirection(frames, parents, rolledBone).transform([](const Vector3d& toParent) {
                return Vector3d(-toParent);
            });
        });
        if (!axis) {
            return makeEditError(edit, "bone", "no child or ancestor has another position, so there is no roll axis.");
        }
        const Eigen::AngleAxisd rotation(sign * toRadians(static_cast<double>(*edit.angleDegrees)), *axis);
        setAxes(frames[rolledBone], rotation.toRotationMatrix() * extractAxes(frames[rolledBone]));
    }
    changeBindFrames(context, frames);
    return {};
}

JointDragPreview::JointDragPreview(const Skeleton& skeleton, BoneIndex bone, BoneIndex mirrorBone,
                                   const Symmetry& symmetry)
    : m_skeleton(skeleton), m_bone(bone), m_mirrorBone(mirrorBone), m_symmetry(symmetry) {}

JointDragPreview::Frame JointDragPreview::computeFrame(const Vector3f& position, const Pose& pose) const {
    const FrameChange change =
        planFrameChange(m_skeleton, computeMovedFrames(m_skeleton, m_bone, m_mirrorBone, m_symmetry, position));
    Pose movedPose = pose;
    for (const auto& [mapping, transform] : std::views::zip(change.mappings, movedPose)) {
        mapping.mapTransform(transform);
    }
    Frame frame{toModelSpace(m_skeleton, movedPose)};
    for (const auto& [modelFromBone, newFromOldBone] : std::views::zip(frame.modelFromBone, change.newFromOldBone)) {
        frame.modelFromSkinBone.push_back(modelFromBone * newFromOldBone.cast<float>());
    }
    return frame;
}

}  // namespace rigtailor::editing
