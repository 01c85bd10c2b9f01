#pragma once

#include "ui/workspaces/ViewportContent.h"
#include "ui/workspaces/retarget/RetargetController.h"

namespace rigtailor::ui::workspaces {

struct RetargetView {
    bool isOverlaid = false;
    bool showsTrails = true;
    bool showsValues = true;
    bool locksRoot = false;                                 ///< Cancels the horizontal root motion of both models.
    retarget::Metric metric = retarget::Metric::LimbAngle;  ///< Always labeled; other metrics only above their limit.
};

/// Draws the source and then the target at the playhead. Without an evaluation, draws whichever is loaded and animates
/// only the source.
ViewportContent buildRetargetContent(const EditorContext& context, const RetargetController& run,
                                     const RetargetView& view);

}  // namespace rigtailor::ui::workspaces
