#include "core/garment/Inpainting.h"

#include "core/base/Numbers.h"
#include "core/editing/weights/SurfaceInpainting.h"

#include <algorithm>

namespace rigtailor::garment {
namespace {

std::vector<bool> findMatchedVertices(const GarmentBinding& binding, const GarmentObject& object) {
    Eigen::AlignedBox3f box;
    for (const Vector3f& position : object.mesh.positions) {
        box.extend(position);
    }
    const float maxDistance = 0.05F * box.diagonal().norm();
    const float minCosine = std::cos(toRadians(30.0F));
    std::vector<bool> isMatched(object.mesh.positions.size());
    for (std::uint32_t vertex = object.firstVertex; vertex < object.getEndVertex(); ++vertex) {
        const mhclo::SurfaceAnchor& anchor = binding.anchors[vertex];
        Vector3f skinNormal = Vector3f::Zero();
        for (int corner = 0; corner < 3; ++corner) {
            skinNormal += anchor.barycentrics[corner] * binding.body->surface.normals[anchor.corners[corner]];
        }
        if (anchor.offsetInModel.norm() <= maxDistance &&
            skinNormal.normalized().dot(binding.surface.normals[vertex]) >= minCosine) {
            isMatched[binding.surface.weldIndices[vertex] - object.firstVertex] = true;
        }
    }
    return isMatched;
}

/// Inpaints `weights`, which has one entry per vertex of `object`.
Status inpaintObject(const GarmentBinding& binding, const GarmentObject& object, std::span<VertexWeights> weights,
                     const JobControl& job) {
    const auto getWeldIndex = [&](size_t vertex) { return binding.surface.weldIndices[vertex] - object.firstVertex; };
    std::vector<TriangleCorners> triangles;
    for (const auto& [a, b, c] : binding.getTriangles(object)) {
        triangles.push_back({getWeldIndex(a), getWeldIndex(b), getWeldIndex(c)});
    }
    const auto getWeights = [&](std::uint32_t vertex) { return std::span<const BoneWeight>(weights[vertex]); };
    RT_TRY(const auto inpainted, editing::inpaintSurface(object.mesh.positions, triangles,
                                                         findMatchedVertices(binding, object), getWeights, job));
    WeightAccumulator sum;
    for (size_t vertex = 0; vertex < weights.size(); ++vertex) {
        sum.addWeights(inpainted[getWeldIndex(object.firstVertex + vertex)], 1);
        const VertexWeights solved = sum.takeLargestWeights();
        weights[vertex] = solved[0].weight > 0 ? solved : weights[vertex];
    }
    return {};
}

}  // namespace

Result<std::vector<VertexWeights>> inpaintWeights(const GarmentBinding& binding, std::span<const float> rigidities,
                                                  Diagnostics& diagnostics, const JobControl& job) {
    std::vector<VertexWeights> weights = binding.nearestWeights;
    const auto total = static_cast<double>(weights.size());
    for (const GarmentObject& object : binding.objects) {
        const size_t vertexCount = object.mesh.positions.size();
        if (!binding.body->hasSkin() ||
            (!rigidities.empty() && std::ranges::min(rigidities.subspan(object.firstVertex, vertexCount)) == 1)) {
            continue;
        }
        const Status solved =
            inpaintObject(binding, object, std::span(weights).subspan(object.firstVertex, vertexCount),
                          job.createSubrange(object.firstVertex / total, object.getEndVertex() / total));
        RT_CHECK(JobControl{job.stop}.reportProgress(0, {}));
        if (!solved) {
            diagnostics.push_back(makeWarning("garment.unsolvable", {binding.files[object.file]},
                                              "'{}' keeps the weights of the nearest skin, because its triangles are "
                                              "too thin for weight inpainting. Clean up the mesh.",
                                              object.key));
        }
    }
    return weights;
}

}  // namespace rigtailor::garment
