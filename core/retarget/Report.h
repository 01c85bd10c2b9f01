#pragma once

#include "core/retarget/ClipEvaluation.h"

namespace rigtailor::retarget {

/// The evaluations of clips retargeted between two rigs.
struct RetargetReport {
    std::string sourceName;
    std::string targetName;
    std::vector<RetargetDiagnostic> rigDiagnostics;
    std::vector<ClipEvaluation> clips;

    /// Returns the worst rating of `clips`.
    Rating getRating() const;

    /// Returns the rig diagnostics, then one diagnostic per code and bone, from the clip with the largest error.
    Diagnostics summarizeDiagnostics() const;
};

/// Formats the mean of the worst curve of `metric` in its display unit, or "-" if it was not measured. Slide, floor and
/// hand distance are followed by the source's value in parentheses.
std::string formatWorstMean(const ClipEvaluation& clip, Metric metric);

/// Returns a self-contained HTML page, without scripts, that plots every metric.
std::string renderReportPage(const RetargetReport& report);

}  // namespace rigtailor::retarget
