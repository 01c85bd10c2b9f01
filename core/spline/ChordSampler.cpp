#include "core/spline/ChordSampler.h"

#include "core/spline/SplineFrame.h"

#include <cmath>

namespace rigtailor::spline {
namespace {

constexpr int samplesPerSpan = 12;

/// Minimum ratio of stride growth to arc length; reached when the curve bends about 90 degrees within a stride.
constexpr double minStrideRatio = 0.7;

/// Returns the parameter at which `curve` is at distance `length` from `origin`. `low` and `high` must bracket the
/// root, with `low` inside the sphere. Uses Newton's method with a bisection fallback.
double findSphereCrossing(const PiecewiseCubic& curve, const Vector3d& origin, double length, double low, double high) {
    double parameter = (low + high) / 2;
    for (int iteration = 0; iteration < 48; ++iteration) {
        const CurvePoint point = curve.evaluate(parameter);
        const Vector3d offset = point.position - origin;
        const double distance = offset.norm();
        if (std::abs(distance - length) <= length * 1e-8) {
            break;
        }
        (distance < length ? low : high) = parameter;
        const double estimate = parameter - (distance - length) * distance / offset.dot(point.velocity);
        parameter = estimate > low && estimate < high ? estimate : (low + high) / 2;
    }
    return parameter;
}

}  // namespace

[[gnu::flatten]] void ChordSampler::setCurve(const BSpline& curve) {
    m_curve.setCurve(curve);
    const int count = m_curve.spanCount() * samplesPerSpan;
    m_samples.resize(count);
    for (int index = 0; index < count; ++index) {
        m_samples[index] = sampleCurve((index + 1.0) / count);
    }
}

std::vector<CurveSample>::const_iterator ChordSampler::findNextSample(const CurveSample& sample) const {
    return std::ranges::upper_bound(m_samples, sample.parameter, {}, &CurveSample::parameter);
}

double ChordSampler::measureStride(const CurveSample& from, const CurveSample& to) const {
    double stride = 0;
    double distance = 0;
    CurveSample previous = from;
    for (auto sample = findNextSample(from); sample != m_samples.end() && previous.parameter < to.parameter; ++sample) {
        const CurveSample& current = to.parameter < sample->parameter ? to : *sample;
        const double fraction = (current.parameter - previous.parameter) / (sample->parameter - previous.parameter);
        const double nextDistance = (current.position - from.position).norm();
        stride += std::max(nextDistance - distance,
                           minStrideRatio * fraction * (sample->position - previous.position).norm());
        distance = nextDistance;
        previous = current;
    }
    return stride;
}

[[gnu::flatten]] CurveSample ChordSampler::advanceByStride(const Vector3d& endDirection, const CurveSample& from,
                                                           double stride) const {
    if (stride <= lengthEpsilon) {
        return from;
    }
    double distance = 0;
    CurveSample previous = from;
    for (auto sample = findNextSample(from); sample != m_samples.end(); ++sample) {
        const double nextDistance = (sample->position - from.position).norm();
        const double minIncrement = minStrideRatio * (sample->position - previous.position).norm();
        if (const double increment = std::max(nextDistance - distance, minIncrement); increment < stride) {
            stride -= increment;
            distance = nextDistance;
            previous = *sample;
            continue;
        }
        const double end = sample->parameter;
        double parameter = minIncrement > stride ? std::lerp(previous.parameter, end, stride / minIncrement) : end;
        const bool isReached = nextDistance - distance >= stride;
        if (isReached || (sampleCurve(parameter).position - from.position).norm() >= distance + stride) {
            parameter = std::min(parameter, findSphereCrossing(m_curve, from.position, distance + stride,
                                                               previous.parameter, isReached ? end : parameter));
        }
        return sampleCurve(parameter);
    }
    const double projection = (previous.position - from.position).dot(endDirection);
    const double extrapolation = std::min(
        std::sqrt(projection * projection + stride * (2 * distance + stride)) - projection, stride / minStrideRatio);
    return {previous.parameter + extrapolation, previous.position + endDirection * extrapolation};
}

}  // namespace rigtailor::spline
