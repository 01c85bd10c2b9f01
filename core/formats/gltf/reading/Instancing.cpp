#include "core/formats/gltf/reading/Instancing.h"

#include "core/formats/gltf/document/GltfErrors.h"
#include "core/formats/gltf/document/NodeTree.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

constexpr const char* instancingExtension = "EXT_mesh_gpu_instancing";

/// Returns the node's index.
int appendDocumentNode(Document& document, Node node) {
    (*document.root)["nodes"].push_back(json{{"mesh", node.mesh}});
    document.gltf.nodes.push_back(std::move(node));
    return static_cast<int>(document.gltf.nodes.size()) - 1;
}

Result<std::vector<Transform>> readInstances(Document& document, int node, const json& attributes,
                                             AccessorReader& accessors) {
    std::vector<Transform> instances;
    for (auto attribute = attributes.begin(); attribute != attributes.end(); ++attribute) {
        const std::string& name = attribute.key();
        const int accessor = getIndex(*attribute, {}, document.gltf.accessors.size());
        if (accessor < 0 || (!instances.empty() && instances.size() != accessors.getElementCount(accessor))) {
            return makeParseError(document.location,
                                  "The instance attribute {} of the node '{}' has an invalid accessor", name,
                                  getNodeName(document, node));
        }
        const size_t count = accessors.getElementCount(accessor);
        RT_CHECK(checkLimit(gltfObjectLimit, document.gltf.nodes.size() + count, document.location));
        instances.resize(count);
        if (name != "TRANSLATION" && name != "ROTATION" && name != "SCALE") {
            ++document.unreadFeatures["instance attribute"];
            continue;
        }
        RT_TRY(const std::vector<float> values, accessors.readFloats(accessor, name == "ROTATION" ? 4 : 3));
        for (size_t index = 0; index < count; ++index) {
            if (name == "ROTATION") {
                instances[index].rotation = normalizeRotation(Quaternionf(&values[index * 4]));
            } else {
                (name == "SCALE" ? instances[index].scale : instances[index].translation) =
                    Vector3f(&values[index * 3]);
            }
        }
    }
    return instances;
}

}  // namespace

Status expandInstances(Document& document, AccessorReader& accessors) {
    std::vector<Node>& nodes = document.gltf.nodes;
    for (int node = 0, count = static_cast<int>(nodes.size()); node < count; ++node) {
        json& definition = (*document.root)["nodes"][node];
        const json attributes = findMember(definition, {"extensions", instancingExtension, "attributes"});
        eraseMember(definition, {"extensions", instancingExtension});
        if (!attributes.is_object() || attributes.empty() || nodes[node].mesh < 0) {
            continue;
        }
        if (nodes[node].skin >= 0) {
            ++document.unreadFeatures[instancingExtension];
            continue;
        }
        definition.erase("mesh");
        RT_TRY(const std::vector<Transform> instances, readInstances(document, node, attributes, accessors));
        const std::string name = getNodeName(document, node);
        const int mesh = std::exchange(nodes[node].mesh, -1);
        RT_CHECK(accessors.consumeByteBudget(instances.size() * (name.size() + nodes[node].weights.size())));
        for (const auto& [index, transform] : std::views::enumerate(instances)) {
            const int child = appendDocumentNode(document, {.name = std::format("{}_{}", name, index),
                                                            .transform = transform,
                                                            .weights = nodes[node].weights,
                                                            .mesh = mesh});
            nodes[node].children.push_back(child);
        }
    }
    return {};
}

void addMissingMeshNodes(Document& document) {
    if (std::ranges::any_of(document.gltf.nodes, [](const Node& node) { return node.mesh >= 0; })) {
        return;
    }
    for (int mesh = 0; mesh < std::ssize(document.gltf.meshes); ++mesh) {
        appendDocumentNode(document, {.mesh = mesh});
    }
}

}  // namespace rigtailor::gltf
