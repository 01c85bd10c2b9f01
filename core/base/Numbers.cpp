#include "core/base/Numbers.h"

#include <array>
#include <charconv>
#include <cmath>

namespace rigtailor::inline base {
namespace {

template <class T>
std::optional<T> parseEntireString(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<double> parseNumber(std::string_view text) {
    const std::optional<double> value = parseEntireString<double>(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<int> parseInteger(std::string_view text) {
    return parseEntireString<int>(text);
}

std::string formatFixed(double value, int decimals) {
    std::array<char, 400> buffer{};  // The largest double has 309 digits before the point.
    char* const begin = buffer.data();
    std::string text(begin, std::to_chars(begin, begin + buffer.size(), value, std::chars_format::fixed, decimals).ptr);
    if (text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos) {
        text.erase(0, 1);
    }
    return text;
}

std::string formatShortest(double value) {
    std::array<char, 400> buffer{};  // The longest double without an exponent takes 327 characters.
    const double normalized = value == 0 ? 0.0 : value;
    char* const begin = buffer.data();
    return {begin, std::to_chars(begin, begin + buffer.size(), normalized, std::chars_format::fixed).ptr};
}

}  // namespace rigtailor::inline base
