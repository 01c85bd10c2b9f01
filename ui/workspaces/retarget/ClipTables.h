#pragma once

#include "ui/workspaces/retarget/RetargetController.h"

class QComboBox;
class QTreeWidget;

namespace rigtailor::ui::workspaces {

/// Creates a table of all clips with their rating, worst first, and the metric selected in `metricSelector`. The
/// current row is synchronized with the timeline's clip.
QTreeWidget* createResultTable(EditorContext& context, const RetargetController& run, const QComboBox& metricSelector);

/// Creates a table of the selected clip's motion metrics on the source and on the target.
QTreeWidget* createMotionTable(const RetargetController& run);

}  // namespace rigtailor::ui::workspaces
