#include "core/formats/gltf/writing/NodeWriter.h"

#include "core/formats/gltf/document/Extras.h"
#include "core/formats/gltf/writing/CameraLightWriter.h"
#include "core/formats/gltf/writing/MeshWriter.h"
#include "core/formats/gltf/writing/SourceSpace.h"
#include "core/model/MeshSpace.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// Whether `a` and `b` are equal within `tolerance` times the largest magnitude in `a`.
template <class Vector>
bool areNearVectors(const std::vector<Vector>& a, const std::vector<Vector>& b, float tolerance) {
    float magnitude = 0;
    for (const Vector& vector : a) {
        magnitude = std::max(magnitude, vector.cwiseAbs().maxCoeff());
    }
    return std::ranges::equal(a, b, [&](const Vector& first, const Vector& second) {
        return (first - second).cwiseAbs().maxCoeff() <= tolerance * magnitude;
    });
}

/// Whether two meshes in node space can be one glTF mesh. Positions pass through model space, which rounds them.
bool areSameInstance(const Mesh& a, const Mesh& b) {
    constexpr float tolerance = 2e-4F;
    const auto isSamePart = [](const MeshPart& first, const MeshPart& second) {
        return first.indexCount == second.indexCount && first.material == second.material;
    };
    const auto isSameAttribute = [](const VertexAttribute& first, const VertexAttribute& second) {
        return first.name == second.name && first.values == second.values;
    };
    const auto isSameMorph = [](const Morph& first, const Morph& second) {
        return first.name == second.name && first.defaultWeight == second.defaultWeight &&
               areNearVectors(first.positionDeltas, second.positionDeltas, tolerance) &&
               areNearVectors(first.normalDeltas, second.normalDeltas, tolerance);
    };
    const auto listMeshProperties = [](const Mesh& mesh) {
        Properties properties = mesh.properties;
        for (const auto& [name, value] : selectNodeProperties(mesh)) {
            properties.erase(name);
        }
        return properties;
    };
    return a.indices == b.indices && a.uvs == b.uvs && a.hasFlatNormals == b.hasFlatNormals &&
           std::ranges::equal(a.parts, b.parts, isSamePart) && areNearVectors(a.positions, b.positions, tolerance) &&
           (a.hasFlatNormals || areNearVectors(a.normals, b.normals, tolerance)) &&
           areNearVectors(a.tangents, b.tangents, tolerance) &&
           std::ranges::equal(a.attributes, b.attributes, isSameAttribute) &&
           std::ranges::equal(a.morphs, b.morphs, isSameMorph) && listMeshProperties(a) == listMeshProperties(b);
}

void writeNodeTransform(const Transform& transform, json& node) {
    if (transform.translation != Vector3f::Zero()) {
        node["translation"] = toJsonArray(transform.translation);
    }
    if (const Vector4f quaternion = normalizeRotation(transform.rotation).coeffs().cwiseMax(-1).cwiseMin(1);
        quaternion != Vector4f::UnitW()) {
        node["rotation"] = toJsonArray(quaternion);
    }
    if (transform.scale != Vector3f::Ones()) {
        node["scale"] = toJsonArray(transform.scale);
    }
}

class SceneWriter {
public:
    SceneWriter(OutputDocument& output, std::span<const OutputNode> nodes, const WrittenSkins& skins)
        : m_output(output), m_nodes(nodes), m_skins(skins) {}

    void write() {
        json roots = json::array();
        for (const OutputNode& node : m_nodes) {
            m_output.appendObject({}, "nodes", createNode(node));
        }
        for (const auto& [index, node] : std::views::enumerate(m_nodes)) {
            (node.parent < 0 ? roots : m_output.root["nodes"][node.parent]["children"]).push_back(index);
        }
        // The meshes are written in the model's order, which a reader restores.
        for (const int node : m_output.nodeOfMesh) {
            if (node >= 0) {
                attachMesh(node);
            }
        }
        for (const auto& [index, node] : std::views::enumerate(m_nodes)) {
            if (node.mesh < 0 && node.source != nullptr && (node.object != nullptr || !m_output.model.meshes.empty())) {
                attachRetainedMesh(*node.source->file, node.source->index, static_cast<int>(index), false);
            }
        }
        writeSceneList(std::move(roots));
    }

private:
    /// Returns the members of the node `definition` of `file` that hold no index and no transform.
    json copyNodeDefinition(const SourceFile& file, const json& definition) {
        json node = m_output.copyDefinition(file, definition);
        for (const char* key :
             {"camera", "children", "matrix", "mesh", "rotation", "scale", "skin", "translation", "weights"}) {
            node.erase(key);
        }
        eraseMember(node, {"extensions", "KHR_lights_punctual"});
        return node;
    }

    json createNode(const OutputNode& node) {
        json written =
            node.source != nullptr ? copyNodeDefinition(*node.source->file, *node.source->definition) : json::object();
        written["name"] = node.name;
        writeNodeTransform(node.parentFromNode, written);
        writeProperties(node.properties, written);
        if (node.isHidden == getBoolean(written, {"extensions", "KHR_node_visibility", "visible"}, true)) {
            ensureObject(written, {"extensions", "KHR_node_visibility"})["visible"] = !node.isHidden;
        }
        if (node.object != nullptr) {
            writeCameraAndLight(m_output, *node.object, written);
        }
        return written;
    }

    void attachMesh(int index) {
        const OutputNode& node = m_nodes[index];
        const Mesh& mesh = m_output.model.meshes[node.mesh];
        const int skin = m_skins.skinOfMesh[node.mesh];
        const int written =
            skin >= 0 ? writeMesh(m_output, mesh, m_skins.jointIndexOfBone) : writeRigidMesh(node, mesh);
        if (const SourceObject* source = findSource(mesh.formatData)) {
            m_output.registerObject(*source->file, ObjectKind::Mesh, getInteger(*source->definition, {"mesh"}),
                                    written);
        }
        m_output.root["nodes"][index]["mesh"] = written;
        if (skin >= 0) {
            m_output.root["nodes"][index]["skin"] = skin;
        }
    }

    /// The instances of a glTF mesh are consecutive in a model, and share one mesh again if they are still equal.
    int writeRigidMesh(const OutputNode& node, const Mesh& mesh) {
        const Affine3f anchorFromMesh =
            mesh.skin.joints.empty() ? Affine3f::Identity() : mesh.skin.joints.front().boneFromMesh;
        const Affine3f nodeFromMesh =
            invertTransform(node.anchorFromNode).value_or(Affine3f::Identity()) * anchorFromMesh;
        std::unique_ptr<Mesh> transformed;
        if (!isSameTransform(nodeFromMesh, Affine3f::Identity())) {
            transformed = std::make_unique<Mesh>(mesh);
            transformVertices(*transformed, nodeFromMesh);
        }
        const Mesh& local = transformed ? *transformed : mesh;
        const SourceObject* source = findSource(mesh.formatData);
        const std::pair origin(source != nullptr ? source->file.get() : nullptr,
                               getInteger(getDefinition(source), {"mesh"}));
        // VRM 0 binds expressions to meshes, so each node needs its own.
        if (source == nullptr || origin != m_previous.origin || m_output.vrmVersion == VrmVersion::Vrm0 ||
            !areSameInstance(*m_previous.mesh, local)) {
            m_previous = {origin, &local, writeMesh(m_output, local, {}), std::move(transformed)};
        }
        return m_previous.index;
    }

    void attachRetainedMesh(const SourceFile& file, int sourceNode, int node, bool includesTriangles) {
        const json& definition = findItem(*file.root, {"nodes"}, sourceNode);
        const int mesh = getInteger(definition, {"mesh"});
        if (!file.retainedPrimitives.contains(mesh)) {
            return;
        }
        if (getInteger(definition, {"skin"}) >= 0) {
            m_output.countDropped(includesTriangles ? "mesh in another scene" : "point or line primitive");
            return;
        }
        const auto [entry, isNew] = m_retainedMeshes.try_emplace({&file, mesh, includesTriangles});
        if (isNew) {
            entry->second = writeRetainedMesh(m_output, file, mesh, includesTriangles);
            m_output.registerObject(file, ObjectKind::Mesh, mesh, entry->second);
        }
        if (entry->second >= 0) {
            m_output.root["nodes"][node]["mesh"] = entry->second;
            if (definition.contains("weights")) {
                m_output.root["nodes"][node]["weights"] = definition["weights"];
            }
        }
    }

    /// Copies the nodes of `file` that are only in other scenes.
    void copyOtherSceneNodes(const SourceFile& file) {
        for (const int index : file.tree.parentsFirst) {
            if (file.tree.isInScene[index] || m_output.resolveReference(file, ObjectKind::Node, index) >= 0) {
                continue;
            }
            const json& definition = findItem(*file.root, {"nodes"}, index);
            json copy = copyNodeDefinition(file, definition);
            writeNodeTransform(SourceSpace(m_output.model, file).computeParentFromNode(index), copy);
            copyCameraAndLight(m_output, file, definition, copy);
            const int node = m_output.appendObject({}, "nodes", std::move(copy));
            m_output.registerObject(file, ObjectKind::Node, index, node);
            attachRetainedMesh(file, index, node, true);
            if (const int parent = m_output.resolveReference(file, ObjectKind::Node, file.tree.parents[index]);
                parent >= 0) {
                m_output.root["nodes"][parent]["children"].push_back(node);
            }
        }
    }

    /// Returns the output nodes of `scene` that are still roots.
    json remapSceneRoots(const SourceFile& file, const json& scene) {
        json roots = json::array();
        for (const json& root : listItems(scene, {"nodes"})) {
            const int index = getInteger(root, {});
            const int node = m_output.resolveReference(file, ObjectKind::Node, index);
            if (node >= 0 && (node < std::ssize(m_nodes) ? m_nodes[node].parent : file.tree.parents[index]) < 0) {
                roots.push_back(node);
            }
        }
        return roots;
    }

    void writeSceneList(json defaultRoots) {
        const auto appendScene = [&](json scene, json roots) {
            scene.erase("nodes");
            if (!roots.empty()) {
                scene["nodes"] = std::move(roots);
            }
            return m_output.appendObject({}, "scenes", std::move(scene));
        };
        const SourceObject* source = findSource(m_output.model.formatData);
        const std::span<const json> scenes = listItems(getDefinition(source), {"scenes"});
        if (source == nullptr || scenes.empty()) {
            m_output.root["scene"] = appendScene({{"name", "Scene"}}, std::move(defaultRoots));
            return;
        }
        const SourceFile& file = *source->file;
        // An export without the meshes of the default scene is not meant to hold those of other scenes.
        const bool hasOtherScenes = !m_output.model.meshes.empty() || !file.hasSceneMeshes;
        if (hasOtherScenes) {
            copyOtherSceneNodes(file);
        }
        for (const auto& [index, scene] : std::views::enumerate(scenes)) {
            if (index == file.defaultScene) {
                m_output.root["scene"] = appendScene(m_output.copyDefinition(file, scene), defaultRoots);
            } else if (hasOtherScenes) {
                appendScene(m_output.copyDefinition(file, scene), remapSceneRoots(file, scene));
            }
        }
    }

    struct WrittenMesh {
        std::pair<const SourceFile*, int> origin;
        const Mesh* mesh = nullptr;  ///< In node space.
        int index = -1;
        std::unique_ptr<Mesh> storage;
    };

    OutputDocument& m_output;
    std::span<const OutputNode> m_nodes;
    const WrittenSkins& m_skins;
    WrittenMesh m_previous;
    std::map<std::tuple<const SourceFile*, int, bool>, int> m_retainedMeshes;
};

}  // namespace

void writeScenes(OutputDocument& output, std::span<const OutputNode> nodes, const WrittenSkins& skins) {
    SceneWriter(output, nodes, skins).write();
}

}  // namespace rigtailor::gltf
