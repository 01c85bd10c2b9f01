#include "core/formats/mmd/MmdPoseSolver.h"

#include "core/formats/mmd/MmdLimits.h"
#include "core/math/EulerAngles.h"
#include "core/math/RotationMath.h"

namespace rigtailor::mmd {
namespace {

constexpr int maxIkIterations = 256;
constexpr float ikToleranceMeters = 1e-5F;

/// Returns the axis about which `link` rotates, if its limits lock the other two.
std::optional<int> findHingeAxis(const MmdIkLink& link) {
    if (!link.angleLimits) {
        return std::nullopt;
    }
    const Vector3f extent = link.angleLimits->min().cwiseAbs().cwiseMax(link.angleLimits->max().cwiseAbs());
    int axis = 0;
    return extent.maxCoeff(&axis) > 0 && extent.sum() - extent[axis] < 1e-4F ? std::optional(axis) : std::nullopt;
}

/// Returns the angle within the limits of `link` about `axis` that is nearest to `angle`, modulo a full turn.
float clampHingeAngle(float angle, const MmdIkLink& link, int axis) {
    const float center = link.angleLimits->center()[axis];
    const float nearest = center + std::remainder(angle - center, 2 * std::numbers::pi_v<float>);
    return std::min(std::max(nearest, link.angleLimits->min()[axis]), link.angleLimits->max()[axis]);
}

Quaternionf makeHingeRotation(float angle, int axis) {
    return Quaternionf(Eigen::AngleAxisf(angle, Vector3f::Unit(axis)));
}

Quaternionf clampEulerAngles(const Quaternionf& rotation, const AlignedBox3f& range) {
    // The middle axis of an Euler decomposition has a range of 90 degrees, so it must be one that is limited to that.
    const auto isWithinRightAngle = [&](int axis) {
        return std::max(-range.min()[axis], range.max()[axis]) < std::numbers::pi_v<float> / 2;
    };
    AxisOrder order{1, 2, 0};
    if (isWithinRightAngle(0)) {
        order = {2, 0, 1};
    } else if (isWithinRightAngle(1)) {
        order = {0, 1, 2};
    }
    const Vector3d lower = range.min().cast<double>() * toDegrees(1.0);
    const Vector3d upper = range.max().cast<double>() * toDegrees(1.0);
    const Vector3d degrees = quaternionToEuler(rotation.cast<double>(), order, (lower + upper) / 2);
    return eulerToQuaternion(degrees.cwiseMax(lower).cwiseMin(upper), order).cast<float>();
}

}  // namespace

MmdPoseSolver::MmdPoseSolver(std::span<const MmdBone> bones) : m_bones(bones) {
    for (BoneIndex bone = 0; bone < std::ssize(bones); ++bone) {
        if (bones[bone].append.source != noBone || !bones[bone].iks.empty()) {
            m_constrainedBones.push_back(bone);
        }
    }
    std::ranges::stable_sort(m_constrainedBones, {}, [&](BoneIndex bone) { return bones[bone].evaluationOrder; });
}

Status MmdPoseSolver::solve(std::span<MmdMotion> motions, const SourceLocation& location) {
    m_motions = motions;
    for (const BoneIndex bone : m_constrainedBones) {
        applyAppend(bone);
        for (const MmdIk& ik : m_bones[bone].iks) {
            const Vector3f goal = computeRelativeTransform(bone).translation;
            if (motions[bone].isIkEnabled && isHingedLimb(ik)) {
                solveHingedLimb(ik, goal);
            } else if (motions[bone].isIkEnabled) {
                solveChain(ik, goal);
            }
        }
        RT_CHECK(checkLimit(vmdIkStepLimit, m_stepCount, location));
    }
    return {};
}

Transform MmdPoseSolver::computeRelativeTransform(BoneIndex bone, BoneIndex ancestor) {
    Transform result;
    for (; bone != ancestor && bone != noBone; bone = m_bones[bone].parent, ++m_stepCount) {
        const MmdMotion& motion = m_motions[bone];
        result.translation = motion.rotation * result.translation + motion.translation + m_bones[bone].position;
        if (const BoneIndex parent = m_bones[bone].parent; parent != noBone) {
            result.translation -= m_bones[parent].position;
        }
        result.rotation = motion.rotation * result.rotation;
    }
    return result;
}

Vector3f MmdPoseSolver::toLinkSpace(BoneIndex bone, const Vector3f& pointInModel) {
    const Transform modelFromBone = computeRelativeTransform(bone);
    return m_motions[bone].rotation * (modelFromBone.rotation.conjugate() * (pointInModel - modelFromBone.translation));
}

void MmdPoseSolver::applyAppend(BoneIndex bone) {
    const MmdAppend& append = m_bones[bone].append;
    if (append.source == noBone || append.source == bone) {
        return;
    }
    MmdMotion source = m_motions[append.source];
    if (append.isModelSpace) {
        const Transform modelFromSource = computeRelativeTransform(append.source);
        source = {modelFromSource.rotation, modelFromSource.translation - m_bones[append.source].position};
    }
    if (append.hasRotation) {
        Eigen::AngleAxisf rotation(source.rotation);
        rotation.angle() *= append.ratio;
        m_motions[bone].rotation = (m_motions[bone].rotation * Quaternionf(rotation)).normalized();
    }
    if (append.hasTranslation) {
        m_motions[bone].translation += append.ratio * source.translation;
    }
}

bool MmdPoseSolver::isHingedLimb(const MmdIk& ik) const {
    return ik.links.size() == 2 && findHingeAxis(ik.links[0]) && !ik.links[1].angleLimits &&
           m_bones[ik.effector].parent == ik.links[0].bone && m_bones[ik.links[0].bone].parent == ik.links[1].bone;
}

/// Solves a leg in closed form, because iteration converges slowly near full extension and leaves the foot off its
/// goal.
void MmdPoseSolver::solveHingedLimb(const MmdIk& ik, const Vector3f& goal) {
    const BoneIndex knee = ik.links[0].bone;
    const BoneIndex hip = ik.links[1].bone;
    const int axis = findHingeAxis(ik.links[0]).value_or(0);
    const Vector3f upper = computeRelativeTransform(knee, hip).translation;
    const Vector3f lower = computeRelativeTransform(ik.effector, knee).translation;
    const Vector3f target = toLinkSpace(hip, goal);
    // For a knee angle a, dot(upper, rotated lower) = upper[axis] * lower[axis] + amplitude * cos(a - straightAngle).
    const float straightAngle = computeSignedAngle(Vector3f::Unit(axis), lower, upper);
    const float amplitude =
        projectOntoPlane(upper, Vector3f::Unit(axis)).norm() * projectOntoPlane(lower, Vector3f::Unit(axis)).norm();
    const float dot = (target.squaredNorm() - upper.squaredNorm() - lower.squaredNorm()) / 2;
    const float cosine = (dot - upper[axis] * lower[axis]) / std::max(amplitude, 1e-12F);
    const float bend =
        std::copysign(std::acos(std::clamp(cosine, -1.0F, 1.0F)), ik.links[0].angleLimits->center()[axis]);
    m_motions[knee].rotation = makeHingeRotation(clampHingeAngle(straightAngle + bend, ik.links[0], axis), axis);
    const Vector3f reach = m_motions[hip].rotation * (upper + m_motions[knee].rotation * lower);
    m_motions[hip].rotation = (computeShortestArc(reach, target) * m_motions[hip].rotation).normalized();
}

/// Cyclic coordinate descent, as in MikuMikuDance.
void MmdPoseSolver::solveChain(const MmdIk& ik, const Vector3f& goal) {
    const auto computeError = [&] { return (computeRelativeTransform(ik.effector).translation - goal).norm(); };
    float error = computeError();
    for (int iteration = 0; iteration < std::min(ik.iterationCount, maxIkIterations) && error > ikToleranceMeters &&
                            m_stepCount <= vmdIkStepLimit.maximum;
         ++iteration) {
        for (const MmdIkLink& link : ik.links) {
            if (link.bone != ik.effector) {
                m_motions[link.bone].rotation = computeLinkRotation(ik, link, goal).normalized();
            }
        }
        const float previousError = std::exchange(error, computeError());
        if (std::abs(previousError - error) < ikToleranceMeters / 100) {
            break;
        }
    }
}

Quaternionf MmdPoseSolver::computeLinkRotation(const MmdIk& ik, const MmdIkLink& link, const Vector3f& goal) {
    const Quaternionf current = m_motions[link.bone].rotation;
    const Vector3f from = toLinkSpace(link.bone, computeRelativeTransform(ik.effector).translation);
    const Vector3f to = toLinkSpace(link.bone, goal);
    const float maxStep = std::abs(ik.maxStepAngle);
    if (const std::optional<int> axis = findHingeAxis(link)) {
        const float step = std::clamp(computeSignedAngle(Vector3f::Unit(*axis), from, to), -maxStep, maxStep);
        return makeHingeRotation(clampHingeAngle(computeTwistAngle(Vector3f::Unit(*axis), current) + step, link, *axis),
                                 *axis);
    }
    Eigen::AngleAxisf step(computeShortestArc(from, to));
    step.angle() = std::min(step.angle(), maxStep);
    const Quaternionf rotation = Quaternionf(step) * current;
    return link.angleLimits ? clampEulerAngles(rotation, *link.angleLimits) : rotation;
}

}  // namespace rigtailor::mmd
