#pragma once

#include "core/editing/weights/Influences.h"
#include "core/math/TriangleTree.h"
#include "core/model/Model.h"

namespace rigtailor::editing {

/// The skinned meshes of a model, concatenated, in model space in the bind pose. Rigid meshes are excluded.
struct SkinSurface {
    explicit SkinSurface(const Model& model);

    std::vector<Affine3f> modelFromBone;
    /// By mesh, plus the total. The range of an excluded mesh is empty.
    std::vector<std::uint32_t> firstVertices;
    std::vector<Vector3f> positions;
    std::vector<TriangleCorners> triangles;
    std::vector<BoneWeight> influences;          ///< Of all vertices. An unweighted vertex has none.
    std::vector<std::uint32_t> firstInfluences;  ///< By vertex, plus the total.
    AlignedBox3f bounds;
    float size = 0;  ///< The largest extent of `bounds`.

    std::uint32_t countVertices() const { return static_cast<std::uint32_t>(positions.size()); }
    Vector3f getJointPosition(BoneIndex bone) const { return modelFromBone[bone].translation(); }

    std::span<const BoneWeight> getInfluences(std::uint32_t vertex) const {
        return std::span(influences)
            .subspan(firstInfluences[vertex], firstInfluences[vertex + 1] - firstInfluences[vertex]);
    }

    /// Returns the index of the model's mesh that contains `vertex`.
    int findMesh(std::uint32_t vertex) const;

    /// Returns, per vertex, the first coincident vertex of any mesh. The tolerance is proportional to `size`.
    std::vector<std::uint32_t> computeWeldIndices() const;

    /// Returns the normalized weights at the point `barycentrics` of the triangle `corners`, with no more influences
    /// than one of its corners has.
    Influences interpolateInfluences(const TriangleCorners& corners, const Vector3f& barycentrics) const;
};

/// The adjacency of a surface's vertices after welding.
struct WeldedGraph {
    explicit WeldedGraph(const SkinSurface& surface);

    std::vector<std::uint32_t> weldIndices;
    std::vector<std::vector<std::uint32_t>> neighbors;  ///< Only weld representatives have and are neighbors.
};

/// New weights by vertex of a `SkinSurface`. An empty entry leaves its vertex unchanged.
using WeightUpdates = std::vector<Influences>;

/// Stores `updates` in the skins of `model`, from which `surface` was built, and adds the joints that they need. No
/// vertex moves in the bind pose.
void storeWeightUpdates(Model& model, const SkinSurface& surface, const WeightUpdates& updates);

}  // namespace rigtailor::editing
