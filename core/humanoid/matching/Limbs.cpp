#include "core/humanoid/matching/Limbs.h"

#include "core/base/Numbers.h"

#include <ranges>

namespace rigtailor::humanoid {
namespace {

constexpr int maxBonesPerSegment = 6;
constexpr size_t maxLimbs = 240;
constexpr size_t maxDetachedFeet = 16;
constexpr float missingJointCost = 3.5F;
constexpr float detachedJointCost = 1.2F;

/// Returns whether `bone` is one of at least five similar sibling branches, as in hair or a skirt.
bool hasSimilarSiblings(const RigFeatures& rig, BoneIndex bone) {
    const auto getSpan = [&](BoneIndex top) { return rig.getDistance(top, rig[top].farthest); };
    const auto isSimilar = [&](BoneIndex other) {
        return rig[other].height == rig[bone].height && std::abs(getSpan(other) - getSpan(bone)) < 0.2F * getSpan(bone);
    };
    return std::ranges::count_if(rig[rig[bone].parent].children | std::views::take(64), isSimilar) >= 5;
}

/// Returns the number of non-helper children of `bone` that have children.
int countFingerChains(const RigFeatures& rig, BoneIndex bone) {
    return static_cast<int>(std::ranges::count_if(rig[bone].children | std::views::take(16), [&](BoneIndex child) {
        return rig[child].height >= 1 && !rig[child].name.isHelper();
    }));
}

class LimbSearch {
public:
    LimbSearch(const RigFeatures& rig, LimbKind kind, std::optional<float> maxLength)
        : m_rig(rig), m_kind(kind), m_maxLength(maxLength) {
        const LimbRoles roles = kind == LimbKind::Arm ? getArmRoles(Side::Left) : getLegRoles(Side::Left);
        std::ranges::transform(roles, m_parts.begin(), [](Role role) { return getBodyPart(role); });
        for (BoneIndex bone = 0; bone < rig.size(); ++bone) {
            const BoneIndex parent = rig[bone].parent;
            const bool isOnlyChild = parent != noBone && rig[parent].children.size() == 1;
            m_isStrand.push_back(isOnlyChild ? m_isStrand[parent] : parent != noBone && hasSimilarSiblings(rig, bone));
        }
    }

    std::vector<Limb> findCandidates() && {
        const auto detachedFeet = m_kind == LimbKind::Leg ? findDetachedFeet() : std::vector<BoneIndex>();
        for (BoneIndex bone = 0; bone < m_rig.size(); ++bone) {
            const NameFeatures& name = m_rig[bone].name;
            if (name.matchesPart(m_parts[0]) && !name.matchesPart(BodyPart::Shoulder) && m_rig[bone].height <= 1) {
                addCandidate({bone});
            }
            visitNearAncestors(bone, [&](BoneIndex lower) {
                visitNearAncestors(lower, [&](BoneIndex upper) { addCandidate({upper, lower, bone}); });
            });
            visitNearAncestors(bone, [&](BoneIndex upper) {
                addCandidate({upper, bone});
                addDetachedFootLimbs(upper, bone, detachedFeet);
            });
        }
        for (const Side side : bothSides) {
            addLimbsByName(side);
        }
        pruneCandidates();
        return std::move(m_limbs);
    }

private:
    template <class Visit>
    void visitNearAncestors(BoneIndex bone, const Visit& visit) const {
        for (int step = 0; step < maxBonesPerSegment && (bone = m_rig[bone].parent) != noBone; ++step) {
            visit(bone);
        }
    }

    /// Returns short branches parented directly to a root-level bone, such as feet that are also IK targets.
    std::vector<BoneIndex> findDetachedFeet() const {
        std::vector<BoneIndex> feet;
        for (BoneIndex bone = 0; bone < m_rig.size() && feet.size() < maxDetachedFeet; ++bone) {
            const BoneFeatures& foot = m_rig[bone];
            const bool isBesideBody = foot.parent == noBone || m_rig[foot.parent].height >= foot.height + 4;
            const bool mayDeform = foot.skinWeight > 0 || !(foot.isNonDeforming || foot.name.isControl);
            if (isBesideBody && foot.height <= 2 && mayDeform && m_rig.scoreLabel(bone, BodyPart::Foot) >= -0.5F) {
                feet.push_back(bone);
            }
        }
        return feet;
    }

    void addDetachedFootLimbs(BoneIndex upper, BoneIndex lower, const std::vector<BoneIndex>& detachedFeet) {
        if (m_rig[lower].height > 1) {
            return;
        }
        for (const BoneIndex foot : detachedFeet) {
            const BoneIndex footParent = m_rig[foot].parent;
            const bool isDetached = !m_rig.isInSubtree(foot, upper) && !m_rig.isInSubtree(upper, foot) &&
                                    (footParent == noBone || m_rig.isInSubtree(footParent, upper));
            const bool isAtShinEnd =
                m_rig[lower].children.empty()
                    ? computeAngle(m_rig.getOffset(upper, lower), m_rig.getOffset(lower, foot)) < toRadians(50.0F)
                    : m_rig.getDistance(m_rig[lower].farthest, foot) < 0.1F * m_rig.getDistance(upper, lower);
            if (isDetached && isAtShinEnd) {
                addCandidate({upper, lower, foot});
            }
        }
    }

    /// Selects the best-named bone for each joint regardless of its parent, for broken or flat hierarchies.
    void addLimbsByName(Side side) {
        std::array<BoneIndex, 3> chain{noBone, noBone, noBone};
        for (size_t joint = 0; joint < chain.size(); ++joint) {
            BestBone best{.score = -1.5F};
            for (BoneIndex bone = 0; bone < m_rig.size(); ++bone) {
                const auto isAncestorOfBone = [&](BoneIndex earlier) { return m_rig.isInSubtree(bone, earlier); };
                const NameFeatures& name = m_rig[bone].name;
                const bool isNamed =
                    name.getMatchScore(m_parts[joint]) > 0.5F && (!name.isHelper() || m_rig[bone].skinWeight > 0);
                if (isNamed && name.side == side && std::ranges::none_of(chain, isAncestorOfBone)) {
                    best.updateMaximum(bone, m_rig.scoreLabel(bone, m_parts[joint]));
                }
            }
            if (best.bone == noBone) {
                return;
            }
            chain[joint] = best.bone;
        }
        if (!m_rig.isInSubtree(chain[0], chain[1]) || !m_rig.isInSubtree(chain[1], chain[2])) {
            addCandidate({chain[0], chain[1], chain[2]});
        }
    }

    /// Penalizes intermediate bones by their distance from the segment; twist bones lie on it.
    float computeSegmentCost(BoneIndex from, BoneIndex to) const {
        if (!m_rig.isInSubtree(from, to)) {
            return detachedJointCost;
        }
        const Vector3f direction = m_rig.getOffset(from, to).normalized();
        const float length = m_rig.getDistance(from, to) + 1e-6F * m_rig.extent();
        float cost = 0;
        for (BoneIndex bone = m_rig[to].parent; bone != from; bone = m_rig[bone].parent) {
            const Vector3f offset = m_rig.getOffset(from, bone);
            const Vector3f nearest = direction * std::clamp(offset.dot(direction), 0.0F, length);
            cost += 0.2F + std::min(3.0F, computePenalty((offset - nearest).norm() / length, 0.1F));
            cost += m_kind == LimbKind::Arm && countFingerChains(m_rig, bone) >= 3 ? 1.0F : 0;
        }
        return cost;
    }

    /// Returns the penalty for a hand or foot that is long relative to `limb`.
    float computeEndLengthCost(const Limb& limb) const {
        const float ratio = m_rig.getDistance(limb.end, m_rig[limb.end].farthest) / limb.length();
        return std::min(3.0F, computePenalty(std::max(0.0F, ratio - maxOverhangRatio), 0.15F));
    }

    /// Returns a bonus if `limb` ends in a hand with finger chains, or in a foot at an angle to the shin.
    float scoreEndJoint(const Limb& limb) const {
        if (m_kind == LimbKind::Leg) {
            const Vector3f overhang = m_rig.getOffset(limb.end, m_rig[limb.end].farthest);
            const float bendAngle = computeAngle(m_rig.getOffset(limb.lower, limb.end), overhang);
            return overhang.norm() > 0.03F * limb.length() && bendAngle > toRadians(30.0F) ? 1.0F : 0;
        }
        const int fingerCount = countFingerChains(m_rig, limb.end);
        return fingerCount >= 2 ? 0.5F * static_cast<float>(std::min(fingerCount, 4)) : 0;
    }

    float scoreShape(const Limb& limb) const {
        if (limb.lower == noBone) {
            return -2 * missingJointCost;
        }
        const float size = 1.5F * std::clamp(computeLogRatio(limb.length(), 0.25F * m_rig.extent()), -3.0F, 1.0F);
        if (limb.end == noBone) {
            return std::min(size, 0.0F) - missingJointCost - computeSegmentCost(limb.upper, limb.lower);
        }
        const float typical = m_kind == LimbKind::Arm ? -0.06F : -0.02F;
        const float cost = 1.2F * computePenalty(computeLogRatio(limb.lowerLength, limb.upperLength) - typical, 0.25F);
        return size - std::min(cost, 4.0F) - computeSegmentCost(limb.upper, limb.lower) -
               computeSegmentCost(limb.lower, limb.end) + scoreEndJoint(limb);
    }

    /// Returns whether `bone` is one of several sibling palm bones. A single palm bone is classified as the hand.
    bool isMetacarpalBone(BoneIndex bone) const {
        const auto isPalm = [&](BoneIndex other) { return m_rig[other].name.isMetacarpal; };
        const BoneIndex parent = m_rig[bone].parent;
        return isPalm(bone) && parent != noBone && std::ranges::count_if(m_rig[parent].children, isPalm) > 1;
    }

    void addCandidate(Limb limb) {
        limb.upperLength = limb.lower == noBone ? 0 : m_rig.getDistance(limb.upper, limb.lower);
        limb.lowerLength = limb.end == noBone ? limb.upperLength : m_rig.getDistance(limb.lower, limb.end);
        if (m_maxLength && limb.length() > *m_maxLength) {
            return;
        }
        float score = 0;
        float nameFit = 0;
        const auto bones = limb.bones();
        for (size_t joint = 0; joint < bones.size() && bones[joint] != noBone; ++joint) {
            const NameFeatures& name = m_rig[bones[joint]].name;
            score += isMetacarpalBone(bones[joint]) ? -4.5F : m_rig.scoreLabel(bones[joint], m_parts[joint]);
            nameFit += name.getMatchScore(m_parts[joint]);
            if (name.side != Side::Center) {
                score -= name.side == getOppositeSide(limb.namedSide) ? 3.0F : 0;
                limb.namedSide = name.side;
            }
        }
        limb.isNamed = nameFit >= (limb.lower == noBone ? 0.5F : 1);
        const float shortest = std::min(limb.upperLength, limb.lowerLength);
        if (score < -9 || (!limb.isNamed && (shortest < 0.02F * m_rig.extent() || shortest < 0.2F * limb.length()))) {
            return;
        }
        limb.overhangCost = !m_maxLength && limb.end != noBone && limb.length() > 0 ? computeEndLengthCost(limb) : 0;
        const bool isStrand = m_isStrand[limb.upper] && !limb.isNamed;
        limb.score = score + scoreShape(limb) - limb.overhangCost - (isStrand ? 2.5F : 0);
        m_limbs.push_back(limb);
        if (m_limbs.size() >= 8 * maxLimbs) {
            pruneCandidates();
        }
    }

    void pruneCandidates() {
        std::ranges::stable_sort(m_limbs, std::greater{}, &Limb::score);
        m_limbs.resize(std::min(m_limbs.size(), maxLimbs));
    }

    const RigFeatures& m_rig;
    LimbKind m_kind;
    std::optional<float> m_maxLength;
    std::array<BodyPart, 3> m_parts{};
    std::vector<bool> m_isStrand;
    std::vector<Limb> m_limbs;
};

}  // namespace

std::vector<Limb> findLimbs(const RigFeatures& rig, LimbKind kind, std::optional<float> maxLength) {
    return LimbSearch(rig, kind, maxLength).findCandidates();
}

}  // namespace rigtailor::humanoid
