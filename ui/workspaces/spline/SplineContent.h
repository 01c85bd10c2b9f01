#pragma once

#include "ui/workspaces/ViewportContent.h"
#include "ui/workspaces/spline/SplineEditor.h"

namespace rigtailor::ui::workspaces {

/// Display options of the rig. They are not saved and not part of the undo history.
struct SplineView {
    render::Gizmo gizmo = render::Gizmo::Move;
    std::array<bool, 3> showsKind{true, true, true};  ///< Indexed by `ControlKind`.
    bool showsTubeOnModel = false;
};

/// Draws the editor's model with its posed rig. Without a rig, highlights the bones of `pickedChain`.
ViewportContent buildSplineContent(const EditorContext& context, const SplineEditor& editor, const SplineView& view,
                                   std::span<const BoneIndex> pickedChain);

}  // namespace rigtailor::ui::workspaces
