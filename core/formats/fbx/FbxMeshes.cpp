#include "core/formats/fbx/FbxMeshes.h"

#include "core/base/Limits.h"
#include "core/base/Text.h"
#include "core/formats/fbx/FbxBindPose.h"
#include "core/formats/fbx/FbxGeometry.h"
#include "core/formats/fbx/FbxMaterials.h"
#include "core/formats/fbx/FbxMeshData.h"
#include "core/formats/fbx/FbxShapes.h"
#include "core/formats/fbx/FbxTasks.h"

namespace rigtailor::fbx {
namespace {

constexpr Limit vertexAttributeLimit{"vertex attributes (polygon corners times layers)", 160'000'000};

/// Returns the instances that have polygons. Any number of nodes may instance one geometry, and each gets a copy, so
/// the limits apply to the totals.
Result<std::vector<FbxMeshInstance>> findMeshInstances(const FbxNodes& nodes, const SourceLocation& location) {
    std::vector<FbxMeshInstance> instances;
    std::set<const FbxObject*> materials;
    std::uint64_t vertexCount = 0;
    std::uint64_t attributeCount = 0;
    for (BoneIndex node = 0; node < std::ssize(nodes.nodes); ++node) {
        for (const FbxObject* geometry : nodes.nodes[node].object->findInputs("Geometry", "Mesh")) {
            if ((*geometry->record)["PolygonVertexIndex"].getArraySize() > 0) {
                instances.push_back({node, geometry});
                const size_t count = countGeometryVertices(*geometry->record);
                vertexCount += count;
                attributeCount += count * countGeometryLayers(*geometry->record);
            }
        }
    }
    RT_CHECK(checkLimit(limits::vertices, vertexCount, location));
    RT_CHECK(checkLimit(vertexAttributeLimit, attributeCount, location));
    for (size_t index = 0; index < instances.size(); ++index) {
        materials.insert_range(nodes.nodes[instances[index].node].object->findInputs("Material"));
        RT_CHECK(checkLimit(limits::importedObjects, std::max(materials.size(), index + 1), location));
    }
    return instances;
}

struct DeformedSurface {
    FbxSurface surface;
    FbxMorphs morphs;
};

Result<DeformedSurface> readMeshInstance(const FbxMeshInstance& instance, FbxDeformerContext& context) {
    DeformedSurface result;
    RT_TRY(result.surface,
           readFbxGeometry(*instance.geometry->record, *context.nodes.nodes[instance.node].object, context.document));
    const std::vector<std::uint32_t> pointOfVertex = std::move(result.surface.pointOfVertex);
    if (!pointOfVertex.empty()) {
        RT_TRY(result.surface.mesh.skin, readFbxSkin(instance, pointOfVertex, context));
        RT_CHECK(readSkinningMethod(instance, pointOfVertex, context, result.surface.source));
        RT_TRY(result.morphs, addFbxShapes(instance, pointOfVertex, context, result.surface.mesh));
    }
    return result;
}

/// Reads each large mesh on all cores, and then the other meshes with one core each.
Result<std::vector<DeformedSurface>> readMeshInstances(std::span<const FbxMeshInstance> instances,
                                                       FbxDeformerContext& context, const JobControl& job) {
    constexpr size_t minLargePointCount = 20'000;
    std::vector<DeformedSurface> surfaces(instances.size());
    const auto readInstance = [&](size_t index) {
        return assignResult(surfaces[index], readMeshInstance(instances[index], context));
    };
    std::vector<size_t> smallInstances;
    for (size_t index = 0; index < instances.size(); ++index) {
        if (instances[index].pointCount() < minLargePointCount) {
            smallInstances.push_back(index);
        } else {
            RT_CHECK(job.reportProgress(0.5 * index / instances.size(), "Reading meshes"));
            RT_CHECK(readInstance(index));
        }
    }
    RT_CHECK(runJobTasks(smallInstances.size(), job.createSubrange(0.5, 1), "Reading meshes",
                         [&](size_t index) { return readInstance(smallInstances[index]); }));
    return surfaces;
}

void reportInBetweenShapes(const FbxMorphs& morphs, const SourceLocation& location, Model& model,
                           Diagnostics& diagnostics) {
    std::vector<std::string> names;
    for (const FbxMorph& morph : morphs) {
        if (const size_t count = morph.channel->findInputs("Geometry", "Shape").size(); count > 1) {
            names.push_back("'" + model.meshes[morph.mesh].morphs[morph.morph].name + "'");
            model.unreadFeatures["in-between shape"] += count - 1;
        }
    }
    if (!names.empty()) {
        diagnostics.push_back(makeWarning("fbx.in-between-shapes", location,
                                          "The in-between shapes of {} are ignored, so it blends linearly to "
                                          "the full shape. To keep them, make each a blend shape of its own.",
                                          formatList(names)));
    }
}

void reportInstancedSkins(std::span<const FbxMeshInstance> instances, const FbxNodes& nodes,
                          const SourceLocation& location, Diagnostics& diagnostics) {
    std::set<const FbxObject*> geometries;
    std::vector<std::string> names;
    for (const auto& [node, geometry] : instances) {
        if (!geometries.insert(geometry).second && !geometry->findInputs("Deformer", "Skin").empty()) {
            names.push_back(std::format("'{}'", nodes.nodes[node].object->name));
        }
    }
    if (!names.empty()) {
        diagnostics.push_back(
            makeWarning("fbx.instanced-skin", location,
                        "Instances of a skinned mesh follow its bones and ignore their own transforms, so these "
                        "overlap the original: {}. Convert each to a separate mesh, and bind it.",
                        formatList(names)));
    }
}

}  // namespace

Result<FbxMorphs> addFbxMeshes(const FbxDocument& document, const FbxNodes& nodes, Model& model, ReadContext& context) {
    RT_TRY(const std::vector<FbxMeshInstance> instances, findMeshInstances(nodes, document.location));
    FbxDeformerContext deformerContext{document, nodes};
    RT_TRY(std::vector<DeformedSurface> surfaces,
           readMeshInstances(instances, deformerContext, context.job.createSubrange(0.3, 0.7)));
    FbxMaterialConverter materials(document, context, model);
    FbxMeshDataReader meshData(nodes);
    FbxMorphs morphs;
    std::vector<BoneIndex> nodeOfMesh;
    for (size_t index = 0; index < instances.size(); ++index) {
        FbxSurface& surface = surfaces[index].surface;
        if (surface.skippedPolygonCount > 0) {
            model.unreadFeatures["point or line primitive"] += surface.skippedPolygonCount;
        }
        if (surface.mesh.positions.empty()) {
            continue;
        }
        RT_CHECK(context.job.reportProgress(0.71 + 0.03 * index / instances.size(), "Reading materials"));
        for (FbxMorph morph : surfaces[index].morphs) {
            morph.mesh = static_cast<int>(model.meshes.size());
            morphs.push_back(morph);
        }
        const BoneIndex bone = nodeOfMesh.emplace_back(instances[index].node);
        const FbxNode& node = nodes.nodes[bone];
        Mesh& mesh = model.meshes.emplace_back(std::move(surface.mesh));
        mesh.name = model.skeleton.bones[bone].name;
        mesh.properties = model.skeleton.bones[bone].properties;
        mesh.properties.merge(instances[index].geometry->readCustomProperties());
        mesh.isHidden = node.isHidden;
        mesh.lodGroup = node.lodGroup;
        mesh.lodLevel = node.lodLevel;
        materials.assignMaterials(*node.object, surface.source.uvSetNames, mesh);
        mesh.formatData = meshData.createMeshData(node, std::move(surface.source));
        if (surface.skippedLayerCount > 0) {
            model.unreadFeatures["malformed vertex attribute"] += surface.skippedLayerCount;
        }
    }
    std::move(materials).finish();
    reportInBetweenShapes(morphs, document.location, model, context.diagnostics);
    reportInstancedSkins(instances, nodes, document.location, context.diagnostics);
    RT_CHECK(bindFbxMeshes(document, nodes, nodeOfMesh, model));
    std::ranges::for_each(model.meshes, recordNodeScale);
    return morphs;
}

}  // namespace rigtailor::fbx
