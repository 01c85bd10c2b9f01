#pragma once

#include "core/model/Mesh.h"

namespace rigtailor::inline model {

/// The bind pose data of one skin in a file.
struct SkinBinding {
    std::vector<SkinJoint> joints;
    std::vector<bool> isWeighted;                       ///< Parallel to `joints`.
    Affine3f modelFromMeshNode = Affine3f::Identity();  ///< From the first node that uses the skin.
};

/// Sets the bind pose of `skeleton` from inverse bind matrices; on conflict, the earlier skin takes precedence. Returns
/// each skin's model-from-mesh transform in that pose.
std::vector<Affine3f> solveBindPose(Skeleton& skeleton, std::span<const SkinBinding> skins);

}  // namespace rigtailor::inline model
