#include "tests/support/RigBuilder.h"

#include "core/base/Numbers.h"

namespace rigtailor::test {

Quaternionf makeRotation(const Vector3f& axis, float degrees) {
    return Quaternionf(Eigen::AngleAxisf(toRadians(degrees), axis.normalized()));
}

float measureAngle(const Quaternionf& a, const Quaternionf& b) {
    return toDegrees(a.angularDistance(b));
}

Skeleton buildTestSkeleton(const std::vector<BoneSpec>& bones) {
    Skeleton skeleton;
    for (const BoneSpec& bone : bones) {
        const BoneIndex parent = bone.parent.empty() ? noBone : skeleton.find(bone.parent).value();
        skeleton.add({bone.name, parent}, {.translation = bone.offsetInParent});
    }
    return skeleton;
}

Skeleton createBoneChain(int boneCount, float boneLength) {
    Skeleton skeleton;
    for (BoneIndex bone = 0; bone < boneCount; ++bone) {
        skeleton.add({"Bone" + std::to_string(bone), bone - 1}, {.translation = {0, bone == 0 ? 0 : boneLength, 0}});
    }
    return skeleton;
}

Mesh createBoneTriangles(const Skeleton& skeleton) {
    Mesh mesh{.name = "Body"};
    mesh.skin.influencesPerVertex = 1;
    const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, skeleton.bindPose);
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        mesh.skin.joints.push_back({bone, modelFromBone[bone].inverse()});
        for (const Vector3f& corner : {Vector3f(0, 0, 0), Vector3f(0.1F, 0, 0), Vector3f(0, 0.1F, 0)}) {
            mesh.indices.push_back(mesh.positions.size());
            mesh.positions.emplace_back(modelFromBone[bone].translation() + corner);
            mesh.normals.emplace_back(Vector3f::UnitZ());
            mesh.skin.jointIndices.push_back(bone);
            mesh.skin.weights.push_back(1);
        }
    }
    mesh.parts.push_back({0, static_cast<std::uint32_t>(mesh.indices.size())});
    return mesh;
}

Clip createRotationClip(BoneIndex bone, const Quaternionf& rotation) {
    const BoneTracks tracks{.bone = bone, .rotation = {{0, 1}, {Quaternionf::Identity(), rotation}}};
    return {.name = "Bend", .duration = 1, .bones = {tracks}};
}

Model createChainModel(int boneCount) {
    Model model{.format = FileFormat::Glb, .skeleton = createBoneChain(boneCount)};
    model.meshes.push_back(createBoneTriangles(model.skeleton));
    model.clips.push_back(createRotationClip(1, makeRotation(Vector3f::UnitZ(), 90)));
    return model;
}

}  // namespace rigtailor::test
