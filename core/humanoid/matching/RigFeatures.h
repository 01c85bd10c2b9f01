#pragma once

#include "core/humanoid/BodyFrame.h"
#include "core/humanoid/matching/NameFeatures.h"

namespace rigtailor::humanoid {

struct BoneFeatures {
    NameFeatures name;
    BoneIndex parent = noBone;
    std::vector<BoneIndex> children;
    int depth = 0;                ///< The number of ancestors.
    int height = 0;               ///< The height of its subtree; 0 for a leaf.
    BoneIndex farthest = noBone;  ///< The farthest non-helper descendant, or the bone itself.
    bool isJoint = true;
    float skinWeight = 0;                    ///< The bone's fraction of the total skin weight.
    float subtreeWeight = 0;                 ///< The sum of `skinWeight` over its subtree.
    Vector3f skinOffset = Vector3f::Zero();  ///< From the joint to its weighted vertex centroid, in model space.
    bool isNonDeforming = false;             ///< Inferred from skin weights or "DEF" prefixes.
};

/// The matcher's precomputed features of a rig in one pose. Scores are additive, approximate log odds.
class RigFeatures {
public:
    RigFeatures(const Model& model, const Pose& pose);

    const Skeleton& skeleton() const { return m_skeleton; }
    const JointPositions& joints() const { return m_joints; }
    int size() const { return m_skeleton.size(); }
    const BoneFeatures& operator[](BoneIndex bone) const { return m_bones[bone]; }
    const Vector3f& getPosition(BoneIndex bone) const { return m_joints[bone]; }
    Vector3f getOffset(BoneIndex from, BoneIndex to) const { return m_joints[to] - m_joints[from]; }
    float getDistance(BoneIndex a, BoneIndex b) const { return (getPosition(a) - getPosition(b)).norm(); }
    bool isNamed(BoneIndex bone, BodyPart part) const { return m_bones[bone].name.matchesPart(part); }

    /// Returns the diagonal length of the joints' bounding box, which is never zero.
    float extent() const { return m_extent; }

    /// Returns whether enough bones are weighted for a zero weight to be significant.
    bool isSkinned() const { return m_isSkinned; }

    /// Returns whether `bone` is `root` or its descendant. False if either is `noBone`.
    bool isInSubtree(BoneIndex root, BoneIndex bone) const;

    /// Returns the lowest common ancestor of `a` and `b` (possibly one of them), or `noBone`.
    BoneIndex findCommonAncestor(BoneIndex a, BoneIndex b) const;

    /// Returns the descendants of `root` in preorder.
    std::span<const BoneIndex> getDescendants(BoneIndex root) const;

    /// Scores `bone` as `part` from its name and skin weights, independent of its position.
    float scoreLabel(BoneIndex bone, BodyPart part) const;

    /// Returns whether `bone` is a leaf that only marks the end of its parent.
    bool isTip(BoneIndex bone) const;

private:
    void readHierarchy();
    void readSkin(const Model& model, std::span<const Affine3f> modelFromBone);
    void markNonDeformingBones();

    const Skeleton& m_skeleton;
    JointPositions m_joints;
    std::vector<BoneFeatures> m_bones;
    std::vector<BoneIndex> m_preorder;  ///< Each subtree is a contiguous range.
    std::vector<int> m_preorderIndex;
    std::vector<int> m_subtreeSize;
    float m_extent = 1;
    bool m_isSkinned = false;
    bool m_hasJoints = false;
};

/// Returns the cost of `deviation`. It is logarithmic, because stylized characters have extreme proportions.
inline float computePenalty(float deviation, float tolerance) {
    return std::log1p(std::min(1e4F, deviation * deviation / (tolerance * tolerance)));
}

/// Returns log(`length` / `other`), clamped so that it is finite for zero lengths.
inline float computeLogRatio(float length, float other) {
    return std::log(std::clamp((length + 1e-20F) / (other + 1e-20F), 1e-3F, 1e3F));
}

/// Tracks the bone with the highest score above an initial threshold; the first on a tie.
struct BestBone {
    float score = 0;
    BoneIndex bone = noBone;

    void updateMaximum(BoneIndex candidate, float candidateScore) {
        if (candidateScore > score) {
            *this = {candidateScore, candidate};
        }
    }
};

}  // namespace rigtailor::humanoid
