#include "core/retarget/ClipEvaluation.h"

namespace rigtailor::retarget {

std::string_view getRatingName(Rating rating) {
    return std::array{"good", "check", "bad"}[static_cast<size_t>(rating)];
}

std::string_view getRatingLabel(Rating rating) {
    return std::array{"Pass", "Warning", "Fail"}[static_cast<size_t>(rating)];
}

const MetricLabels& getMetricLabels(Metric metric) {
    static constexpr std::array<MetricLabels, allMetrics.size()> labels{{
        {"limb_angle", "Limb angle", "degrees", 1, "deg"},
        {"reach", "End-effector error", "degrees", 1, "deg"},
        {"roll", "Roll", "degrees", 1, "deg"},
        {"trunk", "Torso", "degrees", 1, "deg"},
        {"foot_slide", "Foot slide", "cm/s", 100, "m_per_s"},
        {"floor", "Floor", "cm", 100, "m"},
        {"hand_gap", "Hand distance", "cm", 100, "m"},
    }};
    return labels[static_cast<size_t>(metric)];
}

const MetricCurve* ClipEvaluation::findCurve(Metric metric, humanoid::Role role) const {
    const auto found = std::ranges::find_if(
        curves, [&](const MetricCurve& curve) { return curve.metric == metric && curve.role == role; });
    return found == curves.end() ? nullptr : &*found;
}

const MetricCurve& ClipEvaluation::getWorstCurve(Metric metric) const {
    return *std::ranges::max_element(curves, {}, [&](const MetricCurve& curve) {
        const float magnitude = curve.series.measuredFrameCount > 0 ? std::abs(curve.series.mean) : -1.0F;
        return curve.metric == metric ? magnitude : -2.0F;
    });
}

}  // namespace rigtailor::retarget
