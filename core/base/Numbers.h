#pragma once

#include <numbers>
#include <optional>
#include <string>
#include <string_view>

namespace rigtailor::inline base {

/// Parses all of `text` as a finite number, independent of locale. Accepts a leading plus, but no decimal comma.
std::optional<double> parseNumber(std::string_view text);
std::optional<int> parseInteger(std::string_view text);

/// Formats `value` with exactly `decimals` decimal places, and never as negative zero.
std::string formatFixed(double value, int decimals = 6);

/// Returns the shortest fixed-notation string that round-trips to `value`.
std::string formatShortest(double value);

template <class T>
constexpr T toRadians(T degrees) {
    return degrees * (std::numbers::pi_v<T> / 180);
}

template <class T>
constexpr T toDegrees(T radians) {
    return radians * (180 / std::numbers::pi_v<T>);
}

}  // namespace rigtailor::inline base
