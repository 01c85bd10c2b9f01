#include "core/humanoid/matching/NameFeatures.h"

#include "core/base/Numbers.h"
#include "core/humanoid/matching/NameTokenizer.h"

#include <algorithm>
#include <unordered_map>

namespace rigtailor::humanoid {
namespace {

using Words = std::vector<std::string>;

bool isSideWord(const WordMeaning* meaning) {
    return meaning != nullptr && (meaning->kind == WordKind::Left || meaning->kind == WordKind::Right);
}

bool isNamedFinger(BodyPart part) {
    return part >= BodyPart::Thumb && part <= BodyPart::Little;
}

/// Returns the more specific meaning, usually `later`: names run from general to specific ("LeftHandIndex").
const WordMeaning* selectSpecificToken(const WordMeaning* earlier, const WordMeaning* later) {
    if (earlier == nullptr) {
        return later;
    }
    const BodyPart first = earlier->part;
    const BodyPart second = later->part;
    if (isNamedFinger(second) && first == BodyPart::Foot) {
        return findWord("toe");
    }
    const bool isVague =
        later->getMatchScore(second) < 0.5F && earlier->getMatchScore(first) > later->getMatchScore(second);
    const bool isOnlyAdjective =
        isNamedFinger(second) && second != BodyPart::Thumb && first < BodyPart::Thumb && first != BodyPart::Hand;
    const bool repeatsFinger = isNamedFinger(first) && (second > BodyPart::Little || second == BodyPart::Hand);
    const bool isFingerJoint = first == BodyPart::AnyFinger && second == BodyPart::Palm;
    return isVague || isOnlyAdjective || repeatsFinger || isFingerJoint ? earlier : later;
}

void addTokenFeatures(const WordMeaning& meaning, NameFeatures& features) {
    features.isTwist |= meaning.kind == WordKind::Twist;
    features.isControl |= meaning.kind == WordKind::Control;
    features.isTip |= meaning.kind == WordKind::Tip;
    features.isDeform |= meaning.kind == WordKind::Deform;
    features.isAccessory |= meaning.kind == WordKind::Accessory;
    if (meaning.kind == WordKind::Part) {
        features.isMetacarpal |= meaning.part == BodyPart::Palm;
        features.word = selectSpecificToken(features.word, &meaning);
        features.number = features.word == &meaning ? -1 : features.number;
    }
}

/// Returns the meaning of the longest known word sequence at `index`, and advances `index` past it.
const WordMeaning* consumeTokenFeatures(const Words& words, size_t& index) {
    const WordMeaning* meaning = nullptr;
    std::string joined;
    const size_t start = index++;
    for (size_t end = start; end < std::min(words.size(), start + 3); ++end) {
        joined += words[end];
        if (const WordMeaning* found = findWord(joined); found != nullptr && !isSideWord(found)) {
            meaning = found;
            index = end + 1;
        }
    }
    return meaning;
}

NameFeatures extractFeatures(std::string_view name, Words words) {
    NameFeatures features;
    // Exporters name generated connector bones with two underscores followed by an existing name.
    features.isTwist = name.starts_with("__");
    std::erase_if(words, [&](const std::string& word) {
        const WordMeaning* meaning = findWord(word);
        if (isSideWord(meaning) && (features.side == Side::Center || word.size() > 2)) {
            features.side = meaning->kind == WordKind::Left ? Side::Left : Side::Right;
        }
        return isSideWord(meaning);
    });
    for (const std::string& word : words) {
        features.stem.append(word).push_back(' ');
    }
    for (size_t index = 0; index < words.size();) {
        const auto number = parseInteger(words[index]);
        if (const WordMeaning* meaning = consumeTokenFeatures(words, index)) {
            addTokenFeatures(*meaning, features);
        } else if (!number) {
            ++features.unknownWordCount;
        } else if (features.word != nullptr && features.number < 0) {
            features.number = *number;
        }
    }
    return features;
}

}  // namespace

NameFeatures parseBoneName(std::string_view name) {
    return extractFeatures(name, splitBoneName(name));
}

std::vector<NameFeatures> parseBoneNames(const Skeleton& skeleton) {
    std::vector<Words> names;
    std::unordered_map<std::string, int> useCounts;
    for (const Bone& bone : skeleton.bones) {
        names.push_back(splitBoneName(bone.name));
        for (const std::string& word : names.back()) {
            ++useCounts[word];
        }
    }
    const int prefixThreshold = std::max(10, skeleton.size() * 4 / 5);
    std::vector<NameFeatures> features;
    features.reserve(names.size());
    for (Words& words : names) {
        std::erase_if(words, [&](const std::string& word) {
            const WordMeaning* meaning = findWord(word);
            // Accessory bones can outnumber the body's bones, so an accessory word is not treated as a prefix.
            const bool isAccessory = meaning != nullptr && meaning->kind == WordKind::Accessory;
            const bool keepsMeaning = isSideWord(meaning) || (isAccessory && useCounts[word] + 10 < skeleton.size());
            return useCounts[word] >= prefixThreshold && !keepsMeaning;
        });
        features.push_back(extractFeatures(skeleton.bones[features.size()].name, std::move(words)));
    }
    return features;
}

}  // namespace rigtailor::humanoid
