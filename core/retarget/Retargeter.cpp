#include "core/retarget/Retargeter.h"

#include "core/animation/LimbSolver.h"
#include "core/animation/Sampling.h"

namespace rigtailor::retarget {
namespace {

Quaternionf computeTwistRotation(const TwistBone& twist, std::span<const Quaternionf> rotations) {
    const float roll = computeTwistAngle(twist.axis, rotations[twist.from].conjugate() * rotations[twist.to]);
    return rotations[twist.limb] * Quaternionf(Eigen::AngleAxisf(twist.weight * roll, twist.axis));
}

/// Computes model-space `rotations`. Returns false on non-uniform or negative scale, where they do not compose.
bool accumulateRotations(const Skeleton& skeleton, const Pose& pose, std::span<Quaternionf> rotations) {
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        const Vector3f& scale = pose[bone].scale;
        if (std::abs(scale.y() - scale.x()) + std::abs(scale.z() - scale.x()) >= 1e-4F * scale.x()) {
            return false;
        }
        const BoneIndex parent = skeleton.bones[bone].parent;
        rotations[bone] = parent == noBone ? pose[bone].rotation : rotations[parent] * pose[bone].rotation;
    }
    return true;
}

}  // namespace

Retargeter::Retargeter(std::shared_ptr<const RetargetRig> source, std::shared_ptr<const RetargetRig> target)
    : m_source(std::move(source)), m_target(std::move(target)), m_plan(planTransfer(*m_source, *m_target)),
      m_sourceRestRotations(m_source->rest.pose.size()) {
    if (!accumulateRotations(m_source->skeleton(), m_source->rest.pose, m_sourceRestRotations)) {
        m_sourceRestRotations.clear();
    }
}

Affine3f Retargeter::computeTargetFromSource() const {
    Affine3f transform(m_plan.facing);
    transform.linear() *= m_plan.scale;
    transform.translation() = m_target->originInModel - transform.linear() * m_source->originInModel;
    return transform;
}

RetargetBuffers Retargeter::createBuffers() const {
    RetargetBuffers buffers{m_source->rest.pose, m_source->modelFromRestBone, m_target->rest.pose};
    buffers.targetRotations.assign(buffers.targetPose.size(), Quaternionf::Identity());
    buffers.targetJoints.assign(buffers.targetPose.size(), Vector3f::Zero());
    buffers.sourceRotations.assign(buffers.sourcePose.size(), Quaternionf::Identity());
    return buffers;
}

void Retargeter::evaluatePose(const Clip& clip, float seconds, RetargetBuffers& buffers,
                              const PoseCorrection& correction) const {
    animation::samplePose(m_source->skeleton(), clip, seconds, buffers.sourcePose);
    toModelSpace(m_source->skeleton(), buffers.sourcePose, buffers.modelFromSourceBone);
    computeSourceRotations(buffers);
    for (const DrivenBone& driven : m_plan.driven) {
        const Quaternionf& from = buffers.sourceRotations[driven.source];
        const Quaternionf& to = buffers.sourceRotations[driven.nextSource];
        const Quaternionf rotation = driven.blend > 0 ? from.slerp(driven.blend, to) : from;
        buffers.targetRotations[driven.bone] = m_plan.facing * rotation * driven.alignment;
    }
    const Vector3f hipCenter =
        computeTargetFromSource() * m_source->getHipCenter(buffers.modelFromSourceBone) + correction.rootOffset;
    computeJointPositions(hipCenter, buffers);
    if (correction.movesFeet) {
        applyFootIk(correction, buffers);
        computeJointPositions(hipCenter + correction.hipsOffset, buffers);
    }
    writePose(buffers);
}

void Retargeter::computeSourceRotations(RetargetBuffers& buffers) const {
    std::vector<Quaternionf>& rotations = buffers.sourceRotations;
    if (!m_sourceRestRotations.empty() && accumulateRotations(m_source->skeleton(), buffers.sourcePose, rotations)) {
        for (size_t bone = 0; bone < rotations.size(); ++bone) {
            rotations[bone] = (rotations[bone] * m_sourceRestRotations[bone].conjugate()).normalized();
        }
        return;
    }
    for (const DrivenBone& driven : m_plan.driven) {
        for (const BoneIndex bone : {driven.source, driven.nextSource}) {
            rotations[bone] = m_source->restBases[bone].computeRotation(buffers.modelFromSourceBone[bone]);
        }
    }
}

void Retargeter::computeJointPositions(const Vector3f& hipCenter, RetargetBuffers& buffers) const {
    std::vector<Quaternionf>& rotations = buffers.targetRotations;
    std::vector<Vector3f>& joints = buffers.targetJoints;
    for (const BoneStep& step : m_plan.steps) {
        if (step.anchor == noBone) {
            joints[step.bone] = step.offsetFromAnchor;
            continue;
        }
        if (step.needsJoint) {
            joints[step.bone] = joints[step.anchor] + rotations[step.anchor] * step.offsetFromAnchor;
        }
        if (!step.isDriven) {
            rotations[step.bone] = step.twist ? computeTwistRotation(*step.twist, rotations) : rotations[step.anchor];
        }
    }
    using enum humanoid::Role;
    const humanoid::HumanoidMap& map = m_target->map;
    const Vector3f offset = hipCenter - (joints[map[LeftUpperLeg]] + joints[map[RightUpperLeg]]) / 2;
    for (const BoneStep& step : m_plan.steps) {
        if (step.movesWithHips && step.needsJoint) {
            joints[step.bone] += offset;
        }
    }
}

void Retargeter::applyFootIk(const PoseCorrection& correction, RetargetBuffers& buffers) const {
    const humanoid::HumanoidMap& map = m_target->map;
    for (size_t side = 0; side < humanoid::bothSides.size(); ++side) {
        const auto [hip, knee, ankle] = humanoid::getLegRoles(humanoid::bothSides[side]);
        Quaternionf& thigh = buffers.targetRotations[map[hip]];
        Quaternionf& shin = buffers.targetRotations[map[knee]];
        const std::vector<Vector3f>& joints = buffers.targetJoints;
        animation::LimbPose leg{joints[map[hip]], joints[map[knee]], joints[map[ankle]]};
        // A bent knee keeps its plane. The plane of a straight knee is unstable, so its rest hinge is used.
        const Vector3f restHinge =
            thigh * (m_target->rest.frame.modelFromBody() * m_target->rest.orientations[hip].rollAxis);
        const Vector3f bendNormal =
            (leg.middleInModel - leg.rootInModel).normalized().cross((leg.tipInModel - leg.middleInModel).normalized());
        leg.hingeInModel = 0.05F * restHinge + bendNormal * std::max(bendNormal.dot(restHinge), 0.0F);
        const Vector3f goal = leg.tipInModel + correction.ankleOffsets[side] - correction.hipsOffset;
        const auto solution = animation::solveLimb(leg, {.tipInModel = goal, .softLimit = maxLegExtension});
        thigh = solution.upperRotation * thigh;
        shin = solution.lowerRotation * shin;
    }
}

void Retargeter::writePose(RetargetBuffers& buffers) const {
    for (const BoneStep& step : m_plan.steps) {
        if (!step.isAnimated()) {
            continue;
        }
        const BoneIndex parent = m_target->skeleton().bones[step.bone].parent;
        const auto toParent = parent == noBone ? Quaternionf::Identity() : buffers.targetRotations[parent].conjugate();
        const Vector4f rotation = step.parentAxisFromModel * (toParent * buffers.targetRotations[step.bone]).coeffs();
        Transform& local = buffers.targetPose[step.bone];
        local.rotation = (Quaternionf(rotation) * m_target->rest.pose[step.bone].rotation).normalized();
        if (step.isTranslated) {
            const Vector3f base = parent == noBone ? Vector3f::Zero() : buffers.targetJoints[parent];
            local.translation = step.parentOffsetFromModel * (toParent * (buffers.targetJoints[step.bone] - base));
        }
    }
}

}  // namespace rigtailor::retarget
