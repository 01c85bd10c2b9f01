#include "ui/workspaces/pose/BaseClipSync.h"

#include "core/operations/ProjectOperations.h"
#include "core/operations/pose/PoseEditing.h"

namespace rigtailor::ui::workspaces {

void BaseClipSync::syncClip(PosedModel& model) {
    const ProjectModel& stored = *m_context.document.project().find(model.id());
    const ClipState current{model.id(), operations::getStoredPoseClip(stored), m_context.playback.getSourceClipIndex()};
    const std::optional<ClipState> previous = std::exchange(m_lastState, current);
    if (current.storedClip == model.selectedClip() || (current.storedClip.empty() && stored.pose.isEmpty())) {
        return;
    }
    const bool isSameModel = previous && previous->model == current.model;
    if (isSameModel && previous->storedClip == current.storedClip) {
        if (previous->timelineIndex != current.timelineIndex) {
            m_context.document.run(operations::setPoseClip, {model.id(), model.selectedClip()});
        }
    } else if (isSameModel || !current.storedClip.empty()) {
        for (int index = 0; index < std::ssize(m_context.playback.source().clips); ++index) {
            if (model.getTimelineClipName(index) == current.storedClip) {
                m_context.playback.selectSourceClip(index);
                return;
            }
        }
    }
}

void BaseClipSync::runEdit(const PosedModel& model, operations::Operation edit) {
    if (operations::getStoredPoseClip(*m_context.document.project().find(model.id())) != model.selectedClip()) {
        const auto storeClip = operations::bindOperation(operations::setPoseClip, {model.id(), model.selectedClip()});
        edit = operations::bindOperation(operations::groupEdits, {.edits = {storeClip, edit}});
    }
    m_context.document.run(std::move(edit));
}

}  // namespace rigtailor::ui::workspaces
