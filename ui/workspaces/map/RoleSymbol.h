#pragma once

#include "ui/workspaces/map/MapEditor.h"

#include <QPainter>

namespace rigtailor::ui::workspaces {

/// Paints the icon for `state` inside a ring that is solid if `isRequired` and dotted otherwise.
void paintRoleSymbol(QPainter& painter, const QPointF& center, qreal radius, RoleState state, bool isRequired);

/// Returns a short label, such as "missing" or "manual".
QString formatRoleState(RoleState state);

}  // namespace rigtailor::ui::workspaces
