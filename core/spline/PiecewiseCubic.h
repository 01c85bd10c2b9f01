#pragma once

#include "core/spline/BSpline.h"

#include <algorithm>
#include <array>

namespace rigtailor::spline {

/// A `BSpline` as one polynomial per span. It evaluates to the same points several times faster.
class PiecewiseCubic {
public:
    /// Does not allocate if `curve` has no more points than the previous one.
    void setCurve(const BSpline& curve);

    int spanCount() const { return static_cast<int>(m_polynomials.size()); }

    CurvePoint evaluate(double parameter) const {
        const double knotParameter = parameter * spanCount();
        const int span = std::clamp(static_cast<int>(knotParameter), 0, spanCount() - 1);
        const double t = knotParameter - span;
        const auto& [start, linear, quadratic, cubic] = m_polynomials[span];
        return {start + (linear + (quadratic + cubic * t) * t) * t,
                (linear + (2 * quadratic + cubic * (3 * t)) * t) * spanCount()};
    }

private:
    std::vector<std::array<Vector3d, 4>> m_polynomials;  ///< Coefficients of ascending powers of the local parameter.
};

}  // namespace rigtailor::spline
