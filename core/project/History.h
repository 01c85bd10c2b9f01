#pragma once

#include "core/project/Project.h"

#include <string>
#include <vector>

namespace rigtailor::inline project {

/// The undo history, stored as complete project snapshots.
class History {
public:
    explicit History(Project initialProject = {});

    const Project& current() const { return m_states[m_position].project; }

    /// Appends `project` as an undo step and clears the redo steps. Does nothing if `project` is unchanged.
    void recordState(Project project, std::string label);

    bool canUndo() const { return m_position > 0; }
    bool canRedo() const { return m_position + 1 < m_states.size(); }

    /// The label of the step that would be undone or redone; empty if there is none.
    std::string undoLabel() const;
    std::string redoLabel() const;

    void undo();
    void redo();

private:
    struct State {
        Project project;
        std::string label;  ///< The label of the edit that produced this state.
    };

    std::vector<State> m_states;
    size_t m_position = 0;
};

}  // namespace rigtailor::inline project
