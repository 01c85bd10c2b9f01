#pragma once

#include "core/base/Result.h"
#include "core/garment/MergedSurface.h"
#include "core/garment/VertexWeights.h"
#include "core/model/Model.h"

#include <map>

namespace rigtailor::garment {

/// The morphs of one name across the body's meshes. Lists only vertices with a nonzero delta.
struct BodyShape {
    std::string name;
    float defaultWeight = 0;  ///< The weight that is already applied to the body's surface.
    std::vector<std::uint32_t> vertices;
    std::vector<Vector3f> deltas;
};

/// Morph weights by name. An omitted morph keeps its default weight.
using ShapeWeights = std::map<std::string, float>;

/// The weighted skin vertices from which a joint's position is regressed. Empty for a bone outside the body.
struct JointRegressor {
    std::vector<std::uint32_t> vertices;
    std::vector<float> weights;
};

/// A body prepared for garment fitting: one surface in the bind pose, with default morph weights applied.
struct BodyMesh {
    /// Contains only the meshes of `surface`, in the same order, in model space and without morphs. The morph tracks of
    /// its clips index `shapes`.
    Model model;
    MergedSurface surface;
    std::vector<BodyShape> shapes;
    std::vector<BoneWeight> influences;           ///< `influencesPerVertex` entries per vertex.
    size_t influencesPerVertex = 0;               ///< 0 for an unskinned body.
    std::vector<JointRegressor> jointRegressors;  ///< One per bone.
    float size = 0;                               ///< The largest extent of the bounding box.

    std::span<const BoneWeight> getInfluences(size_t vertex) const {
        return std::span(influences).subspan(vertex * influencesPerVertex, influencesPerVertex);
    }
    bool hasSkin() const { return influencesPerVertex > 0; }
};

/// Builds a body from the visible meshes of `model`, excluding props and names that end in "-ignore". Fails with
/// "garment.body-without-surface" or "garment.too-large".
Result<BodyMesh> prepareBody(const Model& model, const BodyGroupSelection& selection, const SourceLocation& location,
                             Diagnostics& diagnostics);

/// Returns `body` with the surface and shapes of `other`, and refitted joints and clips. Fails with
/// "garment.other-topology".
Result<BodyMesh> reshapeBody(const BodyMesh& body, const BodyMesh& other, const SourceLocation& otherLocation);

/// Matches `name` exactly, or else case-insensitively. Fails with "garment.unknown-shape".
Result<const BodyShape*> findShape(std::span<const BodyShape> shapes, const std::string& name);

/// Returns the positions of `body` with `weights` applied. Unknown morph names are ignored.
std::vector<Vector3f> applyShapes(const BodyMesh& body, const ShapeWeights& weights);

/// Returns the height of `body` at `positions`, divided by its rest height.
float computeHeightRatio(const BodyMesh& body, std::span<const Vector3f> positions);

/// Fails if a coordinate of `mesh` is so large that squared areas would overflow.
Status checkCoordinateRange(const Mesh& mesh, const SourceLocation& location);

}  // namespace rigtailor::garment
