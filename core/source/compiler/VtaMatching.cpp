#include "core/source/compiler/VtaMatching.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

constexpr float maxDistanceSquared = 0.15F;
constexpr float tieToleranceSquared = 1e-9F;
/// Bounds the search per vertex. A coincident point is always among the first candidates.
constexpr int maxCandidates = 1024;

/// Projects `position` onto an oblique axis, so that planar or mirrored meshes have few equal sort keys.
float computeDepth(const Vector3f& position) {
    return position.dot(Vector3f(0.48F, 0.6F, 0.64F));
}

struct SortedPoint {
    float depth = 0;
    studio::VtaVertex vertex;
};

/// Searches `sorted` in both directions from the depth of `position`. Returns null if no point is in range.
const studio::VtaVertex* findNearestVtaPoint(std::span<const SortedPoint> sorted, const Vector3f& position,
                                             const Vector3f& normal) {
    const float depth = computeDepth(position);
    auto above = std::ranges::lower_bound(sorted, depth, {}, &SortedPoint::depth);
    auto below = above;
    const studio::VtaVertex* best = nullptr;
    float bestSquared = maxDistanceSquared;
    for (int visitedCount = 0; visitedCount < maxCandidates && (below != sorted.begin() || above != sorted.end());
         ++visitedCount) {
        const bool isUpward =
            below == sorted.begin() || (above != sorted.end() && above->depth - depth < depth - below[-1].depth);
        const SortedPoint& next = isUpward ? *above++ : *--below;
        if ((next.depth - depth) * (next.depth - depth) > bestSquared + tieToleranceSquared) {
            break;
        }
        const float squared = (next.vertex.position - position).squaredNorm();
        const bool isTie = best != nullptr && std::abs(squared - bestSquared) <= tieToleranceSquared;
        if (isTie ? next.vertex.normal.dot(normal) > best->normal.dot(normal) : squared < bestSquared) {
            best = &next.vertex;
            bestSquared = squared;
        }
    }
    return best;
}

}  // namespace

VtaMatch matchVtaPoints(std::span<const studio::VtaVertex> points, float scale, const studio::StudioMesh& mesh) {
    std::vector<SortedPoint> sorted;
    sorted.reserve(points.size());
    for (const auto& [point, position, normal] : points) {
        sorted.push_back({computeDepth(position * scale), {point, position * scale, normal}});
    }
    std::ranges::sort(sorted, {}, [](const SortedPoint& entry) { return std::pair(entry.depth, entry.vertex.point); });
    VtaMatch match{std::vector<std::vector<std::uint32_t>>(points.size())};
    for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        if (const auto* found = findNearestVtaPoint(sorted, mesh.positions[vertex], mesh.normals[vertex])) {
            match.verticesByPoint[found->point].push_back(vertex);
            match.exactCount += (found->position - mesh.positions[vertex]).norm() < 0.01F ? 1 : 0;
        }
    }
    return match;
}

}  // namespace rigtailor::source
