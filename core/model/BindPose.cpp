#include "core/model/BindPose.h"

#include "core/model/MeshSpace.h"

namespace rigtailor::inline model {
namespace {

/// A joint with a valid inverse bind matrix.
struct BoundJoint {
    BoneIndex bone = noBone;
    Affine3f boneFromMesh;
    Affine3f meshFromBone;
    bool isWeighted = false;
};

/// Returns the joints, parents first. Skips the identity placeholder that some exporters write for unweighted joints.
std::vector<BoundJoint> findBoundJoints(const SkinBinding& skin, const Skeleton& skeleton) {
    std::vector<BoundJoint> joints;
    for (size_t index = 0; index < skin.joints.size(); ++index) {
        const auto& [bone, boneFromMesh] = skin.joints[index];
        const BoneIndex parent = skeleton.bones[bone].parent;
        const bool isPlaceholder = !skin.isWeighted[index] && parent != noBone && skeleton.bones[parent].isJoint &&
                                   boneFromMesh.affine() == Affine3f::Identity().affine();
        if (const auto meshFromBone = invertTransform(boneFromMesh); meshFromBone && !isPlaceholder) {
            joints.push_back({bone, boneFromMesh, *meshFromBone, skin.isWeighted[index]});
        }
    }
    std::ranges::stable_sort(joints, {}, &BoundJoint::bone);
    return joints;
}

/// Whether the node pose moves every joint's vertices by `modelFromMesh`, to a thousandth of the skeleton's size.
bool isUnposed(std::span<const BoundJoint> joints, const Affine3f& modelFromMesh, std::span<const Affine3f> nodePose) {
    constexpr float tolerance = 1e-3F;
    Eigen::AlignedBox3f box;
    for (const BoundJoint& joint : joints) {
        box.extend(Vector3f(nodePose[joint.bone].translation()));
    }
    const float size = std::max(box.diagonal().norm(), 0.01F);
    return std::ranges::all_of(joints, [&](const BoundJoint& joint) {
        const Affine3f bound = modelFromMesh * joint.meshFromBone;
        const Affine3f& posed = nodePose[joint.bone];
        return (bound.linear() - posed.linear()).norm() <= tolerance * posed.linear().norm() &&
               (bound.translation() - posed.translation()).norm() <= tolerance * size;
    });
}

/// Returns the model-from-mesh transform of a posed skin, normally `meshNodeTransform`. Exceptions: Blender parents the
/// mesh node to the armature but writes model-space vertices, and quantized files store a scale in the matrices.
Affine3f solvePosedSkinTransform(std::span<const BoundJoint> joints, const Affine3f& meshNodeTransform,
                                 const Affine3f& topTransform, std::span<const Affine3f> nodePose) {
    const auto computeNodeDistance = [&](const Affine3f& modelFromMesh) {
        float sum = 0;
        for (const BoundJoint& joint : joints) {
            sum += (modelFromMesh * joint.meshFromBone.translation() - nodePose[joint.bone].translation()).norm();
        }
        return sum;
    };
    const bool isInModelSpace = computeNodeDistance(Affine3f::Identity()) < computeNodeDistance(meshNodeTransform) / 2;
    const Affine3f candidate = isInModelSpace ? Affine3f::Identity() : meshNodeTransform;
    const float scale = std::cbrt(std::abs(candidate.linear().determinant() / topTransform.linear().determinant()));
    const bool isOutOfScale = !(scale > 2.0F / 3 && scale < 1.5F);
    const bool isNearer = computeNodeDistance(topTransform) < computeNodeDistance(candidate) / 2;
    return isOutOfScale && isNearer && invertTransform(topTransform) ? topTransform : candidate;
}

/// A bone's model-space bind transform, once a skin has defined it.
struct BindTransform {
    std::optional<Affine3f> modelFromBone;
    bool isWeighted = false;
};

Affine3f solveSkinTransform(const SkinBinding& skin, const Skeleton& skeleton, std::span<const Affine3f> nodePose,
                            std::vector<BindTransform>& bindTransforms) {
    const std::vector<BoundJoint> joints = findBoundJoints(skin, skeleton);
    std::vector<BoundJoint> weightedJoints = joints;  // All joints if none is weighted.
    if (std::ranges::any_of(joints, &BoundJoint::isWeighted)) {
        std::erase_if(weightedJoints, [](const BoundJoint& joint) { return !joint.isWeighted; });
    }
    if (weightedJoints.empty()) {
        return skin.modelFromMeshNode;
    }
    const auto shared = std::ranges::find_if(
        weightedJoints, [&](const BoundJoint& joint) { return bindTransforms[joint.bone].modelFromBone.has_value(); });
    const BoundJoint& top = shared == weightedJoints.end() ? weightedJoints.front() : *shared;
    Affine3f modelFromMesh = bindTransforms[top.bone].modelFromBone.value_or(nodePose[top.bone]) * top.boneFromMesh;
    const bool isNodePose = isUnposed(weightedJoints, modelFromMesh, nodePose);
    if (!isNodePose && shared == weightedJoints.end()) {
        modelFromMesh = solvePosedSkinTransform(weightedJoints, skin.modelFromMeshNode, modelFromMesh, nodePose);
    }
    for (const BoundJoint& joint : isNodePose ? weightedJoints : joints) {
        BindTransform& bindTransform = bindTransforms[joint.bone];
        if (!bindTransform.modelFromBone || (joint.isWeighted && !bindTransform.isWeighted)) {
            bindTransform = {isNodePose ? nodePose[joint.bone] : modelFromMesh * joint.meshFromBone, joint.isWeighted};
        }
    }
    return modelFromMesh;
}

}  // namespace

std::vector<Affine3f> solveBindPose(Skeleton& skeleton, std::span<const SkinBinding> skins) {
    const std::vector<Affine3f> nodePose = toModelSpace(skeleton, skeleton.nodePose);
    std::vector<BindTransform> bindTransforms(nodePose.size());
    std::vector<Affine3f> modelFromMesh;
    for (const SkinBinding& skin : skins) {
        modelFromMesh.push_back(solveSkinTransform(skin, skeleton, nodePose, bindTransforms));
    }
    std::vector<Affine3f> bindPose(nodePose.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        const Affine3f modelFromParent = parent == noBone ? Affine3f::Identity() : bindPose[parent];
        bindPose[bone] = modelFromParent * skeleton.nodePose[bone].matrix();
        const std::optional<Affine3f>& target = bindTransforms[bone].modelFromBone;
        if (!target || isSameTransform(*target, bindPose[bone])) {
            continue;
        }
        if (const auto parentFromModel = invertTransform(modelFromParent)) {
            skeleton.bindPose[bone] = Transform::fromMatrix(*parentFromModel * *target);
            bindPose[bone] = modelFromParent * skeleton.bindPose[bone].matrix();
        }
    }
    return modelFromMesh;
}

}  // namespace rigtailor::inline model
