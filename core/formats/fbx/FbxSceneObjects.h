#pragma once

#include "core/formats/fbx/FbxNodes.h"
#include "core/model/Model.h"

namespace rigtailor::fbx {

/// Adds the cameras and lights of `nodes` to `model`, and the empties that are not bones. `fullSkeleton` has one bone
/// per node, and `keptIndex` is the index of each in the model's skeleton, or `noBone`.
/// Returns the index of the scene object of each node that has one.
std::map<BoneIndex, size_t> addFbxSceneObjects(const FbxNodes& nodes, const Skeleton& fullSkeleton,
                                               std::span<const BoneIndex> keptIndex, Model& model);

}  // namespace rigtailor::fbx
