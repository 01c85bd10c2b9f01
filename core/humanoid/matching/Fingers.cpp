#include "core/humanoid/matching/Fingers.h"

namespace rigtailor::humanoid {
namespace {

/// Bones in order from the wrist to the tip.
using FingerChain = std::vector<BoneIndex>;

bool canBeFingerBone(const RigFeatures& rig, BoneIndex bone) {
    return !rig[bone].name.isHelper() && !rig.isTip(bone);
}

/// Returns the highest-scoring chain of descendants of `hand` that are named for `finger`.
FingerChain findNamedFinger(const RigFeatures& rig, BoneIndex hand, Finger finger) {
    const BodyPart part = getBodyPart(finger);
    const auto isMember = [&](BoneIndex bone) { return rig.isNamed(bone, part) && canBeFingerBone(rig, bone); };
    FingerChain best;
    float bestScore = 0;
    for (const BoneIndex last : rig.getDescendants(hand)) {
        FingerChain chain;
        float score = 0;
        for (BoneIndex bone = last; isMember(last) && bone != hand; bone = rig[bone].parent) {
            if (isMember(bone) && (rig[bone].name.isDeform || !rig[last].name.isDeform)) {
                chain.insert(chain.begin(), bone);
                score += std::max(0.1F, rig.scoreLabel(bone, part));
            }
        }
        if (score > bestScore) {
            bestScore = score;
            best = std::move(chain);
        }
    }
    return best;
}

/// Appends the unbranched descendant chains of `palm` to `chains`. Leaf bones do not count as branches.
void collectFingerChains(const RigFeatures& rig, BoneIndex palm, std::vector<FingerChain>& chains) {
    const auto getHeight = [&](BoneIndex bone) { return rig[bone].height; };
    for (const BoneIndex start : rig[palm].children) {
        FingerChain chain;
        for (BoneIndex bone = start; bone != noBone && canBeFingerBone(rig, bone);) {
            const auto& children = rig[bone].children;
            if (std::ranges::count_if(children, [&](BoneIndex child) { return getHeight(child) > 0; }) > 1) {
                collectFingerChains(rig, bone, chains);
                chain.clear();
                break;
            }
            chain.push_back(bone);
            bone = children.empty() ? noBone : *std::ranges::max_element(children, {}, getHeight);
        }
        if (!chain.empty()) {
            chains.push_back(std::move(chain));
        }
    }
}

/// Removes a leading metacarpal from `chain`, detected by name or by its length and its distance from `hand`.
void dropMetacarpal(const RigFeatures& rig, BoneIndex hand, FingerChain& chain, bool isThumb) {
    if (chain.size() < 2) {
        return;
    }
    const bool isLong = chain.size() > jointsPerFinger;
    const float wristDistance = rig.getDistance(hand, chain[0]);
    const float length = rig.getDistance(chain[0], chain[1]);
    const NameFeatures& name = rig[chain[0]].name;
    // The thumb's metacarpal is one of its three roles, so only a bone before it is dropped.
    const bool isPalmBone = isThumb ? isLong && name.isMetacarpal
                                    : name.isMetacarpal || (isLong && wristDistance < length &&
                                                            length > 1.25F * rig.getDistance(chain[1], chain[2]));
    if (isPalmBone || (isLong && length < 0.05F * wristDistance)) {
        chain.erase(chain.begin());
    }
}

void assignFinger(const RigFeatures& rig, Side side, Finger finger, FingerChain chain, HumanoidMap& map) {
    dropMetacarpal(rig, map[toSide(Role::LeftHand, side)], chain, finger == Finger::Thumb);
    const int first = finger == Finger::Thumb && chain.size() < jointsPerFinger ? 1 : 0;
    for (int joint = 0; joint < std::min<int>(static_cast<int>(chain.size()), jointsPerFinger); ++joint) {
        map[getFingerRole(side, finger, first + joint)] = chain[joint];
    }
}

/// Returns the unassigned chains that have a generic finger name or a finger's structure.
std::vector<FingerChain> findUnnamedFingers(const RigFeatures& rig, BoneIndex hand, const HumanoidMap& map) {
    std::vector<FingerChain> chains;
    collectFingerChains(rig, hand, chains);
    const auto isFingerWord = [&](BoneIndex bone) { return rig.isNamed(bone, BodyPart::AnyFinger); };
    const bool hasFingerWords = std::ranges::any_of(rig.getDescendants(hand), isFingerWord);
    std::erase_if(chains, [&](const FingerChain& chain) {
        const auto isAssigned = [&](BoneIndex bone) {
            const NameFeatures& name = rig[bone].name;
            return map.findRole(bone) ||
                   (name.word != nullptr && name.word->part >= BodyPart::Thumb && name.word->part <= BodyPart::Little);
        };
        const bool isFingerLike = std::ranges::any_of(chain, isFingerWord) ||
                                  (chain.size() >= (hasFingerWords ? 3U : 2U) && !rig[chain[0]].isNonDeforming);
        return !isFingerLike || std::ranges::any_of(chain, isAssigned);
    });
    if (chains.size() > allFingers.size()) {
        std::ranges::stable_sort(chains, std::greater{}, &FingerChain::size);
        chains.resize(allFingers.size());
    }
    return chains;
}

Vector3f getKnucklePosition(const RigFeatures& rig, BoneIndex hand, FingerChain chain) {
    dropMetacarpal(rig, hand, chain, false);
    return rig.getPosition(chain[0]);
}

/// Returns the element of `chains` numbered 0, or else the one whose knuckle has the smallest projection on the axis of
/// `hand`, if there are five chains or it is below 0.78 of the largest. Returns `chains.end()` otherwise.
std::vector<FingerChain>::iterator findThumb(const RigFeatures& rig, BoneIndex hand, std::vector<FingerChain>& chains) {
    Vector3f handAxis = Vector3f::Zero();
    for (const FingerChain& chain : chains) {
        handAxis += getKnucklePosition(rig, hand, chain) - rig.getPosition(hand);
    }
    const auto projectOnAxis = [&](const FingerChain& chain) {
        return (getKnucklePosition(rig, hand, chain) - rig.getPosition(hand)).dot(handAxis);
    };
    if (chains.size() < 2) {
        return chains.end();
    }
    const auto numberedZero = std::ranges::find_if(chains, [&](const FingerChain& chain) {
        return rig.isNamed(chain[0], BodyPart::AnyFinger) && rig[chain[0]].name.number == 0;
    });
    if (numberedZero != chains.end()) {
        return numberedZero;
    }
    const auto nearest = std::ranges::min_element(chains, {}, projectOnAxis);
    const float farthest = projectOnAxis(*std::ranges::max_element(chains, {}, projectOnAxis));
    return chains.size() == allFingers.size() || projectOnAxis(*nearest) < 0.78F * farthest ? nearest : chains.end();
}

/// Sorts `chains` starting from the thumb side, or from the `forward` side if `thumb` is `noBone`.
void sortFingersLaterally(const RigFeatures& rig, BoneIndex hand, BoneIndex thumb, const Vector3f& forward,
                          std::vector<FingerChain>& chains) {
    Vector3f center = Vector3f::Zero();
    Vector3f across = Vector3f::Zero();
    for (const FingerChain& chain : chains) {
        center += getKnucklePosition(rig, hand, chain) / static_cast<float>(chains.size());
        for (const FingerChain& other : chains) {
            const Vector3f span = getKnucklePosition(rig, hand, chain) - getKnucklePosition(rig, hand, other);
            across = span.norm() > across.norm() ? span : across;
        }
    }
    const Vector3f handAxis = (center - rig.getPosition(hand)).normalized();
    const Vector3f toThumb = thumb == noBone ? forward : projectOntoPlane(rig.getPosition(thumb) - center, handAxis);
    across *= across.dot(toThumb) > 0 ? -1.0F : 1.0F;
    std::ranges::stable_sort(chains, {},
                             [&](const auto& chain) { return getKnucklePosition(rig, hand, chain).dot(across); });
}

}  // namespace

void mapFingers(const RigFeatures& rig, Side side, const std::optional<BodyFrame>& frame, HumanoidMap& map) {
    const BoneIndex hand = map[toSide(Role::LeftHand, side)];
    if (hand == noBone) {
        return;
    }
    for (const Finger finger : allFingers) {
        assignFinger(rig, side, finger, findNamedFinger(rig, hand, finger), map);
    }
    std::vector<FingerChain> chains = findUnnamedFingers(rig, hand, map);
    const Role thumbKnuckle = getFingerRole(side, Finger::Thumb, 1);
    if (const auto thumb = findThumb(rig, hand, chains); !map.hasRole(thumbKnuckle) && thumb != chains.end()) {
        assignFinger(rig, side, Finger::Thumb, *thumb, map);
        chains.erase(thumb);
    }
    // A single unnamed chain on a hand without a thumb is more likely a palm or a grip than a finger.
    if (chains.size() == 1 && !map.hasRole(thumbKnuckle) && rig[chains[0][0]].name.word == nullptr) {
        return;
    }
    sortFingersLaterally(rig, hand, map[thumbKnuckle], frame.value_or(BodyFrame()).forward, chains);
    auto next = chains.begin();
    for (const Finger finger : std::span(allFingers).subspan(1)) {
        if (next != chains.end() && !map.hasRole(getFingerRole(side, finger, 0))) {
            assignFinger(rig, side, finger, *next++, map);
        }
    }
}

}  // namespace rigtailor::humanoid
