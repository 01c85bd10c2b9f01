#pragma once

#include "core/formats/studio/StudioModel.h"

#include <functional>

namespace rigtailor::source {

/// studiomdl splits a source file at a third of its 65,536-vertex limit, and that split is known to fail.
inline constexpr size_t maxVerticesPerFile = 21'844;
inline constexpr size_t maxTrianglesPerFile = 65'535;

using MeshList = std::vector<const studio::StudioMesh*>;

/// Returns the addresses of `meshes` at `indices`.
MeshList selectMeshes(std::span<const studio::StudioMesh> meshes, std::span<const int> indices);

/// Returns whether to include the triangle with the vertices `corners`. `mesh` indexes the list that is being packed.
using TriangleFilter = std::function<bool(size_t mesh, const MeshPart& part, std::span<const std::uint32_t> corners)>;

/// Packs the triangles of `meshes` that `filter` accepts, in order, into as few meshes as the limits allow, one per
/// SMD. Flexes of the same name are joined, and sorted by vertex. No two parts of the result share a vertex.
std::vector<studio::StudioMesh> packMeshFiles(const MeshList& meshes, const TriangleFilter& filter = {},
                                              size_t maxVertices = maxVerticesPerFile);

}  // namespace rigtailor::source
