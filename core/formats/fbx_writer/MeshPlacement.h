#pragma once

#include "core/formats/common/FbxFormatData.h"

namespace rigtailor::fbx::writer {

struct MeshPlacement {
    Transform parentFromNode;
    Affine3f nodeFromMesh = Affine3f::Identity();
    NodePivots pivots;
    double lengthFactor = 1;  ///< The factor by which edits have scaled the mesh since it was read.
};

/// Returns the node of `mesh`. That of a mesh from FBX has followed the edits, but keeps its original scale unless an
/// edit has applied it. Any other node has an identity transform.
MeshPlacement computeMeshPlacement(const Mesh& mesh, const Affine3f& modelFromParent, const Affine3f& parentFromMesh);

}  // namespace rigtailor::fbx::writer
