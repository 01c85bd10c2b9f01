#include "core/builtin/SampleClips.h"

#include "core/animation/ClipBuilding.h"
#include "core/model/Skinning.h"

#include <cmath>
#include <ranges>

namespace rigtailor::builtin {
namespace {

/// Model-space rotations relative to the bind pose. A bone without an entry inherits its parent's rotation.
using BoneRotations = std::map<BoneIndex, Quaternionf>;

/// Returns a cosine with a period of 1 in `phase`.
float evaluateWave(float phase) {
    return std::cos(2 * std::numbers::pi_v<float> * phase);
}

/// Returns a periodic Gaussian: 1 at `peak`, and near 0 beyond twice `width`.
float evaluatePulse(float phase, float peak, float width) {
    const float distance = std::remainder(phase - peak, 1.0F) / width;
    return std::exp(-distance * distance);
}

/// Points `limb` down and outward by `spread`, then swings its segments forward by `upperDegrees` and `lowerDegrees`.
void swingLimb(BoneRotations& rotations, const Anatomy& body, const LimbBones& limb, float spread, float upperDegrees,
               float lowerDegrees) {
    const float side = (body.joints[limb.upper] - body.computeMidpoint(body.legs)).dot(body.left) > 0 ? 1 : -1;
    const Vector3f direction = side * spread * body.left - body.up;
    const Quaternionf lowered = computeShortestArc(body.joints[limb.lower] - body.joints[limb.upper], direction);
    const auto straightened =
        computeShortestArc(lowered * (body.joints[limb.end] - body.joints[limb.lower]), direction);
    rotations[limb.upper] = makeAxisRotation(upperDegrees, -body.left) * lowered;
    rotations[limb.lower] = makeAxisRotation(lowerDegrees, -body.left) * straightened * lowered;
}

/// Interpolates the rotation from `hips` to `shoulders` along the spine.
void rotateTorso(BoneRotations& rotations, const Anatomy& body, const Quaternionf& hips, const Quaternionf& shoulders) {
    const auto segmentCount = static_cast<float>(std::max<size_t>(body.torso.size() - 1, 1));
    for (size_t index = 0; index < body.torso.size(); ++index) {
        rotations[body.torso[index]] = hips.slerp(static_cast<float>(index) / segmentCount, shoulders);
    }
}

BoneRotations computeIdleRotations(const Anatomy& body, float phase) {
    BoneRotations rotations;
    const float breath = evaluateWave(2 * phase);
    const Quaternionf twist = makeAxisRotation(2.5F * evaluateWave(phase + 0.25F), body.up);
    rotateTorso(rotations, body, Quaternionf::Identity(), makeAxisRotation(1.5F * breath, body.left) * twist);
    rotations[body.head] = makeAxisRotation(12 * evaluateWave(phase + 0.25F), body.up) *
                           makeAxisRotation(1.5F * evaluateWave(2 * phase - 0.15F), body.left);
    for (const LimbBones& arm : body.arms) {
        swingLimb(rotations, body, arm, 0.2F - 0.012F * breath, -3, 13 - 2 * evaluateWave(2 * phase - 0.1F));
    }
    return rotations;
}

/// Returns the walk cycle's bone rotations for `body` at `phase`. The left heel strike is at `phase` 0.
BoneRotations computeWalkRotations(const Anatomy& body, float phase) {
    BoneRotations rotations;
    rotateTorso(rotations, body,
                makeAxisRotation(-5 * evaluateWave(phase), body.up) *
                    makeAxisRotation(2 * evaluateWave(phase - 0.2F), body.forward),
                makeAxisRotation(4, body.left) * makeAxisRotation(6 * evaluateWave(phase), body.up));
    rotations[body.head] = makeAxisRotation(1.2F * evaluateWave(2 * phase - 0.3F), body.left);
    for (size_t side = 0; side < 2; ++side) {
        const float step = phase + 0.5F * static_cast<float>(side);
        const float swing = -evaluateWave(step - 0.02F);
        swingLimb(rotations, body, body.arms[side], 0.2F, 20 * swing - 3, 20 + 30 * swing);

        const LimbBones& leg = body.legs[side];
        const float thigh = 6 + 21 * evaluateWave(step) + 13 * evaluatePulse(step, 0.8F, 0.13F);
        const float knee = 4 + 14 * evaluatePulse(step, 0.13F, 0.1F) + 58 * evaluatePulse(step, 0.71F, 0.15F);
        swingLimb(rotations, body, leg, 0.01F, thigh, thigh - knee);
        const float heelLift = 48 * evaluatePulse(step, 0.63F, 0.13F) - 18 * evaluatePulse(step, 0.97F, 0.08F);
        rotations[leg.end] = makeAxisRotation(heelLift, body.left);
        for (const BoneIndex toes : leg.digits[0]) {
            rotations[toes] = makeAxisRotation(heelLift - 28 * evaluatePulse(step, 0.56F, 0.09F), body.left);
        }
    }
    return rotations;
}

Pose applyBoneRotations(const Skeleton& skeleton, std::span<const Affine3f> bindFrames,
                        const BoneRotations& rotations) {
    Pose pose = skeleton.bindPose;
    std::vector<Quaternionf> modelRotations(pose.size(), Quaternionf::Identity());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        const Quaternionf inherited = parent == noBone ? Quaternionf::Identity() : modelRotations[parent];
        modelRotations[bone] = rotations.contains(bone) ? rotations.at(bone) : inherited;
        const Quaternionf bind = Transform::fromMatrix(bindFrames[bone]).rotation;
        pose[bone].rotation =
            (pose[bone].rotation * bind.conjugate() * inherited.conjugate() * modelRotations[bone] * bind).normalized();
    }
    return pose;
}

Clip bakeLoopClip(const Model& model, const Anatomy& body, std::string name, int stepCount,
                  BoneRotations (*computeRotations)(const Anatomy&, float)) {
    const Skeleton& skeleton = model.skeleton;
    const std::vector<Affine3f> bindFrames = toModelSpace(skeleton, skeleton.bindPose);
    const float groundHeight = computePosedBounds(model, bindFrames).min().y();
    const BoneIndex hips = body.torso.front();
    const BoneIndex hipsParent = skeleton.bones[hips].parent;
    const Vector3f upInParent =
        hipsParent == noBone ? Vector3f::UnitY() : bindFrames[hipsParent].linear().inverse().col(1).eval();

    Clip clip{.name = std::move(name)};
    std::map<BoneIndex, BoneTracks> tracks;
    for (int frame = 0; frame <= stepCount; ++frame) {
        clip.duration = static_cast<float>(frame) / clip.framesPerSecond;
        const BoneRotations rotations = computeRotations(body, static_cast<float>(frame % stepCount) / stepCount);
        const Pose pose = applyBoneRotations(skeleton, bindFrames, rotations);
        for (const auto& [bone, rotation] : rotations) {
            tracks[bone].bone = bone;
            animation::appendKey(tracks[bone].rotation, clip.duration, pose[bone].rotation);
        }
        const float lift = groundHeight - computePosedBounds(model, toModelSpace(skeleton, pose)).min().y();
        animation::appendKey(tracks[hips].translation, clip.duration, pose[hips].translation + lift * upInParent);
    }
    clip.bones.assign_range(tracks | std::views::values | std::views::as_rvalue);
    return clip;
}

}  // namespace

Clip buildIdleClip(const Model& model, const Anatomy& body) {
    return bakeLoopClip(model, body, "idle", 120, computeIdleRotations);
}

Clip buildWalkClip(const Model& model, const Anatomy& body) {
    return bakeLoopClip(model, body, "walk", 32, computeWalkRotations);
}

}  // namespace rigtailor::builtin
