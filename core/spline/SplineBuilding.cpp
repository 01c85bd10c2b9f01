#include "core/spline/ArcLengthTable.h"
#include "core/spline/ChordSampler.h"
#include "core/spline/SplineRig.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::spline {
namespace {

constexpr double maxFitErrorRatio = 0.01;

/// Returns the parameter nearest to each of `targets`, ascending from 0 to 1 even if `curve` reverses direction.
/// `getSearchRange` maps a target's index to the parameter range to search.
std::vector<double> findOrderedParameters(const BSpline& curve, std::span<const Vector3d> targets,
                                          const auto& getSearchRange) {
    const int last = static_cast<int>(targets.size()) - 1;
    const double minStep = 0.02 / last;
    std::vector<double> parameters{0};
    for (int index = 1; index < last; ++index) {
        const auto [from, to] = getSearchRange(index);
        const double lowest = parameters.back() + minStep;
        const double highest = std::max(lowest, 1 - (last - index) * minStep);
        parameters.push_back(curve.findNearestParameter(targets[index], std::clamp(from, lowest, highest),
                                                        std::clamp(to, lowest, highest)));
    }
    parameters.push_back(1);
    return parameters;
}

template <class Control>
std::vector<double> getArcFractions(const std::vector<Control>& controls) {
    return controls | std::views::transform(&Control::arcFraction) | std::ranges::to<std::vector>();
}

void addFkControls(SplineRig& rig, std::span<const ChainHeading> headings, const ArcLengthTable& arcLengths) {
    const std::vector<double> parameters = findOrderedParameters(
        rig.fkCurve, rig.fkCurve.points, [&](int point) { return rig.fkCurve.getSupport(point); });
    for (size_t index = 0; index < headings.size(); ++index) {
        const SplineFrame& joint = rig.chain.joints[index];
        const bool isCopied = rig.options.orientation == ControlOrientation::Copy;
        const Quaterniond rotation = isCopied ? joint.rotation : headingToRotation(headings[index], rig.options);
        const SplineFrame frame{joint.position, rotation * getControlFlip(rig.options)};
        rig.fk.push_back({frame, headings[index], arcLengths.toArcFraction(parameters[index])});
    }
}

struct IkFit {
    BSpline curve;
    std::vector<double> fkParameters;  ///< The FK parameters at uniform steps of the IK parameter.
    double maxError = 0;
    double lengthError = 0;
};

IkFit fitIkCurve(const SplineRig& rig, const ArcLengthTable& arcLengths, bool usesArcLength) {
    const int pointCount = 2 * rig.options.ikCount;
    const int steps = 8 * std::max(pointCount, static_cast<int>(rig.fk.size()));
    IkFit fit;
    std::vector<Vector3d> samples;
    for (int step = 0; step <= steps; ++step) {
        const double t = static_cast<double>(step) / steps;
        fit.fkParameters.push_back(usesArcLength ? arcLengths.toParameter(t) : t);
        samples.push_back(rig.fkCurve.evaluate(fit.fkParameters.back()).position);
    }
    fit.curve = fitBSpline(samples, pointCount);
    const double window = 1.0 / fit.curve.spanCount();
    for (int step = 0; step <= steps; ++step) {
        const double t = static_cast<double>(step) / steps;
        const double nearest =
            fit.curve.findNearestParameter(samples[step], std::max(0.0, t - window), std::min(1.0, t + window));
        fit.maxError = std::max(fit.maxError, (fit.curve.evaluate(nearest).position - samples[step]).norm());
    }
    fit.lengthError = std::abs(ArcLengthTable(fit.curve).length() - rig.length);
    return fit;
}

/// Fits the IK curve of `rig` by FK parameter and by arc length, and returns the fit with the smaller error.
IkFit selectIkFit(const SplineRig& rig, const ArcLengthTable& arcLengths) {
    IkFit parametricFit = fitIkCurve(rig, arcLengths, false);
    IkFit arcLengthFit = fitIkCurve(rig, arcLengths, true);
    const bool prefersArcLength = arcLengthFit.maxError + arcLengthFit.lengthError <
                                  parametricFit.maxError + parametricFit.lengthError - 1e-4 * rig.length;
    return std::move(prefersArcLength ? arcLengthFit : parametricFit);
}

/// Returns the index of the last FK control at or before `arcFraction`.
size_t findParentControl(std::span<const double> fkArcFractions, double arcFraction) {
    return std::ranges::upper_bound(fkArcFractions, arcFraction + 1e-5) - fkArcFractions.begin() - 1;
}

/// Returns the rotation that aligns `control` with `direction`.
Quaterniond computeControlSwing(const RestFkControl& control, const Vector3d& direction) {
    return computeShortestArc(control.heading.tangent, direction, control.heading.up);
}

void addIkControls(SplineRig& rig, const IkFit& fit, const ArcLengthTable& arcLengths) {
    const std::vector<Vector3d>& points = rig.ikCurve.points;
    std::vector<Vector3d> midpoints;
    for (size_t point = 0; point < points.size(); point += 2) {
        midpoints.emplace_back((points[point] + points[point + 1]) / 2);
    }
    const auto toFkParameter = [&](double parameter) {
        return interpolateValues(fit.fkParameters, findUniformSegment(parameter, fit.fkParameters.size()));
    };
    const auto getSearchRange = [&](int control) {
        return std::pair(toFkParameter(rig.ikCurve.getSupport(2 * control + 1).first),
                         toFkParameter(rig.ikCurve.getSupport(2 * control).second));
    };
    const std::vector<double> fkArcFractions = getArcFractions(rig.fk);
    for (const double parameter : findOrderedParameters(rig.fkCurve, midpoints, getSearchRange)) {
        const CurvePoint point = rig.fkCurve.evaluate(parameter);
        RestIkControl control{.parameter = parameter, .arcFraction = arcLengths.toArcFraction(parameter)};
        control.parentControlIndex = findParentControl(fkArcFractions, control.arcFraction);
        const RestFkControl& parent = rig.fk[control.parentControlIndex];
        if (const double minSpeed = 1e-3 * rig.length; point.velocity.norm() < minSpeed) {
            control.velocityBias = parent.heading.tangent * minSpeed - point.velocity;
        }
        const Vector3d tangent = (point.velocity + control.velocityBias).normalized();
        const Quaterniond swing = computeControlSwing(parent, tangent);
        control.frame = {point.position, swing * parent.frame.rotation};
        control.heading = {tangent, swing * parent.heading.up};
        rig.ik.push_back(control);
    }
    for (size_t index = 0; index + 1 < rig.ik.size(); ++index) {
        const Vector3d& current = rig.ik[index].frame.position;
        const Vector3d& next = rig.ik[index + 1].frame.position;
        const double tangents = (points[2 * index + 1] - current).norm() + (points[2 * index + 2] - next).norm();
        rig.ik[index].minTangentDistance = std::min((next - current).norm(), tangents * 1.1);
    }
}

void spaceJoints(SplineRig& rig, const ArcLengthTable& arcLengths) {
    const int count = rig.options.jointCount > 0 ? rig.options.jointCount : 2 * static_cast<int>(rig.fk.size()) - 1;
    const std::vector<double> fkArcFractions = getArcFractions(rig.fk);
    const std::vector<double> ikArcFractions = getArcFractions(rig.ik);
    for (int index = 0; index < count; ++index) {
        double arcFraction = static_cast<double>(index) / (count - 1);
        if (rig.options.spacing == JointSpacing::Parametric) {
            arcFraction = arcLengths.toArcFraction(arcFraction);
        } else if (rig.options.spacing == JointSpacing::Controls) {
            arcFraction = interpolateValues(fkArcFractions, findUniformSegment(arcFraction, fkArcFractions.size()));
        }
        rig.jointArcFractions.push_back(arcFraction);
        rig.joints.push_back({.frame = {rig.fkCurve.evaluate(arcLengths.toParameter(arcFraction)).position},
                              .fkSegment = findSegment(fkArcFractions, arcFraction),
                              .ikSegment = findSegment(ikArcFractions, arcFraction)});
    }
    for (RestIkControl& control : rig.ik) {
        control.joint = findSegment(rig.jointArcFractions, control.arcFraction).index;
    }
    rig.ik.back().joint = rig.joints.size() - 1;
}

void orientJoints(SplineRig& rig) {
    const std::vector<double> fkArcFractions = getArcFractions(rig.fk);
    for (size_t index = 0; index < rig.joints.size(); ++index) {
        RestJoint& joint = rig.joints[index];
        const RestFkControl& parent = rig.fk[findParentControl(fkArcFractions, rig.jointArcFractions[index])];
        const Vector3d step =
            rig.joints[std::min(index + 1, rig.joints.size() - 1)].frame.position - joint.frame.position;
        const Vector3d tangent = normalizeOrDefault(step, parent.heading.tangent);
        const auto computeUp = [&](const RestFkControl& control) -> Vector3d {
            return computeControlSwing(control, tangent) * control.heading.up;
        };
        const auto [before, fraction] = joint.fkSegment;
        const Vector3d up = computeUp(rig.fk[before]) * (1 - fraction) + computeUp(rig.fk[before + 1]) * fraction;
        joint.length = step.norm();
        joint.heading = {tangent, normalizeOrDefault(up, computeUp(parent))};
        joint.frame.rotation =
            rig.options.orientation == ControlOrientation::Copy
                ? computeControlSwing(parent, tangent) * parent.frame.rotation * getControlFlip(rig.options).conjugate()
                : headingToRotation(joint.heading, rig.options);
    }
}

void bindJointsToIkCurve(SplineRig& rig) {
    const ArcLengthTable arcLengths(rig.ikCurve);
    for (const double arcFraction : rig.jointArcFractions) {
        rig.jointParameters.push_back(arcLengths.toParameter(arcFraction));
    }
    ChordSampler sampler;
    sampler.setCurve(rig.ikCurve);
    ChainHeading transported = rig.ik.front().heading;
    for (size_t index = 0; index < rig.joints.size(); ++index) {
        RestJoint& joint = rig.joints[index];
        const CurvePoint point = rig.ikCurve.evaluate(rig.jointParameters[index]);
        Vector3d tangent = normalizeOrDefault(point.velocity, rig.ik.back().heading.tangent);
        if (index + 1 < rig.joints.size()) {
            const double nextParameter = rig.jointParameters[index + 1];
            const CurveSample next{nextParameter, rig.ikCurve.evaluate(nextParameter).position};
            const Vector3d chord = next.position - point.position;
            joint.stride = sampler.measureStride({rig.jointParameters[index], point.position}, next);
            joint.chord = chord.norm();
            tangent = normalizeOrDefault(chord, transported.tangent);
        }
        const Vector3d up = computeShortestArc(transported.tangent, tangent, transported.up) * transported.up;
        transported = {tangent, (up - tangent * tangent.dot(up)).normalized()};
        joint.chordHeading = transported;
        joint.offset = joint.frame.position - point.position;
    }
}

void reportFitWarnings(const SplineRig& rig, const SourceLocation& location, Diagnostics& diagnostics) {
    if (rig.maxFitError > maxFitErrorRatio * rig.length) {
        diagnostics.push_back(
            makeWarning("spline.coarse", location,
                        "With {} IK controls the IK curve deviates from the FK curve by {:.1f}% of its length, so the "
                        "joints will follow the controls loosely. Add IK controls ('iks').",
                        rig.ik.size(), 100 * rig.maxFitError / rig.length));
    }
    Vector3d localTangentSum = Vector3d::Zero();
    for (const RestJoint& joint : rig.joints) {
        localTangentSum += (joint.frame.rotation.conjugate() * joint.heading.tangent).cwiseAbs();
    }
    int axis = 0;
    if (localTangentSum.maxCoeff(&axis) > localTangentSum[rig.options.aimAxis] * 1.01) {
        diagnostics.push_back(
            makeWarning("spline.aim-across", location,
                        "The copied rotations have {0} along the chain, but Aim axis ('aim') is {1}, so squash would "
                        "act on the wrong axes. Set it to {0}.",
                        "xyz"[axis], "xyz"[rig.options.aimAxis]));
    }
}

}  // namespace

Result<SplineRig> buildSplineRig(const SplineOptions& options, const Skeleton* skeleton, const SourceLocation& location,
                                 Diagnostics& diagnostics) {
    SplineRig rig{options};
    RT_TRY(rig.chain, buildChainTemplate(options, skeleton, location));
    const size_t minJointCount = options.easing == FkEasing::InOut ? 4 : 3;
    if (options.easing != FkEasing::Off && rig.chain.joints.size() < minJointCount) {
        return makeError("spline.easing", location,
                         "FK easing ('fk_easing') needs {} FK controls, but the chain has {}. Add some, or disable it.",
                         minJointCount, rig.chain.joints.size());
    }
    std::ranges::transform(rig.chain.joints, std::back_inserter(rig.fkCurve.points), &SplineFrame::position);
    const ArcLengthTable arcLengths(rig.fkCurve);
    rig.length = arcLengths.length();
    addFkControls(rig, computeChainHeadings(rig.chain, options, location, diagnostics), arcLengths);

    const IkFit fit = selectIkFit(rig, arcLengths);
    rig.ikCurve = fit.curve;
    rig.maxFitError = fit.maxError;
    addIkControls(rig, fit, arcLengths);

    spaceJoints(rig, arcLengths);
    orientJoints(rig);
    bindJointsToIkCurve(rig);
    reportFitWarnings(rig, location, diagnostics);
    return rig;
}

}  // namespace rigtailor::spline
