#include "core/source/game/GameRig.h"

#include "core/base/Text.h"

namespace rigtailor::source {
namespace {

using namespace studio;

void poseHelper(StudioPose& pose, const vrd::HelperBone& helper) {
    const Eigen::Quaterniond control(pose[helper.control].linear());
    Eigen::Vector4d rotationSum = Eigen::Vector4d::Zero();
    Vector3d position = Vector3d::Zero();
    double totalWeight = 0;
    for (const vrd::HelperTrigger& trigger : helper.triggers) {
        const double angle = control.angularDistance(trigger.control);
        const double weight = angle < trigger.toleranceRadians ? 1 - angle / trigger.toleranceRadians : 0;
        rotationSum += trigger.rotation.coeffs() * (rotationSum.dot(trigger.rotation.coeffs()) < 0 ? -weight : weight);
        position += trigger.position * weight;
        totalWeight += weight;
    }
    const vrd::HelperTrigger& first = helper.triggers.front();
    const bool isTriggered = totalWeight > 1e-3;
    pose[helper.bone].linear() = (isTriggered ? Eigen::Quaterniond(rotationSum.normalized()) : first.rotation).matrix();
    pose[helper.bone].translation() = isTriggered ? Vector3d(position / totalWeight) : first.position;
}

void applyTricks(StudioPose& pose, const GameRig& rig) {
    for (const DeltaLayer& trick : rig.tricks) {
        addLayer(pose, trick);
    }
}

}  // namespace

void poseHelpers(StudioPose& pose, std::span<const vrd::HelperBone> helpers) {
    for (const vrd::HelperBone& helper : helpers) {
        poseHelper(pose, helper);
    }
}

StudioPose getBindPose(const StudioSkeleton& bones) {
    return bones | std::views::transform(&StudioBone::parentFromBone) | std::ranges::to<std::vector>();
}

std::vector<BoneIndex> matchBonesByName(const StudioSkeleton& bones, const StudioSkeleton& candidates) {
    std::map<std::string, BoneIndex> indicesByName;
    for (BoneIndex bone = 0; bone < std::ssize(candidates); ++bone) {
        indicesByName.try_emplace(toLowerCase(candidates[bone].name), bone);
    }
    std::vector<BoneIndex> matches;
    for (const StudioBone& bone : bones) {
        const auto found = indicesByName.find(toLowerCase(bone.name));
        matches.push_back(found == indicesByName.end() ? noBone : found->second);
    }
    return matches;
}

GameRig createBaseRig(StudioSkeleton bones, const StudioSkeleton& reference, const Matrix3d& rootRotation) {
    GameRig rig{std::move(bones), rootRotation};
    rig.referenceBones = matchBonesByName(rig.bones, reference);
    return rig;
}

StudioPose computeGamePose(const GameRig& rig, const StudioPose& stockFrame) {
    StudioPose pose;
    pose.reserve(rig.bones.size());
    for (size_t bone = 0; bone < rig.bones.size(); ++bone) {
        const BoneIndex matchingBone = rig.referenceBones[bone];
        pose.push_back(matchingBone == noBone ? rig.bones[bone].parentFromBone : stockFrame[matchingBone]);
    }
    applyAutoplay(pose, rig);
    poseHelpers(pose, rig.helpers);
    return pose;
}

void applyAutoplay(StudioPose& pose, const GameRig& rig, const std::function<void()>& addOtherLayers) {
    std::vector<ChainSnapshot> snapshots;
    snapshots.reserve(rig.locks.size());
    for (const IkLock& lock : rig.locks) {
        snapshots.push_back(captureChain(rig.bones, pose, lock.chain));
    }
    applyTricks(pose, rig);
    if (addOtherLayers) {
        addOtherLayers();
    }
    for (size_t lock = 0; lock < snapshots.size(); ++lock) {
        solveLock(rig.bones, pose, rig.locks[lock], snapshots[lock]);
    }
}

std::optional<StudioPose> computeRagdollPose(const GameRig& rig) {
    std::optional<StudioPose> pose = rig.ragdoll;
    if (pose) {
        applyTricks(*pose, rig);
        poseHelpers(*pose, rig.helpers);
    }
    return pose;
}

StudioPose computeUprightBindPose(const StudioSkeleton& bones, const Matrix3d& rootRotation) {
    StudioPose pose;
    for (const StudioBone& bone : bones) {
        pose.push_back(bone.parent == noBone ? Isometry3d(rootRotation) * bone.parentFromBone : bone.parentFromBone);
    }
    return pose;
}

BoneIndex findBipedBone(const StudioSkeleton& bones, std::string_view shortName) {
    return findBone(bones, std::format("ValveBiped.Bip01_{}", shortName)).value_or(noBone);
}

}  // namespace rigtailor::source
