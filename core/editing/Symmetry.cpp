#include "core/editing/Edit.h"
#include "core/humanoid/BodyFrame.h"
#include "core/model/BoneSide.h"

namespace rigtailor::editing {
namespace {

using humanoid::JointPositions;

struct MirrorPair {
    BoneIndex left = noBone;
    BoneIndex right = noBone;
};

/// Records `pair`, unless one of its bones already has a mirror bone.
void addMirrorPair(Symmetry& symmetry, const MirrorPair& pair) {
    const auto [left, right] = pair;
    if (left != right && symmetry.mirrorBones[left] == noBone && symmetry.mirrorBones[right] == noBone) {
        symmetry.mirrorBones[left] = right;
        symmetry.mirrorBones[right] = left;
        symmetry.sides[left] = humanoid::Side::Left;
        symmetry.sides[right] = humanoid::Side::Right;
    }
}

std::vector<MirrorPair> listRolePairs(const humanoid::HumanoidMap& map) {
    std::vector<MirrorPair> pairs;
    for (const humanoid::Role role : humanoid::getAllRoles()) {
        if (getSide(role) == humanoid::Side::Left && map.hasRole(role) && map.hasRole(getMirrorRole(role))) {
            pairs.push_back({map[role], map[getMirrorRole(role)]});
        }
    }
    return pairs;
}

std::vector<MirrorPair> listNamePairs(const Skeleton& skeleton) {
    std::vector<MirrorPair> pairs;
    for (const auto& [bone, mirrorBone] : std::views::enumerate(findMirrorBones(skeleton))) {
        const auto name = mirrorBone == noBone ? std::nullopt : parseBoneSide(skeleton.bones[bone].name);
        if (name && name->isLeft) {
            pairs.push_back({static_cast<BoneIndex>(bone), mirrorBone});
        }
    }
    return pairs;
}

/// Returns the medoid of the pairs' right-to-left directions, or the nearest model axis unless it fits much worse.
Vector3f fitLeftAxis(std::span<const MirrorPair> pairs, const JointPositions& joints, float minDistance) {
    constexpr size_t maxSampleCount = 256;
    std::vector<Vector3f> directions;
    for (const auto& [left, right] : pairs | std::views::take(maxSampleCount)) {
        if ((joints[left] - joints[right]).norm() > minDistance) {
            directions.push_back((joints[left] - joints[right]).normalized());
        }
    }
    if (directions.empty()) {
        return Vector3f::UnitX();
    }
    const auto computeCost = [&](const Vector3f& axis) {
        return std::ranges::fold_left(directions, 0.0F,
                                      [&](float sum, const Vector3f& other) { return sum + (other - axis).norm(); });
    };
    const Vector3f medoid = *std::ranges::min_element(directions, {}, computeCost);
    int index = 0;
    medoid.cwiseAbs().maxCoeff(&index);
    const Vector3f modelAxis = Vector3f::Unit(index) * std::copysign(1.0F, medoid[index]);
    const bool isNearModelAxis = medoid.dot(modelAxis) > 0.9F;
    const float tolerance = 1e-3F * static_cast<float>(directions.size());
    return isNearModelAxis && computeCost(modelAxis) <= 2 * computeCost(medoid) + tolerance ? modelAxis : medoid;
}

/// Returns the median offset of the torso joints, or else of the pairs' midpoints.
float fitPlaneOffset(const Vector3f& leftAxis, std::span<const MirrorPair> pairs, const JointPositions& joints,
                     const humanoid::HumanoidMap& map) {
    using enum humanoid::Role;
    std::vector<float> offsets;
    for (const BoneIndex bone : map.collectBones({Hips, Spine, Chest, UpperChest, Neck, Head})) {
        offsets.push_back(leftAxis.dot(joints[bone]));
    }
    if (offsets.size() < 3) {
        for (const auto& [left, right] : pairs) {
            offsets.push_back(leftAxis.dot(joints[left] + joints[right]) / 2);
        }
    }
    std::ranges::sort(offsets);
    return offsets.empty() ? 0 : offsets[offsets.size() / 2];
}

/// Pairs each remaining bone with the child of its parent's mirror bone that is within `tolerance` of its mirror image.
void addPositionPairs(Symmetry& symmetry, const Skeleton& skeleton, const JointPositions& joints, float tolerance) {
    std::map<BoneIndex, std::vector<BoneIndex>> rightChildren;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (symmetry.computeDistance(joints[bone]) < -tolerance) {
            rightChildren[skeleton.bones[bone].parent].push_back(bone);
        }
    }
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (symmetry.mirrorBones[bone] != noBone || symmetry.computeDistance(joints[bone]) <= tolerance) {
            continue;
        }
        const BoneIndex parent = skeleton.bones[bone].parent;
        const bool hasSidedParent = parent != noBone && symmetry.mirrorBones[parent] != noBone;
        const Vector3f expected = symmetry.mirrorPoint(joints[bone]);
        std::pair nearest(tolerance, noBone);
        for (const BoneIndex other : rightChildren[hasSidedParent ? symmetry.mirrorBones[parent] : parent]) {
            if (symmetry.mirrorBones[other] == noBone) {
                nearest = std::min(nearest, {(joints[other] - expected).norm(), other});
            }
        }
        if (nearest.second != noBone) {
            addMirrorPair(symmetry, {bone, nearest.second});
        }
    }
}

}  // namespace

Symmetry findSymmetry(const Model& model, const humanoid::HumanoidMap& map) {
    const Skeleton& skeleton = model.skeleton;
    const JointPositions joints = humanoid::computeJointPositions(skeleton, skeleton.bindPose);
    AlignedBox3f bounds;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (skeleton.bones[bone].isJoint) {
            bounds.extend(joints[bone]);
        }
    }
    const float extent = bounds.isEmpty() ? 0 : bounds.sizes().maxCoeff();
    const std::vector<MirrorPair> rolePairs = listRolePairs(map);
    const std::vector<MirrorPair> namePairs = listNamePairs(skeleton);
    const std::vector<MirrorPair>& samples = rolePairs.empty() ? namePairs : rolePairs;

    Symmetry symmetry{.leftAxis = fitLeftAxis(samples, joints, 1e-3F * extent),
                      .mirrorBones = std::vector(joints.size(), noBone)};
    symmetry.sides.resize(joints.size());
    const float offset = fitPlaneOffset(symmetry.leftAxis, samples, joints, map);
    symmetry.offset = std::abs(offset) < 1e-3F * extent ? 0 : offset;
    for (const MirrorPair& pair : rolePairs) {
        addMirrorPair(symmetry, pair);
    }
    for (const auto& [left, right] : namePairs) {
        const bool areNamesSwapped = symmetry.leftAxis.dot(joints[left] - joints[right]) < -0.01F * extent;
        addMirrorPair(symmetry, areNamesSwapped ? MirrorPair{right, left} : MirrorPair{left, right});
    }
    addPositionPairs(symmetry, skeleton, joints, 0.005F * extent);
    return symmetry;
}

}  // namespace rigtailor::editing
