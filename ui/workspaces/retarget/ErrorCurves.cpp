#include "ui/workspaces/retarget/ErrorCurves.h"

#include "ui/session/QtText.h"
#include "ui/workspaces/retarget/RatingStyle.h"

#include <QObject>

namespace rigtailor::ui::workspaces {
namespace {

using namespace humanoid;
using namespace retarget;

bool isVisibleCurve(const MetricCurve& curve, Metric metric) {
    return curve.metric == metric && curve.series.measuredFrameCount > 0;
}

float getPeakValue(const MetricCurve& curve) {
    return curve.series.values[curve.series.worstFrame];
}

/// Returns the label and the color: cool for the left side and warm for the right, matching the bones.
std::pair<QString, QColor> getCurveStyle(const MetricCurve& curve, const render::ViewColors& colors) {
    if (curve.metric == Metric::HandDistance) {
        return {QObject::tr("Hands"), colors.leftBone};
    }
    const Side side = getSide(curve.role);
    if (side == Side::Center) {
        const QColor upperColor(curve.role == Role::Spine ? 0x8FAE3A : 0x9A86E0);
        return {toQString(getRoleLabel(curve.role)), curve.role == Role::Hips ? colors.secondaryText : upperColor};
    }
    const bool isLeft = side == Side::Left;
    if (isAncestorRole(Role::Spine, curve.role)) {
        return {isLeft ? QObject::tr("L arm") : QObject::tr("R arm"), isLeft ? colors.leftBone : colors.rightBone};
    }
    return {isLeft ? QObject::tr("L leg") : QObject::tr("R leg"), QColor(isLeft ? 0x2FB5A0 : 0xDB6FA8)};
}

}  // namespace

const MetricCurve* findWorstCurve(const ClipEvaluation& evaluation, Metric metric) {
    const MetricCurve* worst = nullptr;
    for (const MetricCurve& curve : evaluation.curves) {
        if (isVisibleCurve(curve, metric) &&
            (worst == nullptr || std::abs(getPeakValue(curve)) > std::abs(getPeakValue(*worst)))) {
            worst = &curve;
        }
    }
    return worst;
}

TimelineAnnotations createErrorCurves(const ClipEvaluation& evaluation, Metric metric,
                                      const render::ViewColors& colors) {
    const QString name = toQString(getMetricLabels(metric).label);
    const MetricCurve* worst = findWorstCurve(evaluation, metric);
    if (worst == nullptr) {
        return {.caption = metric == Metric::FootSlide || metric == Metric::Floor
                               ? QObject::tr("%1: no foot is planted in this clip, as in an in-place run").arg(name)
                               : QObject::tr("%1 applies to no frame of this clip").arg(name)};
    }
    TimelineAnnotations annotations;
    annotations.caption =
        QObject::tr("%1: peak %2, %3. %4")
            .arg(name, formatMetricValue(metric, getPeakValue(*worst)), toQString(formatRole(worst->role)),
                 worst->limit > 0 ? QObject::tr("The limit on the mean is %L1°.").arg(worst->limit)
                                  : QObject::tr("Dotted is the source."));
    annotations.limit = worst->limit > 0 ? std::optional(worst->limit) : std::nullopt;
    for (const MetricCurve& curve : evaluation.curves) {
        if (!isVisibleCurve(curve, metric)) {
            continue;
        }
        const QColor color = getCurveStyle(curve, colors).second;
        if (curve.sourceSeries.measuredFrameCount > 0) {
            annotations.curves.push_back({curve.sourceSeries.values, color, true});
        }
        const QString toolTip = QObject::tr("%1: %2").arg(toQString(getRoleLabel(curve.role)),
                                                          formatMetricValue(metric, getPeakValue(curve)));
        const QString id = toQString(getRoleName(curve.role));
        annotations.curves.push_back({curve.series.values, color, false, {{id, curve.series.worstFrame, toolTip}}});
    }
    return annotations;
}

QString formatCurveLegend(const ClipEvaluation& evaluation, Metric metric, const render::ViewColors& colors) {
    QStringList entries;
    for (const MetricCurve& curve : evaluation.curves) {
        if (isVisibleCurve(curve, metric)) {
            const auto [name, color] = getCurveStyle(curve, colors);
            entries << QString("<span style='color:%1'>●</span>&nbsp;%2").arg(color.name(), name.toHtmlEscaped());
        }
    }
    entries.removeDuplicates();
    return entries.join("&nbsp; ");
}

}  // namespace rigtailor::ui::workspaces
