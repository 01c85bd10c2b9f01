#include "core/formats/fbx_writer/ControlPoints.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <span>

namespace rigtailor::fbx::writer {
namespace {

constexpr std::uint32_t unassignedIndex = std::numeric_limits<std::uint32_t>::max();

std::uint64_t combineHash(std::uint64_t hash, std::uint32_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15ULL;
    return hash ^ (hash >> 32);
}

std::uint64_t combineVectorHash(std::uint64_t hash, const Vector3f& vector) {
    for (const float component : vector) {
        // -0 equals 0, so it must have the same hash.
        hash = combineHash(hash, component == 0 ? 0U : std::bit_cast<std::uint32_t>(component));
    }
    return hash;
}

/// Returns, for each index below `count`, the lowest index for which `isEqual(index, otherIndex)` is true.
std::vector<std::uint32_t> findFirstOccurrences(size_t count, const auto& computeHash, const auto& isEqual) {
    std::vector<std::uint32_t> table(std::bit_ceil(2 * count), unassignedIndex);
    const size_t mask = table.size() - 1;
    std::vector<std::uint32_t> firstIndices(count);
    for (std::uint32_t index = 0; index < count; ++index) {
        size_t slot = computeHash(index) & mask;
        while (table[slot] != unassignedIndex && !isEqual(index, table[slot])) {
            slot = (slot + 1) & mask;
        }
        if (table[slot] == unassignedIndex) {
            table[slot] = index;
        }
        firstIndices[index] = table[slot];
    }
    return firstIndices;
}

/// Returns the first occurrence of each of the `count` arrays of indices that `getKey(index)` returns.
std::vector<std::uint32_t> findFirstKeys(size_t count, const auto& getKey) {
    return findFirstOccurrences(
        count, [&](size_t index) { return std::ranges::fold_left(getKey(index), std::uint64_t{1}, combineHash); },
        [&](size_t index, size_t other) { return getKey(index) == getKey(other); });
}

/// Returns, for each vertex, the first one with the same position, skin weights and morph deltas. If `sourcePoints`
/// is not empty, it must also have the same source point.
std::vector<std::uint32_t> findEquivalentVertices(const Mesh& mesh, std::span<const std::uint32_t> sourcePoints) {
    std::vector<const std::vector<Vector3f>*> arrays{&mesh.positions};
    for (const Morph& morph : mesh.morphs) {
        arrays.push_back(&morph.positionDeltas);
        // The normal deltas of one source point differ only by the normalization of each vertex's normal.
        if (!morph.normalDeltas.empty() && sourcePoints.empty()) {
            arrays.push_back(&morph.normalDeltas);
        }
    }
    std::vector<std::uint64_t> hashes(mesh.positions.size());
    std::ranges::copy(sourcePoints, hashes.begin());
    for (const std::vector<Vector3f>* values : arrays) {
        for (size_t vertex = 0; vertex < hashes.size(); ++vertex) {
            hashes[vertex] = combineVectorHash(combineHash(hashes[vertex] + 1, 0), (*values)[vertex]);
        }
    }
    const Skin& skin = mesh.skin;
    const auto influenceCount = static_cast<size_t>(skin.influencesPerVertex);
    // The joint of a weight of 0 is arbitrary.
    const auto getInfluence = [&](size_t vertex, size_t rank) {
        const size_t index = vertex * influenceCount + rank;
        return skin.weights[index] > 0 ? std::array<std::uint32_t, 2>{skin.jointIndices[index],
                                                                      std::bit_cast<std::uint32_t>(skin.weights[index])}
                                       : std::array<std::uint32_t, 2>{};
    };
    for (size_t vertex = 0; vertex < hashes.size(); ++vertex) {
        for (size_t rank = 0; rank < influenceCount; ++rank) {
            hashes[vertex] = std::ranges::fold_left(getInfluence(vertex, rank), hashes[vertex], combineHash);
        }
    }
    const auto isEquivalent = [&](size_t vertex, size_t other) {
        bool isEqual =
            hashes[vertex] == hashes[other] && (sourcePoints.empty() || sourcePoints[vertex] == sourcePoints[other]);
        for (size_t rank = 0; isEqual && rank < influenceCount; ++rank) {
            isEqual = getInfluence(vertex, rank) == getInfluence(other, rank);
        }
        for (size_t index = 0; isEqual && index < arrays.size(); ++index) {
            isEqual = (*arrays[index])[vertex] == (*arrays[index])[other];
        }
        return isEqual;
    };
    return findFirstOccurrences(hashes.size(), [&](size_t vertex) { return hashes[vertex]; }, isEquivalent);
}

/// Returns whether each vertex needs its own control point, because Blender and Maya delete a triangle that uses a
/// point twice or that has the points of another triangle, as the back face of a two-sided surface does.
std::vector<bool> findUnweldableVertices(const Mesh& mesh, std::span<const std::uint32_t> equivalentVertices) {
    const auto getSortedPoints = [&](size_t triangle) {
        const std::uint32_t a = equivalentVertices[mesh.indices[3 * triangle]];
        const std::uint32_t b = equivalentVertices[mesh.indices[3 * triangle + 1]];
        const std::uint32_t c = equivalentVertices[mesh.indices[3 * triangle + 2]];
        return std::array{std::min({a, b, c}), std::max(std::min(a, b), std::min(std::max(a, b), c)),
                          std::max({a, b, c})};
    };
    const std::vector<std::uint32_t> firstTriangles = findFirstKeys(mesh.countTriangles(), getSortedPoints);
    std::vector<bool> isUnweldable(mesh.positions.size());
    for (size_t triangle = 0; triangle < firstTriangles.size(); ++triangle) {
        for (size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = mesh.indices[3 * triangle + corner];
            const std::uint32_t next = mesh.indices[3 * triangle + (corner + 1) % 3];
            if (firstTriangles[triangle] != triangle ||
                (vertex != next && equivalentVertices[vertex] == equivalentVertices[next])) {
                isUnweldable[vertex] = true;
            }
        }
    }
    return isUnweldable;
}

}  // namespace

ControlPoints weldControlPoints(const Mesh& mesh) {
    const SourceTopology* const topology = findSourceTopology(mesh);
    const std::vector<std::uint32_t> equivalentVertices = findEquivalentVertices(
        mesh, topology != nullptr ? topology->restorePointOfVertex() : std::vector<std::uint32_t>());
    const std::vector<bool> isUnweldable = topology != nullptr ? std::vector<bool>(mesh.positions.size())
                                                               : findUnweldableVertices(mesh, equivalentVertices);
    std::vector<std::uint32_t> sharedPoints(mesh.positions.size(), unassignedIndex);
    ControlPoints points;
    points.pointOfVertex.reserve(mesh.positions.size());
    for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        std::uint32_t separatePoint = unassignedIndex;
        std::uint32_t& point = isUnweldable[vertex] ? separatePoint : sharedPoints[equivalentVertices[vertex]];
        if (point == unassignedIndex) {
            point = static_cast<std::uint32_t>(points.vertexOfPoint.size());
            points.vertexOfPoint.push_back(vertex);
        }
        points.pointOfVertex.push_back(point);
    }
    return points;
}

PolygonEdges findPolygonEdges(const Mesh& mesh, const ControlPoints& points, const PolygonList& polygons) {
    const std::vector<std::uint32_t>& startVertices = polygons.vertexOfCorner;
    std::vector<std::uint32_t> endVertices(startVertices.size());
    for (size_t polygon = 1; polygon < polygons.firstCorners.size(); ++polygon) {
        const std::uint32_t first = polygons.firstCorners[polygon - 1];
        std::rotate_copy(startVertices.begin() + first, startVertices.begin() + first + 1,
                         startVertices.begin() + polygons.firstCorners[polygon], endVertices.begin() + first);
    }
    // Returns the vertices of the edge that starts at `corner`, in ascending order of their points.
    const auto getEdgeVertices = [&](size_t corner) {
        const std::uint32_t start = startVertices[corner];
        const std::uint32_t end = endVertices[corner];
        return points.pointOfVertex[start] < points.pointOfVertex[end] ? std::array{start, end}
                                                                       : std::array{end, start};
    };
    // Holds the first corner of each edge. The entry of that corner itself is replaced with the edge index.
    std::vector<std::uint32_t> edgeOfCorner = findFirstKeys(startVertices.size(), [&](size_t corner) {
        const auto [start, end] = getEdgeVertices(corner);
        return std::array{points.pointOfVertex[start], points.pointOfVertex[end]};
    });
    const auto hasSameNormal = [&](std::uint32_t vertex, std::uint32_t other) {
        constexpr float maxSquaredDistance = 1e-6F;
        return vertex == other || (mesh.normals[vertex] - mesh.normals[other]).squaredNorm() <= maxSquaredDistance;
    };
    PolygonEdges edges;
    for (size_t corner = 0; corner < edgeOfCorner.size(); ++corner) {
        const std::uint32_t firstCorner = edgeOfCorner[corner];
        if (firstCorner == corner) {
            edgeOfCorner[corner] = static_cast<std::uint32_t>(edges.firstCorners.size());
            edges.firstCorners.push_back(static_cast<int>(corner));
            edges.smoothFlags.push_back(1);
        } else if (!std::ranges::equal(getEdgeVertices(corner), getEdgeVertices(firstCorner), hasSameNormal)) {
            edges.smoothFlags[edgeOfCorner[firstCorner]] = 0;
        }
    }
    return edges;
}

}  // namespace rigtailor::fbx::writer
