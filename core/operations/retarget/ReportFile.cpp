#include "core/operations/retarget/ReportFile.h"

#include "core/base/Paths.h"

#include <nlohmann/json.hpp>

namespace rigtailor::operations {

using namespace retarget;

namespace {

Json serializeSeries(const Series& series, std::string_view unit, bool hasCurves) {
    Json entry{{std::format("mean_{}", unit), toRoundedJson(series.mean)},
               {std::format("min_{}", unit), toRoundedJson(series.minimum)},
               {std::format("max_{}", unit), toRoundedJson(series.maximum)},
               {"worst_frame", series.worstFrame},
               {"measured_frames", series.measuredFrameCount}};
    for (size_t frame = 0; hasCurves && frame < series.values.size(); ++frame) {
        entry["values"].push_back(toRoundedJson(series.values[frame]));
    }
    return entry;
}

Json serializeClipDiagnostic(const RetargetDiagnostic& clipDiagnostic) {
    Json entry = serializeDiagnostics({clipDiagnostic.diagnostic}).front();
    if (clipDiagnostic.role) {
        entry["role"] = humanoid::getRoleName(*clipDiagnostic.role);
    }
    if (clipDiagnostic.metric) {
        entry["frame"] = clipDiagnostic.frame;
    }
    return entry;
}

Json serializeClipEvaluation(const ClipEvaluation& clip, bool hasCurves) {
    Json entry{{"name", clip.name},
               {"verdict", getRatingName(clip.rating)},
               {"frames", clip.times.size()},
               {"duration", toRoundedJson(clip.times.back())}};
    for (const MetricCurve& curve : clip.curves) {
        const MetricLabels& labels = getMetricLabels(curve.metric);
        Json& group = entry[curve.metric == Metric::LimbAngle ? "limbs" : std::string(labels.key)];
        if (curve.series.measuredFrameCount == 0) {
            group = group.is_null() ? Json::object() : group;
            continue;
        }
        Json metrics = serializeSeries(curve.series, labels.keyUnit, hasCurves);
        if (curve.limit > 0) {
            metrics["verdict"] = getRatingName(curve.rating);
        } else {
            metrics["source"] = serializeSeries(curve.sourceSeries, labels.keyUnit, hasCurves);
        }
        group[curve.metric == Metric::HandDistance ? "hands" : humanoid::getRoleName(curve.role)] = std::move(metrics);
    }
    entry["findings"] = Json::array();
    for (const RetargetDiagnostic& diagnostic : clip.diagnostics) {
        entry["findings"].push_back(serializeClipDiagnostic(diagnostic));
    }
    return entry;
}

}  // namespace

Json serializeRetargetReport(const RetargetReport& report, bool hasCurves) {
    Json document{{"verdict", getRatingName(report.getRating())},
                  {"source", report.sourceName},
                  {"target", report.targetName},
                  {"clips", Json::array()}};
    for (const ClipEvaluation& clip : report.clips) {
        document["clips"].push_back(serializeClipEvaluation(clip, hasCurves));
    }
    return document;
}

Result<PlannedFile> planRetargetReport(const RetargetReport& report, const fs::path& file) {
    const std::string extension = getLowerExtension(file);
    if (extension == ".html" || extension == ".htm") {
        return PlannedFile{file, renderReportPage(report)};
    }
    if (extension != ".json") {
        return makeError("retarget.unknown-format", {file}, "A report's name must end in .html or .json.");
    }
    Json document = serializeRetargetReport(report, true);
    // Reports are shared between users, so file paths are reduced to file names.
    Diagnostics diagnostics = report.summarizeDiagnostics();
    for (Diagnostic& diagnostic : diagnostics) {
        diagnostic.location.file = diagnostic.location.file.filename();
    }
    document["diagnostics"] = serializeDiagnostics(diagnostics);
    return PlannedFile{file, formatJson(document)};
}

}  // namespace rigtailor::operations
