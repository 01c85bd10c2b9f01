#include "core/pose/LimbChain.h"

namespace rigtailor::pose {
namespace {

/// The cosine of a 20-degree bend. The bend plane of a straighter limb is numerically unreliable.
constexpr float minBendCosine = 0.94F;

}  // namespace

Result<LimbChain> LimbChain::create(const PoseRig& rig, const LimbNames& names, std::string_view key,
                                    const Vector3f& flexDirection) {
    LimbChain limb;
    RT_TRY(limb.root, rig.requireBone(names[0], key));
    RT_TRY(limb.middle, rig.requireBone(names[1], key));
    RT_TRY(limb.tip, rig.requireBone(names[2], key));
    if (limb.root == limb.middle || limb.middle == limb.tip || !rig.isDriverOf(limb.root, limb.middle) ||
        !rig.isDriverOf(limb.middle, limb.tip)) {
        return makeError("pose.not-a-chain", {},
                         "'{}' is not a limb: {} must be a descendant of {}, and {} a descendant of the middle joint. "
                         "Choose other bones.",
                         key, names[1], names[0], names[2]);
    }
    const Vector3f upper = (rig.getRestPosition(limb.middle) - rig.getRestPosition(limb.root)).normalized();
    const Vector3f lower = (rig.getRestPosition(limb.tip) - rig.getRestPosition(limb.middle)).normalized();
    limb.hingeAtRest = upper.cross(upper.dot(lower) < minBendCosine ? lower : flexDirection).normalized();
    for (BoneIndex bone = 0; bone < rig.skeleton().size(); ++bone) {
        const BoneIndex parent = rig.skeleton().bones[bone].parent;
        if (rig.isDriverOf(limb.root, parent) && !rig.isDriverOf(limb.tip, parent)) {
            limb.stretchBones.push_back(bone);
        }
    }
    return limb;
}

float LimbChain::measureLength(WorkingPose& pose) const {
    return (pose.getPosition(middle) - pose.getPosition(root)).norm() +
           (pose.getPosition(tip) - pose.getPosition(middle)).norm();
}

void LimbChain::stretchToGoal(WorkingPose& pose, const Vector3f& goalInModel) const {
    const Vector3f start = pose.getPosition(root);
    const float factor = (goalInModel - start).norm() / measureLength(pose);
    if (!std::isfinite(factor) || factor <= 1) {
        return;
    }
    const Vector3f middleTarget = start + factor * (pose.getPosition(middle) - start);
    const Vector3f tipTarget = start + factor * (pose.getPosition(tip) - start);
    for (const BoneIndex bone : stretchBones) {
        pose.editTransforms(bone)[bone].translation *= factor;
    }
    // Joints that are parented outside the chain were not moved by the scaling above.
    pose.translateBone(middle, middleTarget - pose.getPosition(middle));
    pose.translateBone(tip, tipTarget - pose.getPosition(tip));
}

LimbIkResult LimbChain::solveIk(WorkingPose& pose, const animation::LimbGoal& goal) const {
    animation::LimbPose limb{pose.getPosition(root), pose.getPosition(middle), pose.getPosition(tip)};
    const Vector3f upper = (limb.middleInModel - limb.rootInModel).normalized();
    const Vector3f lower = (limb.tipInModel - limb.middleInModel).normalized();
    const float straightness = smoothStep(minBendCosine, 1, upper.dot(lower));
    limb.hingeInModel = upper.cross(lower) + 0.3F * straightness * (pose.getRotationFromRest(root) * hingeAtRest);
    const animation::LimbSolution solution = animation::solveLimb(limb, goal);
    pose.rotateBone(root, solution.upperRotation);
    pose.rotateBone(middle, solution.lowerRotation * solution.upperRotation.conjugate());
    return {goal.tipInModel, (pose.getPosition(tip) - goal.tipInModel).norm()};
}

}  // namespace rigtailor::pose
