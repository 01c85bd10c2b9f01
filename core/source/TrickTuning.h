#pragma once

#include <optional>

namespace rigtailor::source {

/// The two weights of `$ikautoplaylock`, each from 0 to 1.
struct LockWeights {
    double position = 1;
    double rotation = 0.1;

    bool operator==(const LockWeights&) const = default;
};

/// Optional overrides for the trick. `std::nullopt` keeps the QC's value.
struct TrickTuning {
    std::optional<double> heightOffset;  ///< In Source units; positive raises the model.
    std::optional<LockWeights> footLocks;

    bool operator==(const TrickTuning&) const = default;
};

}  // namespace rigtailor::source
