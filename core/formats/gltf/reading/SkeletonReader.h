#pragma once

#include "core/formats/gltf/document/SourceFile.h"

namespace rigtailor::gltf {

struct NodeSkeleton {
    Skeleton skeleton;                  ///< The bind pose is initialized to the node pose.
    std::vector<BoneIndex> boneOfNode;  ///< `noBone` for a node that is not in the skeleton.
};

/// Joints come from the skins and the humanoid map `nodeOfRole`, or are inferred if the file has neither. Animated
/// nodes, the nodes of spring bones, empty descendants of joints (tips and sockets) and all their ancestors become
/// non-joint bones.
Result<NodeSkeleton> readSkeleton(const Document& document, const std::shared_ptr<const SourceFile>& file,
                                  const std::map<std::string, int>& nodeOfRole);

}  // namespace rigtailor::gltf
