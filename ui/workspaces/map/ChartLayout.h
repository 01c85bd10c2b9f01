#pragma once

#include "core/humanoid/Role.h"

#include <QPainterPath>

/// Chart coordinates are in a box 100 units high, with the origin at the top center. The character faces the viewer, so
/// its left side is on the right.
namespace rigtailor::ui::workspaces {

enum class ChartPage { Body, Head, LeftHand, RightHand };

inline constexpr std::array allChartPages{ChartPage::Body, ChartPage::Head, ChartPage::LeftHand, ChartPage::RightHand};

/// Returns `std::nullopt` if `page` does not contain `role`. The head, the neck and the hands are on two pages.
std::optional<QPointF> findChartPosition(humanoid::Role role, ChartPage page);

/// Returns the first page that contains `role`.
ChartPage findChartPage(humanoid::Role role);

/// Returns overlapping paths, which must be filled individually with an opaque color.
std::vector<QPainterPath> createSilhouette(ChartPage page);

}  // namespace rigtailor::ui::workspaces
