#pragma once

#include "core/humanoid/matching/RigFeatures.h"

namespace rigtailor::humanoid {

enum class LimbKind { Arm, Leg };

/// The maximum unpenalized length of a hand or foot, as a fraction of the limb length.
inline constexpr float maxOverhangRatio = 0.45F;

/// A candidate arm or leg. Missing joints are `noBone`, starting from `end`.
struct Limb {
    BoneIndex upper = noBone;
    BoneIndex lower = noBone;
    BoneIndex end = noBone;
    float score = -8;        ///< The default is the penalty for a missing limb.
    float overhangCost = 0;  ///< The penalty in `score` for a long chain beyond `end`.
    float upperLength = 0;
    float lowerLength = 0;
    Side namedSide = Side::Center;
    bool isNamed = false;  ///< The bone names match this kind of limb.

    bool exists() const { return upper != noBone; }
    float length() const { return upperLength + lowerLength; }
    std::array<BoneIndex, 3> bones() const { return {upper, lower, end}; }
    BoneIndex getLastBone() const { return end != noBone ? end : lower != noBone ? lower : upper; }
};

/// Returns up to 240 limbs by descending score, each scored independently by names, weights, proportions and end joint.
/// With `maxLength`, longer limbs are excluded, and bones beyond a limb count as a prop and are not penalized.
std::vector<Limb> findLimbs(const RigFeatures& rig, LimbKind kind, std::optional<float> maxLength = {});

}  // namespace rigtailor::humanoid
