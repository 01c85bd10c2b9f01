#include "core/formats/gltf/document/NodeTree.h"

#include "core/base/Limits.h"
#include "core/formats/gltf/document/GltfErrors.h"

namespace rigtailor::gltf {
namespace {

Result<std::vector<int>> computeNodeParents(const Document& document) {
    const auto& nodes = document.gltf.nodes;
    std::vector<int> parents(nodes.size(), -1);
    for (int node = 0; node < std::ssize(nodes); ++node) {
        for (const int child : nodes[node].children) {
            if (parents[child] >= 0 && parents[child] != node) {
                return makeParseError(document.location, "The node '{}' has two parents", getNodeName(document, child));
            }
            parents[child] = node;
        }
    }
    return parents;
}

Result<std::vector<int>> sortParentsFirst(const Document& document, const std::vector<int>& parents) {
    constexpr int unvisited = 0;
    constexpr int inProgress = -1;
    std::vector<int> depths(parents.size(), unvisited);
    std::vector<int> order;
    std::vector<int> stack;
    for (int start = 0; start < std::ssize(parents); ++start) {
        int node = start;
        for (; node >= 0 && depths[node] == unvisited; node = parents[node]) {
            depths[node] = inProgress;
            stack.push_back(node);
        }
        if (node >= 0 && depths[node] == inProgress) {
            return makeParseError(document.location, "The nodes form a cycle: '{}' is its own ancestor",
                                  getNodeName(document, node));
        }
        int depth = node >= 0 ? depths[node] : 0;
        RT_CHECK(checkLimit(limits::hierarchyDepth, depth + stack.size(), document.location));
        for (; !stack.empty(); stack.pop_back()) {
            depths[stack.back()] = ++depth;
            order.push_back(stack.back());
        }
    }
    return order;
}

/// The result is indexed by node, and is valid only for root nodes.
std::vector<bool> findSceneRoots(const Structure& gltf) {
    std::vector<bool> isInScene(gltf.nodes.size(), true);
    if (gltf.sceneRoots.empty() || gltf.sceneRoots[gltf.defaultScene].empty()) {
        return isInScene;
    }
    for (const int root : gltf.sceneRoots | std::views::join) {
        isInScene[root] = false;
    }
    for (const int root : gltf.sceneRoots[gltf.defaultScene]) {
        isInScene[root] = true;
    }
    return isInScene;
}

}  // namespace

Result<NodeTree> readNodeTree(const Document& document) {
    NodeTree tree;
    RT_TRY(tree.parents, computeNodeParents(document));
    RT_TRY(tree.parentsFirst, sortParentsFirst(document, tree.parents));
    tree.isInScene = findSceneRoots(document.gltf);
    tree.isHidden.resize(tree.parents.size());
    tree.parentFromNode.resize(tree.parents.size());
    tree.modelFromNode.resize(tree.parents.size());
    for (const int node : tree.parentsFirst) {
        tree.parentFromNode[node] = document.gltf.nodes[node].transform;
        tree.isHidden[node] = document.gltf.nodes[node].isHidden;
        tree.modelFromNode[node] = tree.parentFromNode[node].matrix();
        if (const int parent = tree.parents[node]; parent >= 0) {
            tree.modelFromNode[node] = tree.modelFromNode[parent] * tree.modelFromNode[node];
            tree.isInScene[node] = tree.isInScene[parent];
            tree.isHidden[node] = tree.isHidden[node] || tree.isHidden[parent];
        }
    }
    return tree;
}

std::string getNodeName(const Document& document, int node) {
    const Node& source = document.gltf.nodes[node];
    if (!source.name.empty()) {
        return source.name;
    }
    if (source.mesh >= 0 && !document.gltf.meshes[source.mesh].name.empty()) {
        constexpr size_t maxMeshNameBytes = 1024;  // The name is copied once per instancing node.
        return document.gltf.meshes[source.mesh].name.substr(0, maxMeshNameBytes);
    }
    return std::format("node_{}", node);
}

}  // namespace rigtailor::gltf
