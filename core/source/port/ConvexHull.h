#pragma once

#include "core/math/Transform.h"

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace rigtailor::source {

/// A closed convex polyhedron.
struct ConvexHull {
    std::vector<Vector3d> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;  ///< Counterclockwise from outside.
    std::vector<Eigen::Hyperplane<double, 3>> planes;     ///< Of the non-degenerate triangles; normals point outward.

    /// Returns the plane with the largest signed distance to `point`, which is negative if `point` is inside.
    const Eigen::Hyperplane<double, 3>& findNearestPlane(const Vector3d& point) const;
};

/// Returns the hull of the extreme `points` in 42 directions, so it has at most 42 vertices. Returns `std::nullopt` if
/// their standard deviation in some direction is below `minThickness`, which must be positive.
std::optional<ConvexHull> fitConvexHull(std::span<const Vector3d> points, double minThickness);

}  // namespace rigtailor::source
