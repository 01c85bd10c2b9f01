#pragma once

#include "core/math/DisjointSets.h"
#include "core/math/TriangleTree.h"
#include "core/model/Mesh.h"

#include <span>

namespace rigtailor::garment {

/// Several meshes concatenated, in model space.
struct MergedSurface {
    std::vector<Vector3f> positions;
    std::vector<Vector3f> normals;
    std::vector<TriangleCorners> triangles;
    /// Per vertex, the first vertex of the same mesh within 0.01 mm; connects triangles across seams.
    std::vector<std::uint32_t> weldIndices;
    /// Like `weldIndices`, but restricted to vertices with the same normal, which preserves hard edges.
    std::vector<std::uint32_t> smoothingIndices;
    /// The normal of the adjacent triangles, for each vertex listed in `smoothingIndices`; may be zero.
    std::vector<Vector3f> geometricNormals;

    void appendMesh(const Mesh& mesh);

    /// Rotates `normals` with their triangles, from rest to `deformedPositions`. Only the first call allocates.
    void rotateNormals(std::span<const Vector3f> deformedPositions, std::vector<Vector3f>& rotated) const;
};

/// Returns `mesh` in the bind pose and in model space, with its default morph weights applied. The morphs of the result
/// are relative to that shape and have no normal deltas.
Mesh bakeBindPose(const Mesh& mesh, std::span<const Affine3f> modelFromBone);

}  // namespace rigtailor::garment
