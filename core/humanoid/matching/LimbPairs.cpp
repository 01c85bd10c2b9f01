#include "core/humanoid/matching/LimbPairs.h"

#include "core/base/Numbers.h"

namespace rigtailor::humanoid {
namespace {

constexpr size_t maxPairs = 64;
constexpr int maxPairsPerBranch = 8;

/// Returns the symmetry of the end joints about the upper joints' bisecting plane, in [0, 1]. It depends on the pose.
float scoreSymmetry(const RigFeatures& rig, const LimbPair& pair) {
    const Vector3f normal = rig.getOffset(pair.second.upper, pair.first.upper).normalized();
    const Vector3f center = (rig.getPosition(pair.first.upper) + rig.getPosition(pair.second.upper)) / 2;
    const Vector3f& tip = rig.getPosition(pair.first.getLastBone());
    const float error =
        (tip - 2 * normal * normal.dot(tip - center) - rig.getPosition(pair.second.getLastBone())).norm();
    return std::exp(-computePenalty(computeLogRatio(pair.length() + error, pair.length()), 0.05F));
}

/// Returns the penalty for a `limb` whose root is an interior joint of a straight chain: a twist bone or the knee.
float computeMidLimbCost(const RigFeatures& rig, const LimbPair& pair, const Limb& limb) {
    const BoneIndex parent = rig[limb.upper].parent;
    if (parent == pair.commonAncestor || parent == noBone || limb.lower == noBone ||
        rig[parent].name.word != rig[limb.upper].name.word) {
        return 0;
    }
    const Vector3f segment = rig.getOffset(parent, limb.upper);
    const bool isCollinear = computeAngle(segment, rig.getOffset(limb.upper, limb.lower)) < toRadians(30.0F);
    // In a T-pose the clavicle is also collinear, but it extends laterally from near the center.
    const Vector3f across = rig.getOffset(pair.second.upper, pair.first.upper);
    const float outward = std::abs(segment.dot(across.normalized()));
    const bool mayBeClavicle = outward > 0.75F * segment.norm() && across.norm() - 2 * outward < 0.35F * limb.length();
    return isCollinear && !mayBeClavicle && segment.norm() > 0.05F * limb.upperLength ? 1.0F : 0;
}

float scorePair(const RigFeatures& rig, const LimbPair& pair, LimbKind kind) {
    const Limb& one = pair.first;
    const Limb& other = pair.second;
    float score = one.score + other.score + 2 * scoreSymmetry(rig, pair);
    // Limbs with mirrored names may have asymmetric lengths.
    const bool haveMirroredNames = one.isNamed && rig[one.upper].name.stem == rig[other.upper].name.stem;
    const float maxLengthCost = haveMirroredNames ? 1.0F : 3.0F;
    score -= std::min(maxLengthCost, computePenalty(computeLogRatio(one.upperLength, other.upperLength), 0.05F));
    score -= std::min(maxLengthCost, computePenalty(computeLogRatio(one.lowerLength, other.lowerLength), 0.05F));
    score -= rig[one.upper].depth == rig[other.upper].depth ? 0 : 2.0F;
    score -= rig[one.getLastBone()].depth == rig[other.getLastBone()].depth ? 0 : 2.0F;
    // An overhang on one side only is a held prop, such as a weapon.
    score += std::abs(one.overhangCost - other.overhangCost);
    if (one.namedSide != Side::Center || other.namedSide != Side::Center) {
        const float sideScore = one.namedSide == getOppositeSide(other.namedSide) ? 1.0F : -1.0F;
        score += one.namedSide == other.namedSide ? -8.0F : sideScore;
        score += haveMirroredNames ? 1.0F : 0;
    }
    if (one.lower == noBone || other.lower == noBone) {
        return score;
    }
    // Clavicles and hip connectors start near the center line; limbs do not.
    const float width = computeLogRatio(rig.getDistance(one.upper, other.upper), pair.length());
    const float minWidth = std::log(kind == LimbKind::Arm ? 0.45F : 0.14F);
    const float maxWidth = std::log(kind == LimbKind::Arm ? 1.0F : 0.7F);
    score -= std::min(5.0F, 2 * computePenalty(width - std::clamp(width, minWidth, maxWidth), 0.4F));
    return score - computeMidLimbCost(rig, pair, one) - computeMidLimbCost(rig, pair, other);
}

/// Returns whether the upper joints of `one` and `other` have the same name term, as an incomplete limb requires.
bool haveMatchingRoots(const RigFeatures& rig, const Limb& one, const Limb& other) {
    return (one.lower == noBone) == (other.lower == noBone) || rig[one.upper].name.word == rig[other.upper].name.word;
}

BoneIndex findBranchRoot(const RigFeatures& rig, BoneIndex commonAncestor, BoneIndex bone) {
    while (rig[bone].parent != commonAncestor) {
        bone = rig[bone].parent;
    }
    return bone;
}

/// Limits `pairs` per branch, so that hair or skirt chains cannot displace the limbs from the ranking.
std::vector<LimbPair> selectDiversePairs(const RigFeatures& rig, const std::vector<LimbPair>& pairs) {
    std::vector<std::pair<float, size_t>> ranking;
    ranking.reserve(pairs.size());
    for (size_t index = 0; index < pairs.size(); ++index) {
        ranking.emplace_back(-pairs[index].score, index);
    }
    std::ranges::sort(ranking);
    std::map<BoneIndex, int> pairCounts;
    std::vector<LimbPair> selected;
    for (size_t rank = 0; rank < ranking.size() && selected.size() < maxPairs; ++rank) {
        const LimbPair& pair = pairs[ranking[rank].second];
        const BoneIndex branch = findBranchRoot(rig, pair.commonAncestor, pair.first.upper);
        const BoneIndex otherBranch = findBranchRoot(rig, pair.commonAncestor, pair.second.upper);
        if (std::min(pairCounts[branch], pairCounts[otherBranch]) < maxPairsPerBranch) {
            ++pairCounts[branch];
            ++pairCounts[otherBranch];
            selected.push_back(pair);
        }
    }
    return selected;
}

}  // namespace

bool areDisjoint(const RigFeatures& rig, const Limb& a, const Limb& b) {
    return std::ranges::none_of(a.bones(), [&](BoneIndex bone) {
        const auto isRelated = [&](BoneIndex other) {
            return rig.isInSubtree(bone, other) || rig.isInSubtree(other, bone);
        };
        return std::ranges::any_of(b.bones(), isRelated);
    });
}

std::vector<LimbPair> findLimbPairs(const RigFeatures& rig, LimbKind kind, std::optional<float> maxLength) {
    const std::vector<Limb> limbs = findLimbs(rig, kind, maxLength);
    std::vector<LimbPair> pairs;
    for (size_t firstIndex = 0; firstIndex < limbs.size(); ++firstIndex) {
        for (size_t secondIndex = firstIndex + 1; secondIndex < limbs.size(); ++secondIndex) {
            const Limb& one = limbs[firstIndex];
            const Limb& other = limbs[secondIndex];
            const bool hasSimilarLengths = std::abs(one.upperLength - other.upperLength) <= 0.15F * one.upperLength &&
                                           std::abs(one.lowerLength - other.lowerLength) <= 0.15F * one.lowerLength;
            if ((hasSimilarLengths || (one.isNamed && other.isNamed)) && haveMatchingRoots(rig, one, other) &&
                areDisjoint(rig, one, other)) {
                pairs.push_back({one, other, 0, rig.findCommonAncestor(one.upper, other.upper)});
                pairs.back().score = scorePair(rig, pairs.back(), kind);
            }
        }
    }
    pairs = selectDiversePairs(rig, pairs);
    const auto unpaired =
        std::ranges::find_if(limbs, [](const Limb& limb) { return limb.isNamed && limb.namedSide != Side::Center; });
    if (unpaired != limbs.end()) {
        pairs.push_back({*unpaired, {}, unpaired->score + Limb().score, rig[unpaired->upper].parent});
    }
    pairs.emplace_back();
    return pairs;
}

}  // namespace rigtailor::humanoid
