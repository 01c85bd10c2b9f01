#include "core/retarget/TransferPlan.h"

#include "core/humanoid/matching/NameFeatures.h"

#include <ranges>

namespace rigtailor::retarget {
namespace {

using namespace humanoid;

/// A spine or neck chain, preceded by its base bone.
struct TorsoChain {
    std::vector<BoneIndex> bones;
    std::vector<float> arcLengths;  ///< Normalized arc length at each bone's tail; 0 for the first.
};

/// Returns `base`, followed by the bones from `first` to `last`. `end` is the tail position of `last`.
TorsoChain buildChain(const RetargetRig& rig, BoneIndex base, BoneIndex first, BoneIndex last, const Vector3f& end) {
    TorsoChain chain{.arcLengths = {0.0F}};
    const Skeleton& skeleton = rig.skeleton();
    const BoneIndex root = skeleton.isAncestor(first, last) ? first : last;
    const BoneIndex stop = skeleton.isAncestor(base, last) ? base : skeleton.bones[root].parent;
    for (BoneIndex bone = last; bone != stop; bone = skeleton.bones[bone].parent) {
        // An unmapped node that is also an ancestor of a leg belongs to the pelvis.
        if (rig.map.findRole(bone) || !skeleton.isAncestor(bone, rig.map[Role::LeftUpperLeg])) {
            chain.bones.push_back(bone);
        }
    }
    chain.bones.push_back(base);
    std::ranges::reverse(chain.bones);
    for (size_t link = 1; link < chain.bones.size(); ++link) {
        const Vector3f tail = link + 1 < chain.bones.size() ? rig.getRestJoint(chain.bones[link + 1]) : end;
        const float length = (tail - rig.getRestJoint(chain.bones[link])).norm();
        chain.arcLengths.push_back(chain.arcLengths.back() + std::max(length, 1e-4F * rig.hipHeight));
    }
    const float total = std::max(chain.arcLengths.back(), std::numeric_limits<float>::min());
    for (float& arcLength : chain.arcLengths) {
        arcLength /= total;
    }
    return chain;
}

TorsoChain buildSpineChain(const RetargetRig& rig) {
    return buildChain(rig, rig.map[Role::Hips], rig.map[Role::Spine], rig.findSpineTop(),
                      rig.getRestPosition(rig.map.hasRole(Role::Neck) ? Role::Neck : Role::Head));
}

/// The chain ends with the head, whose length is taken to equal the neck's.
TorsoChain buildNeckChain(const RetargetRig& rig) {
    const Role first = rig.map.hasRole(Role::Neck) ? Role::Neck : Role::Head;
    const Vector3f end = 2 * rig.getRestPosition(Role::Head) - rig.getRestPosition(first);
    return buildChain(rig, rig.findSpineTop(), rig.map[first], rig.map[Role::Head], end);
}

void distributeBend(const TorsoChain& source, const TorsoChain& target, std::map<BoneIndex, DrivenBone>& driven) {
    for (size_t link = 1; link < target.bones.size(); ++link) {
        DrivenBone& entry = driven[target.bones[link]];
        const bool isLast = link + 1 == target.bones.size() || source.bones.size() == 1;
        if (isLast || source.bones.size() == target.bones.size()) {
            entry.source = entry.nextSource = isLast ? source.bones.back() : source.bones[link];
            continue;
        }
        const float arcLength = target.arcLengths[link];
        const auto next = std::lower_bound(source.arcLengths.begin() + 1, source.arcLengths.end() - 1, arcLength);
        const auto index = static_cast<size_t>(next - source.arcLengths.begin());
        entry.source = source.bones[index - 1];
        entry.nextSource = source.bones[index];
        entry.blend = std::clamp((arcLength - next[-1]) / (next[0] - next[-1]), 0.0F, 1.0F);
    }
}

std::vector<DrivenBone> planRotations(const RetargetRig& source, const RetargetRig& target, const Quaternionf& facing) {
    std::map<BoneIndex, DrivenBone> driven;
    const RoleRotations alignments = computeAlignment(target.rest.orientations, source.rest.orientations);
    const Quaternionf modelFromBody = target.rest.frame.modelFromBody();
    for (const Role role : getAllRoles()) {
        if (source.map.hasRole(role) && target.map.hasRole(role)) {
            const Quaternionf alignment = modelFromBody * alignments[role] * modelFromBody.conjugate();
            driven[target.map[role]] = {noBone, source.map[role], source.map[role], 0, alignment};
        }
    }
    distributeBend(buildSpineChain(source), buildSpineChain(target), driven);
    distributeBend(buildNeckChain(source), buildNeckChain(target), driven);
    std::vector<DrivenBone> list;
    for (auto& [bone, entry] : driven) {
        entry.bone = bone;
        entry.alignment = (facing.conjugate() * entry.alignment).normalized();
        list.push_back(entry);
    }
    return list;
}

/// An upper-limb twist bone counter-rotates toward the shoulder or hip; a lower-limb one twists with the hand or foot.
std::optional<TwistBone> detectTwistBone(const RetargetRig& rig, BoneIndex bone, bool isNamedTwist) {
    const Skeleton& skeleton = rig.skeleton();
    BoneIndex owner = bone;
    while (owner != noBone && !rig.map.findRole(owner)) {
        owner = skeleton.bones[owner].parent;
    }
    for (int segment = 0; segment < 2 * limbCount && owner != bone; ++segment) {
        const LimbRoles roles = getLimbRoles(segment / 2);
        const bool isUpper = segment % 2 == 0;
        const Role role = roles[segment % 2];
        const Role next = roles[segment % 2 + 1];
        if (rig.map[role] != owner) {
            continue;
        }
        const Vector3f joint = rig.getRestJoint(bone);
        const Vector3f span = rig.getRestOffset(role, next);
        const Vector3f offset = joint - rig.getRestPosition(role);
        const float t = offset.dot(span) / span.squaredNorm();
        const bool isOnAxis = t > -0.1F && t < 1.05F && (offset - t * span).norm() < 0.15F * span.norm();
        const bool isInChain = skeleton.isAncestor(bone, rig.map[next]);
        if (!isOnAxis || (isInChain ? isUpper : !isNamedTwist)) {
            return std::nullopt;
        }
        const float weight = std::clamp(t, 0.0F, 1.0F);
        if (isUpper) {
            const Role torso = segment / 2 < firstLeg ? *rig.map.findMappedParent(Role::Neck) : Role::Hips;
            return TwistBone{owner, rig.map[torso], owner, span.normalized(), weight - 1};
        }
        // The axis passes through the next joint, so the twist does not move that joint.
        const Vector3f axis = isInChain && t < 0.95F ? rig.getRestPosition(next) - joint : span;
        return TwistBone{owner, owner, rig.map[next], axis.normalized(), weight};
    }
    return std::nullopt;
}

/// Anchors `link.bone` to `link.driver`, unless that would create a cycle.
void reparentStep(const DriverLink& link, std::vector<BoneStep>& steps) {
    BoneIndex bone = link.driver;
    while (bone != noBone && bone != link.bone) {
        bone = steps[bone].anchor;
    }
    if (bone == noBone) {
        steps[link.bone].anchor = link.driver;
        steps[link.bone].isTranslated = true;
    }
}

/// Anchors each detached mapped bone to the bone of its parent role, and unparented deform bones to their drivers.
void anchorDetachedBones(const RetargetRig& rig, std::vector<BoneStep>& steps) {
    steps[rig.map[Role::Hips]].anchor = noBone;
    for (const Role role : getAllRoles()) {
        const auto parentRole = rig.map.findMappedParent(role);
        if (rig.map.hasRole(role) && parentRole && !rig.skeleton().isAncestor(rig.map[*parentRole], rig.map[role])) {
            reparentStep({rig.map[role], rig.map[*parentRole]}, steps);
        }
    }
    for (const DriverLink& link : rig.unparentedDeformBones) {
        reparentStep(link, steps);
    }
}

void markNeededJoints(const RetargetRig& rig, std::vector<BoneStep>& steps) {
    const auto markChain = [&](BoneIndex first) {
        for (BoneIndex bone = first; bone != noBone && !steps[bone].needsJoint; bone = steps[bone].anchor) {
            steps[bone].needsJoint = true;
        }
    };
    for (const Side side : bothSides) {
        for (const Role role : getLegRoles(side)) {
            markChain(rig.map[role]);
        }
    }
    for (const BoneStep& step : steps) {
        if (step.isTranslated) {
            markChain(step.bone);
            markChain(rig.skeleton().bones[step.bone].parent);
        }
    }
}

void measureStep(const RetargetRig& rig, BoneStep& step) {
    const Vector3f origin = step.anchor == noBone ? Vector3f::Zero() : rig.getRestJoint(step.anchor);
    step.offsetFromAnchor = rig.getRestJoint(step.bone) - origin;
    const BoneIndex parent = rig.skeleton().bones[step.bone].parent;
    if (parent == noBone || !std::isnormal(rig.modelFromRestBone[parent].linear().determinant())) {
        return;
    }
    const Transform modelFromParent = Transform::fromMatrix(rig.modelFromRestBone[parent]);
    // A reflection preserves the rotation axis component along its normal and negates the other two.
    const float mirror = std::copysign(1.0F, modelFromParent.scale.x());
    step.parentAxisFromModel.topLeftCorner<3, 3>() =
        Vector3f(1, mirror, mirror).asDiagonal() * modelFromParent.rotation.conjugate().toRotationMatrix();
    step.parentOffsetFromModel = rig.modelFromRestBone[parent].linear().inverse();
}

std::vector<BoneStep> sortTopologically(std::vector<BoneStep> steps, BoneIndex hips) {
    std::vector<BoneStep> ordered;
    std::vector<bool> isVisited(steps.size());
    for (size_t first = 0; first < steps.size(); ++first) {
        std::vector<BoneIndex> pending;
        for (auto bone = static_cast<BoneIndex>(first); bone != noBone && !isVisited[bone]; bone = steps[bone].anchor) {
            pending.push_back(bone);
        }
        for (const BoneIndex bone : pending | std::views::reverse) {
            BoneStep& step = steps[bone];
            step.movesWithHips = bone == hips || (step.anchor != noBone && steps[step.anchor].movesWithHips);
            isVisited[bone] = true;
            ordered.push_back(step);
        }
    }
    return ordered;
}

}  // namespace

TransferPlan planTransfer(const RetargetRig& source, const RetargetRig& target) {
    TransferPlan plan{target.rest.frame.modelFromBody() * source.rest.frame.modelFromBody().conjugate(),
                      target.hipHeight / source.hipHeight};
    plan.driven = planRotations(source, target, plan.facing);

    const Skeleton& skeleton = target.skeleton();
    const std::vector<NameFeatures> names = parseBoneNames(skeleton);
    std::vector<BoneStep> steps;
    steps.reserve(names.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        steps.push_back({.bone = bone,
                         .anchor = skeleton.bones[bone].parent,
                         .twist = detectTwistBone(target, bone, names[bone].isTwist),
                         .isTranslated = bone == target.map[Role::Hips]});
    }
    for (const DrivenBone& driven : plan.driven) {
        steps[driven.bone].isDriven = true;
    }
    anchorDetachedBones(target, steps);
    markNeededJoints(target, steps);
    for (BoneStep& step : steps) {
        measureStep(target, step);
    }
    plan.steps = sortTopologically(std::move(steps), target.map[Role::Hips]);
    return plan;
}

}  // namespace rigtailor::retarget
