#pragma once

#include "core/formats/fbx/FbxClips.h"
#include "core/formats/fbx/FbxSkin.h"

namespace rigtailor::fbx {

/// Adds a morph target to `mesh` for each blend shape channel of `instance`, and returns the channels with a mesh index
/// of 0. `pointOfVertex` must be ascending. Of a channel with in-between shapes, only the full shape is read.
Result<FbxMorphs> addFbxShapes(const FbxMeshInstance& instance, std::span<const std::uint32_t> pointOfVertex,
                               FbxDeformerContext& context, Mesh& mesh);

}  // namespace rigtailor::fbx
