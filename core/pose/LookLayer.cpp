#include "core/pose/LookLayer.h"

namespace rigtailor::pose {
namespace {

Vector2f computeYawPitch(const Vector3f& direction) {
    return {std::atan2(direction.x(), direction.z()),
            std::atan2(direction.y(), std::sqrt(direction.x() * direction.x() + direction.z() * direction.z()))};
}

/// Computes roll-free rotations from the current gaze direction to another.
struct GazeSweep {
    Quaternionf modelFromBody;
    Vector2f current;
    Quaternionf gazeFromModel = (modelFromBody * yawPitchToQuaternion(current.x(), current.y())).conjugate();

    Quaternionf computeRotation(const Vector2f& targetAngles, float fraction) const {
        const Vector2f angles = current + fraction * (targetAngles - current);
        return modelFromBody * yawPitchToQuaternion(angles.x(), angles.y()) * gazeFromModel;
    }
};

/// Returns a weight that falls to 0 as `gaze` points straight up, down or back, where its yaw is discontinuous.
float computeStability(const Vector2f& gaze) {
    const Vector2f degrees = gaze.cwiseAbs() * toDegrees(1.0F);
    return (1 - smoothStep(100, 170, degrees.x())) * (1 - smoothStep(50, 88, degrees.y()));
}

Vector3f predictHeadPosition(std::span<const ChainJoint> chain, BoneIndex head, WorkingPose& pose,
                             const GazeSweep& sweep, const Vector2f& targetAngles) {
    Vector3f last = pose.getPosition(chain.front().bone);
    Vector3f position = last;
    for (size_t index = 0; index < chain.size(); ++index) {
        const Vector3f next = pose.getPosition(index + 1 < chain.size() ? chain[index + 1].bone : head);
        position += sweep.computeRotation(targetAngles, chain[index].cumulativeWeight) * (next - last);
        last = next;
    }
    return position;
}

}  // namespace

Result<LookLayer> LookLayer::create(const PoseRig& rig, const LookAtSettings& settings) {
    LookLayer layer{settings, LookTarget::fromSetting(settings.target)};
    for (const LookBoneWeight& entry : settings.chain) {
        if (rig.findBone(entry.bone) != noBone) {
            RT_TRY(const BoneIndex bone, rig.requireBone(entry.bone, "look_at.chain"));
            const auto isDescendant = [&](const ChainJoint& joint) { return rig.isDriverOf(bone, joint.bone); };
            layer.chain.insert(std::ranges::find_if(layer.chain, isDescendant), {bone, entry.weight});
        }
    }
    for (size_t index = 1; index < layer.chain.size(); ++index) {
        const BoneIndex upper = layer.chain[index - 1].bone;
        const BoneIndex lower = layer.chain[index].bone;
        if (!rig.isDriverOf(upper, lower)) {
            return makeError("pose.not-a-chain", {},
                             "'look_at.chain' branches: '{}' is not a descendant of '{}'. Remove one.",
                             rig.skeleton().bones[lower].name, rig.skeleton().bones[upper].name);
        }
        layer.chain[index].cumulativeWeight += layer.chain[index - 1].cumulativeWeight;
    }
    const float total = layer.chain.empty() ? 0 : layer.chain.back().cumulativeWeight;
    if (total <= 0) {
        return makeError(
            "pose.unmapped-role", {},
            "'look_at.chain' has no bone of this model with a positive 'share'. Map the head, or name bones.");
    }
    for (ChainJoint& joint : layer.chain) {
        joint.cumulativeWeight /= total;
    }
    const BoneIndex last = layer.chain.back().bone;
    layer.head = rig.isDriverOf(last, rig.map[humanoid::Role::Head]) ? rig.map[humanoid::Role::Head] : last;
    return layer;
}

void LookLayer::apply(WorkingPose& pose, const Quaternionf& modelFromBody, float twist,
                      const std::optional<Vector3f>& targetInModel, float weight, float seconds,
                      LookState& state) const {
    const Quaternionf bodyFromModel = modelFromBody.conjugate();
    const Vector3f gaze = pose.getRotationFromRest(head) * pose.rig().frame.forward;
    const Vector2f clipAngles = computeYawPitch(yawPitchToQuaternion(-twist) * (bodyFromModel * gaze));
    const GazeSweep sweep{modelFromBody, {clipAngles.x() + twist, clipAngles.y()}};
    const Vector2f limits(toRadians(settings.maxYaw), toRadians(settings.maxPitch));
    float strength = 0;
    Vector2f aim = state.aim;
    if (targetInModel) {
        const Vector3f toTarget = *targetInModel - pose.getPosition(head);
        aim = computeYawPitch(bodyFromModel * toTarget);
        const float excess = std::abs(aim.x()) - limits.x();
        const float fade = excess <= 0 ? 0 : smoothStep(0, std::max(toRadians(settings.behindFalloff), 1e-6F), excess);
        strength = toTarget.norm() > settings.range ? 0 : weight * settings.weight * (1 - fade);
        aim = aim.cwiseMax(-limits).cwiseMin(limits);
        // The rotation also translates the head. No solution exists for a target inside the rotation radius.
        const float correctionWeight = smoothStep(0.15F, 0.4F, toTarget.norm() / pose.rig().size);
        for (int pass = 0; pass < 2 && strength > 0; ++pass) {
            const Vector3f from = predictHeadPosition(chain, head, pose, sweep, aim);
            Vector2f delta = computeYawPitch(bodyFromModel * (*targetInModel - from)) - aim;
            delta.x() = std::remainder(delta.x(), 2 * std::numbers::pi_v<float>);
            aim = (aim + correctionWeight * delta).cwiseMax(-limits).cwiseMin(limits);
        }
    }
    const float alpha = computeSmoothingFactor(settings.smoothing, seconds);
    // At zero weight the aim snaps to the target, so that the layer fades in along the direct path.
    state.aim += (state.weight < 1e-4F ? 1 : strength > 0 ? alpha : 0) * (aim - state.aim);
    state.weight += alpha * (strength - state.weight);
    const float stability = computeStability(clipAngles);
    state.stability = std::min(stability, state.stability + alpha * (stability - state.stability));
    state.targetInModel = targetInModel;
    Quaternionf appliedRotation = Quaternionf::Identity();
    for (size_t index = 0; index < chain.size() && state.weight > 1e-6F; ++index) {
        const Quaternionf next =
            sweep.computeRotation(state.aim, state.weight * state.stability * chain[index].cumulativeWeight);
        pose.rotateBone(chain[index].bone, next * appliedRotation.conjugate());
        appliedRotation = next;
    }
    state.gazeInModel = appliedRotation * gaze;
}

}  // namespace rigtailor::pose
