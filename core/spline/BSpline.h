#pragma once

#include "core/math/Transform.h"

#include <Eigen/Core>

#include <span>
#include <vector>

namespace rigtailor::spline {

struct CurvePoint {
    Vector3d position;
    Vector3d velocity;  ///< The derivative with respect to the parameter.
};

/// A clamped uniform B-spline over [0, 1]. It is cubic if it has at least four points.
struct BSpline {
    std::vector<Vector3d> points;  ///< At least two control points.

    int degree() const { return std::min(3, static_cast<int>(points.size()) - 1); }
    int spanCount() const { return static_cast<int>(points.size()) - degree(); }

    CurvePoint evaluate(double parameter) const;

    /// `t` runs from 0 to 1 over `span`.
    CurvePoint evaluateSpan(int span, double t) const;

    /// Returns the parameter in [`from`, `to`] at which the curve is nearest to `target`.
    double findNearestParameter(const Vector3d& target, double from, double to) const;

    /// Returns the parameter range in which control point `point` influences the curve.
    std::pair<double, double> getSupport(int point) const;
};

/// Returns the least-squares curve with `pointCount` control points for `samples` at uniform parameters. It
/// interpolates the first and the last sample. Requires several samples per control point.
BSpline fitBSpline(std::span<const Vector3d> samples, int pointCount);

}  // namespace rigtailor::spline
