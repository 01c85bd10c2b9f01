#pragma once

#include "core/formats/fbx/FbxNodes.h"
#include "core/model/Model.h"

namespace rigtailor::fbx {

/// Returns one bone per node, in the file's saved pose. Skeleton nodes and their null descendants are joints.
Skeleton buildFbxSkeleton(const FbxNodes& nodes, const SourceLocation& location, Diagnostics& diagnostics);

/// Removes bones that are not joints, move no mesh and have no such descendant: cameras, lights, and the nodes of
/// static or skinned meshes. Cameras, lights and empties become scene objects. In a file without joints, animated nodes
/// are first promoted to joints.
void keepOnlyRigBones(const FbxNodes& nodes, Model& model);

}  // namespace rigtailor::fbx
