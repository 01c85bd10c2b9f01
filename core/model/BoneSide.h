#pragma once

#include "core/model/Skeleton.h"

namespace rigtailor::inline model {

/// The side of the body that a bone name indicates.
struct SidedName {
    bool isLeft = false;
    std::string mirrorName;  ///< The name of the opposite-side bone, in the same naming convention.
};

/// Recognizes "LeftHand", "hand_left", "Hand.L", "Bip01 L Hand", "lHand", "HandL", "LHand", "Lf_hand", "LEFTHAND" and
/// the CJK characters. False positives occur ("LEye" versus "LOD"), so use the result only if the mirror bone exists.
std::optional<SidedName> parseBoneSide(std::string_view name);

/// Returns each bone's mirror bone by name; `noBone` if there is none or if either name is duplicated.
std::vector<BoneIndex> findMirrorBones(const Skeleton& skeleton);

}  // namespace rigtailor::inline model
