#pragma once

#include "ui/session/EditorContext.h"
#include "ui/workspaces/pose/PosedModel.h"

namespace rigtailor::ui::workspaces {

/// Synchronizes the timeline's clip with the project's. The clip is stored only if the model has pose layers, so that
/// browsing clips does not modify the project.
class BaseClipSync {
public:
    explicit BaseClipSync(EditorContext& context) : m_context(context) {}

    /// Call when the timeline that plays `model` may have changed. May modify the document.
    void syncClip(PosedModel& model);
    /// Clears the last synchronized state. Call it when the timeline switches to another source.
    void resetState() { m_lastState.reset(); }

    /// Runs `edit` on the layers of `model`, and stores its clip in the same undo step.
    void runEdit(const PosedModel& model, operations::Operation edit);

private:
    struct ClipState {
        AssetId model = 0;
        std::string storedClip;
        int timelineIndex = 0;
    };

    EditorContext& m_context;
    std::optional<ClipState> m_lastState;
};

}  // namespace rigtailor::ui::workspaces
