#pragma once

#include <algorithm>
#include <concepts>
#include <type_traits>

namespace rigtailor::inline math {

/// Returns the cubic Hermite interpolation from 0 to 1 at `t`, which is clamped to [0, 1].
template <std::floating_point T>
constexpr T smoothStep(T t) {
    t = std::clamp<T>(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/// Returns 0 at or before `from` and 1 at or after `to`. `from` must not equal `to`.
template <std::floating_point T>
constexpr T smoothStep(std::type_identity_t<T> from, std::type_identity_t<T> to, T value) {
    return smoothStep((value - from) / (to - from));
}

}  // namespace rigtailor::inline math
