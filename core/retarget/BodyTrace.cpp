#include "core/retarget/BodyTrace.h"

namespace rigtailor::retarget {

using namespace humanoid;

Affine3f computeModelFromBody(const RetargetRig& rig) {
    Affine3f transform(rig.rest.frame.modelFromBody());
    transform.translation() = rig.originInModel;
    return transform;
}

BodyTracer::BodyTracer(const RetargetRig& rig, size_t frameCount)
    : m_rig(rig), m_bodyFromModel(computeModelFromBody(rig).inverse(Eigen::Isometry)),
      m_torsoBones{rig.map[Role::Hips], rig.findSpineTop(), rig.map[Role::Head]} {
    m_trace.reserve(frameCount);
    for (size_t side = 0; side < bothSides.size(); ++side) {
        m_solePoints[side].resize(rig.soles[side].size(), Vector3f::Zero());
    }
}

void BodyTracer::addFrame(std::span<const Affine3f> pose) {
    BodySample sample;
    for (int limb = 0; limb < limbCount; ++limb) {
        sample.limbs[limb] = measureLimb(limb, pose);
    }
    for (size_t side = 0; side < bothSides.size(); ++side) {
        const Role hand = toSide(Role::LeftHand, bothSides[side]);
        const JointOrientation& orientation = m_rig.rest.orientations[hand];
        sample.palmNormals[side] = rotateByRole(hand, orientation.direction.cross(orientation.rollAxis), pose);
        sample.soles[side] = measureSole(side, pose);
    }
    const Quaternionf body = m_rig.rest.frame.modelFromBody();
    for (size_t index = 0; index < m_torsoBones.size(); ++index) {
        const BoneIndex bone = m_torsoBones[index];
        sample.torsoRotations[index] = body.conjugate() * m_rig.restBases[bone].computeRotation(pose[bone]) * body;
    }
    for (size_t index = 0; index < floorTestRoles.size(); ++index) {
        float& lowest = sample.lowestHeights[index] = std::numeric_limits<float>::max();
        for (const SkinPoint& point : m_rig.outlines[index]) {
            lowest = std::min(lowest, (point.computePosition(pose) - m_rig.originInModel).dot(m_rig.rest.frame.up));
        }
    }
    m_trace.push_back(sample);
}

Vector3f BodyTracer::rotateByRole(Role role, const Vector3f& restInBody, std::span<const Affine3f> pose) const {
    const BoneIndex bone = m_rig.map[role];
    const Vector3f restInModel = m_bodyFromModel.linear().transpose() * restInBody;
    return m_bodyFromModel.linear() * (m_rig.restBases[bone].computeRotation(pose[bone]) * restInModel);
}

LimbSample BodyTracer::measureLimb(int limb, std::span<const Affine3f> pose) const {
    const LimbRoles roles = getLimbRoles(limb);
    LimbSample sample;
    for (size_t joint = 0; joint < roles.size(); ++joint) {
        sample.joints[joint] = m_bodyFromModel * Vector3f(pose[m_rig.map[roles[joint]]].translation());
    }
    sample.tip = m_bodyFromModel * m_rig.tips[limb].computePosition(pose);
    const Vector3f upper = (sample.joints[1] - sample.joints[0]).normalized();
    const Vector3f lower = sample.joints[2] - sample.joints[1];
    sample.bend = computeAngle(upper, lower);
    sample.hinge = computeSignedAngle(upper, rotateByRole(roles[0], m_rig.rest.orientations[roles[0]].rollAxis, pose),
                                      upper.cross(lower));
    return sample;
}

SoleSample BodyTracer::measureSole(size_t side, std::span<const Affine3f> pose) {
    const float maxContactY = m_trace.empty() ? 0 : m_trace.back().soles[side].lowest.y() + 0.005F * m_rig.hipHeight;
    SoleSample sample{Vector3f::Constant(std::numeric_limits<float>::max())};
    float minSquaredStep = std::numeric_limits<float>::infinity();
    for (size_t index = 0; index < m_solePoints[side].size(); ++index) {
        const Vector3f point = m_bodyFromModel * m_rig.soles[side][index].computePosition(pose);
        Vector3f& previous = m_solePoints[side][index];
        const Vector3f displacement(point.x() - previous.x(), 0, point.z() - previous.z());
        if (!m_trace.empty() && previous.y() <= maxContactY && displacement.squaredNorm() < minSquaredStep) {
            minSquaredStep = displacement.squaredNorm();
            m_trace.back().soles[side].displacement = sample.displacement = displacement;
        }
        sample.lowest = point.y() < sample.lowest.y() ? point : sample.lowest;
        previous = point;
    }
    return sample;
}

}  // namespace rigtailor::retarget
