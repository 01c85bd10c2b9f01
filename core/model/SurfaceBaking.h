#pragma once

#include "core/model/Model.h"

/// Conversions for consumers that support only one UV set and per-vertex normals.
namespace rigtailor::inline model {

/// Returns a mesh whose vertex N is a copy of vertex `sourceVertices[N]` of `mesh`. Its `indices` and `parts` are
/// copied unchanged, so the caller must replace them.
Mesh gatherVertices(const Mesh& mesh, std::span<const std::uint32_t> sourceVertices);

/// Returns UV set `uvSet` of `mesh`, or an empty list if it has none.
std::vector<Vector2f> getUvSet(const Mesh& mesh, int uvSet);

/// If `mesh.hasFlatNormals`, gives each triangle its own vertices with its face normal, and clears that flag.
void bakeFlatNormals(Mesh& mesh);

/// Replaces `uvs` with the image coordinates of each part's base color texture. A vertex that is shared by parts with
/// different mappings is duplicated.
void bakeBaseColorUvs(Mesh& mesh, std::span<const Material> materials);

/// Whether `bakeSurfaces` would change `model`.
bool needsSurfaceBaking(const Model& model);

/// Applies `bakeFlatNormals` and `bakeBaseColorUvs` to every mesh, and resets the base color mappings.
Model bakeSurfaces(Model model);

}  // namespace rigtailor::inline model
