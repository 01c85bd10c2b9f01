#pragma once

#include "core/humanoid/matching/Limbs.h"

namespace rigtailor::humanoid {

/// Two candidate mirror limbs, whose sides are not yet determined.
struct LimbPair {
    Limb first;
    Limb second;
    float score = 2 * Limb().score;
    BoneIndex commonAncestor = noBone;  ///< The lowest common ancestor of both limbs.

    bool isComplete() const { return first.exists() && second.exists(); }
    bool isNamed() const { return first.isNamed || second.isNamed; }
    float length() const { return (first.length() + second.length()) / 2; }
};

/// Returns up to 64 pairs by descending score, then an unpaired named limb if there is one, then an empty pair.
/// `maxLength` is as for `findLimbs`.
std::vector<LimbPair> findLimbPairs(const RigFeatures& rig, LimbKind kind, std::optional<float> maxLength = {});

/// Returns whether no bone of either limb is a bone, or a descendant of a bone, of the other.
bool areDisjoint(const RigFeatures& rig, const Limb& a, const Limb& b);

}  // namespace rigtailor::humanoid
