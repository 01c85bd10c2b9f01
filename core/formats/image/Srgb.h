#pragma once

#include <algorithm>
#include <cmath>

namespace rigtailor::image {

/// `linear` is clamped to [0, 1].
inline double convertLinearToSrgb(double linear) {
    linear = std::clamp(linear, 0.0, 1.0);
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

inline double convertSrgbToLinear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

}  // namespace rigtailor::image
