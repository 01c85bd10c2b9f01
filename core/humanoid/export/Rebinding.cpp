#include "core/humanoid/export/Rebinding.h"

#include "core/model/MeshSpace.h"
#include "core/model/Skinning.h"

namespace rigtailor::humanoid {
namespace {

void rebindMesh(Mesh& mesh, std::span<const Affine3f> modelFromBone) {
    const std::vector<Affine3f> modelFromMesh = computeJointMatrices(mesh.skin, modelFromBone);
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        transformVertex(mesh, vertex, blendSkinMatrices(mesh.skin, modelFromMesh, vertex));
    }
    for (SkinJoint& joint : mesh.skin.joints) {
        // A zero-scale bone has no inverse; its vertices collapse regardless of the matrix.
        joint.boneFromMesh = invertTransform(modelFromBone[joint.bone]).value_or(Affine3f::Identity());
    }
}

}  // namespace

Affine3f blendSkinMatrices(const Skin& skin, std::span<const Affine3f> modelFromMesh, size_t vertex) {
    Affine3f blend(Eigen::Matrix4f::Zero());
    for (size_t index = vertex * skin.influencesPerVertex; index < (vertex + 1) * skin.influencesPerVertex; ++index) {
        blend.matrix() += skin.weights[index] * modelFromMesh[skin.jointIndices[index]].matrix();
    }
    blend.makeAffine();
    return blend;
}

void transformVertex(Mesh& mesh, size_t vertex, const Affine3f& transform) {
    const Eigen::Matrix3f linear = transform.linear();
    // Returns the matrix that keeps `direction` at unit length, which also applies to its morph deltas.
    const auto getDirectionMatrix = [&](const Vector3f& direction) -> Eigen::Matrix3f {
        const float length = (linear * direction).norm();
        return length > 0 ? Eigen::Matrix3f(linear / length) : Eigen::Matrix3f::Identity();
    };
    mesh.positions[vertex] = transform * mesh.positions[vertex];
    const Eigen::Matrix3f normalMatrix = getDirectionMatrix(mesh.normals[vertex]);
    mesh.normals[vertex] = normalMatrix * mesh.normals[vertex];
    Eigen::Matrix3f tangentMatrix = normalMatrix;
    if (!mesh.tangents.empty()) {
        Vector4f& tangent = mesh.tangents[vertex];
        tangentMatrix = getDirectionMatrix(tangent.head<3>());
        tangent.head<3>() = tangentMatrix * tangent.head<3>();
        tangent.w() = linear.determinant() < 0 ? -tangent.w() : tangent.w();
    }
    for (Morph& morph : mesh.morphs) {
        morph.positionDeltas[vertex] = linear * morph.positionDeltas[vertex];
        if (!morph.normalDeltas.empty()) {
            morph.normalDeltas[vertex] = normalMatrix * morph.normalDeltas[vertex];
        }
        if (!morph.tangentDeltas.empty()) {
            morph.tangentDeltas[vertex] = tangentMatrix * morph.tangentDeltas[vertex];
        }
    }
}

Model rebindModel(Model model, const Pose& pose) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, pose);
    for (Mesh& mesh : model.meshes) {
        if (!mesh.skin.isRigid && !mesh.skin.joints.empty()) {
            rebindMesh(mesh, modelFromBone);
        }
    }
    model.skeleton.bindPose = pose;
    return model;
}

}  // namespace rigtailor::humanoid
