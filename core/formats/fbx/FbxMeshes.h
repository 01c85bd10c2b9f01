#pragma once

#include "core/formats/fbx/FbxClips.h"

namespace rigtailor::fbx {

/// Adds the meshes, with their materials, skins and morphs, and sets the bind pose. `model` has one bone per node.
/// Vertices are stored in model space, in the bind pose.
Result<FbxMorphs> addFbxMeshes(const FbxDocument& document, const FbxNodes& nodes, Model& model, ReadContext& context);

}  // namespace rigtailor::fbx
