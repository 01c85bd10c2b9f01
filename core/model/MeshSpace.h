#pragma once

#include "core/model/Mesh.h"

namespace rigtailor::inline model {

/// Inverts `transform` in double precision, for armatures scaled by 0.01; `std::nullopt` if singular or not finite.
std::optional<Affine3f> invertTransform(const Affine3f& transform);

/// Whether `a` and `b` are equal within `relativeTolerance`, which defaults to rounding error.
bool isSameTransform(const Affine3f& a, const Affine3f& b, float relativeTolerance = 1e-5F);

/// Reverses the winding of each triangle in `indices`.
void reverseWinding(std::span<std::uint32_t> indices);

/// Normalizes the normals of `mesh`. A normal that is missing, zero, not finite or below `minSquaredLength` is
/// recomputed from the adjacent triangles, or set to +Y if they are degenerate.
void repairNormals(Mesh& mesh, float minSquaredLength = 0);

/// Transforms positions, normals, tangents and morphs, but not the skin. A reflection reverses the winding to keep
/// front faces.
void transformVertices(Mesh& mesh, const Affine3f& transform);

/// Transforms the vertices by `modelFromMesh` and the joints by its inverse, so that all poses are unchanged. Does
/// nothing if `modelFromMesh` is singular.
void moveIntoModelSpace(Mesh& mesh, const Affine3f& modelFromMesh);

}  // namespace rigtailor::inline model
