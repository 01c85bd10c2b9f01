#include "core/retarget/RetargetRig.h"

#include "core/animation/Sampling.h"
#include "core/humanoid/MapChecks.h"
#include "core/retarget/RigChecks.h"
#include "core/retarget/RoleChecks.h"
#include "core/retarget/UnparentedBones.h"

#include <ranges>

namespace rigtailor::retarget {
namespace {

using namespace humanoid;

bool isYUp(const BodyFrame& frame) {
    return frame.up.y() > 0.999F;
}

/// Rotates `pose` to Y-up: a skin may be bound along Z and rotated by its nodes, and a reference frame may be tilted. A
/// character that is aligned with another axis in all its poses is not rotated.
RestPose computeYUpRestPose(const Model& model, const HumanoidMap& map, Pose pose) {
    RestPose rest = measureRestPose(model.skeleton, std::move(pose), map);
    if (isYUp(rest.frame)) {
        return rest;
    }
    const bool isTilted = rest.frame.up.cwiseAbs().maxCoeff() < 0.999F;
    auto rootRotation = isTilted ? computeShortestArc(rest.frame.up, Vector3f::UnitY()) : Quaternionf::Identity();
    for (const Pose& other : getCandidatePoses(model)) {
        const auto frame = findBodyFrame(model.skeleton, computeJointPositions(model.skeleton, other), map);
        if (frame && isYUp(*frame)) {
            rootRotation = frame->modelFromBody() * rest.frame.modelFromBody().conjugate();
            break;
        }
    }
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        if (model.skeleton.bones[bone].parent == noBone) {
            rest.pose[bone].rotation = (rootRotation * rest.pose[bone].rotation).normalized();
            rest.pose[bone].translation = rootRotation * rest.pose[bone].translation;
        }
    }
    return measureRestPose(model.skeleton, std::move(rest.pose), map);
}

float computeMinSoleHeight(const RetargetRig& rig, std::span<const Affine3f> modelFromBone) {
    float lowest = std::numeric_limits<float>::infinity();
    for (const auto& sole : rig.soles) {
        for (const SkinPoint& point : sole) {
            lowest = std::min(lowest, point.computePosition(modelFromBone).dot(rig.rest.frame.up));
        }
    }
    return lowest;
}

/// Returns `restSoleHeight`, unless the clips indicate a floor near 0: motion capture rest poses have the hips at 0.
float estimateFloorHeight(const RetargetRig& rig, float restSoleHeight) {
    constexpr int maxClips = 12;
    constexpr int posesPerClip = 9;
    const Model& model = *rig.model;
    if (model.clips.empty() || std::abs(restSoleHeight) < 0.05F * rig.hipHeight) {
        return restSoleHeight;
    }
    std::vector<float> heights;
    for (const Clip& clip : model.clips | std::views::take(maxClips)) {
        for (int step = 1; step <= posesPerClip; ++step) {
            const Pose pose = animation::samplePose(model.skeleton, clip, clip.duration * step / posesPerClip);
            heights.push_back(computeMinSoleHeight(rig, toModelSpace(model.skeleton, pose)));
        }
    }
    std::ranges::sort(heights);
    const float observedHeight = heights[heights.size() / 4];
    if (std::abs(observedHeight - restSoleHeight) <= std::abs(observedHeight)) {
        return restSoleHeight;
    }
    return std::abs(observedHeight) < 0.15F * rig.hipHeight ? observedHeight : 0;
}

/// Returns the height that the hips would gain if the legs of the reference pose were straightened.
float computeCrouchDepth(const RetargetRig& rig) {
    float depth = std::numeric_limits<float>::infinity();
    for (const Side side : bothSides) {
        const auto [hip, knee, ankle] = getLegRoles(side);
        const Vector3f thigh = rig.getRestOffset(knee, hip);
        const Vector3f shin = rig.getRestOffset(ankle, knee);
        depth = std::min(depth, thigh.norm() + shin.norm() - (thigh + shin).dot(rig.rest.frame.up));
    }
    return depth;
}

}  // namespace

LimbRoles getLimbRoles(int limb) {
    return limb < firstLeg ? getArmRoles(bothSides[limb]) : getLegRoles(bothSides[limb - firstLeg]);
}

Vector3f RetargetRig::getRestOffset(Role from, Role to) const {
    return getRestPosition(to) - getRestPosition(from);
}

Vector3f RetargetRig::getHipCenter(std::span<const Affine3f> modelFromBone) const {
    const Vector3f left = modelFromBone[map[Role::LeftUpperLeg]].translation();
    return (left + modelFromBone[map[Role::RightUpperLeg]].translation()) / 2;
}

BoneIndex RetargetRig::findSpineTop() const {
    const Skeleton& bones = skeleton();
    const BoneIndex mapped = map[*map.findMappedParent(Role::Neck)];
    BoneIndex bone = bones.bones[map[map.hasRole(Role::Neck) ? Role::Neck : Role::Head]].parent;
    while (bones.isAncestor(mapped, bone) && !bones.isAncestor(bone, map[Role::LeftUpperArm])) {
        bone = bones.bones[bone].parent;
    }
    return bones.isAncestor(mapped, bone) ? bone : mapped;
}

Result<std::shared_ptr<const RetargetRig>> prepareRig(std::shared_ptr<const Model> model, const HumanoidMap& map,
                                                      std::optional<Pose> reference,
                                                      std::optional<Diagnostics> mapDiagnostics) {
    RetargetRig rig{.model = std::move(model), .map = map};
    rig.diagnostics = mapDiagnostics ? *std::move(mapDiagnostics) : checkMap(*rig.model, map);
    const auto missing = std::ranges::find(rig.diagnostics, "map.missing", &Diagnostic::code);
    if (missing != rig.diagnostics.end()) {
        return *missing;
    }
    const auto isNear = [](const Transform& a, const Transform& b) {
        return a.rotation.angularDistance(b.rotation) < 0.01F;
    };
    const bool isPosed = reference && !std::ranges::equal(*reference, rig.skeleton().bindPose, isNear);
    rig.rest = computeYUpRestPose(*rig.model, map, reference ? *std::move(reference) : selectBodyPose(*rig.model, map));
    rig.modelFromRestBone = toModelSpace(rig.skeleton(), rig.rest.pose);
    rig.restBases = std::vector<RestBasis>(rig.modelFromRestBone.begin(), rig.modelFromRestBone.end());

    const RestSkin skin(*rig.model, rig.modelFromRestBone);
    const Vector3f up = rig.rest.frame.up;
    for (int limb = 0; limb < limbCount; ++limb) {
        const auto [upper, lower, end] = getLimbRoles(limb);
        const Vector3f forwardBias = limb < firstLeg ? Vector3f::Zero() : rig.rest.frame.forward;
        rig.tips[limb] = skin.findOutermostPoint(map[upper], map[lower], map[end], forwardBias);
        if (limb >= firstLeg) {
            rig.soles[limb - firstLeg] = skin.selectSolePoints(map[lower], map[end], rig.rest.frame);
        }
    }
    const Vector3f hips = rig.getHipCenter(rig.modelFromRestBone);
    const float restSoleHeight = computeMinSoleHeight(rig, rig.modelFromRestBone);
    const float thigh = rig.getRestOffset(Role::LeftUpperLeg, Role::LeftLowerLeg).norm();
    // With an incorrect map, the feet may be above the hips.
    rig.hipHeight = std::max(hips.dot(up) - restSoleHeight + (isPosed ? computeCrouchDepth(rig) : 0), thigh);
    if (!std::isnormal(rig.hipHeight)) {
        return makeError(
            "retarget.no-size", {},
            "The legs have no length in the reference pose. Correct the map, or select another reference pose.");
    }
    rig.originInModel = projectOntoPlane(hips, up) + up * estimateFloorHeight(rig, restSoleHeight);
    const auto torso = map.collectBones({Role::Hips, Role::Spine, Role::Chest, Role::UpperChest});
    rig.outlines = {skin.selectOutlinePoints(torso), skin.selectOutlinePoints(std::array{map[Role::Head]})};
    rig.unparentedDeformBones = findUnparentedDeformBones(rig, skin);
    std::ranges::move(checkRoleAssignments(rig, skin), std::back_inserter(rig.diagnostics));
    std::ranges::move(checkRigGeometry(rig, isPosed && skin.hasVertices()), std::back_inserter(rig.diagnostics));
    return std::make_shared<const RetargetRig>(std::move(rig));
}

}  // namespace rigtailor::retarget
