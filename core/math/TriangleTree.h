#pragma once

#include "core/math/Transform.h"

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace rigtailor::inline math {

using TriangleCorners = std::array<std::uint32_t, 3>;

/// Returns whether the triangle has an area and a height-to-length ratio above `minAspectRatio`.
bool isValidTriangle(const TriangleCorners& corners, std::span<const Vector3f> positions, float minAspectRatio = 1e-5F);

/// The result of a nearest-point query on a surface.
struct NearestPoint {
    std::uint32_t triangle = 0;
    Vector3f barycentrics = Vector3f::UnitX();  ///< All non-negative.
    float squaredDistance = std::numeric_limits<float>::infinity();
};

/// Returns the point of triangle (`a`, `b`, `c`) nearest to `point`. The triangle must satisfy `isValidTriangle`.
NearestPoint findNearestOnTriangle(const Vector3f& point, const Vector3f& a, const Vector3f& b, const Vector3f& c);

/// A bounding volume hierarchy over the non-degenerate triangles. The boxes are oriented, because axis-aligned boxes
/// fit slanted surfaces loosely, and a query would visit more of them as the mesh gets finer.
class TriangleTree {
public:
    TriangleTree(std::span<const TriangleCorners> triangles, std::span<const Vector3f> positions);

    size_t size() const { return m_triangles.size(); }

    /// Returns the surface point nearest to `point`. The tree must not be empty.
    NearestPoint findNearest(const Vector3f& point) const;

private:
    struct Entry {
        std::array<Vector3f, 3> corners;
        std::uint32_t triangle = 0;
    };
    /// Four boxes in SIMD layout. An unused box is at infinite distance.
    struct Node {
        std::array<std::array<Eigen::Array4f, 3>, 3> axes;  ///< Box axes, in model space.
        std::array<Eigen::Array4f, 3> low;                  ///< Lower bound on each axis.
        std::array<Eigen::Array4f, 3> high;
        std::array<int, 4> children{};  ///< A node index, or the bitwise complement of an entry index.
    };
    struct Center {
        Vector3f position;
        std::uint32_t entry = 0;
    };

    /// Builds the subtree of `centers`, returns its child index, and adds its unit normals to `normalSum`.
    int buildNode(std::span<Center> centers, Vector3f& normalSum);

    /// Sets box `lane` of `node`. `normalSum` is the sum of the unit normals of its triangles.
    void computeBounds(std::span<const Center> centers, const Vector3f& normalSum, Node& node, int lane) const;

    std::vector<Entry> m_triangles;
    std::vector<Node> m_nodes;
    int m_root = 0;
};

}  // namespace rigtailor::inline math
