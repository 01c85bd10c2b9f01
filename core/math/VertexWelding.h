#pragma once

#include "core/math/Transform.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace rigtailor::inline math {

/// Returns, per vertex, the first vertex within 0.01 mm that `isCompatible` accepts. Uses a spatial hash.
std::vector<std::uint32_t> findCoincidentVertices(std::span<const Vector3f> positions, auto isCompatible) {
    constexpr std::uint32_t noVertex = 0xFFFFFFFF;
    constexpr float tolerance = 1e-5F;
    const auto getCell = [](float meters) { return static_cast<std::int64_t>(std::floor(meters * 2048.0 + 0.37)); };
    std::vector<std::uint32_t> heads(std::bit_ceil(2 * positions.size()), noVertex);
    const auto getBucket = [&](std::uint64_t x, std::uint64_t y, std::uint64_t z) -> std::uint32_t& {
        return heads[((x * 73'856'093) ^ (y * 19'349'663) ^ (z * 83'492'791)) & (heads.size() - 1)];
    };
    std::vector<std::uint32_t> next(positions.size());
    std::vector<std::uint32_t> representatives(positions.size());
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        const Vector3f& position = positions[vertex];
        std::uint32_t first = vertex;
        for (auto x = getCell(position.x() - tolerance); x <= getCell(position.x() + tolerance); ++x) {
            for (auto y = getCell(position.y() - tolerance); y <= getCell(position.y() + tolerance); ++y) {
                for (auto z = getCell(position.z() - tolerance); z <= getCell(position.z() + tolerance); ++z) {
                    for (std::uint32_t other = getBucket(x, y, z); other != noVertex; other = next[other]) {
                        if ((positions[other] - position).squaredNorm() <= tolerance * tolerance &&
                            isCompatible(vertex, other)) {
                            first = std::min(first, other);
                        }
                    }
                }
            }
        }
        representatives[vertex] = first;
        if (first == vertex) {
            next[vertex] =
                std::exchange(getBucket(getCell(position.x()), getCell(position.y()), getCell(position.z())), vertex);
        }
    }
    return representatives;
}

}  // namespace rigtailor::inline math
