#pragma once

#include "core/formats/gltf/document/Document.h"

namespace rigtailor::gltf {

/// A document's node hierarchy. All vectors except `parentsFirst` are indexed by node.
struct NodeTree {
    std::vector<int> parentsFirst;  ///< All nodes in topological order; file order where possible.
    std::vector<int> parents;       ///< -1 for a root.
    std::vector<Transform> parentFromNode;
    std::vector<Affine3f> modelFromNode;  ///< In the node pose.
    std::vector<bool> isInScene;          ///< False for a node that is only in non-default scenes.
    std::vector<bool> isHidden;           ///< By KHR_node_visibility on the node or an ancestor.
};

/// Rejects cycles, nodes with two parents, and hierarchies that exceed the depth limit.
Result<NodeTree> readNodeTree(const Document& document);

/// Returns the node's name, else its mesh's name, else "node_N".
std::string getNodeName(const Document& document, int node);

}  // namespace rigtailor::gltf
