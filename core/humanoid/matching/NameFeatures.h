#pragma once

#include "core/humanoid/matching/Vocabulary.h"
#include "core/model/Skeleton.h"

namespace rigtailor::humanoid {

/// Features parsed from a bone name.
struct NameFeatures {
    const WordMeaning* word = nullptr;  ///< The word that names a body part, or null.
    Side side = Side::Center;
    int number = -1;  ///< The first number after `word`, or -1.
    int unknownWordCount = 0;
    bool isTwist = false;
    bool isControl = false;
    bool isTip = false;
    bool isDeform = false;
    bool isAccessory = false;   ///< A bone without a role, such as hair, cloth, a wing or an eyelid.
    bool isMetacarpal = false;  ///< Also set if the name contains a finger term.
    std::string stem;           ///< The name without its side; equal for mirror bones.

    /// Returns a value from 1 (the name denotes `part`) through 0 (no information) to -1 (it denotes something else).
    float getMatchScore(BodyPart part) const {
        return isAccessory ? -1 : word != nullptr ? word->getMatchScore(part) : 0;
    }

    bool matchesPart(BodyPart part) const { return getMatchScore(part) > 0.25F; }
    bool isHelper() const { return isTwist || isControl || isAccessory; }
};

NameFeatures parseBoneName(std::string_view name);

/// Parses every bone name, ignoring words that nearly all bones share (rig prefixes).
std::vector<NameFeatures> parseBoneNames(const Skeleton& skeleton);

}  // namespace rigtailor::humanoid
