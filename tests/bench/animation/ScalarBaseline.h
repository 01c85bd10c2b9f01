#pragma once

#include "core/model/Model.h"

#include <array>
#include <span>

/// Scalar reference implementation: the performance baseline and a cross-check of the results.
namespace rigtailor::bench::scalar {

/// Row-major 3x4 matrix, with the translation in the last column.
using Matrix = std::array<std::array<float, 4>, 3>;

Matrix toMatrix(const Affine3f& transform);

/// `clip` must have linear keys on every track of every bone, in bone order.
void sampleModelSpacePose(const Skeleton& skeleton, const Clip& clip, float seconds, std::span<Matrix> modelFromBone);

void skinVertices(const Mesh& mesh, std::span<const Matrix> modelFromMesh, std::span<Vector3f> positions,
                  std::span<Vector3f> normals);

}  // namespace rigtailor::bench::scalar
