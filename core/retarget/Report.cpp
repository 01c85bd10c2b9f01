#include "core/retarget/Report.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/retarget/CurveDiagnostics.h"

namespace rigtailor::retarget {

Rating RetargetReport::getRating() const {
    return clips.empty() ? Rating::Pass : std::ranges::max_element(clips, {}, &ClipEvaluation::rating)->rating;
}

Diagnostics RetargetReport::summarizeDiagnostics() const {
    struct WorstCase {
        const RetargetDiagnostic* diagnostic = nullptr;
        float magnitude = -1;
        size_t clipCount = 0;
    };
    std::map<std::pair<std::string, BoneIndex>, WorstCase> worstByKind;
    for (const ClipEvaluation& clip : clips) {
        for (const RetargetDiagnostic& diagnostic : clip.diagnostics) {
            const float magnitude =
                diagnostic.metric ? std::abs(clip.findCurve(*diagnostic.metric, *diagnostic.role)->series.mean) : 0;
            WorstCase& worst = worstByKind[{diagnostic.diagnostic.code, diagnostic.bone}];
            worst = magnitude > worst.magnitude ? WorstCase{&diagnostic, magnitude, worst.clipCount} : worst;
            ++worst.clipCount;
        }
    }
    std::vector<RetargetDiagnostic> entries = rigDiagnostics;
    for (const auto& [kind, worst] : worstByKind) {
        entries.push_back(*worst.diagnostic);
        if (worst.clipCount > 1) {
            entries.back().diagnostic.message += " Also in " + formatCount(worst.clipCount - 1, "other clip") + '.';
        }
    }
    sortBySeverity(entries);
    return entries | std::views::transform(&RetargetDiagnostic::diagnostic) | std::ranges::to<Diagnostics>();
}

std::string formatWorstMean(const ClipEvaluation& clip, Metric metric) {
    const MetricCurve& curve = clip.getWorstCurve(metric);
    const auto formatMean = [&](const Series& series) {
        return formatFixed(series.mean * getMetricLabels(metric).displayScale, 1);
    };
    if (curve.series.measuredFrameCount == 0) {
        return "-";
    }
    return curve.limit > 0 ? formatMean(curve.series)
                           : std::format("{} ({})", formatMean(curve.series), formatMean(curve.sourceSeries));
}

}  // namespace rigtailor::retarget
