#pragma once

#include "ui/workspaces/ViewportContent.h"
#include "ui/workspaces/proportions/GamePreview.h"

namespace rigtailor::ui::workspaces {

enum class GhostMode { Beside, Over, Hidden };

struct GameViewOptions {
    GhostMode ghost = GhostMode::Beside;
    bool showsSingleModel = false;  ///< Omits the model without the trick, and a reference beside it.
    bool showsHitboxes = false;
    bool showsAttachments = false;
    bool showsEyeHeight = false;
    bool showsHull = false;
    bool showsRagdoll = false;  ///< Replaces the clip's pose.
};

/// Draws the model without and with the trick, and the reference skeleton, at `frame` of `motion`. `instance` is the
/// model in its bind pose, and must have the bones of the preview's scene. First-person arms are drawn alone.
ViewportContent buildGameContent(const GamePreview& preview, const render::ModelInstance& instance,
                                 const source::Motion& motion, int frame, const GameViewOptions& options);

}  // namespace rigtailor::ui::workspaces
