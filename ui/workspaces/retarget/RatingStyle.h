#pragma once

#include "core/retarget/ClipEvaluation.h"
#include "ui/widgets/Icons.h"

/// Formatting of ratings and metrics, shared by the table, the plot and the viewport.
namespace rigtailor::ui::workspaces {

widgets::IconId getRatingIcon(retarget::Rating rating);
QColor getRatingColor(retarget::Rating rating);

/// Rates one frame's `value` against `curve.limit`. Only a limb angle can be rated `Fail`.
retarget::Rating rateValue(const retarget::MetricCurve& curve, float value);

/// Formats `value` in its display unit, such as "12°" or "3.5 cm".
QString formatMetricValue(retarget::Metric metric, float value);

}  // namespace rigtailor::ui::workspaces
