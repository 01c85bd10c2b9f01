#pragma once

#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::inline base {

/// Converts the ASCII letters of `text` to lower case and preserves all other bytes, for any encoding.
std::string toLowerCase(std::string_view text);
bool equalsIgnoringCase(std::string_view a, std::string_view b);
bool startsWithIgnoringCase(std::string_view text, std::string_view prefix);

/// Returns `text` without leading and trailing bytes of value 32 or less.
std::string_view trimWhitespace(std::string_view text);

/// Splits `text` at each `separator`, keeping empty fields.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Concatenates `strings`, delimited by `separator`.
std::string joinText(const std::ranges::input_range auto& strings, std::string_view separator) {
    return strings | std::views::join_with(separator) | std::ranges::to<std::string>();
}

bool isValidUtf8(std::string_view bytes);

/// Returns `bytes` with each byte of an invalid UTF-8 sequence replaced by U+FFFD.
std::string toValidUtf8(std::string_view bytes);

/// Returns "a", "a and b" or "a, b and c"; with more than `maxCount` items, "a, b and 5 more".
std::string formatList(std::span<const std::string> items, size_t maxCount = 6);

/// Returns "1 bone" or "2 bones". `plural` defaults to `noun` followed by "s".
std::string formatCount(size_t count, std::string_view noun, std::string_view plural = {});

/// Returns the Levenshtein distance between `a` and `b`, in bytes.
size_t computeEditDistance(std::string_view a, std::string_view b);

/// Returns up to `maxCount` of `candidates`, in ascending order of edit distance from `name`.
std::vector<std::string> findNearestNames(std::string_view name, std::span<const std::string> candidates,
                                          size_t maxCount = 3);

}  // namespace rigtailor::inline base
