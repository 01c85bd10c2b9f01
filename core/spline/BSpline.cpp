#include "core/spline/BSpline.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <array>
#include <cmath>

namespace rigtailor::spline {
namespace {

constexpr int stepsPerSpan = 32;

int findSpan(const BSpline& curve, double parameter) {
    return std::clamp(static_cast<int>(parameter * curve.spanCount()), 0, curve.spanCount() - 1);
}

/// The basis function values of one span, and their derivatives with respect to the parameter.
struct SpanWeights {
    std::array<double, 4> position{1, 0, 0, 0};
    std::array<double, 4> velocity{};
};

/// Raises `weights` from `Degree` - 1 to `Degree` by the Cox-de Boor recurrence. `knotParameter` is in spans.
template <int Degree>
inline void raiseDegree(SpanWeights& weights, double knotParameter, int span, int spans) {
    static constexpr std::array<double, 4> reciprocals{0, 1, 1.0 / 2, 1.0 / 3};
    double saved = 0;
    double savedRate = 0;
#pragma GCC unroll 3
    for (int index = 0; index < Degree; ++index) {
        const int low = std::max(span + index + 1 - Degree, 0);
        const int high = std::min(span + index + 1, spans);
        const double basis = weights.position[index] * reciprocals[high - low];
        const double rate = basis * (Degree * spans);
        weights.position[index] = saved + basis * (high - knotParameter);
        weights.velocity[index] = savedRate - rate;
        saved = basis * (knotParameter - low);
        savedRate = rate;
    }
    weights.position[Degree] = saved;
    weights.velocity[Degree] = savedRate;
}

inline SpanWeights computeSpanWeights(const BSpline& curve, double knotParameter, int span) {
    const int spans = curve.spanCount();
    SpanWeights weights;
    raiseDegree<1>(weights, knotParameter, span, spans);
    if (curve.degree() > 1) {
        raiseDegree<2>(weights, knotParameter, span, spans);
    }
    if (curve.degree() > 2) {
        raiseDegree<3>(weights, knotParameter, span, spans);
    }
    return weights;
}

}  // namespace

CurvePoint BSpline::evaluate(double parameter) const {
    const int span = findSpan(*this, parameter);
    return evaluateSpan(span, parameter * spanCount() - span);
}

CurvePoint BSpline::evaluateSpan(int span, double t) const {
    const SpanWeights weights = computeSpanWeights(*this, span + t, span);
    // Sum relative to the span's first point, so that coincident points give an exact position and zero velocity.
    CurvePoint point{points[span], Vector3d::Zero()};
    for (int index = 1; index <= degree(); ++index) {
        const Vector3d offset = points[span + index] - points[span];
        point.position += offset * weights.position[index];
        point.velocity += offset * weights.velocity[index];
    }
    return point;
}

double BSpline::findNearestParameter(const Vector3d& target, double from, double to) const {
    int steps = std::max(8, static_cast<int>((to - from) * spanCount() * stepsPerSpan));
    double best = from;
    while (to - from > 1e-9) {
        const double step = (to - from) / steps;
        double minSquaredDistance = std::numeric_limits<double>::infinity();
        for (int index = 0; index <= steps; ++index) {
            if (const double squaredDistance = (evaluate(from + index * step).position - target).squaredNorm();
                squaredDistance < minSquaredDistance) {
                minSquaredDistance = squaredDistance;
                best = from + index * step;
            }
        }
        from = std::max(from, best - step);
        to = std::min(to, best + step);
        steps = 8;
    }
    return best;
}

std::pair<double, double> BSpline::getSupport(int point) const {
    const double spans = spanCount();
    return {std::max(point - degree(), 0) / spans, std::min((point + 1) / spans, 1.0)};
}

BSpline fitBSpline(std::span<const Vector3d> samples, int pointCount) {
    BSpline curve{std::vector<Vector3d>(pointCount, samples.front())};
    curve.points.back() = samples.back();
    const Vector3d chord = samples.back() - samples.front();
    const int freeCount = pointCount - 2;
    Eigen::MatrixXd normalMatrix = Eigen::MatrixXd::Zero(freeCount, freeCount);
    Eigen::MatrixXd rightHandSide = Eigen::MatrixXd::Zero(freeCount, 3);
    for (size_t sample = 0; sample < samples.size(); ++sample) {
        const double parameter = static_cast<double>(sample) / static_cast<double>(samples.size() - 1);
        const int span = findSpan(curve, parameter);
        const std::array<double, 4> weights = computeSpanWeights(curve, parameter * curve.spanCount(), span).position;
        const double lastWeight = span == curve.spanCount() - 1 ? weights[curve.degree()] : 0;
        const Vector3d residual = samples[sample] - samples.front() - chord * lastWeight;
        const int first = std::max(span, 1);
        const int last = std::min(span + curve.degree(), freeCount);
        for (int row = first; row <= last; ++row) {
            rightHandSide.row(row - 1) += weights[row - span] * residual.transpose();
            for (int column = first; column <= last; ++column) {
                normalMatrix(row - 1, column - 1) += weights[row - span] * weights[column - span];
            }
        }
    }
    const Eigen::MatrixXd solved = normalMatrix.llt().solve(rightHandSide);
    for (int point = 0; point < freeCount; ++point) {
        curve.points[point + 1] += solved.row(point).transpose();
    }
    return curve;
}

}  // namespace rigtailor::spline
