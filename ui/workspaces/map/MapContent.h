#pragma once

#include "ui/workspaces/ViewportContent.h"
#include "ui/workspaces/map/MapEditor.h"

namespace rigtailor::ui::workspaces {

/// Draws the editor's model in the pose of `instance`. Mapped bones are colored by side, and unmapped bones are dimmed.
/// During bone picking, candidates are labeled with their rank.
ViewportContent buildMapContent(const MapEditor& editor, render::ModelInstance instance, const ViewState& viewState);

}  // namespace rigtailor::ui::workspaces
