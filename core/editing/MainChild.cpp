#include "core/editing/Edit.h"
#include "core/humanoid/BodyFrame.h"

namespace rigtailor::editing {
namespace {

using humanoid::Role;

/// Returns the sequences of roles in which each continues the previous one.
std::vector<std::vector<Role>> listRoleChains() {
    using enum Role;
    std::vector<std::vector<Role>> chains{{Hips, Spine, Chest, UpperChest, Neck, Head}};
    for (const humanoid::Side side : humanoid::bothSides) {
        for (std::vector chain : {std::vector{LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand, LeftMiddleProximal},
                                  std::vector{LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes}}) {
            std::ranges::transform(chain, chain.begin(), [&](Role role) { return toSide(role, side); });
            chains.push_back(std::move(chain));
        }
        for (const humanoid::Finger finger : humanoid::allFingers) {
            chains.push_back(
                {getFingerRole(side, finger, 0), getFingerRole(side, finger, 1), getFingerRole(side, finger, 2)});
        }
    }
    return chains;
}

/// A chain is longer if it has more joints, then more nodes, then a greater length.
std::vector<BoneIndex> findLongestChainChildren(const Skeleton& skeleton) {
    const humanoid::JointPositions positions = humanoid::computeJointPositions(skeleton, skeleton.bindPose);
    std::vector<BoneIndex> children(skeleton.size(), noBone);
    std::vector<std::tuple<int, int, float>> chainSizes(skeleton.size());
    for (BoneIndex bone = skeleton.size() - 1; bone >= 0; --bone) {
        if (const BoneIndex parent = skeleton.bones[bone].parent; parent != noBone) {
            const auto [jointCount, nodeCount, length] = chainSizes[bone];
            const std::tuple size(jointCount + (skeleton.bones[bone].isJoint ? 1 : 0), nodeCount + 1,
                                  length + (positions[bone] - positions[parent]).norm());
            if (size >= chainSizes[parent]) {
                chainSizes[parent] = size;
                children[parent] = bone;
            }
        }
    }
    return children;
}

}  // namespace

std::vector<BoneIndex> findMainChildren(const Skeleton& skeleton, const humanoid::HumanoidMap& map) {
    std::vector<BoneIndex> children = findLongestChainChildren(skeleton);
    const auto linkPath = [&](BoneIndex ancestor, BoneIndex bone) {
        for (; bone != noBone && bone != ancestor; bone = skeleton.bones[bone].parent) {
            if (const BoneIndex parent = skeleton.bones[bone].parent; parent != noBone) {
                children[parent] = bone;
            }
        }
    };
    linkPath(noBone, map[Role::Hips]);
    for (const std::vector<Role>& chain : listRoleChains()) {
        const std::vector<BoneIndex> bones = map.collectBones(chain);
        for (size_t index = 1; index < bones.size(); ++index) {
            if (skeleton.isAncestor(bones[index - 1], bones[index])) {
                linkPath(bones[index - 1], bones[index]);
            }
        }
    }
    return children;
}

}  // namespace rigtailor::editing
