#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace rigtailor::inline math {

/// A position between two consecutive items of a list.
struct SegmentParameter {
    size_t index = 0;  ///< The segment's first item; never the last of the list.
    double fraction = 0;
};

/// Returns the segment of `sortedValues` (non-decreasing) that contains `value`, clamped to the first or last segment.
inline SegmentParameter findSegment(std::span<const double> sortedValues, double value) {
    const auto index = static_cast<size_t>(std::upper_bound(sortedValues.begin() + 1, sortedValues.end() - 1, value) -
                                           sortedValues.begin() - 1);
    const double interval = sortedValues[index + 1] - sortedValues[index];
    return {index, interval > 0 ? std::clamp((value - sortedValues[index]) / interval, 0.0, 1.0) : 1};
}

/// Returns the segment at `t`, which is 0 at the first of `count` items and 1 at the last.
inline SegmentParameter findUniformSegment(double t, size_t count) {
    const double steps = t * static_cast<double>(count - 1);
    const size_t index = std::min(static_cast<size_t>(steps), count - 2);
    return {index, steps - static_cast<double>(index)};
}

inline double interpolateValues(std::span<const double> values, const SegmentParameter& segment) {
    return std::lerp(values[segment.index], values[segment.index + 1], segment.fraction);
}

}  // namespace rigtailor::inline math
