#include "core/retarget/CurveDiagnostics.h"

#include "core/base/Text.h"

namespace rigtailor::retarget {
namespace {

using namespace humanoid;

constexpr float slideTolerance = 0.03F;
constexpr float floorTolerance = 0.02F;
constexpr float penetrationTolerance = 0.05F;
constexpr float handDistanceTolerance = 0.05F;

float getMaxMagnitude(const Series& series) {
    return std::max(std::abs(series.minimum), std::abs(series.maximum));
}

std::string_view describeLikelyCause(const MetricCurve& curve) {
    const Series& series = curve.series;
    switch (curve.metric) {
    case Metric::LimbAngle:
        return series.maximum - series.minimum < 0.5F * series.mean
                   ? "The error is constant, so the reference poses probably differ, as a T-pose does from an A-pose."
                   : "The error varies: a joint may slide or stretch in the clip, or IK may have moved it.";
    case Metric::Reach:
        return curve.isDueToProportions
                   ? "The limb's own direction matches the source's, so the cause is probably body proportions: "
                     "shoulders or hips that are wider or narrower for the limb's length."
                   : "The limb may be mapped to the wrong side or the wrong bones, or the body proportions differ "
                     "greatly.";
    case Metric::Roll:
        return toSide(curve.role, Side::Left) == Role::LeftHand
                   ? "The fingers may be mapped out of order, or the palms face differently in the reference poses."
                   : "The joint bends sideways: the limb is probably rolled in one of the reference poses.";
    case Metric::Torso:
        return "The hips, spine or neck may have been mapped to other bones, or the character may face another "
               "direction.";
    case Metric::FootSlide:
        return "The stride does not match the root motion, as when the legs differ in proportion; planting the feet "
               "locks them.";
    case Metric::Floor:
        return getSide(curve.role) == Side::Center
                   ? "It is larger relative to the legs than on the source; correct this clip manually."
                   : "The legs or feet differ in proportion; planting the feet helps, as far as the legs reach.";
    case Metric::HandDistance:
        break;
    }
    return "The shoulders or arms differ in proportion, so hands that meet on the source do not here.";
}

std::string formatCurveError(const MetricCurve& curve) {
    const Series& series = curve.series;
    const std::string& role = formatRole(curve.role);
    switch (curve.metric) {
    case Metric::FootSlide:
        return std::format("the {} slides at {:.1f} cm/s where the source's does at {:.1f}, most", role,
                           100 * series.mean, 100 * curve.sourceSeries.mean);
    case Metric::Floor:
        if (getSide(curve.role) == Side::Center) {
            return std::format("the {} penetrates up to {:.1f} cm into the floor, most",
                               curve.role == Role::Head ? role : "torso", -100 * series.minimum);
        }
        return std::format("the {} is up to {:.1f} cm {} the floor where the source's stands on it, most", role,
                           100 * getMaxMagnitude(series), series.values[series.worstFrame] < 0 ? "under" : "above");
    case Metric::HandDistance:
        return std::format("the hands are {:.1f} cm apart where the source's are {:.1f}, most", 100 * series.mean,
                           100 * curve.sourceSeries.mean);
    default:
        const auto label =
            curve.metric == Metric::Torso ? "rotation" : toLowerCase(getMetricLabels(curve.metric).label);
        return std::format("the {} of the {} is off by {:.1f} degrees on average (limit {:g}), and by {:.1f}",
                           curve.metric == Metric::LimbAngle ? "direction" : label, role, series.mean, curve.limit,
                           series.maximum);
    }
}

bool isWorseThanSource(const MetricCurve& curve, float scale) {
    switch (curve.metric) {
    case Metric::FootSlide:
        return curve.series.mean > scale * (curve.sourceSeries.mean + slideTolerance);
    case Metric::Floor:
        if (getSide(curve.role) == Side::Center) {
            return curve.series.minimum < scale * (std::min(curve.sourceSeries.minimum, 0.0F) - penetrationTolerance);
        }
        return getMaxMagnitude(curve.series) > scale * (getMaxMagnitude(curve.sourceSeries) + floorTolerance);
    case Metric::HandDistance:
        return curve.series.mean > scale * (curve.sourceSeries.mean + handDistanceTolerance);
    default:
        return false;
    }
}

}  // namespace

std::vector<RetargetDiagnostic> diagnoseCurves(const ClipEvaluation& evaluation, const RetargetRig& source,
                                               const RetargetRig& target) {
    const float scale = std::max(target.hipHeight / source.hipHeight, 1.0F);
    std::vector<RetargetDiagnostic> diagnostics;
    for (const MetricCurve& curve : evaluation.curves) {
        if (curve.rating == Rating::Pass && !isWorseThanSource(curve, scale)) {
            continue;
        }
        std::string code = std::format("retarget.{}", getMetricLabels(curve.metric).key);
        std::ranges::replace(code, '_', '-');
        const BoneIndex bone = target.map[curve.role];
        const Severity severity = std::array{Severity::Info, Severity::Warning, Severity::Error}[size_t(curve.rating)];
        std::string message = std::format("In '{}' {} at frame {}. {}", evaluation.name, formatCurveError(curve),
                                          curve.series.worstFrame, describeLikelyCause(curve));
        Diagnostic diagnostic{severity, std::move(code), {}, std::move(message), target.skeleton().bones[bone].name};
        diagnostics.push_back({std::move(diagnostic), false, curve.role, bone, curve.metric, curve.series.worstFrame});
    }
    sortBySeverity(diagnostics);
    return diagnostics;
}

void sortBySeverity(std::vector<RetargetDiagnostic>& diagnostics) {
    std::ranges::stable_sort(diagnostics, std::greater{},
                             [](const RetargetDiagnostic& diagnostic) { return diagnostic.diagnostic.severity; });
}

}  // namespace rigtailor::retarget
