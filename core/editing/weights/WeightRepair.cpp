#include "core/editing/weights/WeightRepair.h"

#include "core/editing/weights/StrayWeights.h"
#include "core/editing/weights/SurfaceInpainting.h"

#include <algorithm>

namespace rigtailor::editing {
namespace {

/// Fills the entries of `updates` for the invalid vertices that are connected to valid ones.
Status inpaintInvalidVertices(const SkinSurface& surface, const std::vector<bool>& isValid, size_t maxInfluences,
                              WeightUpdates& updates, const JobControl& job) {
    const std::vector<std::uint32_t> weldIndices = surface.computeWeldIndices();
    std::vector<bool> isKnown(weldIndices.size());
    std::vector<std::uint32_t> validVertices(weldIndices.size());
    std::vector<Vector3f> normalizedPositions;
    for (std::uint32_t vertex = 0; vertex < weldIndices.size(); ++vertex) {
        // The smoothness energy depends on the unit of length, which must not affect the result.
        normalizedPositions.emplace_back((surface.positions[vertex] - surface.bounds.min()) /
                                         std::max(surface.size, 1e-9F));
        if (isValid[vertex]) {
            isKnown[weldIndices[vertex]] = true;
            validVertices[weldIndices[vertex]] = vertex;
        }
    }
    std::vector<TriangleCorners> triangles;
    triangles.reserve(surface.triangles.size());
    for (const auto& [a, b, c] : surface.triangles) {
        triangles.push_back({weldIndices[a], weldIndices[b], weldIndices[c]});
    }
    const auto getWeights = [&](std::uint32_t vertex) { return surface.getInfluences(validVertices[vertex]); };
    const auto inpainted = inpaintSurface(normalizedPositions, triangles, isKnown, getWeights, job);
    RT_CHECK(job.reportProgress(1, "Inpainting weights"));
    for (std::uint32_t vertex = 0; vertex < weldIndices.size(); ++vertex) {
        if (isValid[vertex]) {
            continue;
        }
        if (const std::uint32_t welded = weldIndices[vertex]; isKnown[welded]) {
            addInfluences(updates[vertex], getWeights(welded));
        } else if (inpainted) {
            addInfluences(updates[vertex], (*inpainted)[welded]);
            normalizeInfluences(updates[vertex], maxInfluences);
        }
    }
    return {};
}

BoneIndex findNearestJoint(const Skeleton& skeleton, const BoneSegments& segments, const Vector3f& point) {
    return std::ranges::min(std::views::iota(0, skeleton.size()), {}, [&](BoneIndex bone) {
        return std::pair(!skeleton.bones[bone].isJoint, segments.computeDistance(bone, point));
    });
}

void copyNearestWeights(const Skeleton& skeleton, const SkinSurface& surface, const std::vector<bool>& isValid,
                        std::span<const std::uint32_t> vertices, WeightUpdates& updates, Diagnostics& diagnostics) {
    std::vector<TriangleCorners> triangles;
    triangles.reserve(surface.triangles.size());
    std::ranges::copy_if(surface.triangles, std::back_inserter(triangles), [&](const TriangleCorners& corners) {
        return isValid[corners[0]] && isValid[corners[1]] && isValid[corners[2]];
    });
    if (const TriangleTree tree(triangles, surface.positions); tree.size() > 0) {
        for (const std::uint32_t vertex : vertices) {
            const NearestPoint nearest = tree.findNearest(surface.positions[vertex]);
            updates[vertex] = surface.interpolateInfluences(triangles[nearest.triangle], nearest.barycentrics);
        }
        return;
    }
    const BoneSegments segments(skeleton, surface.modelFromBone);
    for (const std::uint32_t vertex : vertices) {
        updates[vertex] = {BoneWeight{findNearestJoint(skeleton, segments, surface.positions[vertex]), 1}};
    }
    diagnostics.push_back(makeWarning("edit.approximated", {},
                                      "No triangle has valid weights, so {} vertices were bound to their nearest bone. "
                                      "Smooth or paint the weights at the joints.",
                                      vertices.size()));
}

}  // namespace

Result<WeightUpdates> computeRepairedWeights(const Model& model, const SkinSurface& surface, Diagnostics& diagnostics,
                                             const JobControl& job) {
    std::vector<bool> isValid(surface.countVertices());
    for (std::uint32_t vertex = 0; vertex < surface.countVertices(); ++vertex) {
        isValid[vertex] = !surface.getInfluences(vertex).empty();
    }
    for (const StrayWeight& weight : findStrayWeights(model.skeleton, surface)) {
        isValid[weight.vertex] = false;
    }
    WeightUpdates updates(surface.countVertices());
    if (std::ranges::count(isValid, false) == 0) {
        return updates;
    }
    RT_CHECK(inpaintInvalidVertices(surface, isValid, getInfluenceLimit(model.format), updates, job));
    std::vector<std::uint32_t> remainingVertices;
    for (std::uint32_t vertex = 0; vertex < surface.countVertices(); ++vertex) {
        if (!isValid[vertex] && updates[vertex].empty()) {
            remainingVertices.push_back(vertex);
        }
    }
    if (!remainingVertices.empty()) {
        copyNearestWeights(model.skeleton, surface, isValid, remainingVertices, updates, diagnostics);
    }
    return updates;
}

}  // namespace rigtailor::editing
