#pragma once

#include "core/formats/gltf/writing/SkinWriter.h"

namespace rigtailor::gltf {

struct OutputNode {
    std::string name;
    int parent = -1;
    Transform parentFromNode;
    Properties properties;
    const SourceObject* source = nullptr;
    const SceneObject* object = nullptr;  ///< The scene object on this node, if any.
    int mesh = -1;                        ///< An index into the model's meshes.
    bool isHidden = false;                ///< By its own KHR_node_visibility.
    /// The bone that moves the node, or `noBone`. For a skinned mesh it follows from the parent.
    BoneIndex anchor = noBone;
    Affine3f anchorFromNode = Affine3f::Identity();
    bool isRigid = true;  ///< False for a node that only has a skinned mesh, which ignores its transform.
};

/// Whether `skeleton` is from glTF, and no edit has changed the bind pose of a bone without its node pose.
bool hasSourceNodePose(const Skeleton& skeleton);

/// Returns one node per bone in `pose`, with the bone's index, followed by the nodes of meshes and scene objects. Those
/// from glTF get their original parents and transforms back. Fills `output.nodeOfMesh`, and registers the nodes.
std::vector<OutputNode> buildNodeGraph(OutputDocument& output, const Pose& pose, const WrittenSkins& skins);

/// Whether `a` and `b` are equal within rounding error.
bool isSameLocalTransform(const Transform& a, const Transform& b);

}  // namespace rigtailor::gltf
