#pragma once

#include "core/math/SmoothStep.h"

namespace rigtailor::inline math {

/// Returns a brush's strength at `distance` from its center: 1 up to half of `radius`, then smoothly 0 at `radius`.
constexpr float computeBrushFalloff(float distance, float radius) {
    return smoothStep(2 - 2 * distance / radius);
}

}  // namespace rigtailor::inline math
