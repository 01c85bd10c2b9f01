#include "core/formats/fbx_writer/DeformerWriter.h"

#include "core/model/MeshSpace.h"

#include <array>

namespace rigtailor::fbx::writer {
namespace {

struct SkinCluster {
    const SkinJoint* joint = nullptr;
    std::vector<int> points;
    std::vector<double> weights;
};

/// Joints with the same bone and matrix share a cluster, because Blender keeps one weight per bone and vertex.
std::vector<SkinCluster> buildClusters(const Skin& skin, const ControlPoints& points) {
    std::vector<SkinCluster> clusters;
    std::vector<size_t> clusterOfJoint;
    std::map<BoneIndex, size_t> clusterOfBone;
    for (const SkinJoint& joint : skin.joints) {
        const auto [entry, isNew] = clusterOfBone.try_emplace(joint.bone, clusters.size());
        if (isNew || !isSameTransform(clusters[entry->second].joint->boneFromMesh, joint.boneFromMesh)) {
            entry->second = clusters.size();
            clusters.push_back({&joint});
        }
        clusterOfJoint.push_back(entry->second);
    }
    const auto influenceCount = static_cast<size_t>(skin.influencesPerVertex);
    for (int point = 0; point < std::ssize(points.vertexOfPoint); ++point) {
        const size_t firstInfluence = points.vertexOfPoint[point] * influenceCount;
        for (size_t influence = firstInfluence; influence < firstInfluence + influenceCount; ++influence) {
            if (skin.weights[influence] > 0) {
                SkinCluster& cluster = clusters[clusterOfJoint[skin.jointIndices[influence]]];
                if (cluster.points.empty() || cluster.points.back() != point) {
                    cluster.points.push_back(point);
                    cluster.weights.push_back(0);
                }
                cluster.weights.back() += skin.weights[influence];
            }
        }
    }
    return clusters;
}

/// Writes the control points that `morph` changes, as a Shape geometry.
ObjectId writeShape(SceneEncoder& scene, const Morph& morph, const ControlPoints& points, std::string_view name) {
    const bool hasNormals = !morph.normalDeltas.empty();
    std::vector<int> changedPoints;
    for (int point = 0; point < std::ssize(points.vertexOfPoint); ++point) {
        const size_t vertex = points.vertexOfPoint[point];
        if (!morph.positionDeltas[vertex].isZero(0) || (hasNormals && !morph.normalDeltas[vertex].isZero(0))) {
            changedPoints.push_back(point);
        }
    }
    // Blender rejects a shape without points.
    if (changedPoints.empty()) {
        changedPoints.push_back(0);
    }
    std::vector<double> positionDeltas(3 * changedPoints.size());
    std::vector<double> normalDeltas(positionDeltas.size());
    for (size_t index = 0; index < changedPoints.size(); ++index) {
        const size_t vertex = points.vertexOfPoint[changedPoints[index]];
        Vector3d::Map(&positionDeltas[3 * index]) = morph.positionDeltas[vertex].cast<double>() * centimetersPerMeter;
        if (hasNormals) {
            Vector3d::Map(&normalDeltas[3 * index]) = morph.normalDeltas[vertex].cast<double>();
        }
    }
    const ObjectId id = scene.beginObject("Geometry", "Geometry", name, "Shape");
    scene.writeRecord("Version", 100);
    scene.writeRecord("Indexes", changedPoints);
    scene.writeRecord("Vertices", positionDeltas);
    scene.writeRecord("Normals", normalDeltas);
    scene.endRecord();
    return id;
}

void writeSkinningMethod(SceneEncoder& scene, const Mesh& mesh, const ControlPoints& points, FeatureCounts& dropped) {
    const MeshData* const data = findMeshData(mesh);
    if (data == nullptr || data->geometry->skinningType.empty()) {
        return;
    }
    const std::vector<float>& blendWeights = data->geometry->blendWeights;
    if (!blendWeights.empty() && findSourceTopology(mesh) == nullptr) {
        ++dropped["dual quaternion skin"];
        return;
    }
    scene.writeRecord("SkinningType", data->geometry->skinningType);
    if (!blendWeights.empty()) {
        std::vector<int> indices;
        std::vector<double> weights;
        for (const std::uint32_t vertex : points.vertexOfPoint) {
            indices.push_back(static_cast<int>(indices.size()));
            weights.push_back(blendWeights[vertex]);
        }
        scene.writeRecord("Indexes", indices);
        scene.writeRecord("BlendWeights", weights);
    }
}

}  // namespace

void writeSkin(SceneEncoder& scene, const Mesh& mesh, const ControlPoints& points, std::string_view meshName,
               ObjectId geometryId, const Affine3f& modelFromMesh, const SkinSkeleton& skeleton,
               FeatureCounts& dropped) {
    const auto& [boneIds, modelFromBone, modelFromArmature] = skeleton;
    const ObjectId skinId = scene.beginObject("Deformer", "Deformer", std::format("{}_Skin", meshName), "Skin");
    scene.writeRecord("Version", 101);
    scene.writeRecord("Link_DeformAcuracy", 50.0);
    writeSkinningMethod(scene, mesh, points, dropped);
    scene.endRecord();
    scene.connectObjects(skinId, geometryId);
    for (const SkinCluster& cluster : buildClusters(mesh.skin, points)) {
        const BoneIndex bone = cluster.joint->bone;
        // The matrix of a joint without weights may be a placeholder.
        const std::optional<Affine3f> boneFromModel = invertTransform(modelFromBone[bone]);
        const Affine3f boneFromMesh = cluster.points.empty() && boneFromModel ? Affine3f(*boneFromModel * modelFromMesh)
                                                                              : cluster.joint->boneFromMesh;
        const std::optional<Affine3f> meshFromBone = invertTransform(boneFromMesh);
        const ObjectId id =
            scene.beginObject("Deformer", "SubDeformer", std::format("{}_Cluster{}", meshName, bone), "Cluster");
        scene.writeRecord("Version", 100);
        scene.writeRecord("UserData", "", "");
        if (!cluster.points.empty()) {
            scene.writeRecord("Indexes", cluster.points);
            scene.writeRecord("Weights", cluster.weights);
        }
        // The product of these two is the mesh node's transform, which must be the same for all clusters.
        scene.writeRecord("Transform", toFileMatrix(boneFromMesh));
        scene.writeRecord("TransformLink",
                          toFileMatrix(meshFromBone ? Affine3f(modelFromMesh * *meshFromBone) : modelFromBone[bone]));
        // Without this matrix, Blender misplaces the mesh if the armature has a transformed parent.
        scene.writeRecord("TransformAssociateModel", toFileMatrix(modelFromArmature[bone]));
        scene.endRecord();
        scene.connectObjects(id, skinId);
        scene.connectObjects(boneIds[bone], id);
    }
}

std::vector<ObjectId> writeBlendShapes(SceneEncoder& scene, const Mesh& mesh, const ControlPoints& points,
                                       std::string_view meshName, ObjectId geometryId) {
    std::vector<ObjectId> channelIds;
    if (mesh.morphs.empty()) {
        return channelIds;
    }
    const ObjectId deformerId =
        scene.beginObject("Deformer", "Deformer", std::format("{}_Shapes", meshName), "BlendShape");
    scene.writeRecord("Version", 100);
    scene.endRecord();
    scene.connectObjects(deformerId, geometryId);
    const std::vector<std::string> names = listObjectNames(mesh.morphs, "Shape");
    for (size_t index = 0; index < names.size(); ++index) {
        const double percent = 100.0 * mesh.morphs[index].defaultWeight;
        const ObjectId shapeId = writeShape(scene, mesh.morphs[index], points, names[index]);
        channelIds.push_back(scene.beginObject("Deformer", "SubDeformer", names[index], "BlendShapeChannel"));
        scene.writeRecord("Version", 100);
        scene.beginRecord("Properties70");
        scene.writeNumber("DeformPercent", percent);
        scene.endRecord();
        scene.writeRecord("DeformPercent", percent);
        scene.writeRecord("FullWeights", std::array{100.0});
        scene.endRecord();
        scene.connectObjects(channelIds.back(), deformerId);
        scene.connectObjects(shapeId, channelIds.back());
    }
    return channelIds;
}

}  // namespace rigtailor::fbx::writer
