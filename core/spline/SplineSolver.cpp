#include "core/spline/SplineSolver.h"

#include "core/spline/SolverSteps.h"

namespace rigtailor::spline {
namespace {

/// Bounds the squash of a zero-length bone.
constexpr double minLengthScale = 0.01;

Quaterniond getIkRotation(const SplineRig& rig, const SplineSolution& solution, size_t control) {
    return solution.controls.ik[control].frame.rotation * rig.ik[control].frame.rotation.conjugate();
}

Vector3d computeEndDirection(const SplineSolution& solution, const Vector3d& fallback) {
    const double parameter = solution.links.back().sample.parameter;
    return parameter < 1 - 1e-9 ? normalizeOrDefault(solution.ikCurve.evaluate(parameter).velocity, fallback)
                                : solution.endDirection;
}

/// Parallel-transports the first IK control's rotation from chord to chord, so that adjacent links cannot flip.
void transportRotation(const SplineRig& rig, SplineSolution& solution) {
    std::vector<CurveLink>& links = solution.links;
    Quaterniond rotation = getIkRotation(rig, solution, 0);
    const ChainHeading* previousHeading = &rig.ik.front().heading;
    for (size_t index = 0; index < links.size(); ++index) {
        const ChainHeading& rest = rig.joints[index].chordHeading;
        const Vector3d previous = rotation * previousHeading->tangent;
        const Vector3d direction =
            index + 1 < links.size()
                ? normalizeOrDefault(links[index + 1].sample.position - links[index].sample.position, previous)
                : computeEndDirection(solution, previous);
        const Quaterniond restBend = computeShortestArc(previousHeading->tangent, rest.tangent, previousHeading->up);
        const Quaterniond bend = computeShortestArc(previous, direction, rotation * previousHeading->up);
        rotation = (bend * rotation * restBend.conjugate()).normalized();
        links[index].rotation = rotation;
        previousHeading = &rest;
    }
}

/// Adds the roll that aligns the transported rotation with each IK control, interpolated over the links between them.
void distributeRoll(const SplineRig& rig, SplineSolution& solution) {
    const std::vector<PosedControl>& controls = solution.controls.ik;
    std::vector<double>& rolls = solution.ikRolls;
    rolls.assign(controls.size(), 0);
    for (size_t control = 1; control < controls.size(); ++control) {
        const size_t joint = rig.ik[control].joint;
        const double expected = rolls[control - 1] + controls[control].roll - controls[control - 1].roll;
        const Quaterniond delta = solution.links[joint].rotation.conjugate() * getIkRotation(rig, solution, control);
        rolls[control] = computeNearestTwistAngle(delta, rig.joints[joint].chordHeading.tangent, expected);
    }
    for (size_t index = 0; index < rig.joints.size(); ++index) {
        const RestJoint& rest = rig.joints[index];
        solution.links[index].rotation *=
            Quaterniond(Eigen::AngleAxisd(interpolateValues(rolls, rest.ikSegment), rest.chordHeading.tangent));
    }
}

/// Returns the joint's point on the curve, plus its rest offset from the curve.
Vector3d computeJointTarget(const RestJoint& rest, const CurveLink& link) {
    return link.sample.position + link.rotation * rest.offset * std::min(link.lengthScale, 1.0);
}

Vector3d computeJointScale(const SplineRig& rig, const SplinePose& pose, const SplineSolution& solution, size_t joint,
                           double lengthScale) {
    const auto [before, fraction] = rig.joints[joint].fkSegment;
    const std::vector<PosedControl>& fk = solution.controls.fk;
    Vector3d thickness = fk[before].frame.scale * (1 - fraction) + fk[before + 1].frame.scale * fraction;
    thickness[rig.options.aimAxis] = 1;
    return thickness.cwiseProduct(computeStretchScale(lengthScale, pose.squash, rig.options.aimAxis));
}

double computeJointTwist(const SplineRig& rig, const SplinePose& pose, size_t joint) {
    const double t = static_cast<double>(joint) / static_cast<double>(rig.joints.size() - 1);
    return toRadians(std::lerp(pose.baseTwistDegrees, pose.tipTwistDegrees + pose.twistDegrees, t));
}

/// Computes the untweaked joint frames. `pose.stretch` weights the length change that offsets cause in a bend.
void computeJointFrames(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution) {
    const size_t count = rig.joints.size();
    solution.untweakedJoints.resize(count);
    Vector3d target = computeJointTarget(rig.joints[0], solution.links[0]);
    Vector3d position = target;
    double lengthScale = 1;
    for (size_t index = 0; index < count; ++index) {
        const RestJoint& rest = rig.joints[index];
        const CurveLink& link = solution.links[index];
        SplineFrame& joint = solution.untweakedJoints[index];
        Quaterniond rotation = link.rotation;
        joint.position = position;
        if (index + 1 < count) {
            const Vector3d next = computeJointTarget(rig.joints[index + 1], solution.links[index + 1]);
            const Vector3d direction = normalizeOrDefault(next - target, rotation * rest.heading.tangent);
            const double length = std::lerp(rest.length * link.lengthScale, (next - target).norm(), pose.stretch);
            rotation = applySwing(rotation, rest.heading, direction);
            lengthScale = rest.length > lengthEpsilon ? length / rest.length : 1;
            position += direction * length;
            target = next;
        }
        const Quaterniond twist(Eigen::AngleAxisd(computeJointTwist(rig, pose, index), rest.heading.tangent));
        joint.rotation = rotation * twist * rest.frame.rotation;
        joint.scale = computeJointScale(rig, pose, solution, index, lengthScale);
    }
}

}  // namespace

Vector3d computeStretchScale(double lengthScale, double squash, int aimAxis) {
    const double clamped = std::max(lengthScale, minLengthScale);
    Vector3d scale = Vector3d::Constant(std::lerp(1.0, 1 / std::sqrt(clamped), squash));
    scale[aimAxis] = clamped;
    return scale;
}

[[gnu::flatten]] void solveSpline(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution) {
    solution.stretch = pose.stretch;
    solution.squash = pose.squash;
    poseFkControls(rig, pose, solution);
    poseIkControls(rig, pose, solution);
    sampleIkCurve(rig, pose, solution);
    transportRotation(rig, solution);
    distributeRoll(rig, solution);
    computeJointFrames(rig, pose, solution);
    poseTweakers(rig, pose, solution);
}

SplineSolution solveSpline(const SplineRig& rig, const SplinePose& pose) {
    SplineSolution solution;
    solveSpline(rig, pose, solution);
    return solution;
}

}  // namespace rigtailor::spline
