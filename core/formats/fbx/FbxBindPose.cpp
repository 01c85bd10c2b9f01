#include "core/formats/fbx/FbxBindPose.h"

#include "core/base/Parallel.h"
#include "core/formats/fbx/FbxSkin.h"
#include "core/model/BindPose.h"
#include "core/model/MeshSpace.h"

namespace rigtailor::fbx {
namespace {

/// File-space matrices by bone.
using BoneMatrices = std::multimap<BoneIndex, Affine3f>;

BoneMatrices readClusterMatrices(const FbxDocument& document, const FbxNodes& nodes,
                                 const std::vector<bool>& isWeighted) {
    BoneMatrices matrices;
    for (const FbxObject& deformer : document.findObjects("Deformer")) {
        const std::vector<const FbxObject*> bones = deformer.findInputs("Model");
        const BoneIndex bone = bones.empty() ? noBone : nodes.indexByObject.at(bones[0]);
        if (bone != noBone && isWeighted[bone] && (*deformer.record)["Indexes"].getArraySize() > 0) {
            if (const auto matrix = readFbxMatrix((*deformer.record)["TransformLink"])) {
                matrices.emplace(bone, *matrix);
            }
        }
    }
    return matrices;
}

/// Returns the matrices of each BindPose record.
std::vector<BoneMatrices> readBindPoseRecords(const FbxDocument& document, const FbxNodes& nodes) {
    // FBX 7 refers to a node by its ID, and FBX 6 by its name.
    const auto getKey = [](const FbxRecord& record) { return std::pair(record.getInteger(), record.getString()); };
    std::map<std::pair<std::optional<std::int64_t>, std::string_view>, BoneIndex> boneOfKey;
    for (const auto& [object, bone] : nodes.indexByObject) {
        boneOfKey[getKey(*object->record)] = bone;
    }
    std::vector<BoneMatrices> poses;
    for (const FbxObject& pose : document.findObjects("Pose")) {
        if (pose.subclass != "BindPose") {
            continue;
        }
        BoneMatrices& matrices = poses.emplace_back();
        for (const FbxRecord& entry : pose.record->findChildren("PoseNode")) {
            const auto bone = boneOfKey.find(getKey(entry["Node"]));
            const std::optional<Affine3f> matrix = readFbxMatrix(entry["Matrix"]);
            if (bone != boneOfKey.end() && matrix && invertTransform(*matrix) && !matrices.contains(bone->second)) {
                matrices.emplace(bone->second, *matrix);
            }
        }
    }
    return poses;
}

/// Whether `pose` shares a bone with `clusters`, and matches one cluster of each shared bone.
bool agreesWithClusters(const BoneMatrices& pose, const BoneMatrices& clusters) {
    constexpr float tolerance = 1e-3F;
    AlignedBox3f box(Vector3f::Zero());
    for (const Affine3f& matrix : pose | std::views::values) {
        box.extend(Vector3f(matrix.translation()));
    }
    bool hasSharedBone = false;
    for (const auto& [bone, matrix] : pose) {
        const auto isMatch = [&](const auto& cluster) {
            return (cluster.second.linear() - matrix.linear()).norm() <= tolerance * matrix.linear().norm() &&
                   (cluster.second.translation() - matrix.translation()).norm() <= tolerance * box.diagonal().norm();
        };
        const auto [first, last] = clusters.equal_range(bone);
        if (first != last && std::none_of(first, last, isMatch)) {
            return false;
        }
        hasSharedBone |= first != last;
    }
    return hasSharedBone;
}

/// Moves each joint without a cluster to its matrix in a consistent BindPose record. Bones with a cluster stay fixed.
void applyBindPoseRecords(const FbxDocument& document, const FbxNodes& nodes, const std::vector<bool>& isWeighted,
                          const std::vector<bool>& hasCluster, Skeleton& skeleton) {
    const BoneMatrices clusters = readClusterMatrices(document, nodes, isWeighted);
    const std::vector<Affine3f> solved = toModelSpace(skeleton, skeleton.bindPose);
    std::vector<std::optional<Affine3f>> targets(solved.size());
    for (const BoneMatrices& pose : readBindPoseRecords(document, nodes)) {
        if (!agreesWithClusters(pose, clusters)) {
            continue;
        }
        const auto& [anchor, fileFromAnchor] =
            *std::ranges::find_if(pose, [&](const auto& entry) { return clusters.contains(entry.first); });
        const Affine3f modelFromFile =
            solved[anchor] * Eigen::Scaling(nodes.nodes[anchor].metersPerUnit) * *invertTransform(fileFromAnchor);
        for (const auto& [bone, fileFromBone] : pose) {
            if (!hasCluster[bone] && skeleton.bones[bone].isJoint && !targets[bone]) {
                targets[bone] = modelFromFile * fileFromBone * Eigen::Scaling(1 / nodes.nodes[bone].metersPerUnit);
            }
        }
    }
    std::vector<Affine3f> bindPose(solved.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        const Affine3f modelFromParent = parent == noBone ? Affine3f::Identity() : bindPose[parent];
        bindPose[bone] = modelFromParent * skeleton.bindPose[bone].matrix();
        const std::optional<Affine3f> target = hasCluster[bone] ? solved[bone] : targets[bone];
        if (!target || isSameTransform(*target, bindPose[bone], 1e-4F)) {
            continue;
        }
        if (const auto parentFromModel = invertTransform(modelFromParent)) {
            skeleton.bindPose[bone] = Transform::fromMatrix(*parentFromModel * *target);
            bindPose[bone] = modelFromParent * skeleton.bindPose[bone].matrix();
        }
    }
}

SkinBinding createSkinBinding(const Skin& skin, const FbxNode& node, const Affine3f& modelFromNode) {
    std::vector<char> isWeighted(skin.joints.size());
    for (size_t influence = 0; influence < skin.weights.size(); ++influence) {
        if (skin.weights[influence] > 0) {
            isWeighted[skin.jointIndices[influence]] = 1;
        }
    }
    return {skin.joints,
            {isWeighted.begin(), isWeighted.end()},
            modelFromNode * Eigen::Scaling(node.metersPerUnit) * node.getNodeFromGeometry()};
}

}  // namespace

Status bindFbxMeshes(const FbxDocument& document, const FbxNodes& nodes, std::span<const BoneIndex> nodeOfMesh,
                     Model& model) {
    std::vector<size_t> skinned;
    std::ranges::copy_if(std::views::iota(size_t{0}, model.meshes.size()), std::back_inserter(skinned),
                         [&](size_t mesh) { return !model.meshes[mesh].skin.isRigid; });
    std::ranges::stable_sort(skinned, std::greater(), [&](size_t mesh) { return model.meshes[mesh].positions.size(); });
    const std::vector<Affine3f> savedPose = toModelSpace(model.skeleton, model.skeleton.nodePose);
    std::vector<SkinBinding> bindings;
    std::vector<bool> isWeighted(savedPose.size());
    std::vector<bool> hasCluster(savedPose.size());
    for (const size_t mesh : skinned) {
        const BoneIndex node = nodeOfMesh[mesh];
        const SkinBinding& binding =
            bindings.emplace_back(createSkinBinding(model.meshes[mesh].skin, nodes.nodes[node], savedPose[node]));
        for (size_t joint = 0; joint < binding.joints.size(); ++joint) {
            const BoneIndex bone = binding.joints[joint].bone;
            hasCluster[bone] = true;
            if (binding.isWeighted[joint]) {
                isWeighted[bone] = model.skeleton.bones[bone].isJoint = true;
            }
        }
    }
    std::vector<Affine3f> modelFromGeometry(model.meshes.size());
    for (const auto& [index, transform] : std::views::enumerate(solveBindPose(model.skeleton, bindings))) {
        modelFromGeometry[skinned[index]] = transform;
    }
    applyBindPoseRecords(document, nodes, isWeighted, hasCluster, model.skeleton);
    const std::vector<Affine3f> modelFromBindBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    return runInParallel(model.meshes.size(), [&](size_t index) {
        Mesh& mesh = model.meshes[index];
        const auto& [bone, boneFromMesh] = mesh.skin.joints[0];
        // Maya writes a zero scale as 1e-12. Applying it would lose the shape of a mesh that a clip scales up again.
        constexpr float minScale = 1e-7F;
        if (!mesh.skin.isRigid) {
            moveIntoModelSpace(mesh, modelFromGeometry[index]);
        } else if (modelFromBindBone[bone].linear().colwise().norm().minCoeff() > minScale) {
            moveIntoModelSpace(mesh, modelFromBindBone[bone] * boneFromMesh);
        }
        return Status();
    });
}

}  // namespace rigtailor::fbx
