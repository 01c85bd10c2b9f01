#include "core/formats/gltf/NodeTransforms.h"

#include "core/formats/gltf/document/NodeTree.h"

namespace rigtailor::gltf {

Result<std::vector<std::pair<std::string, Affine3f>>> readGltfNodeTransforms(const fs::path& path,
                                                                             ReadContext& context) {
    RT_TRY(const Document document, loadDocument(path, context));
    RT_TRY(const NodeTree tree, readNodeTree(document));
    std::vector<std::pair<std::string, Affine3f>> transforms;
    for (const int node : tree.parentsFirst) {
        if (tree.isInScene[node]) {
            transforms.emplace_back(getNodeName(document, node), tree.modelFromNode[node]);
        }
    }
    return transforms;
}

}  // namespace rigtailor::gltf
