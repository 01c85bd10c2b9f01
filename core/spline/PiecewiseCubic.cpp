#include "core/spline/PiecewiseCubic.h"

namespace rigtailor::spline {

void PiecewiseCubic::setCurve(const BSpline& curve) {
    const int spans = curve.spanCount();
    m_polynomials.resize(spans);
    for (int span = 0; span < spans; ++span) {
        // Hermite form: the positions and velocities at both ends determine the cubic.
        const CurvePoint from = curve.evaluateSpan(span, 0);
        const CurvePoint to = curve.evaluateSpan(span, 1);
        const Vector3d chord = to.position - from.position;
        const Vector3d startTangent = from.velocity / spans;
        const Vector3d endTangent = to.velocity / spans;
        m_polynomials[span] = {from.position, startTangent, 3 * chord - 2 * startTangent - endTangent,
                               startTangent + endTangent - 2 * chord};
    }
}

}  // namespace rigtailor::spline
