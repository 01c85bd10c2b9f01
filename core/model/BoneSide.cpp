#include "core/model/BoneSide.h"

#include <array>
#include <ranges>

namespace rigtailor::inline model {
namespace {

/// Parallel lists, ordered from least to most ambiguous.
constexpr std::array<std::string_view, 8> leftTokens{"Left", "left", "LEFT", "\xE5\xB7\xA6", "Lf", "lf", "L", "l"};
constexpr std::array<std::string_view, 8> rightTokens{"Right", "right", "RIGHT", "\xE5\x8F\xB3", "Rt", "rt", "R", "r"};

bool isLowercaseLetter(char character) {
    return character >= 'a' && character <= 'z';
}

bool isUppercaseLetter(char character) {
    return character >= 'A' && character <= 'Z';
}

/// If `isStrict`, a `token` of one or two characters needs a non-letter on both sides.
bool isSeparateToken(std::string_view name, size_t start, std::string_view token, bool isStrict) {
    const auto getCharacter = [&](size_t index) { return index < name.size() ? name[index] : ' '; };
    const auto isLetter = [](char character) { return isLowercaseLetter(character) || isUppercaseLetter(character); };
    const char before = getCharacter(start - 1);
    const char after = getCharacter(start + token.size());
    const bool isUppercase = isUppercaseLetter(token[0]);
    if (token.size() > 2) {
        return !isLowercaseLetter(token[0]) || !isLetter(before);
    }
    if (isStrict || (!isUppercase && isLetter(before))) {
        return !isLetter(before) && !isLetter(after);
    }
    const bool startsNextToken =
        isUppercaseLetter(after) && (!isUppercase || isLowercaseLetter(getCharacter(start + token.size() + 1)));
    return !isUppercaseLetter(before) && (!isLetter(after) || startsNextToken);
}

}  // namespace

std::optional<SidedName> parseBoneSide(std::string_view name) {
    // Skip a namespace, as in "Left_Guard:Spine", which names the character and not the bone.
    const size_t first = name.find_last_of(":|") + 1;
    for (const bool isStrict : {true, false}) {
        for (const auto& [left, right] : std::views::zip(leftTokens, rightTokens)) {
            for (size_t start = first; start < name.size(); ++start) {
                const bool isLeft = name.substr(start).starts_with(left);
                const std::string_view token = isLeft ? left : right;
                if (name.substr(start).starts_with(token) && isSeparateToken(name, start, token, isStrict)) {
                    return SidedName{isLeft, std::string(name).replace(start, token.size(), isLeft ? right : left)};
                }
            }
        }
    }
    return std::nullopt;
}

std::vector<BoneIndex> findMirrorBones(const Skeleton& skeleton) {
    std::map<std::string_view, BoneIndex> byName;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (const auto [entry, isNew] = byName.emplace(skeleton.bones[bone].name, bone); !isNew) {
            entry->second = noBone;
        }
    }
    std::vector<BoneIndex> mirrorBones(skeleton.bones.size(), noBone);
    for (const auto& [name, bone] : byName) {
        const std::optional<SidedName> side = parseBoneSide(name);
        if (const auto mirrorBone = side ? byName.find(side->mirrorName) : byName.end();
            mirrorBone != byName.end() && bone != noBone) {
            mirrorBones[bone] = mirrorBone->second;
        }
    }
    return mirrorBones;
}

}  // namespace rigtailor::inline model
