#include "ui/workspaces/retarget/RatingStyle.h"

#include "ui/session/QtText.h"
#include "ui/widgets/ThemeColors.h"

namespace rigtailor::ui::workspaces {

using namespace retarget;

widgets::IconId getRatingIcon(Rating rating) {
    using enum widgets::IconId;
    return std::array{Success, Warning, Error}[static_cast<size_t>(rating)];
}

QColor getRatingColor(Rating rating) {
    const widgets::ThemeColors colors = widgets::getThemeColors();
    return std::array{colors.success, colors.warning, colors.error}[static_cast<size_t>(rating)];
}

Rating rateValue(const MetricCurve& curve, float value) {
    if (curve.metric == Metric::LimbAngle && value > 3 * curve.limit) {
        return Rating::Fail;
    }
    return curve.limit > 0 && value > curve.limit ? Rating::Warning : Rating::Pass;
}

QString formatMetricValue(Metric metric, float value) {
    const MetricLabels& labels = getMetricLabels(metric);
    const float displayValue = value * labels.displayScale;
    return labels.keyUnit == "deg" ? formatQNumber(displayValue, 0) + u'°'
                                   : formatQNumber(displayValue, 1) + ' ' + toQString(labels.unit);
}

}  // namespace rigtailor::ui::workspaces
