#pragma once

#include "core/formats/gltf/document/Accessors.h"
#include "core/formats/gltf/document/SourceFile.h"

namespace rigtailor::gltf {

/// Returns a lower bound on the vertex count of `mesh`; primitives that share only positions add more vertices.
std::uint64_t computeMinVertexCount(const Document& document, const MeshDefinition& mesh);

/// Reads the mesh of `node` in mesh space. For a skinned node the skin has weights but no joints yet. Point and line
/// primitives are skipped, so the mesh may be empty. Attributes that a `Mesh` cannot hold are counted in
/// `unreadFeatures`. `isBone` tells whether a bone already counts the extensions of `node`.
Result<Mesh> readMesh(const Document& document, const std::shared_ptr<const SourceFile>& file, int node, bool isBone,
                      AccessorReader& accessors, FeatureCounts& unreadFeatures);

}  // namespace rigtailor::gltf
