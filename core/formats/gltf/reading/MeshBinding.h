#pragma once

#include "core/formats/gltf/document/Accessors.h"
#include "core/formats/gltf/document/NodeTree.h"
#include "core/model/Model.h"

namespace rigtailor::gltf {

/// Computes the model's bind pose, assigns each mesh's joints, and transforms the meshes to model space.
Status bindMeshes(const Document& document, const NodeTree& tree, std::span<const BoneIndex> boneOfNode,
                  std::span<const int> nodeOfMesh, AccessorReader& accessors, Model& model);

}  // namespace rigtailor::gltf
