#pragma once

#include "core/spline/PiecewiseCubic.h"

namespace rigtailor::spline {

struct CurveSample {
    double parameter = 0;  ///< Values above 1 extrapolate along the end tangent, in meters.
    Vector3d position = Vector3d::Zero();
};

/// Samples a curve by stride: the chord length from the start sample, made strictly increasing. In a tight bend the
/// chord length is not monotonic, so the sample at a given bone length would be discontinuous. The stride therefore
/// increases by at least a fixed fraction of the arc length.
class ChordSampler {
public:
    /// Must be called whenever `curve` changes.
    void setCurve(const BSpline& curve);

    CurveSample sampleCurve(double parameter) const { return {parameter, m_curve.evaluate(parameter).position}; }

    /// Returns the stride from `from` to `to`, which must be on the curve and in ascending parameter order.
    double measureStride(const CurveSample& from, const CurveSample& to) const;

    CurveSample advanceByStride(const Vector3d& endDirection, const CurveSample& from, double stride) const;

private:
    std::vector<CurveSample>::const_iterator findNextSample(const CurveSample& sample) const;

    PiecewiseCubic m_curve;
    std::vector<CurveSample> m_samples;  ///< Sampled at uniform parameter intervals.
};

}  // namespace rigtailor::spline
