#pragma once

#include "core/formats/fbx/FbxDocument.h"

namespace rigtailor::fbx {

/// An animated scalar with at least one key. Its values are decoded only while it is sampled.
struct FbxCurve {
    const FbxRecord* record = nullptr;
    std::shared_ptr<const std::vector<double>> keyTimes;  ///< From `readKeyTimes`; baked curves share them.

    /// Whether the value keeps changing before the first key or after the last.
    bool isExtrapolated() const;

    /// Returns one time close to each discontinuity between keys that are more than a frame apart. Without a sample
    /// there, linear interpolation would spread the step over a whole frame.
    Result<std::vector<double>> computeStepTimes(double framesPerSecond, const FbxDocument& document) const;

    /// Returns the value at each of `times`, which are in seconds and ascending.
    Result<std::vector<float>> sampleValues(std::span<const double> times, const FbxDocument& document) const;
};

}  // namespace rigtailor::fbx
