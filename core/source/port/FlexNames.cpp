#include "core/source/port/FlexNames.h"

#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace rigtailor::source {
namespace {

// clang-format off
constexpr auto mmdMorphNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"あ", "aa"}, {"い", "ih"}, {"う", "ou"}, {"え", "ee"}, {"お", "oh"}, {"ん", "nn"}, {"ワ", "mouth_wa"},
    {"▲", "mouth_triangle"}, {"∧", "mouth_caret"}, {"□", "mouth_square"}, {"ω", "mouth_cat"},
    {"ω□", "mouth_cat_open"}, {"にやり", "mouth_grin"}, {"にっこり", "mouth_smile"}, {"にこ", "mouth_soft_smile"},
    {"ぺろっ", "tongue_out"}, {"てへぺろ", "tongue_side"}, {"舌", "tongue"}, {"はんっ！", "mouth_sneer"},
    {"えー", "mouth_eh"}, {"口角上げ", "mouth_corners_up"}, {"口角下げ", "mouth_corners_down"},
    {"口横広げ", "mouth_wide"}, {"口横狭め", "mouth_narrow"}, {"口横缩げ", "mouth_narrow"}, {"口上", "mouth_up"},
    {"口下", "mouth_down"}, {"歯無し上", "hide_upper_teeth"}, {"歯無し下", "hide_lower_teeth"}, {"への字", "mouth_frown"},
    {"まばたき", "blink"}, {"瞬き", "blink"}, {"笑い", "eyes_smile"}, {"ウィンク", "wink"}, {"ウインク", "wink"},
    {"ｳｨﾝｸ", "wink"}, {"なごみ", "eyes_calm"}, {"はぅ", "eyes_squeezed"}, {"びっくり", "eyes_surprised"},
    {"じと目", "eyes_glare"}, {"ジト目", "eyes_glare"}, {"ｷﾘｯ", "eyes_sharp"}, {"キリッ", "eyes_sharp"},
    {"はちゅ目", "eyes_round"}, {"星目", "eyes_star"}, {"はぁと", "eyes_heart"}, {"ハート", "eyes_heart"},
    {"瞳小", "pupils_small"}, {"瞳大", "pupils_large"}, {"瞳縦潰れ", "pupils_flat"}, {"光下", "highlights_down"},
    {"恐ろしい子！", "eyes_blank"}, {"ハイライト消", "hide_highlights"}, {"ハイライト消し", "hide_highlights"},
    {"映り込み消", "hide_reflections"}, {"喜び", "joy"}, {"悲しむ", "eyes_sad"}, {"悲しい", "sad"},
    {"敵意", "eyes_hostile"}, {"つり目", "eyes_slanted"}, {"たれ目", "eyes_drooping"}, {"下まぶた上げ", "lower_lids_up"},
    {"真面目", "brows_serious"}, {"困る", "brows_worried"}, {"にこり", "brows_cheerful"}, {"怒り", "brows_angry"},
    {"上", "brows_up"}, {"下", "brows_down"}, {"前", "brows_forward"}, {"眉頭", "brows_inner"},
    {"照れ", "blush"}, {"頬染め", "blush"}, {"赤面", "blush"}, {"涙", "tears"}, {"がーん", "shock"}, {"青ざめ", "pale"},
    {"青ざめる", "pale"}, {"汗", "sweat"}, {"輪郭", "face_outline"}, {"メガネ", "glasses"},
});

/// Variants of a standard morph have these suffixes, as in "ウィンク２右".
constexpr auto mmdMorphSuffixes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"右", "_right"}, {"左", "_left"}, {"１", "_1"}, {"２", "_2"}, {"３", "_3"}, {"1", "_1"}, {"2", "_2"}, {"3", "_3"},
});
// clang-format on

/// Removes the prefixes of VRoid ("Face.M_F00_000_00_Fcl_"), VRChat and Maya.
std::string_view removeExporterPrefix(std::string_view name) {
    if (const size_t index = name.find("Fcl_"); index != std::string_view::npos) {
        return name.substr(index + 4);
    }
    const bool hasPrefix = startsWithIgnoringCase(name, "vrc.") || startsWithIgnoringCase(name, "blendShape");
    return hasPrefix && name.contains('.') ? name.substr(name.find('.') + 1) : name;
}

std::string toSnakeCase(std::string_view name) {
    const auto isLowerCase = [](char character) { return character >= 'a' && character <= 'z'; };
    std::string words;
    for (size_t index = 0; index < name.size(); ++index) {
        const char character = name[index];
        const bool isUpperCase = character >= 'A' && character <= 'Z';
        const bool isKept = isUpperCase || isLowerCase(character) || (character >= '0' && character <= '9');
        if (!words.empty() && words.back() != '_' && (!isKept || (isUpperCase && isLowerCase(name[index - 1])))) {
            words += '_';
        }
        if (isKept) {
            words += character;
        }
    }
    return toLowerCase(words);
}

}  // namespace

std::optional<std::string> translateMmdMorphName(std::string_view name) {
    constexpr int maxSuffixCount = 2;
    std::string suffixes;
    name = trimWhitespace(name);
    for (int suffixCount = 0; suffixCount <= maxSuffixCount; ++suffixCount) {
        const auto isName = [&](const auto& entry) { return entry.first == name; };
        if (const auto* entry = std::ranges::find_if(mmdMorphNames, isName); entry != mmdMorphNames.end()) {
            return std::string(entry->second) + suffixes;
        }
        const auto isSuffix = [&](const auto& entry) { return name.ends_with(entry.first); };
        if (const auto* suffix = std::ranges::find_if(mmdMorphSuffixes, isSuffix); suffix != mmdMorphSuffixes.end()) {
            name.remove_suffix(suffix->first.size());
            suffixes.insert(0, suffix->second);
        }
    }
    return std::nullopt;
}

std::string toFlexName(std::string_view name) {
    constexpr size_t maxLength = 40;
    constexpr auto reservedNames =
        std::to_array<std::string_view>({"min", "max", "range", "mouth", "eyes_updown", "eyes_rightleft"});
    std::string flexName = translateMmdMorphName(name).value_or(toSnakeCase(removeExporterPrefix(name)));
    flexName.resize(std::min(flexName.size(), maxLength));
    flexName.erase(flexName.find_last_not_of('_') + 1);
    const bool startsWithDigit = !flexName.empty() && flexName.front() <= '9';
    return startsWithDigit || std::ranges::contains(reservedNames, flexName) ? "morph_" + flexName : flexName;
}

}  // namespace rigtailor::source
