#include "core/source/game/IkLock.h"

namespace rigtailor::source {
namespace {

Matrix3d alignXAxis(const Matrix3d& axes, const Vector3d& direction) {
    Matrix3d aligned;
    aligned.col(0) = direction.normalized();
    const Vector3d perpendicular = axes.col(2).cross(aligned.col(0));
    aligned.col(1) = perpendicular.squaredNorm() > 1e-12 ? perpendicular.normalized() : Vector3d(axes.col(1));
    aligned.col(2) = aligned.col(0).cross(aligned.col(1));
    return aligned;
}

/// Clamps the length of `target`: the game never fully extends or fully folds a limb.
Vector3d clampToReach(const Vector3d& target, const Vector3d& current, double upper, double lower) {
    const double maxLength = 0.9998 * (upper + lower);
    const double minLength = std::max(1.15 * std::abs(upper - lower), 0.15 * std::min(upper, lower));
    const Vector3d reach = target.norm() > maxLength ? Vector3d(target.normalized() * maxLength) : target;
    return reach.norm() < minLength ? Vector3d(current.normalized() * minLength) : reach;
}

}  // namespace

Isometry3d computeModelFromBone(const studio::StudioSkeleton& bones, std::span<const Isometry3d> pose, BoneIndex bone) {
    Isometry3d modelFromBone = Isometry3d::Identity();
    for (; bone != noBone; bone = bones[bone].parent) {
        modelFromBone = pose[bone] * modelFromBone;
    }
    return modelFromBone;
}

ChainSnapshot captureChain(const studio::StudioSkeleton& bones, std::span<const Isometry3d> pose,
                           const GameChain& chain) {
    const Isometry3d modelFromUpper = computeModelFromBone(bones, pose, chain.joints[0]);
    const Isometry3d modelFromLower = modelFromUpper * pose[chain.joints[1]];
    return {modelFromLower * pose[chain.joints[2]], modelFromLower.translation(), modelFromUpper.linear() * chain.knee};
}

std::optional<Vector3d> solveMiddleJoint(const Vector3d& end, const Vector3d& pole, double upperLength,
                                         double lowerLength) {
    const double reach = end.norm();
    if (reach < 1e-9) {
        return std::nullopt;
    }
    const Vector3d direction = end / reach;
    const Vector3d perpendicular = pole - direction * pole.dot(direction);
    const double axialDistance = (reach + (upperLength * upperLength - lowerLength * lowerLength) / reach) / 2;
    if (axialDistance <= reach - lowerLength || std::abs(axialDistance) >= upperLength ||
        perpendicular.squaredNorm() < 1e-18) {
        return std::nullopt;
    }
    return direction * axialDistance +
           perpendicular.normalized() * std::sqrt(upperLength * upperLength - axialDistance * axialDistance);
}

void solveLock(const studio::StudioSkeleton& bones, std::span<Isometry3d> pose, const IkLock& lock,
               const ChainSnapshot& before) {
    const auto [upperBone, lowerBone, endBone] = lock.chain.joints;
    const Isometry3d modelFromParent = computeModelFromBone(bones, pose, bones[upperBone].parent);
    Isometry3d modelFromUpper = modelFromParent * pose[upperBone];
    Isometry3d modelFromLower = modelFromUpper * pose[lowerBone];
    const Vector3d hip = modelFromUpper.translation();
    const Vector3d current = modelFromLower * pose[endBone].translation() - hip;
    const double upper = pose[lowerBone].translation().norm();
    const double lower = pose[endBone].translation().norm();

    const Vector3d target = current + lock.weights.position * (before.modelFromEnd.translation() - hip - current);
    const Vector3d reach = clampToReach(target, current, upper, lower);
    const double poleDistance = 100 * std::max(upper + lower, target.norm() - std::min(upper, lower));
    const Vector3d pole = lock.chain.knee.isZero()
                              ? Vector3d(modelFromLower.translation() - hip - current * (upper / (upper + lower)))
                              : Vector3d(before.kneePosition - hip + before.kneeDirection * poleDistance);
    if (const std::optional<Vector3d> knee = solveMiddleJoint(reach, pole, upper, lower)) {
        modelFromUpper.linear() = alignXAxis(modelFromUpper.linear(), *knee);
        modelFromLower.linear() = alignXAxis(modelFromLower.linear(), reach - *knee);
        pose[lowerBone].translation() = upper * Vector3d::UnitX();
        pose[endBone].translation() = lower * Vector3d::UnitX();
    }

    const Eigen::Quaterniond locked(Matrix3d(modelFromLower.linear().transpose() * before.modelFromEnd.linear()));
    const Eigen::Quaterniond unsolved(pose[endBone].linear());
    pose[endBone].linear() = locked.slerp(lock.weights.rotation, unsolved).normalized().toRotationMatrix();
    pose[lowerBone].linear() = modelFromUpper.linear().transpose() * modelFromLower.linear();
    pose[upperBone].linear() = modelFromParent.linear().transpose() * modelFromUpper.linear();
}

}  // namespace rigtailor::source
