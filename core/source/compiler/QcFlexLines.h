#pragma once

#include "core/formats/qc/QcScript.h"

#include <array>

namespace rigtailor::source {

/// A flex defined by one frame of a VTA.
struct QcFlexLine {
    std::string name;
    int frame = 0;
    /// If non-zero, the flex weight falls off from X = -split to X = split.
    double split = 0;
    std::array<double, 4> ramp{0, 1, 10, 11};  ///< See `mdl::FlexStage::ramp`.
};

inline constexpr std::array<std::string_view, 3> eyelidRoles{"lowerer", "neutral", "raiser"};

struct QcEyelid {
    std::string name;
    std::string eyeball;              ///< Empty for every eyeball of the `$model`.
    std::array<double, 3> heights{};  ///< Parallel to `eyelidRoles`.
};

/// The flexes that a `$model` reads from one VTA.
struct QcFlexFile {
    const qc::QcToken* token = nullptr;  ///< The first reference to the file.
    int restFrame = 0;                   ///< The frame of `defaultflex`.
    std::vector<QcFlexLine> flexes;
    std::vector<QcEyelid> eyelids;
};

/// Parses `flexfile`, `defaultflex`, `flex`, `flexpair` and `eyelid`. `flexpair` defines two flexes, NAMER and NAMEL;
/// `eyelid` defines three flexes with the same name. The result points into `script`.
Result<std::vector<QcFlexFile>> readFlexLines(const qc::QcScript& script, const qc::QcCommand& model);

}  // namespace rigtailor::source
