#pragma once

#include "ui/render/ViewInput.h"
#include "ui/workspaces/spline/SplineEditor.h"

namespace rigtailor::ui::workspaces {

/// Returns the handle ID of `control`, such as "ik2".
QString formatHandleId(const ControlId& control);
std::optional<ControlId> parseHandleId(const QString& id);

/// Formats the display name of `control`, such as "IK 2".
QString formatControlTitle(const ControlId& control);

/// Returns why `control` may appear to have no effect, or an empty string.
QString getControlHint(const spline::SplineRig& rig, const ControlId& control);

/// Returns the change that replaces the whole pose of `control`.
spline::SparsePose createControlChange(const ControlId& control, const spline::ControlPose& pose,
                                       const ExplicitKeys& channels = {"translate", "rotate", "scale"});

/// Returns `start` after `drag`, rounded to 1e-5 and clamped to the ranges of the schema.
spline::ControlPose applyDrag(spline::ControlPose start, const render::HandleDrag& drag, const AxisOrder& order);

}  // namespace rigtailor::ui::workspaces
