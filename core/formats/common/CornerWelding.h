#pragma once

#include "core/formats/common/LargeBuffers.h"

#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace rigtailor::formats {

/// The point index of a corner that gets no vertex.
inline constexpr std::uint32_t noPoint = std::numeric_limits<std::uint32_t>::max();

struct WeldedCorners {
    std::vector<std::uint32_t> vertexOfCorner;
    std::vector<std::uint32_t> cornerOfVertex;  ///< The first corner of each vertex.
    std::vector<std::uint32_t> pointOfVertex;   ///< Ascending.
};

/// Merges the corners of each point for which `isEqual(corner, otherCorner)` is true. Each of `pointOfCorner` is below
/// `pointCount`, or is `noPoint`. Vertices are ordered by point, and then by first use.
WeldedCorners weldCorners(std::span<const std::uint32_t> pointOfCorner, size_t pointCount, const auto& isEqual) {
    // Keeps the time linear if a point has very many distinct corners; such a point may get duplicate vertices.
    constexpr int maxComparisons = 64;
    constexpr std::uint32_t listEnd = noPoint;
    struct DistinctCorner {
        std::uint32_t corner;
        std::uint32_t previous;  ///< The preceding distinct corner of the same point; later, the vertex index.
    };
    std::vector<DistinctCorner> distinct;
    distinct.reserve(pointOfCorner.size());
    std::vector<std::uint32_t> lastOfPoint(pointCount, listEnd);
    WeldedCorners result{createPrefaultedVector<std::uint32_t>(pointOfCorner.size())};
    for (std::uint32_t corner = 0; corner < pointOfCorner.size(); ++corner) {
        if (pointOfCorner[corner] == noPoint) {
            continue;
        }
        std::uint32_t& last = lastOfPoint[pointOfCorner[corner]];
        std::uint32_t match = last;
        for (int count = 1; match != listEnd && !isEqual(distinct[match].corner, corner); ++count) {
            match = count < maxComparisons ? distinct[match].previous : listEnd;
        }
        if (match == listEnd) {
            distinct.push_back({corner, last});
            match = last = static_cast<std::uint32_t>(distinct.size() - 1);
        }
        result.vertexOfCorner[corner] = match;
    }
    result.cornerOfVertex = createPrefaultedVector<std::uint32_t>(distinct.size());
    result.pointOfVertex = createPrefaultedVector<std::uint32_t>(distinct.size());
    auto vertex = static_cast<std::uint32_t>(distinct.size());
    for (auto point = static_cast<std::uint32_t>(pointCount); point-- > 0;) {
        for (std::uint32_t entry = lastOfPoint[point]; entry != listEnd;) {
            result.cornerOfVertex[--vertex] = distinct[entry].corner;
            result.pointOfVertex[vertex] = point;
            entry = std::exchange(distinct[entry].previous, vertex);
        }
    }
    for (std::uint32_t& index : result.vertexOfCorner) {
        index = distinct.empty() ? 0 : distinct[index].previous;
    }
    return result;
}

}  // namespace rigtailor::formats
