#include "core/builtin/StockClipsPoser.h"

#include "core/base/Numbers.h"

namespace rigtailor::builtin {

using namespace source;

StockPoser::StockPoser(const studio::StudioSkeleton& skeleton)
    : m_skeleton(skeleton), m_bind(computeUprightBindPose(skeleton, QcState().getRootRotation())), m_pose(m_bind) {}

Vector3d StockPoser::getPosition(std::string_view bone) const {
    return computeModelFromBone(m_skeleton, m_pose, findBipedBone(m_skeleton, bone)).translation();
}

Vector3d StockPoser::getBindPosition(std::string_view bone) const {
    return computeModelFromBone(m_skeleton, m_bind, findBipedBone(m_skeleton, bone)).translation();
}

double StockPoser::getLength(std::string_view bone) const {
    const BoneIndex index = findBipedBone(m_skeleton, bone);
    return index == noBone ? 0 : m_bind[index].translation().norm();
}

void StockPoser::translatePelvis(const Vector3d& offset) {
    if (const BoneIndex pelvis = findBipedBone(m_skeleton, "Pelvis"); pelvis != noBone) {
        m_pose[pelvis].translation() += offset;
    }
}

void StockPoser::rotateBone(std::string_view bone, const Vector3d& degrees) {
    setOrientation(bone, eulerToRotation(degrees * toRadians(1.0)) *
                             computeModelFromBone(m_skeleton, m_bind, findBipedBone(m_skeleton, bone)).linear());
}

void StockPoser::aimBone(std::string_view bone, const Vector3d& direction, const Vector3d& yAxis) {
    Matrix3d axes;
    axes.col(0) = direction.normalized();
    axes.col(2) = direction.cross(yAxis).normalized();
    axes.col(1) = axes.col(2).cross(axes.col(0));
    setOrientation(bone, axes);
}

void StockPoser::curlBone(std::string_view bone, double degrees) {
    if (const BoneIndex index = findBipedBone(m_skeleton, bone); index != noBone) {
        m_pose[index].rotate(eulerToRotation({0, 0, toRadians(-degrees)}));
    }
}

void StockPoser::solveLeg(const std::string& side, const Vector3d& goal, const Vector3d& kneeDirection) {
    solveLimb({side + "Thigh", side + "Calf", side + "Foot"}, goal, kneeDirection, -1);
}

void StockPoser::solveArm(const std::string& side, const Vector3d& goal, const Vector3d& elbowDirection) {
    solveLimb({side + "UpperArm", side + "Forearm", side + "Hand"}, goal, elbowDirection, 1);
}

void StockPoser::setOrientation(std::string_view bone, const Matrix3d& modelFromBone) {
    if (const BoneIndex index = findBipedBone(m_skeleton, bone); index != noBone) {
        m_pose[index].linear() =
            computeModelFromBone(m_skeleton, m_pose, m_skeleton[index].parent).linear().transpose() * modelFromBone;
    }
}

void StockPoser::solveLimb(const std::array<std::string, 3>& bones, const Vector3d& goal, const Vector3d& pole,
                           double ySign) {
    const double upper = getLength(bones[1]);
    const double lower = getLength(bones[2]);
    const Vector3d toGoal = goal - getPosition(bones[0]);
    const Vector3d clampedOffset = toGoal.normalized() * std::min(toGoal.norm(), 0.999 * (upper + lower));
    if (const std::optional<Vector3d> middle = solveMiddleJoint(clampedOffset, pole, upper, lower)) {
        const Vector3d hinge = clampedOffset.cross(pole) * ySign;
        aimBone(bones[0], *middle, hinge.cross(*middle));
        aimBone(bones[1], clampedOffset - *middle, hinge.cross(clampedOffset - *middle));
    }
}

}  // namespace rigtailor::builtin
