#include "core/formats/gltf/GltfReader.h"

#include "core/base/Limits.h"
#include "core/formats/gltf/reading/ClipReader.h"
#include "core/formats/gltf/reading/Instancing.h"
#include "core/formats/gltf/reading/MaterialReader.h"
#include "core/formats/gltf/reading/MeshBinding.h"
#include "core/formats/gltf/reading/MeshReader.h"
#include "core/formats/gltf/reading/SceneObjectReader.h"
#include "core/formats/gltf/reading/SkeletonReader.h"
#include "core/formats/gltf/reading/SpringReader.h"
#include "core/formats/gltf/reading/UnusedObjects.h"
#include "core/formats/gltf/reading/VrmReader.h"
#include "core/model/Invariants.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// Returns the mesh nodes of the default scene, sorted by mesh index. Counts the meshes without a node as unread.
std::vector<int> findSceneMeshNodes(const Document& document, const NodeTree& tree, FeatureCounts& unreadFeatures) {
    const auto& nodes = document.gltf.nodes;
    std::vector<int> sceneNodes;
    std::vector<bool> isUsed(document.gltf.meshes.size());
    for (int node = 0; node < std::ssize(nodes); ++node) {
        if (nodes[node].mesh >= 0) {
            isUsed[nodes[node].mesh] = true;
            if (tree.isInScene[node]) {
                sceneNodes.push_back(node);
            }
        }
    }
    if (const size_t unusedCount = std::ranges::count(isUsed, false); unusedCount > 0) {
        unreadFeatures["unused mesh"] = unusedCount;
    }
    std::ranges::stable_sort(sceneNodes, {}, [&](int node) { return nodes[node].mesh; });
    return sceneNodes;
}

/// Checks the total vertex count of `nodes` before their meshes are copied; many nodes may instance one mesh.
Status checkVertexCount(const Document& document, std::span<const int> nodes) {
    std::vector<std::uint64_t> countOfMesh(document.gltf.meshes.size());
    std::ranges::transform(document.gltf.meshes, countOfMesh.begin(),
                           [&](const MeshDefinition& mesh) { return computeMinVertexCount(document, mesh); });
    std::uint64_t count = 0;
    for (const int node : nodes) {
        count += countOfMesh[document.gltf.nodes[node].mesh];
    }
    return checkLimit(limits::vertices, count, document.location);
}

/// Returns the node of each mesh.
Result<std::vector<int>> readMeshes(const Document& document, const std::shared_ptr<const SourceFile>& file,
                                    std::span<const BoneIndex> boneOfNode, AccessorReader& accessors,
                                    const JobControl& job, Model& model) {
    const std::vector<int> nodes = findSceneMeshNodes(document, file->tree, model.unreadFeatures);
    RT_CHECK(checkVertexCount(document, nodes));
    std::vector<int> nodeOfMesh;
    size_t vertexCount = 0;
    for (size_t index = 0; index < nodes.size(); ++index) {
        RT_CHECK(job.reportProgress(0.3 + 0.4 * index / nodes.size(), "Reading meshes"));
        const int node = nodes[index];
        RT_TRY(Mesh mesh, readMesh(document, file, node, boneOfNode[node] != noBone, accessors, model.unreadFeatures));
        vertexCount += mesh.positions.size();
        RT_CHECK(checkLimit(limits::vertices, vertexCount, document.location));
        if (!mesh.indices.empty()) {
            model.meshes.push_back(std::move(mesh));
            nodeOfMesh.push_back(node);
        }
    }
    return nodeOfMesh;
}

Status readClips(const Document& document, const ClipTargets& targets, AccessorReader& accessors, const JobControl& job,
                 Model& model) {
    const int count = static_cast<int>(document.gltf.animations.size());
    for (int index = 0; index < count; ++index) {
        RT_CHECK(job.reportProgress(0.75 + 0.2 * index / count, "Reading clips"));
        RT_TRY(Clip clip, readClip(document, index, targets, accessors));
        model.clips.push_back(std::move(clip));
    }
    return {};
}

FileFormat detectGltfFormat(const Document& document) {
    if (detectVrmVersion(*document.root) != VrmVersion::None) {
        return FileFormat::Vrm;
    }
    if (!findMember(*document.root, {"extensions", "VRMC_vrm_animation"}).is_null()) {
        return FileFormat::Vrma;
    }
    return document.isBinary ? FileFormat::Glb : FileFormat::Gltf;
}

}  // namespace

Result<Model> readGltf(const fs::path& path, ReadContext& context) {
    RT_CHECK(context.job.reportProgress(0, "Reading the file"));
    RT_TRY(Document document, loadDocument(path, context));
    AccessorReader accessors(document);
    addMissingMeshNodes(document);
    RT_CHECK(expandInstances(document, accessors));
    const json& root = *document.root;
    const auto file = std::make_shared<SourceFile>(document.root, detectVrmVersion(root), document.gltf.defaultScene);
    const auto source = createSource(file, root);
    file->unused = findUnusedObjects(*document.root, source->features);
    RT_TRY(file->tree, readNodeTree(document));
    const std::map<std::string, int> nodeOfRole = readHumanoid(root);
    RT_TRY(NodeSkeleton rig, readSkeleton(document, file, nodeOfRole));

    Model model{.format = detectGltfFormat(document),
                .skeleton = std::move(rig.skeleton),
                .metadata = readMetadata(root),
                .formatData = source,
                .unreadFeatures = document.unreadFeatures};
    for (const auto& [role, node] : nodeOfRole) {
        model.declaredRoles.emplace(role, rig.boneOfNode[node]);
    }
    readMaterials(document, file, context.diagnostics, model);
    RT_TRY(const auto nodeOfMesh, readMeshes(document, file, rig.boneOfNode, accessors, context.job, model));
    file->hasSceneMeshes = !model.meshes.empty();
    std::vector<int> meshOfNode(rig.boneOfNode.size(), -1);
    for (int mesh = 0; mesh < std::ssize(nodeOfMesh); ++mesh) {
        meshOfNode[nodeOfMesh[mesh]] = mesh;
    }
    RT_CHECK(context.job.reportProgress(0.7, "Finding the bind pose"));
    RT_CHECK(bindMeshes(document, file->tree, rig.boneOfNode, nodeOfMesh, accessors, model));
    for (const BoneIndex bone : rig.boneOfNode) {
        file->bindPose.push_back(bone == noBone ? Transform() : model.skeleton.bindPose[bone]);
    }
    readSceneObjects(document, file, rig.boneOfNode, meshOfNode, model);
    RT_CHECK(readExpressions(document, file, meshOfNode, model));
    RT_CHECK(readSpringRig(file, rig.boneOfNode, document.location, model));
    RT_CHECK(readClips(document, {rig.boneOfNode, meshOfNode, model.meshes, file}, accessors, context.job, model));
    retainPrimitives(document, accessors, *file, source->features, context.diagnostics);
    RT_CHECK(context.job.reportProgress(0.95, "Checking the model"));
    RT_CHECK(checkInvariants(model, document.location));
    return model;
}

}  // namespace rigtailor::gltf
