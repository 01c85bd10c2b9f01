#include "core/pose/HandLayer.h"

#include "core/base/Text.h"

namespace rigtailor::pose {
namespace {

using NodeFinder = std::function<std::optional<BoneAnchor>(const std::string&)>;

Status resolveGrip(HandEffector& hand, const PoseRig& rig, const AttachedProp* prop, const NodeFinder& findNode,
                   const std::string& key) {
    hand.palm = rig.getGripFrame(hand.arm.tip);
    if (hand.settings.target) {
        hand.grip.boneFromAnchor.translation() = *hand.settings.target;
        return {};
    }
    for (const std::string& name : hand.settings.sockets) {
        if (const std::optional<BoneAnchor> node = findNode(name)) {
            hand.grip = *node;
            hand.palm = rig.getBoneFrame(hand.arm.tip);
            return {};
        }
        if (const std::optional<BoneAnchor> node = prop != nullptr ? prop->findNode(name) : std::nullopt) {
            hand.grip = *node;
            hand.gripsProp = true;
            return {};
        }
    }
    if (hand.settings.fallbackBone.empty()) {
        return makeError("pose.no-goal", {},
                         "'{}' has no IK goal: give it a 'target', 'else_follow', or a prop with a node {}.", key,
                         hand.settings.sockets.empty() ? "in 'sockets'" : formatList(hand.settings.sockets));
    }
    RT_TRY(const BoneIndex followed, rig.requireBone(hand.settings.fallbackBone, key + ".else_follow"));
    hand.grip = rig.getGripFrame(followed);
    hand.followsBone = true;
    if (followed == rig.map[hand.side == 0 ? humanoid::Role::RightHand : humanoid::Role::LeftHand]) {
        WorkingPose rest(rig);
        const float armLength = hand.arm.measureLength(rest);
        Quaternionf rotation = getSupportHandRotation();
        rotation.vec().tail<2>() *= hand.side == 0 ? 1 : -1;
        const float barrelOffset = std::clamp(0.25F, 0.3F * armLength, 0.6F * armLength);
        hand.grip.boneFromAnchor.translate(barrelOffset * Vector3f::UnitZ());
        hand.palm.boneFromAnchor.rotate(rotation.conjugate());
    }
    return {};
}

Affine3f computePoleFrame(WorkingPose& pose, const HandEffector& hand) {
    const PoseRig& rig = pose.rig();
    const std::optional<humanoid::Role> role = rig.map.findMappedParent(humanoid::Role::LeftShoulder);
    const Quaternionf chest = role ? pose.getRotationFromRest(rig.map[*role]) : Quaternionf::Identity();
    const Vector3f mirror(hand.side == 0 ? 1.0F : -1.0F, 1, 1);
    return Transform{chest * rig.frame.modelFromBody(), pose.getPosition(hand.arm.root), mirror}.matrix();
}

void solveHand(WorkingPose& pose, const HandEffector& hand, HandIkResult& result) {
    const Affine3f goal = result.modelFromGrip * hand.adjustment.matrix();
    if (hand.settings.stretches) {
        hand.arm.stretchToGoal(pose, goal.translation());
    }
    static_cast<LimbIkResult&>(result) =
        hand.arm.solveIk(pose, {goal.translation(), result.modelFromPole * hand.settings.pole});
    if (const float weight = hand.settings.rotationWeight.value_or(hand.settings.target ? 0 : 1); weight > 0) {
        const Quaternionf delta =
            extractRotation(goal) * extractRotation(pose.getAnchorTransform(hand.palm)).conjugate();
        pose.rotateBone(hand.arm.tip, weight < 1 ? Quaternionf::Identity().slerp(weight, delta) : delta);
    }
}

}  // namespace

Quaternionf getSupportHandRotation() {
    return eulerToQuaternion({50, 0, -90});
}

Result<HandLayer> HandLayer::create(const PoseRig& rig, const HandIkSettings& settings, const AttachedProp* prop,
                                    const NodeFinder& findNode) {
    HandLayer layer{settings, {}, prop != nullptr ? std::optional(prop->anchor) : std::nullopt};
    for (const size_t side : {1, 0}) {
        const std::optional<HandSettings> handSettings = side == 0 ? settings.left : settings.right;
        if (!handSettings || !handSettings->isEnabled) {
            continue;
        }
        const std::string key = side == 0 ? "hand_ik.left" : "hand_ik.right";
        HandEffector hand{side, *handSettings, {eulerToQuaternion(handSettings->rotation), handSettings->offset}};
        RT_TRY(hand.arm, LimbChain::create(rig, side == 0 ? settings.leftArm : settings.rightArm, key + "_arm",
                                           rig.frame.forward));
        RT_CHECK(resolveGrip(hand, rig, prop, findNode, key));
        hand.drivesProp = prop != nullptr && rig.isDriverOf(hand.arm.root, prop->anchor.bone);
        layer.hands.push_back(std::move(hand));
    }
    if (layer.hands.size() == 2 && rig.isDriverOf(layer.hands[1].arm.root, layer.hands[0].grip.bone)) {
        std::swap(layer.hands[0], layer.hands[1]);
    }
    return layer;
}

void HandLayer::apply(WorkingPose& pose, Pose& scratchPose, float weight, bool isReleased, float seconds,
                      HandState& state) const {
    // If a hand targets a grip on the prop that it drives, the prop is fixed to avoid a feedback loop.
    const Affine3f propBoneBefore = prop ? pose.getModelTransform(prop->bone) : Affine3f::Identity();
    const bool isPropFixed = std::ranges::any_of(hands, [](auto& hand) { return hand.drivesProp && hand.gripsProp; });
    for (const HandEffector& hand : hands) {
        float& handWeight = state.weights[hand.side];
        const float targetWeight = isReleased && !hand.drivesProp ? 0 : weight * settings.weight;
        handWeight += computeSmoothingFactor(settings.smoothing, seconds) * (targetWeight - handWeight);
        HandIkResult& result = state.results[hand.side];
        result.modelFromPole = computePoleFrame(pose, hand);
        result.modelFromGrip = hand.grip.bone == noBone        ? hand.grip.boneFromAnchor
                               : hand.gripsProp && isPropFixed ? propBoneBefore * hand.grip.boneFromAnchor
                                                               : pose.getAnchorTransform(hand.grip);
        const bool isPartial = handWeight < 1 - 1e-5F;
        if (isPartial) {
            std::ranges::copy(pose.local(), scratchPose.begin());
        }
        solveHand(pose, hand, result);
        if (isPartial) {
            pose.blendPose(scratchPose, 1 - handWeight);
        }
    }
    if (prop) {
        state.modelFromProp = isPropFixed ? propBoneBefore * prop->boneFromAnchor : pose.getAnchorTransform(*prop);
    }
}

}  // namespace rigtailor::pose
