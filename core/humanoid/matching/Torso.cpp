#include "core/humanoid/matching/Torso.h"

namespace rigtailor::humanoid {
namespace {

/// Returns the head, or for a headless rig the neck or the common ancestor of the arms.
BoneIndex findSpineTop(const RigFeatures& rig, const Body& body) {
    if (body.head != noBone || body.arms.commonAncestor == noBone) {
        return body.head;
    }
    const auto& children = rig[body.arms.commonAncestor].children;
    const auto neck = std::ranges::find_if(children, [&](BoneIndex bone) { return rig.isNamed(bone, BodyPart::Neck); });
    return neck == children.end() ? body.arms.commonAncestor : *neck;
}

BoneIndex findHips(const RigFeatures& rig, const Body& body) {
    const BoneIndex top = findSpineTop(rig, body);
    const BoneIndex bodyRoot = rig.findCommonAncestor(body.legs.commonAncestor, top);
    BestBone best{.score = body.torso ? -2.0F : 0.5F};
    for (BoneIndex bone = 0; bone < rig.size(); ++bone) {
        const bool hasLegs = rig.isInSubtree(bone, body.legs.commonAncestor);
        const bool hasSpine = rig.isInSubtree(bone, top);
        const bool isNamed = rig.isNamed(bone, BodyPart::Hips);
        if (!(isNamed || hasLegs || (hasSpine && body.torso)) || rig.isInSubtree(body.head, bone) ||
            body.isInLimb(rig, bone)) {
            continue;
        }
        // The common ancestor of the legs and the spine functions as the hips, regardless of its name.
        const float label = rig.scoreLabel(bone, BodyPart::Hips);
        float score = (bone == bodyRoot ? std::max(label, -0.5F) : label) + (hasLegs ? 2 : 0) + (hasSpine ? 1.5F : 0);
        score -= rig[bone].name.side != Side::Center && !hasLegs ? 3.0F : 0;
        if (hasLegs) {
            const BoneIndex lowest = hasSpine ? bodyRoot : body.legs.commonAncestor;
            score -= 0.3F * static_cast<float>(std::min(rig[lowest].depth - rig[bone].depth, 4));
        }
        if (body.torso) {
            score -= std::min(7.0F, 4 * (rig.getPosition(bone) - body.torso->base).norm() / body.torso->length);
            // If the head's parent were the hips, no bone would remain for the spine role.
            score -= body.head != noBone && rig[body.head].parent == bone ? 4.0F : 0;
        }
        best.updateMaximum(bone, score);
    }
    return best.bone;
}

/// Returns the bones between the hips and the head, parents first.
std::vector<BoneIndex> findSpineChain(const RigFeatures& rig, const Body& body, BoneIndex hips) {
    std::vector<BoneIndex> chain;
    for (BoneIndex bone = findSpineTop(rig, body); bone != noBone && !rig.isInSubtree(bone, hips);
         bone = rig[bone].parent) {
        const bool isBelowHips = body.torso && body.getHeight(rig, bone) < -0.35F;
        const bool isPlausible = body.torso || hips != noBone || rig[bone].name.word != nullptr;
        if (bone != body.head && !isBelowHips && isPlausible) {
            chain.push_back(bone);
        }
    }
    std::ranges::reverse(chain);
    return chain;
}

/// Returns the named spine and neck bones by ascending height, for rigs in which they do not form a chain.
std::vector<BoneIndex> findNamedSpineBones(const RigFeatures& rig, const Body& body, BoneIndex hips) {
    std::vector<BoneIndex> chain;
    for (BoneIndex bone = 0; bone < rig.size(); ++bone) {
        const float score = std::max(rig.scoreLabel(bone, BodyPart::Spine), rig.scoreLabel(bone, BodyPart::Neck));
        if (score > 1.5F && rig[bone].name.side == Side::Center && !rig.isInSubtree(bone, hips) &&
            !rig.isInSubtree(body.head, bone) && !body.isInLimb(rig, bone)) {
            chain.push_back(bone);
        }
    }
    if (body.torso) {
        std::ranges::stable_sort(chain, {}, [&](BoneIndex bone) { return body.getHeight(rig, bone); });
    }
    return chain;
}

/// Returns the index of the first neck bone in `chain`, or `chain.size()` if there is none.
size_t findNeckStart(const RigFeatures& rig, const Body& body, const std::vector<BoneIndex>& chain) {
    const auto named = std::ranges::find_if(chain, [&](BoneIndex bone) { return rig.isNamed(bone, BodyPart::Neck); });
    if (named != chain.end() || !body.torso) {
        return named - chain.begin();
    }
    const bool areArmsOnChain = std::ranges::count(chain, body.arms.commonAncestor) > 0;
    for (size_t index = 1; index < chain.size(); ++index) {
        const BoneIndex bone = chain[index];
        const bool isPastArms = areArmsOnChain && !rig.isInSubtree(bone, body.arms.commonAncestor);
        // Some rigs parent the clavicles to the neck.
        const float minHeight = isPastArms ? 0.8F : index + 1 == chain.size() || !areArmsOnChain ? 1.04F : 1.1F;
        if (rig[bone].name.getMatchScore(BodyPart::Neck) > -0.5F && body.getHeight(rig, bone) > minHeight) {
            return index;
        }
    }
    return chain.size();
}

void mapSpine(const RigFeatures& rig, const Body& body, std::vector<BoneIndex> chain, HumanoidMap& map) {
    float best = -3;
    for (const BoneIndex bone : chain) {
        best = std::max(best, rig.scoreLabel(bone, BodyPart::Spine));
    }
    std::erase_if(chain, [&](BoneIndex bone) {
        const float score = std::max(rig.scoreLabel(bone, BodyPart::Spine), rig.scoreLabel(bone, BodyPart::UpperChest));
        return score < best - 2.5F || (score < -0.4F && best >= 0);
    });
    const bool startsAtHips =
        chain.size() > 2 && body.torso && map.hasRole(Role::Hips) && rig[chain[0]].name.word == nullptr &&
        (body.getHeight(rig, chain[0]) < 0 ||
         (chain.size() > 3 && rig.getDistance(chain[0], map[Role::Hips]) < 0.01F * body.torso->length));
    if (startsAtHips) {
        chain.erase(chain.begin());
    }
    if (chain.empty()) {
        return;
    }
    map[Role::Spine] = chain.front();
    const auto isNamedChest = [&](BoneIndex bone) { return rig[bone].name.getMatchScore(BodyPart::Chest) == 1; };
    const bool endsInOnlyChest = isNamedChest(chain.back()) && std::ranges::count_if(chain, isNamedChest) == 1;
    if (chain.size() > 2 && !endsInOnlyChest) {
        map[Role::Chest] = chain[chain.size() / 2];
        map[Role::UpperChest] = chain.back();
    } else if (chain.size() > 1) {
        map[Role::Chest] = chain.back();
    }
}

}  // namespace

void mapTorso(const RigFeatures& rig, const Body& body, HumanoidMap& map) {
    map[Role::Head] = body.head;
    map[Role::Hips] = findHips(rig, body);
    std::vector<BoneIndex> chain = findSpineChain(rig, body, map[Role::Hips]);
    size_t neck = findNeckStart(rig, body, chain);
    if (neck == 0) {
        chain = findNamedSpineBones(rig, body, map[Role::Hips]);
        neck = findNeckStart(rig, body, chain);
    }
    BestBone bestNeck{.score = -3};
    for (size_t index = neck; index < chain.size(); ++index) {
        bestNeck.updateMaximum(chain[index], rig.scoreLabel(chain[index], BodyPart::Neck) - 0.5F * (index - neck));
    }
    map[Role::Neck] = bestNeck.bone;
    chain.resize(neck);
    mapSpine(rig, body, std::move(chain), map);
}

}  // namespace rigtailor::humanoid
