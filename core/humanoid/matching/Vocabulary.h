#pragma once

#include "core/humanoid/Role.h"

namespace rigtailor::humanoid {

/// A body part that a name can denote. Unlike a `Role`, it has no side or finger joint. The values up to `Toes` equal
/// those of the corresponding center or left roles.
enum class BodyPart {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Jaw,
    Eye,
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    UpperLeg,
    LowerLeg,
    Foot,
    Toes,
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
    AnyFinger,
    Palm
};

inline constexpr size_t bodyPartCount = static_cast<size_t>(BodyPart::Palm) + 1;

BodyPart getBodyPart(Role role);
BodyPart getBodyPart(Finger finger);

/// Returns the lowercase label, such as "upper arm".
std::string_view formatBodyPart(BodyPart part);

enum class WordKind { Part, Left, Right, Twist, Control, Tip, Deform, Accessory, Neutral };

struct WordMeaning {
    WordKind kind = WordKind::Part;
    BodyPart part = BodyPart::Hips;           ///< The part with the highest fit.
    std::array<float, bodyPartCount> fits{};  ///< From 1 (certain match) to -1 (certain mismatch).

    float getMatchScore(BodyPart other) const { return fits[static_cast<size_t>(other)]; }
};

/// Looks up the lowercase `word` in resources/humanoid/vocabulary.tsv. Returns null or a pointer with static lifetime.
const WordMeaning* findWord(std::string_view word);

inline constexpr size_t maxWordBytes = 16;

}  // namespace rigtailor::humanoid
