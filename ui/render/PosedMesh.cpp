#include "ui/render/PosedMesh.h"

#include "core/model/Skinning.h"

namespace rigtailor::render {
namespace {

Affine3f computeJointMatrix(const ModelInstance& instance, size_t meshIndex, size_t joint) {
    const SkinJoint& skinJoint = instance.model->meshes[meshIndex].skin.joints[joint];
    const std::vector<Affine3f>& matrices = instance.meshOverrides[meshIndex].boneFromMesh;
    return instance.modelFromBone[skinJoint.bone] * (matrices.empty() ? skinJoint.boneFromMesh : matrices[joint]);
}

PosedMesh applySkinning(const Mesh& mesh, std::span<const Affine3f> joints, const std::vector<float>& morphWeights) {
    PosedMesh posed{std::vector<Vector3f>(mesh.positions.size()), std::vector<Vector3f>(mesh.positions.size())};
    skinMesh(mesh, joints, morphWeights, posed.positions, posed.normals);
    return posed;
}

}  // namespace

std::vector<Affine3f> computeSkinningMatrices(const ModelInstance& instance, size_t meshIndex) {
    const size_t count = instance.model->meshes[meshIndex].skin.joints.size();
    std::vector<Affine3f> transforms(std::max<size_t>(count, 1), instance.worldFromModel);
    for (size_t joint = 0; joint < count; ++joint) {
        transforms[joint] = instance.worldFromModel * computeJointMatrix(instance, meshIndex, joint);
    }
    return transforms;
}

PosedMesh computeMorphedMesh(const ModelInstance& instance, size_t meshIndex) {
    const Mesh& mesh = instance.model->meshes[meshIndex];
    if (const MeshOverrides& overrides = instance.meshOverrides[meshIndex]; overrides.positions) {
        return {*overrides.positions, overrides.normals ? *overrides.normals : mesh.normals};
    }
    const std::vector<Affine3f> identities(mesh.skin.joints.size(), Affine3f::Identity());
    return applySkinning(mesh, identities, instance.morphWeights[meshIndex]);
}

PosedMesh computeWorldMesh(const ModelInstance& instance, size_t meshIndex) {
    const Mesh& mesh = instance.model->meshes[meshIndex];
    const std::vector<Affine3f> worldFromMesh = computeSkinningMatrices(instance, meshIndex);
    PosedMesh posed;
    if (instance.meshOverrides[meshIndex].positions) {
        auto [positions, normals] = computeMorphedMesh(instance, meshIndex);
        const Mesh overriddenMesh{.positions = std::move(positions), .normals = std::move(normals), .skin = mesh.skin};
        posed = applySkinning(overriddenMesh, worldFromMesh, {});
    } else {
        posed = applySkinning(mesh, worldFromMesh, instance.morphWeights[meshIndex]);
    }
    for (size_t vertex = 0; mesh.skin.joints.empty() && vertex < posed.positions.size(); ++vertex) {
        posed.positions[vertex] = instance.worldFromModel * posed.positions[vertex];
        posed.normals[vertex] = instance.worldFromModel.linear() * posed.normals[vertex];
    }
    return posed;
}

std::vector<Vector4f> computeMorphedTangents(const ModelInstance& instance, size_t meshIndex) {
    const Mesh& mesh = instance.model->meshes[meshIndex];
    std::vector<Vector4f> tangents = mesh.tangents;
    for (size_t morph = 0; morph < mesh.morphs.size(); ++morph) {
        const float weight = instance.morphWeights[meshIndex][morph];
        const std::vector<Vector3f>& deltas = mesh.morphs[morph].tangentDeltas;
        for (size_t vertex = 0; weight != 0 && vertex < std::min(deltas.size(), tangents.size()); ++vertex) {
            tangents[vertex].head<3>() += weight * deltas[vertex];
        }
    }
    return tangents;
}

std::vector<Vector4f> computeWorldTangents(const ModelInstance& instance, size_t meshIndex) {
    const Skin& skin = instance.model->meshes[meshIndex].skin;
    const std::vector<Affine3f> worldFromMesh = computeSkinningMatrices(instance, meshIndex);
    const size_t stride = skin.influencesPerVertex;
    std::vector<Vector4f> tangents = computeMorphedTangents(instance, meshIndex);
    for (size_t vertex = 0; vertex < tangents.size(); ++vertex) {
        Eigen::Matrix3f blended = Eigen::Matrix3f::Zero();
        if (stride == 0) {
            blended = worldFromMesh.front().linear();
        }
        for (size_t influence = vertex * stride; influence < (vertex + 1) * stride; ++influence) {
            blended += skin.weights[influence] * worldFromMesh[skin.jointIndices[influence]].linear();
        }
        const Vector3f direction = blended * tangents[vertex].head<3>();
        tangents[vertex].head<3>() = direction;
        tangents[vertex].w() *= blended.determinant() < 0 ? -1.0F : 1.0F;
    }
    return tangents;
}

bool isMirrored(const ModelInstance& instance, size_t meshIndex) {
    const Skin& skin = instance.model->meshes[meshIndex].skin;
    Eigen::Matrix3f worldFromMesh = instance.worldFromModel.linear();
    if (!skin.jointIndices.empty()) {
        worldFromMesh *= computeJointMatrix(instance, meshIndex, skin.jointIndices.front()).linear();
    }
    return worldFromMesh.determinant() < 0;
}

}  // namespace rigtailor::render
