#pragma once

#include "core/spline/PiecewiseCubic.h"

namespace rigtailor::spline {

/// Converts between a curve's parameter and its normalized arc length. They are equal for a zero-length curve.
class ArcLengthTable {
public:
    ArcLengthTable() = default;
    explicit ArcLengthTable(const BSpline& curve) { measureCurve(curve); }

    void measureCurve(const BSpline& curve);

    double length() const { return m_lengths.back(); }
    double toArcFraction(double parameter) const;
    double toParameter(double arcFraction) const;

private:
    PiecewiseCubic m_curve;
    std::vector<double> m_lengths;  ///< Cumulative arc lengths at uniform parameters.
};

}  // namespace rigtailor::spline
