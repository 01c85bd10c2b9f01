#pragma once

#include "core/formats/gltf/reading/VertexLayout.h"
#include "core/model/Mesh.h"

namespace rigtailor::gltf {

/// Reads all JOINTS_n and WEIGHTS_n pairs, merged, sorted and normalized; `joints` stays empty. An unweighted vertex is
/// bound to joint 0. If the mesh has no such pair, `influencesPerVertex` is 0.
Result<Skin> readWeights(const VertexLayout& layout, AccessorReader& accessors, size_t jointCount);

}  // namespace rigtailor::gltf
