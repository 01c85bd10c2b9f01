#include "core/humanoid/matching/Sides.h"

namespace rigtailor::humanoid {
namespace {

/// Returns a positive value if the bone names indicate that `pair.first` is the left limb.
int scoreNamedSides(const LimbPair& pair) {
    const auto getSideSign = [](Side side) { return side == Side::Left ? 1 : side == Side::Right ? -1 : 0; };
    return getSideSign(pair.first.namedSide) - getSideSign(pair.second.namedSide);
}

BoneIndex findToes(const RigFeatures& rig, const Limb& leg) {
    if (leg.end == noBone) {
        return noBone;
    }
    const Vector3f shin = rig.getOffset(leg.lower, leg.end).normalized();
    BestBone best{.score = -2.5F};
    for (const BoneIndex bone : rig.getDescendants(leg.end)) {
        const NameFeatures& name = rig[bone].name;
        const Vector3f offset = rig.getOffset(leg.end, bone);
        const bool isAhead = projectOntoPlane(offset, shin).norm() > 0.1F * leg.lowerLength &&
                             offset.dot(shin) > -0.1F * leg.lowerLength;
        const int depth = rig[bone].depth - rig[leg.end].depth;
        const bool isPlausible =
            name.matchesPart(BodyPart::Toes) || (isAhead && name.getMatchScore(BodyPart::Toes) > -0.2F);
        if (depth <= 3 && isPlausible && !name.isHelper() && !rig.isTip(bone)) {
            best.updateMaximum(bone, rig.scoreLabel(bone, BodyPart::Toes) - 0.5F * static_cast<float>(depth) +
                                         std::min(0.4F, offset.norm() / (leg.length() + 1e-20F)));
        }
    }
    if (best.bone == noBone) {
        return noBone;
    }
    // A bone with similar sibling toe bones is not assigned the toes role.
    const auto isSimilarToBest = [&](BoneIndex bone) {
        return rig[bone].name.word == rig[best.bone].name.word && !rig[bone].name.isHelper();
    };
    return std::ranges::count_if(rig[rig[best.bone].parent].children, isSimilarToBest) >= 4 ? noBone : best.bone;
}

BoneIndex findShoulder(const RigFeatures& rig, const Body& body, const Limb& arm, const HumanoidMap& map) {
    BestBone best{.score = -2};
    for (BoneIndex bone = 0; arm.exists() && bone < rig.size(); ++bone) {
        const NameFeatures& name = rig[bone].name;
        const bool isAncestor = rig.isInSubtree(bone, arm.upper) && !rig.isInSubtree(bone, body.arms.commonAncestor);
        const bool isDetachedShoulder = name.matchesPart(BodyPart::Shoulder) && name.side == arm.namedSide &&
                                        name.side != Side::Center && !rig[bone].isNonDeforming && !name.isHelper();
        const auto isAncestorOfBone = [&](BoneIndex mapped) { return rig.isInSubtree(bone, mapped); };
        if (!(isAncestor || isDetachedShoulder) || body.isInLimb(rig, bone) ||
            std::ranges::any_of(std::span(map.values).first(static_cast<size_t>(Role::Jaw)), isAncestorOfBone)) {
            continue;
        }
        const bool hasLength = rig.getDistance(bone, arm.upper) > 0.02F * arm.length();
        best.updateMaximum(bone, rig.scoreLabel(bone, BodyPart::Shoulder) + (isAncestor ? 1 : 0) - (hasLength ? 0 : 1));
    }
    return best.bone;
}

/// For feet without toe bones, the centroid of the weighted vertices indicates the facing.
float estimateSideFromFootSkin(const RigFeatures& rig, const Body& body) {
    float estimate = 0;
    for (const Limb* leg : {&body.legs.first, &body.legs.second}) {
        if (leg->end != noBone && rig[leg->end].skinWeight >= rig[leg->end].subtreeWeight &&
            rig[leg->end].skinOffset.norm() > 0.05F * leg->lowerLength) {
            const Vector3f shin = rig.getOffset(leg->lower, leg->end).normalized();
            estimate += 0.6F * rig[leg->end].skinOffset.normalized().cross(shin).dot(body.torso->across);
        }
    }
    return estimate;
}

/// Returns whether the `first` limbs are the left ones. `map` must assign them to the left roles.
std::pair<bool, SideSource> determineSides(const RigFeatures& rig, const Body& body, const HumanoidMap& map) {
    const int nameScore = scoreNamedSides(body.legs) + scoreNamedSides(body.arms);
    if (!body.torso) {
        return {true, nameScore == 0 ? SideSource::Convention : SideSource::Names};
    }
    const TorsoAxis& torso = *body.torso;
    const float jointEstimate = estimateLeftAxis(rig.skeleton(), rig.joints(), map).dot(torso.across);
    const bool isConclusive = std::abs(jointEstimate) >= minFacingConfidence;
    const float shapeScore = isConclusive ? jointEstimate : jointEstimate + estimateSideFromFootSkin(rig, body);
    if (std::abs(shapeScore) >= minFacingConfidence) {
        return {shapeScore > 0, SideSource::Shape};
    }
    if (nameScore != 0) {
        return {nameScore > 0, SideSource::Names};
    }
    // Most files face +Z, or -Y if Z is up; in both cases the character's left is +X.
    return {shapeScore + 0.05F * torso.across.x() >= 0, SideSource::Convention};
}

/// Removes from `map` each unnamed toe bone behind the ankle, which is a heel or a spur.
void clearBackwardToes(const RigFeatures& rig, HumanoidMap& map) {
    const Vector3f left = rig.getOffset(map[Role::RightUpperLeg], map[Role::LeftUpperLeg]);
    for (const Side side : bothSides) {
        const auto [hip, knee, ankle] = getLegRoles(side);
        BoneIndex& toes = map[toSide(Role::LeftToes, side)];
        if (toes != noBone && !rig.isNamed(toes, BodyPart::Toes)) {
            const Vector3f shin = rig.getOffset(map[knee], map[ankle]);
            toes = rig.getOffset(map[ankle], toes).cross(shin).dot(left) < 0 ? noBone : toes;
        }
    }
}

}  // namespace

SideSource mapLimbs(const RigFeatures& rig, const Body& body, HumanoidMap& map) {
    for (const Side side : bothSides) {
        const auto selectLimb = [&](const LimbPair& pair) -> const Limb& {
            const bool isFirstLeft = body.torso || scoreNamedSides(pair) >= 0;
            return isFirstLeft == (side == Side::Left) ? pair.first : pair.second;
        };
        for (size_t joint = 0; joint < 3; ++joint) {
            map[getArmRoles(side)[joint]] = selectLimb(body.arms).bones()[joint];
            map[getLegRoles(side)[joint]] = selectLimb(body.legs).bones()[joint];
        }
        map[toSide(Role::LeftToes, side)] = findToes(rig, selectLimb(body.legs));
        map[toSide(Role::LeftShoulder, side)] = findShoulder(rig, body, selectLimb(body.arms), map);
    }
    const auto [areSidesCorrect, source] = determineSides(rig, body, map);
    if (!areSidesCorrect) {
        map = map.swapSides();
    }
    if (body.torso && source == SideSource::Names) {
        clearBackwardToes(rig, map);
    }
    return source;
}

}  // namespace rigtailor::humanoid
