#include "core/base/Text.h"

#include <algorithm>
#include <format>
#include <numeric>

namespace rigtailor::inline base {
namespace {

char toLowerByte(char byte) {
    return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

/// Returns the byte length of the first UTF-8 character in `bytes`, or 0 if it is invalid.
size_t getUtf8Length(std::string_view bytes) {
    const auto getByte = [&](size_t index) { return static_cast<unsigned char>(bytes[index]); };
    const unsigned lead = getByte(0);
    if (lead < 0x80) {
        return 1;
    }
    const size_t length = lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
    if (length == 0 || bytes.size() < length) {
        return 0;
    }
    // These bounds on the second byte rule out overlong forms, surrogates and values past U+10FFFF.
    const unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    bool valid = getByte(1) >= low && getByte(1) <= high;
    for (size_t index = 2; index < length; ++index) {
        valid = valid && (getByte(index) & 0xC0) == 0x80;
    }
    return valid ? length : 0;
}

}  // namespace

std::string toLowerCase(std::string_view text) {
    return text | std::views::transform(toLowerByte) | std::ranges::to<std::string>();
}

bool equalsIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, toLowerByte, toLowerByte);
}

bool startsWithIgnoringCase(std::string_view text, std::string_view prefix) {
    return equalsIgnoringCase(text.substr(0, prefix.size()), prefix);
}

std::string_view trimWhitespace(std::string_view text) {
    while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') {
        text.remove_prefix(1);
    }
    while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') {
        text.remove_suffix(1);
    }
    return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> fields;
    for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        fields.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    fields.push_back(text);
    return fields;
}

bool isValidUtf8(std::string_view bytes) {
    while (!bytes.empty()) {
        const size_t length = getUtf8Length(bytes);
        if (length == 0) {
            return false;
        }
        bytes.remove_prefix(length);
    }
    return true;
}

std::string toValidUtf8(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        const size_t length = getUtf8Length(bytes);
        text += length == 0 ? "\xEF\xBF\xBD" : bytes.substr(0, length);
        bytes.remove_prefix(std::max<size_t>(length, 1));
    }
    return text;
}

std::string formatList(std::span<const std::string> items, size_t maxCount) {
    const size_t listedCount = std::min(items.size(), maxCount);
    std::string list;
    for (size_t index = 0; index < listedCount; ++index) {
        list += index == 0 ? "" : index + 1 == items.size() ? " and " : ", ";
        list += items[index];
    }
    return listedCount < items.size() ? std::format("{} and {} more", list, items.size() - listedCount) : list;
}

std::string formatCount(size_t count, std::string_view noun, std::string_view plural) {
    if (count == 1) {
        return std::format("1 {}", noun);
    }
    return plural.empty() ? std::format("{} {}s", count, noun) : std::format("{} {}", count, plural);
}

size_t computeEditDistance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::ranges::iota(row, size_t{0});
    for (const char character : a) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= b.size(); ++column) {
            const size_t substitutionCost = diagonal + (character == b[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({substitutionCost, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

std::vector<std::string> findNearestNames(std::string_view name, std::span<const std::string> candidates,
                                          size_t maxCount) {
    constexpr size_t comparedBytes = 128;
    const std::string query = toLowerCase(name.substr(0, comparedBytes));
    std::vector<std::pair<size_t, size_t>> ranked;
    for (size_t index = 0; index < candidates.size(); ++index) {
        const std::string candidate = toLowerCase(std::string_view(candidates[index]).substr(0, comparedBytes));
        // A substring match, such as a name without its prefix, counts as an edit distance of 1.
        const bool contains = query.size() > 2 && candidate.contains(query);
        const size_t distance = computeEditDistance(query, candidate);
        ranked.emplace_back(contains ? std::min<size_t>(distance, 1) : distance, index);
    }
    std::ranges::sort(ranked);
    std::vector<std::string> names;
    for (size_t rank = 0; rank < std::min(maxCount, ranked.size()); ++rank) {
        names.push_back(candidates[ranked[rank].second]);
    }
    return names;
}

}  // namespace rigtailor::inline base
