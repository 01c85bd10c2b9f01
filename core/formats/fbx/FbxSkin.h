#pragma once

#include "core/formats/fbx/FbxNodes.h"
#include "core/model/Mesh.h"

#include <atomic>

namespace rigtailor::fbx {

/// A geometry instanced by a node.
struct FbxMeshInstance {
    BoneIndex node = noBone;
    const FbxObject* geometry = nullptr;

    size_t pointCount() const { return (*geometry->record)["Vertices"].getArraySize() / 3; }
};

/// The state that the deformers of all meshes share. Meshes are read in parallel.
struct FbxDeformerContext {
    const FbxDocument& document;
    const FbxNodes& nodes;
    std::atomic<std::uint64_t> entryCount = 0;

    /// Adds `count` weights or offsets to the total, and checks it against `limits::fbxDeformations`.
    Status reserveEntries(std::uint64_t count);
};

/// Returns the 4x4 matrix in `record`, or `std::nullopt` if it is missing or malformed.
std::optional<Affine3f> readFbxMatrix(const FbxRecord& record);

/// Returns the skin of a welded mesh, from all of its skin deformers; its joint matrices map geometry space to node
/// space. A mesh without weights is rigidly attached to its node.
Result<Skin> readFbxSkin(const FbxMeshInstance& mesh, std::span<const std::uint32_t> pointOfVertex,
                         FbxDeformerContext& context);

}  // namespace rigtailor::fbx
