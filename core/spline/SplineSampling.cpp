#include "core/spline/SolverSteps.h"

#include <cmath>

namespace rigtailor::spline {
namespace {

/// At a slide of 1, the bone at that end keeps this fraction of its length.
constexpr double minSlideScale = 0.25;

/// Returns the curve sample of `joint` at full stretch.
CurveSample computeStretchedSample(const SplineRig& rig, const ChordSampler& sampler, size_t joint, double slide) {
    double parameter = rig.jointParameters[joint];
    if (slide != 0) {
        const double arcFraction = rig.jointArcFractions[joint];
        const double slidFraction = arcFraction + slide * (1 - minSlideScale) * arcFraction * (1 - arcFraction);
        parameter = interpolateValues(rig.jointParameters, findSegment(rig.jointArcFractions, slidFraction));
    }
    return sampler.sampleCurve(parameter);
}

}  // namespace

void sampleIkCurve(const SplineRig& rig, const SplinePose& pose, SplineSolution& solution) {
    ChordSampler& sampler = solution.sampler;
    std::vector<CurveLink>& links = solution.links;
    links.resize(rig.joints.size());
    sampler.setCurve(solution.ikCurve);
    const double slide = pose.stretch > 0 ? pose.slide : 0;
    CurveSample stretched = computeStretchedSample(rig, sampler, 0, slide);
    links[0].sample = stretched;
    for (size_t joint = 0; joint + 1 < links.size(); ++joint) {
        const RestJoint& rest = rig.joints[joint];
        CurveLink& link = links[joint];
        const CurveSample next = computeStretchedSample(rig, sampler, joint + 1, slide);
        const double fullStride = sampler.measureStride(stretched, next);
        const double stride = std::lerp(rest.stride, fullStride, pose.stretch);
        // At rest and at full stretch, `next` is already the solution, so no search is needed.
        const bool isAtStretchedSample =
            link.sample.parameter == stretched.parameter && std::abs(fullStride - stride) <= 1e-9 * rig.length;
        const double chord = std::lerp(rest.chord, (next.position - stretched.position).norm(), pose.stretch);
        link.lengthScale = rest.chord > lengthEpsilon ? chord / rest.chord : 1;
        links[joint + 1] = {isAtStretchedSample ? next
                                                : sampler.advanceByStride(solution.endDirection, link.sample, stride),
                            link.lengthScale};
        stretched = next;
    }
}

}  // namespace rigtailor::spline
