#pragma once

#include "core/retarget/ClipEvaluation.h"
#include "ui/render/ViewOptions.h"
#include "ui/session/TimelineContent.h"

/// Timeline curves for one error metric of a clip.
namespace rigtailor::ui::workspaces {

/// Returns the curve with the highest peak, or null if `metric` applies to no frame.
const retarget::MetricCurve* findWorstCurve(const retarget::ClipEvaluation& evaluation, retarget::Metric metric);

/// Returns one curve per limb. The ID of each peak is the role name.
TimelineAnnotations createErrorCurves(const retarget::ClipEvaluation& evaluation, retarget::Metric metric,
                                      const render::ViewColors& colors);

/// Returns a rich-text legend of the limb colors.
QString formatCurveLegend(const retarget::ClipEvaluation& evaluation, retarget::Metric metric,
                          const render::ViewColors& colors);

}  // namespace rigtailor::ui::workspaces
