#include "ui/render/ModelShape.h"

#include "core/model/BoneSide.h"

#include <algorithm>

namespace rigtailor::render {
namespace {

/// Six covers five fingers and one more child. A bone with more children, such as a head, gets no segments to them.
constexpr size_t maxConnectedChildren = 6;

/// The accumulated weight and weighted position of a bone's vertices.
struct SkinCentroid {
    float weight = 0;
    Vector3f weightedSumInBone = Vector3f::Zero();
};

std::vector<Eigen::AlignedBox3f> computeJointBounds(const Mesh& mesh) {
    std::vector<Eigen::AlignedBox3f> boxes(std::max<size_t>(mesh.skin.joints.size(), 1));
    const size_t stride = mesh.skin.influencesPerVertex;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        boxes[stride == 0 ? 0 : mesh.skin.jointIndices[vertex * stride]].extend(mesh.positions[vertex]);
    }
    return boxes;
}

std::vector<SkinCentroid> computeSkinCentroids(const Model& model) {
    std::vector<SkinCentroid> centroids(model.skeleton.bones.size());
    for (const Mesh& mesh : model.meshes) {
        const Skin& skin = mesh.skin;
        for (size_t influence = 0; influence < skin.weights.size(); ++influence) {
            if (const float weight = skin.weights[influence]; weight > 0) {
                const SkinJoint& joint = skin.joints[skin.jointIndices[influence]];
                centroids[joint.bone].weight += weight;
                centroids[joint.bone].weightedSumInBone +=
                    weight * (joint.boneFromMesh * mesh.positions[influence / skin.influencesPerVertex]);
            }
        }
    }
    return centroids;
}

/// Returns the tail offset of `bone`; files store neither a length nor an axis. The direction is, in order of
/// preference, toward the skin centroid, along the parent's local axis, or away from the parent.
Vector3f computeTailOffset(const Skeleton& skeleton, const ModelShape& shape, BoneIndex bone,
                           const SkinCentroid& centroid) {
    const Affine3f& modelFromBone = shape.modelFromBindBone[bone];
    const BoneIndex parent = skeleton.bones[bone].parent;
    const Vector3f fromParent =
        parent == noBone ? Vector3f::Zero().eval()
                         : (modelFromBone.translation() - shape.modelFromBindBone[parent].translation()).eval();
    float length = std::min(0.6F * fromParent.norm(), 0.06F * shape.skeletonSize);
    if (centroid.weight > 0) {
        const Vector3f toCenter = modelFromBone.linear() * centroid.weightedSumInBone / centroid.weight;
        if (toCenter.norm() > 0.3F * length) {
            return toCenter.normalized() * std::min(1.7F * toCenter.norm(), 0.12F * shape.skeletonSize);
        }
        length /= 2;  // The skin surrounds the joint, as for an eye.
    }
    const Vector3f directionInParent = skeleton.bindPose[bone].translation.normalized();
    const Vector3f localAxis = (modelFromBone.linear() * directionInParent).normalized();
    const bool isAxisAligned = directionInParent.cwiseAbs().maxCoeff() > 0.98F && localAxis.dot(fromParent) > 0;
    return length * (isAxisAligned ? localAxis : fromParent.normalized());
}

}  // namespace

ModelShape::ModelShape(const Model& model)
    : modelFromBindBone(toModelSpace(model.skeleton, model.skeleton.bindPose)), bones(model.skeleton.bones.size()) {
    const Skeleton& skeleton = model.skeleton;
    for (const Mesh& mesh : model.meshes) {
        jointBounds.push_back(computeJointBounds(mesh));
    }

    const std::vector<SkinCentroid> centroids = computeSkinCentroids(model);
    const bool hasSkin = std::ranges::any_of(
        model.meshes, [](const Mesh& mesh) { return !mesh.skin.joints.empty() && !mesh.skin.isRigid; });
    std::vector<bool> isDeforming(bones.size(), !hasSkin);
    std::vector<size_t> mainChildCounts(bones.size());
    Eigen::AlignedBox3f skeletonBounds;
    for (BoneIndex bone = skeleton.size() - 1; bone >= 0; --bone) {
        isDeforming[bone] = isDeforming[bone] || centroids[bone].weight > 0;
        bones[bone].isHelper = !skeleton.bones[bone].isJoint || !isDeforming[bone];
        if (const BoneIndex parent = skeleton.bones[bone].parent; parent != noBone) {
            isDeforming[parent] = isDeforming[parent] || isDeforming[bone];
            mainChildCounts[parent] += bones[bone].isHelper ? 0 : 1;
        }
        if (skeleton.bones[bone].isJoint) {
            skeletonBounds.extend(modelFromBindBone[bone].translation());
        }
    }
    skeletonSize = skeletonBounds.isEmpty() ? 0 : skeletonBounds.diagonal().norm();

    const std::vector<BoneIndex> mirrorBones = findMirrorBones(skeleton);
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (const auto nameSide = parseBoneSide(skeleton.bones[bone].name); nameSide && mirrorBones[bone] != noBone) {
            bones[bone].side = nameSide->isLeft ? humanoid::Side::Left : humanoid::Side::Right;
        }
        // An unweighted root is usually at floor level and not part of the body.
        const BoneIndex parent = skeleton.bones[bone].parent;
        const bool isRoot = parent == noBone || bones[parent].isHelper;
        const bool isUnweightedRoot = isRoot && hasSkin && centroids[bone].weight == 0;
        if (!skeleton.bones[bone].isJoint || (isUnweightedRoot && mainChildCounts[bone] == 1)) {
            continue;
        }
        bones[bone].extendsToChildren = mainChildCounts[bone] > 0 && mainChildCounts[bone] <= maxConnectedChildren;
        const Vector3f tail =
            modelFromBindBone[bone].linear().inverse() * computeTailOffset(skeleton, *this, bone, centroids[bone]);
        if (!bones[bone].extendsToChildren && tail.allFinite()) {
            bones[bone].tailInBone = tail;
        }
    }
}

}  // namespace rigtailor::render
