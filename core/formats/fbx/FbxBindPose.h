#pragma once

#include "core/formats/fbx/FbxNodes.h"
#include "core/model/Model.h"

namespace rigtailor::fbx {

/// Sets the bind pose of `model`, which has one bone per node, and moves its vertices into model space in that pose.
/// `nodeOfMesh` has one entry per mesh. Clusters define the pose, with precedence for the skin with the most vertices.
/// A BindPose record defines it for joints without a cluster, if the record agrees with all clusters.
Status bindFbxMeshes(const FbxDocument& document, const FbxNodes& nodes, std::span<const BoneIndex> nodeOfMesh,
                     Model& model);

}  // namespace rigtailor::fbx
