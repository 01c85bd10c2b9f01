#include "core/base/Numbers.h"
#include "core/spline/SolverSteps.h"

namespace rigtailor::spline {
namespace {

/// Clamps `scale`, so that its product along a long chain can be squared without float overflow.
Vector3d clampScale(const Vector3d& scale) {
    return scale.cwiseMax(1e-4).cwiseMin(1e4);
}

PosedControl applyControlPose(const SplineFrame& root, const ControlPose& pose, const AxisOrder& order) {
    return {root,
            {root.position + pose.offsetInModel, (root.rotation * eulerToQuaternion(pose.degrees, order)).normalized(),
             clampScale(root.scale.cwiseProduct(pose.scale))}};
}

/// Returns the control's local roll about the chain. The Euler angles of `pose` determine the number of revolutions.
double computeLocalRoll(const auto& rest, const PosedControl& posed, const ControlPose& pose) {
    if (pose.degrees.isZero()) {
        return 0;
    }
    const Vector3d localTangent = rest.frame.rotation.conjugate() * rest.heading.tangent;
    return computeNearestTwistAngle(posed.root.rotation.conjugate() * posed.frame.rotation, localTangent,
                                    toRadians(pose.degrees.dot(localTangent)));
}

/// Transforms `offset` from a control's `rest` frame to its `posed` frame.
Vector3d transformOffset(const SplineFrame& rest, const SplineFrame& posed, const Vector3d& offset) {
    return posed.rotation * (rest.rotation.conjugate() * offset).cwiseProduct(posed.scale);
}

Vector3d transformPoint(const SplineFrame& rest, const SplineFrame& posed, const Vector3d& point) {
    return posed.position + transformOffset(rest, posed, point - rest.position);
}

/// Returns the frame of `child` after its parent moves from `rest` to `posed`.
SplineFrame transformChildFrame(const SplineFrame& rest, SplineFrame posed, const SplineFrame& child,
                                bool inheritsScale) {
    if (!inheritsScale) {
        posed.scale.setOnes();
    }
    return {transformPoint(rest, posed, child.position), posed.rotation * rest.rotation.conjugate() * child.rotation,
            posed.scale};
}

void updateIkCurve(const SplineRig& rig, SplineSolution& solution) {
    const std::vector<PosedControl>& controls = solution.controls.ik;
    std::vector<Vector3d>& points = solution.ikCurve.points;
    points.resize(rig.ikCurve.points.size());
    for (size_t point = 0; point < points.size(); ++point) {
        points[point] = transformPoint(rig.ik[point / 2].frame, controls[point / 2].frame, rig.ikCurve.points[point]);
    }
    const RestIkControl& tip = rig.ik.back();
    solution.endDirection =
        normalizeOrDefault(points.back() - points[points.size() - 2],
                           controls.back().frame.rotation * (tip.frame.rotation.conjugate() * tip.heading.tangent));
    for (size_t index = 0; index + 1 < controls.size(); ++index) {
        const Vector3d& current = controls[index].frame.position;
        const Vector3d& next = controls[index + 1].frame.position;
        const double distance = (next - current).norm();
        if (distance < rig.ik[index].minTangentDistance - lengthEpsilon) {
            const double ratio = distance / rig.ik[index].minTangentDistance;
            points[2 * index + 1] = current + (points[2 * index + 1] - current) * ratio;
            points[2 * index + 2] = next + (points[2 * index + 2] - next) * ratio;
        }
    }
}

}  // namespace

void poseFkControls(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution) {
    const SplineOptions& options = rig.options;
    std::vector<PosedControl>& controls = solution.controls.fk;
    std::vector<Vector3d>& points = solution.fkCurve.points;
    controls.resize(rig.fk.size());
    points.resize(rig.fk.size());
    double roll = 0;
    for (size_t index = 0; index < controls.size(); ++index) {
        const RestFkControl& rest = rig.fk[index];
        const SplineFrame root = index == 0 ? rest.frame
                                            : transformChildFrame(rig.fk[index - 1].frame, controls[index - 1].frame,
                                                                  rest.frame, options.inheritsScale);
        const ControlPose controlPose = pose.getControl(ControlKind::Fk, index);
        controls[index] = applyControlPose(root, controlPose, options.getAxisOrder());
        roll += computeLocalRoll(rest, controls[index], controlPose);
        controls[index].roll = roll;
        points[index] = controls[index].frame.position;
    }
    if (options.easing == FkEasing::In || options.easing == FkEasing::InOut) {
        points[1] = transformPoint(rig.fk.front().frame, controls.front().frame, rig.fkCurve.points[1]);
    }
    if (options.easing == FkEasing::Out || options.easing == FkEasing::InOut) {
        const size_t point = points.size() - 2;
        points[point] = transformPoint(rig.fk.back().frame, controls.back().frame, rig.fkCurve.points[point]);
    }
}

void poseIkControls(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution) {
    const SplineOptions& options = rig.options;
    if (!options.ikKeepsParameter) {
        solution.arcLengths.measureCurve(solution.fkCurve);
    }
    solution.controls.ik.resize(rig.ik.size());
    for (size_t index = 0; index < rig.ik.size(); ++index) {
        const RestIkControl& rest = rig.ik[index];
        const PosedControl& parent = solution.controls.fk[rest.parentControlIndex];
        const CurvePoint point = solution.fkCurve.evaluate(
            options.ikKeepsParameter ? rest.parameter : solution.arcLengths.toParameter(rest.arcFraction));
        const Quaterniond inherited =
            parent.frame.rotation * rig.fk[rest.parentControlIndex].frame.rotation.conjugate();
        const Quaterniond rotation = applySwing(
            inherited, rest.heading,
            normalizeOrDefault(point.velocity + inherited * rest.velocityBias, inherited * rest.heading.tangent));
        const SplineFrame root{point.position, rotation * rest.frame.rotation,
                               options.inheritsScale ? parent.frame.scale : Vector3d(1, 1, 1)};
        const ControlPose controlPose = pose.getControl(ControlKind::Ik, index);
        PosedControl& control = solution.controls.ik[index];
        control = applyControlPose(root, controlPose, options.getAxisOrder());
        control.roll = parent.roll + computeLocalRoll(rest, control, controlPose);
    }
    updateIkCurve(rig, solution);
}

[[gnu::flatten]] void poseTweakers(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution) {
    std::vector<PosedControl>& controls = solution.controls.tweak;
    controls.resize(rig.getControlCount(ControlKind::Tweak));
    solution.joints = solution.untweakedJoints;
    const SplineOptions& options = rig.options;
    const Quaterniond flip = getControlFlip(options);
    SplineFrame previous;
    for (size_t index = 0; index < controls.size(); ++index) {
        SplineFrame& joint = solution.joints[index];
        const SplineFrame rest{joint.position, joint.rotation * flip};
        const bool isChained = index > 0 && options.tweakers == Tweakers::Chained;
        const SplineFrame root =
            isChained ? transformChildFrame(previous, controls[index - 1].frame, rest, options.inheritsScale) : rest;
        controls[index] = applyControlPose(root, pose.getControl(ControlKind::Tweak, index), options.getAxisOrder());
        const SplineFrame& tweaked = controls[index].frame;
        joint = {tweaked.position, tweaked.rotation * flip.conjugate(), joint.scale.cwiseProduct(tweaked.scale)};
        previous = rest;
    }
}

}  // namespace rigtailor::spline
