#pragma once

#include "core/formats/gltf/document/Accessors.h"

namespace rigtailor::gltf {

/// Replaces the mesh of each node that has EXT_mesh_gpu_instancing with one child node per instance.
Status expandInstances(Document& document, AccessorReader& accessors);

/// If no node references a mesh, as in a mesh library, adds one identity node per mesh.
void addMissingMeshNodes(Document& document);

}  // namespace rigtailor::gltf
