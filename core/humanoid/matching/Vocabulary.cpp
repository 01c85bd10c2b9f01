#include "core/humanoid/matching/Vocabulary.h"

#include "core/base/Numbers.h"
#include "core/base/Resources.h"
#include "core/base/Text.h"

#include <algorithm>
#include <cassert>
#include <unordered_map>

namespace rigtailor::humanoid {
namespace {

constexpr std::array<std::string_view, bodyPartCount> partKeys{
    "hips",     "spine",    "chest",    "upperChest", "neck",     "head",     "jaw",  "eye",
    "shoulder", "upperArm", "lowerArm", "hand",       "upperLeg", "lowerLeg", "foot", "toes",
    "thumb",    "index",    "middle",   "ring",       "little",   "finger",   "palm"};

constexpr std::array<std::string_view, 9> markerKeys{"",     "@left",   "@right",     "@twist", "@control",
                                                     "@tip", "@deform", "@accessory", "@plain"};

size_t findKeyIndex(std::span<const std::string_view> keys, std::string_view key) {
    const auto found = std::ranges::find(keys, key);
    assert(found != keys.end());
    return found - keys.begin();
}

WordMeaning parseTokenFeatures(std::string_view text) {
    WordMeaning meaning;
    meaning.fits.fill(-1);
    if (text.starts_with('@')) {
        meaning.kind = static_cast<WordKind>(findKeyIndex(markerKeys, text));
        return meaning;
    }
    for (const std::string_view entry : split(text, ' ')) {
        const auto fields = split(entry, '=');
        meaning.fits.at(findKeyIndex(partKeys, fields.at(0))) = static_cast<float>(parseNumber(fields.at(1)).value());
    }
    meaning.part = static_cast<BodyPart>(std::ranges::max_element(meaning.fits) - meaning.fits.begin());
    return meaning;
}

std::unordered_map<std::string_view, WordMeaning> loadVocabulary() {
    std::unordered_map<std::string_view, WordMeaning> words;
    for (const std::string_view line : split(getEmbeddedResource("humanoid/vocabulary.tsv"), '\n')) {
        const auto columns = split(trimWhitespace(line), '\t');
        if (columns.size() == 2 && !line.starts_with('#')) {
            const WordMeaning meaning = parseTokenFeatures(columns[0]);
            for (const std::string_view word : split(columns[1], ' ')) {
                assert(word.size() <= maxWordBytes);
                words.emplace(word, meaning);
            }
        }
    }
    return words;
}

}  // namespace

BodyPart getBodyPart(Finger finger) {
    return static_cast<BodyPart>(static_cast<int>(BodyPart::Thumb) + static_cast<int>(finger));
}

BodyPart getBodyPart(Role role) {
    static_assert(static_cast<int>(BodyPart::Toes) == static_cast<int>(Role::LeftToes));
    const auto finger = getFinger(role);
    return finger ? getBodyPart(*finger) : static_cast<BodyPart>(toSide(role, Side::Left));
}

std::string_view formatBodyPart(BodyPart part) {
    if (part > BodyPart::Toes) {
        constexpr std::array words{"thumb",         "index finger", "middle finger", "ring finger",
                                   "little finger", "finger",       "palm"};
        return words[static_cast<size_t>(part) - static_cast<size_t>(BodyPart::Thumb)];
    }
    const std::string_view words = formatRole(static_cast<Role>(part));
    return part < BodyPart::Eye ? words : words.substr(words.find(' ') + 1);
}

const WordMeaning* findWord(std::string_view word) {
    static const auto words = loadVocabulary();
    const auto found = words.find(word);
    return found == words.end() ? nullptr : &found->second;
}

}  // namespace rigtailor::humanoid
