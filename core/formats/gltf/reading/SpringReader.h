#pragma once

#include "core/formats/gltf/document/SourceFile.h"

namespace rigtailor::gltf {

/// The length in meters of the tail that VRM 0 adds to a spring joint without children.
inline constexpr float implicitSpringTailLength = 0.07F;

/// Returns the nodes that the spring bones and colliders of `root` refer to, which must become bones.
std::vector<int> listSpringNodes(const json& root);

/// Fills the spring rig of `model`, whose skeleton must be read, from VRMC_springBone or VRM 0.
Status readSpringRig(const std::shared_ptr<const SourceFile>& file, std::span<const BoneIndex> boneOfNode,
                     const SourceLocation& location, Model& model);

}  // namespace rigtailor::gltf
