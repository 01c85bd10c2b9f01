#pragma once

#include "ui/render/DrawList.h"

#include <vector>

/// CPU mesh deformation. The defaults of `instance` must already be resolved.
namespace rigtailor::render {

struct PosedMesh {
    std::vector<Vector3f> positions;
    std::vector<Vector3f> normals;
};

/// Returns the mesh-to-world matrix of each skin joint, or a single matrix for an unskinned mesh.
std::vector<Affine3f> computeSkinningMatrices(const ModelInstance& instance, size_t meshIndex);

/// Returns the morphed vertices in mesh space, for GPU skinning.
PosedMesh computeMorphedMesh(const ModelInstance& instance, size_t meshIndex);

PosedMesh computeWorldMesh(const ModelInstance& instance, size_t meshIndex);

/// Returns the morphed `Mesh::tangents` in mesh space, for GPU skinning.
std::vector<Vector4f> computeMorphedTangents(const ModelInstance& instance, size_t meshIndex);

/// Returns the morphed and skinned `Mesh::tangents`, not normalized. A mirroring transform negates `w`.
std::vector<Vector4f> computeWorldTangents(const ModelInstance& instance, size_t meshIndex);

/// Returns whether the pose reverses the triangle winding order.
bool isMirrored(const ModelInstance& instance, size_t meshIndex);

}  // namespace rigtailor::render
