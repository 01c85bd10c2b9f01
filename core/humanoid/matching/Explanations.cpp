#include "core/humanoid/matching/Explanations.h"

#include "core/humanoid/matching/Limbs.h"

namespace rigtailor::humanoid {
namespace {

constexpr size_t maxAlternatives = 3;

bool matchesRoleName(const NameFeatures& name, Role role) {
    return name.matchesPart(getBodyPart(role)) || (getFinger(role) && name.matchesPart(BodyPart::AnyFinger));
}

std::string_view describePosition(Role role) {
    using enum BodyPart;
    static const std::map<BodyPart, std::string_view> positions{
        {Hips, "it is where the legs meet the spine"},
        {Spine, "it is the first bone of the spine above the hips"},
        {Chest, "it lies on the spine between the hips and the neck"},
        {UpperChest, "it lies on the spine between the hips and the neck"},
        {Neck, "it leads from the chest to the head"},
        {Head, "it ends the spine, above the shoulders"},
        {Jaw, "it is part of the head"},
        {Eye, "it is part of the head"},
        {Shoulder, "it leads from the chest to the arm"},
        {UpperArm, "the limb starts there"},
        {UpperLeg, "the limb starts there"},
        {LowerArm, "it is the joint about midway down the limb"},
        {LowerLeg, "it is the joint about midway down the limb"},
        {Hand, "the limb ends there"},
        {Foot, "the limb ends there"},
        {Toes, "it extends from the foot"}};
    return getFinger(role) ? "it has that position among the fingers" : positions.at(getBodyPart(role));
}

bool hasConflictingName(const NameFeatures& name, Role role) {
    return name.isHelper() || name.getMatchScore(getBodyPart(role)) < -0.25F;
}

/// Whether the arm of `role` starts at a clavicle. "Shoulder" is ambiguous, so the next joint's name is also tested.
bool isRootedAtClavicle(const RigFeatures& rig, const HumanoidMap& map, Role role) {
    if (getBodyPart(role) != BodyPart::UpperArm && getBodyPart(role) != BodyPart::LowerArm) {
        return false;
    }
    const auto [upper, lower, hand] = getArmRoles(getSide(role));
    if (!map.hasRole(upper) || !map.hasRole(lower) || !rig.isNamed(map[upper], BodyPart::Shoulder)) {
        return false;
    }
    const auto isNamedUpperArm = [&](BoneIndex bone) {
        const NameFeatures& name = rig[bone].name;
        return name.word != nullptr && name.word->part == BodyPart::UpperArm && !name.isHelper();
    };
    const BoneIndex elbowParent = rig[map[lower]].parent;
    const bool skipsBone = rig.isInSubtree(map[upper], elbowParent) && isNamedUpperArm(elbowParent);
    const bool isArmLike = map.hasRole(hand) && matchesRoleName(rig[map[hand]].name, hand) &&
                           rig.getDistance(map[lower], map[hand]) < 1.6F * rig.getDistance(map[upper], map[lower]);
    return skipsBone || hasConflictingName(rig[map[lower]].name, lower) || (isNamedUpperArm(map[lower]) && !isArmLike);
}

/// In a rig with descriptive names, a bone with no recognized name, no skin weights and no named descendant is probably
/// a marker at the position of a missing bone.
bool isUnnamedMarker(const RigFeatures& rig, const HumanoidMap& map, Role role) {
    const BoneFeatures& bone = rig[map[role]];
    if (!isRequired(role, MapProfile::Vrm) || bone.name.word != nullptr || bone.subtreeWeight > 0) {
        return false;
    }
    int namedCount = 0;
    int unnamedCount = 0;
    for (const Role other : getAllRoles()) {
        if (map.hasRole(other) && isRequired(other, MapProfile::Vrm)) {
            const bool isNamed = matchesRoleName(rig[map[other]].name, other);
            if (isNamed && rig.isInSubtree(map[role], map[other])) {
                return false;
            }
            ++(isNamed ? namedCount : unnamedCount);
        }
    }
    return namedCount >= 2 * unnamedCount;
}

/// Without names or fingers, props in both hands can be mistaken for the arms' last joints: the elbow is then inside an
/// overlong upper arm, or the arms start far from the torso. Excluded props may also be parts of very long arms.
bool isPossibleHandProp(const RigFeatures& rig, const HumanoidMap& map, Role role) {
    const auto arm = getArmRoles(getSide(role) == Side::Right ? Side::Right : Side::Left);
    const auto [upper, lower, hand] = arm;
    const std::array others{getMirrorRole(upper), Role::LeftUpperLeg, Role::LeftLowerLeg, Role::Head};
    const auto hasFinger = [&](Finger finger) { return map.hasRole(getFingerRole(getSide(role), finger, 0)); };
    const auto isNamed = [&](Role each) { return matchesRoleName(rig[map[each]].name, each); };
    if (!std::ranges::contains(arm, role) || !map.hasRoles(arm) || !map.hasRoles(others) ||
        std::ranges::any_of(arm, isNamed) || std::ranges::any_of(allFingers, hasFinger)) {
        return false;
    }
    const BoneIndex hip = map[Role::LeftUpperLeg];
    const bool skipsJoint = rig[map[lower]].parent != map[upper] &&
                            rig.getDistance(map[upper], map[lower]) > rig.getDistance(hip, map[Role::LeftLowerLeg]);
    const float length = rig.getDistance(map[upper], map[lower]) + rig.getDistance(map[lower], map[hand]);
    const bool bothHoldProps = std::ranges::all_of(std::array{hand, getMirrorRole(hand)}, [&](Role each) {
        return map.hasRole(each) && rig.getDistance(map[each], rig[map[each]].farthest) > maxOverhangRatio * length;
    });
    return skipsJoint || bothHoldProps ||
           rig.getDistance(map[upper], map[getMirrorRole(upper)]) > 1.5F * rig.getDistance(hip, map[Role::Head]);
}

/// Whether the bone of `role` is named for the opposite side, which can occur if the rig is missing a limb.
bool hasMirrorSideName(const RigFeatures& rig, const HumanoidMap& map, Role role) {
    const Role mirror = getMirrorRole(role);
    return mirror != role && map.hasRole(mirror) && rig[map[role]].name.side == getSide(mirror) &&
           rig[map[mirror]].name.side == getSide(mirror);
}

BoneCandidate explainSelection(const RigFeatures& rig, const HumanoidMatch& match, Role role) {
    const BoneIndex bone = match.map[role];
    if (match.isDeclared) {
        return bone == noBone ? BoneCandidate{bone, 0, "The file's declared map leaves it unassigned."}
                              : BoneCandidate{bone, 1, "The file's declared map assigns it."};
    }
    if (bone == noBone) {
        return {bone, 0,
                match.isHumanoid ? "No unassigned bone has a matching name or position." : match.failureReason};
    }
    const NameFeatures& name = rig[bone].name;
    const std::string_view position = describePosition(role);
    BoneCandidate candidate{bone};
    if (isRootedAtClavicle(rig, match.map, role)) {
        candidate = {bone, 0.35F, "The arm's names suggest that it starts one joint too high, at a clavicle."};
    } else if (isPossibleHandProp(rig, match.map, role)) {
        candidate = {bone, 0.4F, "The chain is so long that it is unclear where the arm ends and a prop begins."};
    } else if (hasMirrorSideName(rig, match.map, role)) {
        candidate = {bone, 0.4F, "It is named for the other side, as its mirror bone is."};
    } else if (matchesRoleName(name, role) && !name.isHelper()) {
        candidate.confidence =
            match.frame ? 0.85F + 0.1F * std::max(0.0F, name.getMatchScore(getBodyPart(role))) : 0.7F;
        candidate.reason = match.frame ? std::format("Its name matches, and {}.", position)
                                       : "Its name matches; the rig has no complete body to confirm it.";
    } else if (hasConflictingName(name, role)) {
        candidate = {bone, 0.35F, std::format("Its name suggests something else, but {}.", position)};
    } else if (isUnnamedMarker(rig, match.map, role)) {
        candidate = {bone, 0.4F,
                     std::format("Unlike the body's other bones it is not named for its part, but {}.", position)};
    } else {
        candidate = {bone, isRequired(role, MapProfile::Strict) ? 0.7F : 0.6F,
                     std::format("Its name is not recognized, but {}.", position)};
    }
    if (rig.isSkinned()) {
        candidate.confidence += rig[bone].subtreeWeight > 0 ? 0.04F : -0.1F;
        candidate.reason += rig[bone].subtreeWeight > 0 ? "" : " It has no skin weights.";
    }
    if (const auto parent = match.map.findMappedParent(role); parent && !rig.isInSubtree(match.map[*parent], bone)) {
        candidate.confidence -= 0.1F;
        candidate.reason += std::format(" It is not a descendant of the {}.", formatRole(*parent));
    }
    return candidate;
}

std::vector<BoneCandidate> rankAlternatives(const RigFeatures& rig, const HumanoidMatch& match,
                                            const std::vector<std::optional<Role>>& roleOfBone, Role role) {
    const HumanoidMap& map = match.map;
    const Role neighborRole = map.hasRole(role) ? role : map.findMappedParent(role).value_or(role);
    const BoneIndex neighbor = map[neighborRole];
    const bool isNeighborClose = neighborRole == role || getSide(neighborRole) == getSide(role) || !getFinger(role);
    const Side expectedSide =
        neighbor != noBone && getSide(neighborRole) != Side::Center ? rig[neighbor].name.side : getSide(role);
    const BoneIndex parent = neighbor == noBone ? noBone : rig[neighbor].parent;
    const auto isParentOrSibling = [&](BoneIndex bone) { return bone == parent || rig[bone].parent == parent; };
    std::vector<std::pair<float, BoneIndex>> ranking;
    for (BoneIndex bone = 0; bone < rig.size(); ++bone) {
        const NameFeatures& name = rig[bone].name;
        const bool isNamed = name.word != nullptr && matchesRoleName(name, role);
        const bool isNear = neighbor != noBone && isNeighborClose &&
                            (rig[bone].parent == neighbor || (map.hasRole(role) && isParentOrSibling(bone)));
        const auto assignedRole = roleOfBone[bone];
        const bool isOnOtherSide = expectedSide != Side::Center && name.side == getOppositeSide(expectedSide);
        const bool isAssignedElsewhere =
            assignedRole && !isAncestorRole(role, *assignedRole) && assignedRole != map.findMappedParent(role);
        if ((isNamed || isNear) && !isOnOtherSide && !isAssignedElsewhere) {
            const float relativeDistance = neighbor == noBone ? 0 : rig.getDistance(bone, neighbor) / rig.extent();
            const float score = rig.scoreLabel(bone, getBodyPart(role)) + (isNear ? 1.5F : 0);
            ranking.emplace_back(score - (assignedRole ? 2.0F : 0) - 5 * relativeDistance, bone);
        }
    }
    std::ranges::sort(ranking, std::greater{});
    ranking.resize(std::min(ranking.size(), maxAlternatives));
    const float maxConfidence =
        map.hasRole(role) ? 0.9F * std::min(match.roles[role].selected.confidence, lowConfidenceThreshold) : 0.45F;
    std::vector<BoneCandidate> alternatives;
    for (const auto& [score, bone] : ranking) {
        const bool isNamed = matchesRoleName(rig[bone].name, role);
        std::string reason =
            isNamed ? "Its name matches." : std::format("It is next to '{}'.", rig.skeleton().bones[neighbor].name);
        // The reason is also displayed after the user edits the map, so it must not state the bone's current role.
        if (const std::optional<Role> assignedRole = roleOfBone[bone]) {
            reason += std::format(" It was matched as the {}.", formatRole(*assignedRole));
        } else if (const auto cause = getRejectionReason(rig, map, match.frame, role, bone); !cause.empty()) {
            reason.append(" ").append(cause);
        }
        alternatives.push_back({bone, maxConfidence / (1 + std::exp(-score / 2)), std::move(reason)});
    }
    return alternatives;
}

}  // namespace

void explainRoles(const RigFeatures& rig, HumanoidMatch& match) {
    std::vector<std::optional<Role>> roleOfBone(rig.size());
    for (const Role role : getAllRoles()) {
        if (match.map.hasRole(role)) {
            roleOfBone[match.map[role]] = role;
        }
    }
    for (const Role role : getAllRoles()) {
        match.roles[role].selected = explainSelection(rig, match, role);
        match.roles[role].alternatives = rankAlternatives(rig, match, roleOfBone, role);
    }
}

}  // namespace rigtailor::humanoid
