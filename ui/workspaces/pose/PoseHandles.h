#pragma once

#include "ui/render/ViewInput.h"
#include "ui/workspaces/pose/PosedModel.h"

namespace rigtailor::ui::workspaces {

/// A handle and the edit that dragging it makes. It captures its initial values, so it stays valid for a whole drag.
struct PoseHandle {
    render::Handle handle;
    QString layer;  ///< The top-level setting that the handle edits.
    /// Modifies a copy of the settings that the handle was created from.
    std::function<void(pose::PoseSettings&, const render::HandleDrag&)> applyDrag;
    bool canRotate = false;
};

/// The handle IDs are "look", "leftHand", "leftPole", "rightHand", "rightPole", "groundSide", "groundFront" and
/// "groundPoint".
std::vector<PoseHandle> createLayerHandles(PosedModel& model);

/// Each handle ID is `socketHandlePrefix` followed by the socket's name.
std::vector<PoseHandle> createSocketHandles(PosedModel& model);
inline constexpr const char* socketHandlePrefix = "socket:";

}  // namespace rigtailor::ui::workspaces
