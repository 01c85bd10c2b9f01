#include "core/source/port/ConvexHull.h"

#include <Eigen/Eigenvalues>
#include <libqhull_r/libqhull_r.h>

#include <algorithm>
#include <map>
#include <memory>
#include <numbers>
#include <set>

namespace rigtailor::source {
namespace {

/// Returns the extreme points in the directions of a once-subdivided icosahedron's vertices, which are symmetric about
/// each coordinate plane. The directions are stretched with the bounds, so that a long limb keeps its cross section.
std::vector<Vector3d> selectExtremePoints(std::span<const Vector3d> points) {
    constexpr double phi = std::numbers::phi;
    Eigen::AlignedBox3d bounds;
    std::ranges::for_each(points, [&](const Vector3d& point) { bounds.extend(point); });
    std::set<std::array<double, 3>> directions;
    for (const Vector3d& base : {Vector3d(0, 1, phi), Vector3d(1, 0, 0), Vector3d(1, phi * phi, phi)}) {
        for (int variant = 0; variant < 24; ++variant) {
            const auto getComponent = [&](int axis) {
                return base[(axis + variant / 8) % 3] * ((variant >> axis & 1) != 0 ? -1 : 1);
            };
            directions.insert({getComponent(0), getComponent(1), getComponent(2)});
        }
    }
    std::vector<Vector3d> extremes;
    for (const std::array<double, 3>& components : directions) {
        const Vector3d direction = Vector3d(components.data()).cwiseQuotient(bounds.sizes().cwiseMax(1e-9));
        const Vector3d& extreme =
            *std::ranges::max_element(points, {}, [&](const Vector3d& point) { return point.dot(direction); });
        // Nearly coincident vertices would give slivers, whose normals are unreliable after rounding.
        const auto isNear = [&](const Vector3d& other) {
            return (other - extreme).norm() < 0.01 * bounds.sizes().minCoeff();
        };
        if (std::ranges::none_of(extremes, isNear)) {
            extremes.push_back(extreme);
        }
    }
    return extremes;
}

double computeMinDeviation(std::span<const Vector3d> points, const Vector3d& center) {
    Matrix3d covariance = Matrix3d::Zero();
    for (const Vector3d& point : points) {
        covariance += (point - center) * (point - center).transpose() / static_cast<double>(points.size());
    }
    Eigen::SelfAdjointEigenSolver<Matrix3d> solver;
    return std::sqrt(std::max(solver.computeDirect(covariance, Eigen::EigenvaluesOnly).eigenvalues()[0], 0.0));
}

/// Returns triangles of indices into `points`, counterclockwise from outside, or an empty list if Qhull fails.
std::vector<std::array<std::uint32_t, 3>> runQhull(std::vector<Vector3d> points) {
    const auto state = std::make_unique<qhT>();
    qhT* const qh = state.get();
    qh_zero(qh, stderr);
    std::string command = "qhull Qt Pp";  // Triangulate, and print no precision warnings.
    std::vector<std::array<std::uint32_t, 3>> triangles;
    if (qh_new_qhull(qh, 3, static_cast<int>(points.size()), points.front().data(), 0, command.data(), nullptr,
                     stderr) == 0) {
        for (const facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
            std::array<std::uint32_t, 3>& triangle = triangles.emplace_back();
            for (size_t corner = 0; corner < 3; ++corner) {
                triangle[corner] = qh_pointid(qh, SETelemt_(facet->vertices, corner, vertexT)->point);
            }
            // The vertices of a facet with top orientation are clockwise from outside.
            if (facet->toporient != 0) {
                std::swap(triangle[0], triangle[1]);
            }
        }
    }
    int longBlockCount = 0;
    int longByteCount = 0;
    qh_freeqhull(qh, 0);
    qh_memfreeshort(qh, &longBlockCount, &longByteCount);
    return triangles;
}

}  // namespace

const Eigen::Hyperplane<double, 3>& ConvexHull::findNearestPlane(const Vector3d& point) const {
    const Eigen::Hyperplane<double, 3>* nearest = &planes.front();
    double maxDistance = nearest->signedDistance(point);
    for (const auto& plane : planes) {
        if (const double distance = plane.signedDistance(point); distance > maxDistance) {
            nearest = &plane;
            maxDistance = distance;
        }
    }
    return *nearest;
}

std::optional<ConvexHull> fitConvexHull(std::span<const Vector3d> points, double minThickness) {
    if (points.size() < 4) {
        return std::nullopt;
    }
    const std::vector<Vector3d> extremes = selectExtremePoints(points);
    const Vector3d center =
        std::ranges::fold_left(extremes, Vector3d(Vector3d::Zero()),
                               [](const Vector3d& sum, const Vector3d& point) -> Vector3d { return sum + point; }) /
        static_cast<double>(extremes.size());
    if (!(computeMinDeviation(extremes, center) >= minThickness)) {
        return std::nullopt;
    }
    ConvexHull hull{.triangles = runQhull(extremes)};
    std::map<std::uint32_t, std::uint32_t> newIndices;
    for (std::array<std::uint32_t, 3>& triangle : hull.triangles) {
        const Vector3d& origin = extremes[triangle[0]];
        const Vector3d normal = (extremes[triangle[1]] - origin).cross(extremes[triangle[2]] - origin);
        if (normal.norm() > 1e-6 * minThickness * minThickness) {
            hull.planes.emplace_back(normal.normalized(), origin);
        }
        for (std::uint32_t& corner : triangle) {
            const auto [entry, isNew] = newIndices.try_emplace(corner, hull.vertices.size());
            if (isNew) {
                hull.vertices.push_back(extremes[corner]);
            }
            corner = entry->second;
        }
    }
    return hull.planes.empty() ? std::nullopt : std::optional(std::move(hull));
}

}  // namespace rigtailor::source
