#include "core/formats/gltf/reading/SkeletonReader.h"

#include "core/base/Limits.h"
#include "core/formats/gltf/document/Extras.h"
#include "core/formats/gltf/reading/SpringReader.h"

namespace rigtailor::gltf {
namespace {

using NodeFlags = std::vector<bool>;

bool isEmptyNode(const Node& node) {
    return node.mesh < 0 && node.camera < 0 && node.light < 0;
}

NodeFlags findAnimatedNodes(const Structure& gltf, const NodeTree& tree) {
    NodeFlags isAnimated(gltf.nodes.size());
    for (const Animation& animation : gltf.animations) {
        for (const AnimationChannel& channel : animation.channels) {
            const int node = channel.node;
            if (node < 0 || channel.path == "weights" || !tree.isInScene[node]) {
                continue;
            }
            // A skinned mesh ignores its node transform, and cameras and lights are not part of a rig.
            const Node& target = gltf.nodes[node];
            isAnimated[node] = isEmptyNode(target) || (target.mesh >= 0 && target.skin < 0) || !target.children.empty();
        }
    }
    return isAnimated;
}

NodeFlags findDeclaredJoints(const Structure& gltf, const NodeTree& tree,
                             const std::map<std::string, int>& nodeOfRole) {
    std::vector<bool> hasSceneMesh(gltf.skins.size());
    for (int node = 0; node < std::ssize(gltf.nodes); ++node) {
        if (tree.isInScene[node] && gltf.nodes[node].skin >= 0) {
            hasSceneMesh[gltf.nodes[node].skin] = true;
        }
    }
    NodeFlags isJoint(gltf.nodes.size());
    for (size_t skin = 0; skin < gltf.skins.size(); ++skin) {
        for (const int node : gltf.skins[skin].joints) {
            isJoint[node] = isJoint[node] || hasSceneMesh[skin] || tree.isInScene[node];
        }
    }
    for (const auto& [role, node] : nodeOfRole) {
        isJoint[node] = true;
    }
    return isJoint;
}

/// Infers the joint nodes of an animation-only file, a hierarchy-only file or a character with rigid parts.
NodeFlags inferJoints(const Structure& gltf, const NodeTree& tree, const NodeFlags& isAnimated) {
    const bool isHierarchyOnly = gltf.meshes.empty() && gltf.animations.empty();
    NodeFlags isJoint(gltf.nodes.size());
    for (const int node : tree.parentsFirst) {
        const Node& source = gltf.nodes[node];
        const bool isUnderJoint = tree.parents[node] >= 0 && isJoint[tree.parents[node]];
        const bool isStandaloneMesh = source.mesh >= 0 && source.children.empty() && !isUnderJoint;
        const bool isSceneEmpty = tree.isInScene[node] && isEmptyNode(source);
        isJoint[node] = isAnimated[node] ? !isStandaloneMesh : isSceneEmpty && (isUnderJoint || isHierarchyOnly);
    }
    return isJoint;
}

NodeFlags findSkeletonNodes(const Structure& gltf, const NodeTree& tree, const NodeFlags& isJoint,
                            const NodeFlags& isMoving) {
    NodeFlags isInSkeleton(gltf.nodes.size());
    NodeFlags isUnderJoint(gltf.nodes.size());
    for (const int node : tree.parentsFirst) {
        const int parent = tree.parents[node];
        isUnderJoint[node] = parent >= 0 && (isJoint[parent] || isUnderJoint[parent]);
        isInSkeleton[node] = isJoint[node] || isMoving[node] || (isUnderJoint[node] && isEmptyNode(gltf.nodes[node]));
    }
    for (auto node = tree.parentsFirst.rbegin(); node != tree.parentsFirst.rend(); ++node) {
        if (isInSkeleton[*node] && tree.parents[*node] >= 0) {
            isInSkeleton[tree.parents[*node]] = true;
        }
    }
    return isInSkeleton;
}

}  // namespace

Result<NodeSkeleton> readSkeleton(const Document& document, const std::shared_ptr<const SourceFile>& file,
                                  const std::map<std::string, int>& nodeOfRole) {
    const NodeTree& tree = file->tree;
    NodeFlags isMoving = findAnimatedNodes(document.gltf, tree);
    NodeFlags isJoint = findDeclaredJoints(document.gltf, tree, nodeOfRole);
    if (!std::ranges::contains(isJoint, true)) {
        isJoint = inferJoints(document.gltf, tree, isMoving);
    }
    for (const int node : listSpringNodes(*document.root)) {
        isMoving[node] = true;
    }
    const NodeFlags isInSkeleton = findSkeletonNodes(document.gltf, tree, isJoint, isMoving);
    RT_CHECK(checkLimit(limits::bones, std::ranges::count(isInSkeleton, true), document.location));

    NodeSkeleton result{.boneOfNode = std::vector<BoneIndex>(isInSkeleton.size(), noBone)};
    for (const int node : tree.parentsFirst) {
        if (isInSkeleton[node]) {
            const int parent = tree.parents[node];
            const json& definition = findItem(*document.root, {"nodes"}, node);
            result.boneOfNode[node] = result.skeleton.add({.name = getNodeName(document, node),
                                                           .parent = parent >= 0 ? result.boneOfNode[parent] : noBone,
                                                           .isJoint = isJoint[node],
                                                           .properties = readProperties(definition),
                                                           .formatData = createSource(file, definition, node)},
                                                          tree.parentFromNode[node]);
        }
    }
    return result;
}

}  // namespace rigtailor::gltf
