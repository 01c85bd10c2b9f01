#include "core/spline/ArcLengthTable.h"

#include "core/math/SegmentParameter.h"

namespace rigtailor::spline {

[[gnu::flatten]] void ArcLengthTable::measureCurve(const BSpline& curve) {
    constexpr int samplesPerSpan = 32;
    m_curve.setCurve(curve);
    const int steps = m_curve.spanCount() * samplesPerSpan;
    m_lengths.resize(steps + 1);
    double length = 0;
    Vector3d previous = curve.points.front();
    for (int step = 1; step <= steps; ++step) {
        const Vector3d position = m_curve.evaluate(static_cast<double>(step) / steps).position;
        length += (position - previous).norm();
        m_lengths[step] = length;
        previous = position;
    }
}

double ArcLengthTable::toArcFraction(double parameter) const {
    const SegmentParameter segment = findUniformSegment(parameter, m_lengths.size());
    return length() > 0 ? interpolateValues(m_lengths, segment) / length() : parameter;
}

double ArcLengthTable::toParameter(double arcFraction) const {
    const auto [index, fraction] = findSegment(m_lengths, arcFraction * length());
    const auto steps = static_cast<double>(m_lengths.size() - 1);
    return length() > 0 ? (static_cast<double>(index) + fraction) / steps : arcFraction;
}

}  // namespace rigtailor::spline
