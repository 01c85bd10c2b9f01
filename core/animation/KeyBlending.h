#pragma once

#include "core/math/Transform.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rigtailor::animation {

/// The two keys that enclose a time. Outside the track's range, `before` equals `after`.
struct KeySpan {
    size_t before = 0;
    size_t after = 0;
    float fraction = 0;
};

inline KeySpan findKeys(const std::vector<float>& times, float seconds) {
    const size_t last = times.size() - 1;
    if (last == 0 || !(seconds > times[0])) {
        return {};
    }
    if (seconds >= times[last]) {
        return {last, last, 0};
    }
    // Most clips are baked at a uniform rate, so this estimate or an adjacent key avoids the binary search.
    const float normalizedTime = (seconds - times[0]) / (times[last] - times[0]);
    size_t key = std::min(static_cast<size_t>(static_cast<int>(normalizedTime * static_cast<int>(last))), last - 1);
    key = key + (seconds >= times[key + 1] ? 1 : 0) - (seconds < times[key] ? 1 : 0);
    if (seconds < times[key] || seconds >= times[key + 1]) {
        key = 0;
        for (size_t count = last; count > 1; count -= count / 2) {
            key += count / 2 * static_cast<size_t>(times[key + count / 2] <= seconds);
        }
    }
    return {key, key + 1, (seconds - times[key]) / (times[key + 1] - times[key])};
}

template <class Value>
inline Value blendKeys(const Value& from, const Value& to, float fraction) {
    return from + (to - from) * fraction;
}

/// Slerps from `from` to `to` by `fraction`. Not inlined, because it is rarely called for baked clips.
[[gnu::noinline]] inline Quaternionf slerpRotations(const Quaternionf& from, const Quaternionf& to, float fraction) {
    return from.slerp(fraction, to).normalized();
}

/// The dot product of two rotations 36 degrees apart, the limit for `computeSlerpWeights`.
constexpr float fastSlerpMinCosine = 0.95F;

/// Returns the blend weights of two close unit quaternions, for one pair or an array of pairs. This is a lerp corrected
/// for constant angular speed, within 0.002 degrees of a slerp.
template <class Number, class Fraction>
inline std::pair<Number, Number> computeSlerpWeights(const Number& cosine, const Fraction& fraction) {
    const Number versine = 1.0F - cosine;
    const Number corrected = fraction + versine * (fraction * (1.0F - fraction) * (0.5F - fraction) * (2.0F / 3));
    // The length of the lerp is known in closed form, so a series replaces the inverse square root.
    const Number lengthError = corrected * (1.0F - corrected) * versine;
    const Number inverseLength = 1.0F + lengthError + lengthError * lengthError * (1.5F + 2.5F * lengthError);
    return {(1.0F - corrected) * inverseLength, corrected * inverseLength};
}

inline Quaternionf blendKeys(const Quaternionf& from, const Quaternionf& to, float fraction) {
    const float dot = from.dot(to);
    if (std::abs(dot) < fastSlerpMinCosine) {
        return slerpRotations(from, to, fraction);
    }
    const auto [fromWeight, toWeight] = computeSlerpWeights(std::abs(dot), fraction);
    return Quaternionf(Vector4f(from.coeffs() * fromWeight + to.coeffs() * std::copysign(toWeight, dot)));
}

}  // namespace rigtailor::animation
