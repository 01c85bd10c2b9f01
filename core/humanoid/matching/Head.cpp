#include "core/humanoid/matching/Head.h"

namespace rigtailor::humanoid {
namespace {

/// The height above the hip joints, in torso lengths.
constexpr float typicalHeadHeight = 1.3F;

bool isLimbAncestor(const RigFeatures& rig, const Body& body, BoneIndex bone) {
    return std::ranges::any_of(body.limbs(), [&](const Limb* limb) { return rig.isInSubtree(bone, limb->upper); });
}

/// Returns whether the rig's chains end in tip bones, inferred from a foot with ankle, toes and one more bone.
bool hasTipBones(const RigFeatures& rig, const Body& body) {
    const BoneIndex foot = body.legs.first.end;
    return foot != noBone && rig[foot].height >= 2 && rig[foot].children.size() == 1;
}

/// Returns whether `bone` has one child higher on the torso axis that has more skin weight, has children, or is too
/// near to be the head's tip bone. Its other children, such as a necklace, must not be higher.
bool isNeckCandidate(const RigFeatures& rig, const Body& body, BoneIndex bone) {
    const TorsoAxis& torso = *body.torso;
    const float height = body.getHeight(rig, bone);
    const auto isHigher = [&](BoneIndex child) { return body.getHeight(rig, child) > height + 0.02F; };
    const auto& children = rig[bone].children;
    const bool isLow = height < typicalHeadHeight - 0.05F;
    if (std::ranges::count_if(children, isHigher) != 1 || (children.size() > 1 && !isLow)) {
        return false;
    }
    const BoneIndex next = *std::ranges::find_if(children, isHigher);
    const Vector3f step = rig.getOffset(bone, next) / torso.length;
    const bool isShort = step.norm() < 0.3F && !rig.isTip(next) && !hasTipBones(rig, body);
    return step.dot(torso.up) > 0.65F * step.norm() && !rig[next].name.isHelper() &&
           (isShort || rig[next].height > 0 || rig[next].skinWeight > 2 * rig[bone].skinWeight);
}

/// Returns a score in [0, 2] for the children of `bone`. A head typically has several: face, hair or hat bones.
float scoreBranching(const RigFeatures& rig, const TorsoAxis& torso, BoneIndex bone) {
    const auto& children = rig[bone].children;
    if (children.size() == 1 && rig.getDistance(bone, children[0]) < 0.01F * torso.length) {
        bone = children[0];
    }
    const size_t childCount = rig[bone].children.size();
    return childCount < 2 ? 0 : 0.5F * static_cast<float>(std::min<size_t>(childCount, 4));
}

/// Scores the ancestors of `bone`: a head terminates a spine and is not a descendant of another head-like bone.
float scoreAncestry(const RigFeatures& rig, const Body& body, BoneIndex bone) {
    const TorsoAxis& torso = *body.torso;
    int spineCount = 0;
    float faceCost = 0;
    int steps = 0;
    for (BoneIndex ancestor = rig[bone].parent; ancestor != noBone && ++steps <= 12; ancestor = rig[ancestor].parent) {
        const float height = body.getHeight(rig, ancestor);
        spineCount += height > -0.2F && height < 1 && torso.getAxisDistance(rig.getPosition(ancestor)) < 0.4F ? 1 : 0;
        if (height > 1.12F && !isLimbAncestor(rig, body, ancestor) && !isNeckCandidate(rig, body, ancestor)) {
            faceCost = std::max(faceCost, scoreBranching(rig, torso, ancestor));
        }
    }
    return 0.75F * static_cast<float>(std::min(spineCount, 2)) - 1.25F * faceCost;
}

float scoreHeadPosition(const RigFeatures& rig, const Body& body, BoneIndex bone) {
    const TorsoAxis& torso = *body.torso;
    const Vector3f& joint = rig.getPosition(bone);
    const float height = torso.getHeight(joint);
    float score = isNeckCandidate(rig, body, bone) ? -1.5F : scoreBranching(rig, torso, bone);
    score += scoreAncestry(rig, body, bone);
    score -= std::min(3.0F, computePenalty(height - typicalHeadHeight, 0.17F)) + (height < 0.95F ? 2.0F : 0);
    score -= std::min(3.0F, computePenalty(torso.getLateralOffset(joint), 0.08F)) +
             std::min(4.0F, computePenalty(torso.getAxisDistance(joint), 0.3F));
    score -= rig[bone].children.empty() && rig[bone].skinWeight == 0 && hasTipBones(rig, body) ? 1.0F : 0;
    // A single descending chain is a necklace or a hair strand.
    score -= rig[bone].children.size() == 1 && body.getHeight(rig, rig[bone].children[0]) < height - 0.1F ? 0.7F : 0;
    // Of two coincident bones, the child is a marker or the face root.
    score -= rig[bone].parent != noBone && rig.getDistance(bone, rig[bone].parent) < 0.01F * torso.length ? 0.2F : 0;
    return score + (rig.isSkinned() ? std::min(1.0F, 15 * rig[bone].skinWeight) : 0);
}

/// Returns whether `bone` is the only neck bone of a headless rig. The last of several neck bones can be the head.
bool isHeadlessNeck(const RigFeatures& rig, BoneIndex bone) {
    const BoneFeatures& neck = rig[bone];
    return neck.name.getMatchScore(BodyPart::Head) < -0.25F && neck.children.empty() &&
           (neck.parent == noBone || rig[neck.parent].name.word != neck.name.word);
}

BoneIndex findFacePart(const RigFeatures& rig, const HumanoidMap& map, BodyPart part, Side side) {
    const BoneIndex head = map[Role::Head];
    const BoneIndex headParent = map[map.findMappedParent(Role::Head).value_or(Role::Head)];
    BestBone best{.score = -3};
    for (BoneIndex bone = 0; bone < rig.size(); ++bone) {
        const NameFeatures& name = rig[bone].name;
        if (!name.matchesPart(part) || name.side != side || name.isHelper() || rig.isTip(bone) || map.findRole(bone) ||
            rig.isInSubtree(bone, head)) {
            continue;
        }
        const bool isOnHead = rig.isInSubtree(head, bone);
        if (isOnHead || (!rig[bone].isNonDeforming &&
                         rig.getDistance(bone, head) < 0.1F * rig.extent() + rig.getDistance(headParent, head))) {
            best.updateMaximum(bone, rig.scoreLabel(bone, part) + (isOnHead ? 1.0F : 0) - 0.01F * rig[bone].depth);
        }
    }
    return best.bone;
}

}  // namespace

BestBone findHead(const RigFeatures& rig, const Body& body) {
    BestBone best{.score = -0.5F};
    for (BoneIndex bone = 0; bone < rig.size(); ++bone) {
        const bool isNamed = rig.isNamed(bone, BodyPart::Head);
        const bool isAboveChest = body.torso && body.getHeight(rig, bone) > 0.9F;
        if (!(isNamed || isAboveChest) || isHeadlessNeck(rig, bone) || body.isInLimb(rig, bone) ||
            isLimbAncestor(rig, body, bone)) {
            continue;
        }
        float score = rig.scoreLabel(bone, BodyPart::Head) + (rig.isInSubtree(body.arms.commonAncestor, bone) ? 1 : 0);
        score -= rig[bone].name.side == Side::Center ? 0 : 2.0F;
        const float hierarchyScore = rig.isInSubtree(body.legs.commonAncestor, bone) ? 1.0F : 0;
        score += body.torso ? scoreHeadPosition(rig, body, bone) : hierarchyScore;
        best.updateMaximum(bone, score);
    }
    return best;
}

void mapFace(const RigFeatures& rig, const std::optional<BodyFrame>& frame, HumanoidMap& map) {
    if (!map.hasRole(Role::Head)) {
        return;
    }
    for (const Role role : {Role::Jaw, Role::LeftEye, Role::RightEye}) {
        map[role] = findFacePart(rig, map, getBodyPart(role), getSide(role));
    }
    BoneIndex& left = map[Role::LeftEye];
    BoneIndex& right = map[Role::RightEye];
    if (frame && left != noBone && right != noBone &&
        rig.getOffset(right, left).normalized().dot(frame->getLeftAxis()) < -0.5F) {
        std::swap(left, right);
    }
}

}  // namespace rigtailor::humanoid
