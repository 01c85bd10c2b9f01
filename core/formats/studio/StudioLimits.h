#pragma once

#include "core/base/Limits.h"

#include <cmath>

namespace rigtailor::studio {

/// Returns whether `number` is finite and small enough that sums and products do not overflow a float.
inline bool isInSafeRange(double number) {
    return std::abs(number) < 1e12;
}

template <class Matrix>
    requires requires(Matrix matrix) { matrix.array(); }
bool isInSafeRange(const Matrix& numbers) {
    return numbers.allFinite() && isInSafeRange(numbers.cwiseAbs().maxCoeff());
}

}  // namespace rigtailor::studio
