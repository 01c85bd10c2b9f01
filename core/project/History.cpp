#include "core/project/History.h"

#include <algorithm>

namespace rigtailor::inline project {

History::History(Project initialProject) : m_states{{std::move(initialProject), {}}} {}

void History::recordState(Project project, std::string label) {
    if (project == current()) {
        return;
    }
    m_states.resize(++m_position);
    m_states.push_back({std::move(project), std::move(label)});
}

std::string History::undoLabel() const {
    return canUndo() ? m_states[m_position].label : std::string();
}

std::string History::redoLabel() const {
    return canRedo() ? m_states[m_position + 1].label : std::string();
}

void History::undo() {
    if (canUndo()) {
        // Allocated IDs are never reused, so that a script's stale ID cannot refer to another model.
        const AssetId nextId = current().nextId;
        m_states[--m_position].project.nextId = nextId;
    }
}

void History::redo() {
    if (canRedo()) {
        const AssetId nextId = current().nextId;
        Project& next = m_states[++m_position].project;
        next.nextId = std::max(next.nextId, nextId);
    }
}

}  // namespace rigtailor::inline project
