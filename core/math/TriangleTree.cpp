#include "core/math/TriangleTree.h"

#include <algorithm>

namespace rigtailor::inline math {
namespace {

/// Partitions `items` along the longest axis of their bounds; the first partition has `count` items.
template <class Item>
std::array<std::span<Item>, 2> splitAlongLongestAxis(std::span<Item> items, size_t count) {
    if (count >= items.size()) {
        return {items, {}};
    }
    Vector3f low = items.front().position;
    Vector3f high = low;
    for (const Item& item : items) {
        low = low.cwiseMin(item.position);
        high = high.cwiseMax(item.position);
    }
    Eigen::Index axis = 0;
    (high - low).maxCoeff(&axis);
    std::ranges::nth_element(items, items.begin() + count, {},
                             [axis](const Item& item) { return item.position[axis]; });
    return {items.first(count), items.subspan(count)};
}

/// Returns orthonormal rows, the first along `normalSum`; the identity if the triangle normals diverge.
Eigen::Matrix3f computeBoxAxes(const Vector3f& normalSum, size_t triangleCount) {
    Eigen::Matrix3f axes = Eigen::Matrix3f::Identity();
    if (normalSum.norm() > 0.8F * static_cast<float>(triangleCount)) {
        Eigen::Index minorAxis = 0;
        normalSum.cwiseAbs().minCoeff(&minorAxis);
        axes.row(0) = normalSum.normalized();
        axes.row(1) = normalSum.cross(Vector3f::Unit(minorAxis)).normalized();
        axes.row(2) = axes.row(0).cross(axes.row(1));
    }
    return axes;
}

/// Classifies the point by the triangle's Voronoi regions: vertex, edge or face.
Vector3f computeNearestBarycentrics(const Vector3f& fromA, const Vector3f& ab, const Vector3f& ac) {
    const float abA = ab.dot(fromA);
    const float acA = ac.dot(fromA);
    if (abA <= 0 && acA <= 0) {
        return {1, 0, 0};
    }
    const float abLength = ab.squaredNorm();
    const float acLength = ac.squaredNorm();
    const Vector3f normal = ab.cross(ac);
    const float weightB = fromA.cross(ac).dot(normal);
    const float weightC = ab.cross(fromA).dot(normal);
    const float weightSum = normal.squaredNorm();
    if (weightC <= 0 && abA >= 0 && abA <= abLength) {
        return {1 - abA / abLength, abA / abLength, 0};
    }
    if (weightB <= 0 && acA >= 0 && acA <= acLength) {
        return {1 - acA / acLength, 0, acA / acLength};
    }
    if (weightB > 0 && weightC > 0 && weightB + weightC < weightSum) {
        return {std::max(1 - (weightB + weightC) / weightSum, 0.0F), weightB / weightSum, weightC / weightSum};
    }
    const Vector3f bc = ac - ab;
    const float t = std::clamp(bc.dot(fromA - ab) / bc.squaredNorm(), 0.0F, 1.0F);
    return {0, 1 - t, t};
}

}  // namespace

bool isValidTriangle(const TriangleCorners& corners, std::span<const Vector3f> positions, float minAspectRatio) {
    const Vector3f first = positions[corners[1]] - positions[corners[0]];
    const Vector3f second = positions[corners[2]] - positions[corners[0]];
    const float longestSquared = std::max({first.squaredNorm(), second.squaredNorm(), (first - second).squaredNorm()});
    return first.cross(second).norm() > std::max(minAspectRatio * longestSquared, 1e-14F);
}

NearestPoint findNearestOnTriangle(const Vector3f& point, const Vector3f& a, const Vector3f& b, const Vector3f& c) {
    const Vector3f fromA = point - a;
    const Vector3f ab = b - a;
    const Vector3f ac = c - a;
    const Vector3f barycentrics = computeNearestBarycentrics(fromA, ab, ac);
    return {0, barycentrics, (fromA - barycentrics.y() * ab - barycentrics.z() * ac).squaredNorm()};
}

TriangleTree::TriangleTree(std::span<const TriangleCorners> triangles, std::span<const Vector3f> positions) {
    std::vector<Center> centers;
    centers.reserve(triangles.size());
    m_triangles.reserve(triangles.size());
    for (std::uint32_t triangle = 0; triangle < triangles.size(); ++triangle) {
        if (const auto& [a, b, c] = triangles[triangle]; isValidTriangle(triangles[triangle], positions)) {
            centers.push_back({positions[a] + positions[b] + positions[c], static_cast<std::uint32_t>(size())});
            m_triangles.push_back({{positions[a], positions[b], positions[c]}, triangle});
        }
    }
    m_nodes.reserve(centers.size() / 2);
    if (Vector3f normalSum = Vector3f::Zero(); !centers.empty()) {
        m_root = buildNode(centers, normalSum);
    }
}

[[gnu::flatten]] void TriangleTree::computeBounds(std::span<const Center> centers, const Vector3f& normalSum,
                                                  Node& node, int lane) const {
    const Eigen::Matrix3f axes = computeBoxAxes(normalSum, centers.size());
    // Padding to four rows lets SIMD transform a corner in three operations instead of nine.
    Eigen::Matrix<float, 4, 3> boxFromModel = Eigen::Matrix<float, 4, 3>::Zero();
    boxFromModel.topRows<3>() = axes;
    Eigen::AlignedBox4f box;
    for (const Center& center : centers) {
        for (const Vector3f& corner : m_triangles[center.entry].corners) {
            box.extend(Vector4f(boxFromModel * corner));
        }
    }
    // The margin covers the rounding error of the rotation, which could otherwise cull the nearest triangle.
    const float margin = centers.empty() ? 0 : 5e-7F * box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs()).sum();
    for (int axis = 0; axis < 3; ++axis) {
        for (int component = 0; component < 3; ++component) {
            node.axes[axis][component][lane] = axes(axis, component);
        }
        node.low[axis][lane] = box.min()[axis] - margin;
        node.high[axis][lane] = box.max()[axis] + margin;
    }
}

int TriangleTree::buildNode(std::span<Center> centers, Vector3f& normalSum) {
    if (centers.size() == 1) {
        const auto& [a, b, c] = m_triangles[centers[0].entry].corners;
        normalSum += (b - a).cross(c - a).normalized();
        return ~static_cast<int>(centers[0].entry);
    }
    const auto splitInHalf = [](std::span<Center> all) {
        // Split at a multiple of four, so that leaf nodes are full.
        return splitAlongLongestAxis(all, all.size() > 4 ? (all.size() + 7) / 8 * 4 : (all.size() + 1) / 2);
    };
    std::array<std::span<Center>, 4> quarters;
    size_t count = 0;
    for (const std::span<Center> half : splitInHalf(centers)) {
        const bool isUnsplit = centers.size() > 4 && half.size() <= 4;
        for (const std::span<Center> quarter : isUnsplit ? std::array{half, half.first(0)} : splitInHalf(half)) {
            quarters[count++] = quarter;
        }
    }
    const int index = static_cast<int>(m_nodes.size());
    m_nodes.emplace_back();
    Node node;
    for (int lane = 0; lane < 4; ++lane) {
        Vector3f childNormalSum = Vector3f::Zero();
        if (!quarters[lane].empty()) {
            node.children[lane] = buildNode(quarters[lane], childNormalSum);
        }
        computeBounds(quarters[lane], childNormalSum, node, lane);
        normalSum += childNormalSum;
    }
    m_nodes[index] = node;
    return index;
}

[[gnu::flatten]] NearestPoint TriangleTree::findNearest(const Vector3f& point) const {
    struct StackEntry {
        float squaredDistance;
        int child;
    };
    // Each node grows the stack by at most three entries, and 2^32 triangles need at most 32 levels.
    std::array<StackEntry, 100> stack;
    size_t count = 0;
    stack[count++] = {0, m_root};
    NearestPoint best{m_triangles[0].triangle};
    while (count > 0) {
        const auto [squaredDistance, child] = stack[--count];
        if (squaredDistance >= best.squaredDistance) {
            continue;
        }
        if (child < 0) {
            const auto& [corners, triangle] = m_triangles[~child];
            const NearestPoint found = findNearestOnTriangle(point, corners[0], corners[1], corners[2]);
            if (found.squaredDistance < best.squaredDistance) {
                best = {triangle, found.barycentrics, found.squaredDistance};
            }
            continue;
        }
        const Node& node = m_nodes[child];
        Eigen::Array4f squaredDistances = Eigen::Array4f::Zero();
        for (int axis = 0; axis < 3; ++axis) {
            const auto& [x, y, z] = node.axes[axis];
            const Eigen::Array4f projection = x * point.x() + y * point.y() + z * point.z();
            squaredDistances += (node.low[axis] - projection).max(projection - node.high[axis]).max(0.0F).square();
        }
        // Insert in descending order of distance, so that the nearest child is popped first.
        const size_t bottom = count;
        for (int lane = 0; lane < 4; ++lane) {
            if (squaredDistances[lane] < best.squaredDistance) {
                size_t index = count++;
                for (; index > bottom && stack[index - 1].squaredDistance < squaredDistances[lane]; --index) {
                    stack[index] = stack[index - 1];
                }
                stack[index] = {squaredDistances[lane], node.children[lane]};
            }
        }
    }
    return best;
}

}  // namespace rigtailor::inline math
