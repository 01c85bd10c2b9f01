#pragma once

#include "ui/render/DrawList.h"
#include "ui/workspaces/pose/PosedModel.h"

namespace rigtailor::ui::workspaces {

/// Returns the color of `side` (0 = left, 1 = right). The ground and sockets use the environment color.
QColor getSideColor(size_t side);
QColor getLookAtColor();
QColor getEnvironmentColor();

/// Adds the chains, goals, poles and limits of the enabled layers to `list`.
void addPoseGizmos(PosedModel& model, render::DrawList& list);

/// Adds a line and a distance label for each hand or foot that does not reach its goal.
void addIkResiduals(PosedModel& model, render::DrawList& list);

}  // namespace rigtailor::ui::workspaces
