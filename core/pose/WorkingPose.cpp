#include "core/pose/WorkingPose.h"

#include "core/animation/KeyBlending.h"

namespace rigtailor::pose {
namespace {

void blendTransform(Transform& bone, const Transform& other, float t) {
    if (t >= 1) {
        bone = other;
        return;
    }
    if (bone.rotation.coeffs() != other.rotation.coeffs()) {
        bone.rotation = animation::blendKeys(bone.rotation, other.rotation, t);
    }
    bone.translation = animation::blendKeys(bone.translation, other.translation, t);
    bone.scale = animation::blendKeys(bone.scale, other.scale, t);
}

}  // namespace

WorkingPose::WorkingPose(const PoseRig& rig)
    : m_rig(&rig), m_local(rig.rest), m_modelFromBone(rig.modelFromRest), m_isCurrent(rig.rest.size(), 1) {
    for (BoneIndex bone = 0; bone < rig.skeleton().size(); ++bone) {
        if (rig.skeleton().bones[bone].parent == noBone) {
            m_roots.push_back(bone);
        }
    }
}

std::span<Transform> WorkingPose::editTransforms(BoneIndex first) {
    std::fill(m_isCurrent.begin() + first, m_isCurrent.end(), 0);
    return m_local;
}

const Affine3f& WorkingPose::getModelTransform(BoneIndex bone) {
    Affine3f& result = m_modelFromBone[bone];
    if (m_isCurrent[bone] == 0) {
        const BoneIndex parent = m_rig->skeleton().bones[bone].parent;
        const Affine3f localMatrix = m_local[bone].matrix();
        result.matrix() = parent == noBone ? localMatrix.matrix()
                                           : (getModelTransform(parent).matrix() * localMatrix.matrix()).eval();
        m_isCurrent[bone] = 1;
    }
    return result;
}

std::span<const Affine3f> WorkingPose::getModelTransforms() {
    toModelSpace(m_rig->skeleton(), m_local, m_modelFromBone);
    std::ranges::fill(m_isCurrent, 1);
    return m_modelFromBone;
}

Quaternionf WorkingPose::computeHeading(BoneIndex bone) {
    const Quaternionf body =
        (bone == noBone ? Quaternionf::Identity() : getRotationFromRest(bone)) * m_rig->frame.modelFromBody();
    // The lateral axis preserves the heading under large pitch, where the forward axis degenerates.
    const float upY = std::max((body * Vector3f::UnitY()).y(), 0.0F);
    const Vector3f heading = (body * Vector3f::UnitX()).cross(Vector3f::UnitY()) + upY * (body * Vector3f::UnitZ());
    return Quaternionf(Eigen::AngleAxisf(std::atan2(heading.x(), heading.z()), Vector3f::UnitY()));
}

void WorkingPose::transformBone(BoneIndex bone, const Quaternionf& rotation, const Vector3f& translation) {
    const BoneIndex parent = m_rig->skeleton().bones[bone].parent;
    const Eigen::Matrix3f modelFromParent =
        parent == noBone ? Eigen::Matrix3f::Identity().eval() : Eigen::Matrix3f(getModelTransform(parent).linear());
    const float determinant = modelFromParent.determinant();
    if (!std::isnormal(determinant)) {
        return;
    }
    const Eigen::Matrix3f parentFromModel = modelFromParent.inverse();
    // A parent with a negative determinant reverses the direction of rotation.
    const Vector3f axis =
        (parentFromModel * rotation.vec()).normalized() * std::copysign(rotation.vec().norm(), determinant);
    Transform& local = editTransforms(bone)[bone];
    local.rotation = (Quaternionf(rotation.w(), axis.x(), axis.y(), axis.z()) * local.rotation).normalized();
    local.translation += parentFromModel * translation;
}

void WorkingPose::rotateBone(BoneIndex bone, const Quaternionf& rotation) {
    for (const BoneIndex detached : m_rig->detachedBones[bone]) {
        const Vector3f offset = getPosition(detached) - getPosition(bone);
        transformBone(detached, rotation, rotation * offset - offset);
    }
    transformBone(bone, rotation, Vector3f::Zero());
}

void WorkingPose::translateBone(BoneIndex bone, const Vector3f& translation) {
    for (const BoneIndex detached : m_rig->detachedBones[bone]) {
        transformBone(detached, Quaternionf::Identity(), translation);
    }
    transformBone(bone, Quaternionf::Identity(), translation);
}

void WorkingPose::transformRoots(const Quaternionf& rotation, const Vector3f& translation) {
    const std::span<Transform> pose = editTransforms();
    for (const BoneIndex root : m_roots) {
        pose[root].rotation = (rotation * pose[root].rotation).normalized();
        pose[root].translation = rotation * pose[root].translation + translation;
    }
}

void WorkingPose::blendPose(const Pose& other, float t) {
    const std::span<Transform> pose = editTransforms();
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        blendTransform(pose[bone], other[bone], t);
    }
}

void WorkingPose::blendPose(const Pose& other, float t, std::span<const BoneIndex> bones) {
    const std::span<Transform> pose = editTransforms();
    for (const BoneIndex bone : bones) {
        blendTransform(pose[bone], other[bone], t);
    }
}

}  // namespace rigtailor::pose
