#include "core/source/game/JiggleSimulation.h"

#include "core/source/game/IkLock.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::source {

JiggleSimulation::JiggleSimulation(std::vector<mdl::JiggleRule> rules)
    : m_rules(std::move(rules)), m_states(m_rules.size()) {
    std::ranges::stable_sort(m_rules, {}, &mdl::JiggleRule::bone);
    // studiomdl's ranges, within which the integration is stable.
    for (mdl::JiggleRule& rule : m_rules) {
        for (double* stiffness :
             {&rule.yawStiffness, &rule.pitchStiffness, &rule.alongStiffness, &rule.baseStiffness}) {
            *stiffness = std::clamp(*stiffness, 0.0, 1000.0);
        }
        for (double* damping : {&rule.yawDamping, &rule.pitchDamping, &rule.alongDamping, &rule.baseDamping}) {
            *damping = std::clamp(*damping, 0.0, 10.0);
        }
    }
}

void JiggleSimulation::reset() {
    std::ranges::fill(m_states, std::nullopt);
}

void JiggleSimulation::Particle::integrate(const Vector3d& addedAcceleration, double seconds) {
    if (seconds > 0) {
        velocity += (acceleration + addedAcceleration) * seconds;
        position += velocity * seconds;
        acceleration.setZero();
    }
}

/// `axis` is 0 for yaw, which moves the tip along the bone's X, and 1 for pitch, which moves it along Y.
void JiggleSimulation::constrainTipAxis(Particle& tip, const Isometry3d& goal, int axis,
                                        const mdl::JiggleRange& range) {
    const Vector3d local = goal.inverse() * tip.position;
    const double angle = std::atan2(local[axis], local.z());
    if (angle >= range.min && angle <= range.max) {
        return;
    }
    const double limit = angle < range.min ? range.min : range.max;
    const Vector3d normal = std::cos(limit) * goal.linear().col(axis) - std::sin(limit) * goal.linear().col(2);
    tip.position -= normal * normal.dot(tip.position - goal.translation());
    const Vector3d normalVelocity = normal * normal.dot(tip.velocity);
    const Vector3d slidingVelocity = tip.velocity - normalVelocity;
    tip.acceleration -= std::clamp(range.friction, 0.0, 1 / stepSeconds) * slidingVelocity;
    tip.velocity = slidingVelocity - range.bounce * normalVelocity;
}

Matrix3d JiggleSimulation::advanceTip(Particle& tip, const mdl::JiggleRule& rule, const Isometry3d& goal,
                                      double seconds) {
    const Matrix3d axes = goal.linear();
    const Vector3d goalTip = goal * Vector3d(0, 0, rule.length);
    Vector3d acceleration(0, 0, -rule.tipMass);
    if (rule.isFlexible) {
        const Vector3d stiffness(rule.yawStiffness, rule.pitchStiffness, rule.keepsLength ? 0 : rule.alongStiffness);
        const Vector3d damping(rule.yawDamping, rule.pitchDamping, rule.keepsLength ? 0 : rule.alongDamping);
        acceleration += axes * (stiffness.cwiseProduct(axes.transpose() * (goalTip - tip.position)) -
                                damping.cwiseProduct(axes.transpose() * tip.velocity));
    }
    tip.integrate(acceleration, seconds);
    for (int axis = 0; axis < 2; ++axis) {
        if (rule.hasTipRange[axis]) {
            constrainTipAxis(tip, goal, axis, rule.tipRanges[axis]);
        }
    }
    Vector3d forward = (tip.position - goal.translation()).normalized();
    if (rule.maxAngle && forward.dot(axes.col(2)) < std::cos(*rule.maxAngle)) {
        const double chord = 2 * rule.length * std::sin(*rule.maxAngle / 2);
        tip.position = goalTip + chord * (tip.position - goalTip).normalized();
        forward = (tip.position - goal.translation()).normalized();
    }
    if (rule.keepsLength) {
        tip.position = goal.translation() + rule.length * forward;
        tip.velocity -= forward * forward.dot(tip.velocity);
    }
    const Vector3d left = axes.col(1).cross(forward);
    if (!(left.squaredNorm() > 1e-12)) {
        return goal.linear();
    }
    Matrix3d rotation;
    rotation << left.normalized(), forward.cross(left.normalized()), forward;
    return rotation;
}

void JiggleSimulation::advanceBase(Particle& base, const mdl::JiggleRule& rule, const Isometry3d& goal,
                                   double seconds) {
    const Vector3d previous = base.position;
    base.integrate(Vector3d(0, 0, -rule.baseMass) + rule.baseStiffness * (goal.translation() - base.position) -
                       rule.baseDamping * base.velocity,
                   seconds);
    Vector3d offset = goal.inverse() * base.position;
    for (int axis = 0; axis < 3; ++axis) {
        if (const mdl::JiggleRange& range = rule.baseRanges[axis];
            offset[axis] < range.min || offset[axis] > range.max) {
            const Vector3d normal = goal.linear().col(axis);
            offset[axis] = offset[axis] < range.min ? range.min : range.max;
            base.acceleration -=
                std::clamp(range.friction, 0.0, 1 / stepSeconds) * (base.velocity - normal * normal.dot(base.velocity));
        }
    }
    base.position = goal * offset;
    if (seconds > 0) {
        base.velocity = (base.position - previous) / seconds;
    }
}

void JiggleSimulation::advance(const studio::StudioSkeleton& bones, studio::StudioPose& pose, double seconds) {
    for (auto&& [rule, state] : std::views::zip(m_rules, m_states)) {
        const Isometry3d modelFromParent = computeModelFromBone(bones, pose, bones[rule.bone].parent);
        const Isometry3d goal = modelFromParent * pose[rule.bone];
        if (!state) {
            state = State{{goal * Vector3d(0, 0, rule.length)}, {goal.translation()}};
        }
        Isometry3d modelFromBone = goal;
        if (rule.isFlexible || rule.isRigid) {
            modelFromBone.linear() = advanceTip(state->tip, rule, goal, seconds);
        }
        if (rule.hasBaseSpring) {
            advanceBase(state->base, rule, goal, seconds);
            modelFromBone.translation() = state->base.position;
        }
        if (modelFromBone.matrix().allFinite()) {
            pose[rule.bone] = modelFromParent.inverse() * modelFromBone;
        } else {
            state.reset();
        }
    }
}

}  // namespace rigtailor::source
