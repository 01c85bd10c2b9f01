#pragma once

#include "core/retarget/RetargetRig.h"

namespace rigtailor::retarget {

/// A target bone whose rotation is facing * (blend of two source bones' rotations) * alignment.
struct DrivenBone {
    BoneIndex bone = noBone;
    BoneIndex source = noBone;
    BoneIndex nextSource = noBone;
    float blend = 0;  ///< Nonzero only along a spine or neck.
    Quaternionf alignment = Quaternionf::Identity();
};

/// A target bone that rotates with `limb`, and then about `axis` by `weight` times the twist from `from` to `to`.
struct TwistBone {
    BoneIndex limb = noBone;
    BoneIndex from = noBone;
    BoneIndex to = noBone;
    Vector3f axis = Vector3f::UnitY();
    float weight = 0;
};

/// The posing step of one target bone. Vectors are in model space, at rest.
struct BoneStep {
    BoneIndex bone = noBone;
    BoneIndex anchor = noBone;  ///< The driving bone: its parent, or for a detached bone its logical parent.
    Vector3f offsetFromAnchor = Vector3f::Zero();
    bool isDriven = false;
    std::optional<TwistBone> twist;
    bool movesWithHips = false;
    bool isTranslated = false;  ///< Whether its translation is animated.
    bool needsJoint = false;    ///< Whether its position is computed: it leads to a foot or a translated bone.
    Eigen::Matrix4f parentAxisFromModel = Eigen::Matrix4f::Identity();  ///< Applies to quaternion coefficients.
    Eigen::Matrix3f parentOffsetFromModel = Eigen::Matrix3f::Identity();

    bool isAnimated() const { return isDriven || isTranslated || twist; }
};

/// The precomputed data of a transfer between two rigs, with roles resolved to bones.
struct TransferPlan {
    Quaternionf facing = Quaternionf::Identity();  ///< From the source's model space to the target's.
    float scale = 1;                               ///< The ratio of hip heights.
    std::vector<DrivenBone> driven;
    std::vector<BoneStep> steps;  ///< One per target bone, each after its anchor.
};

TransferPlan planTransfer(const RetargetRig& source, const RetargetRig& target);

}  // namespace rigtailor::retarget
