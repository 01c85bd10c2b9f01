#pragma once

#include "ui/workspaces/Workspace.h"

namespace rigtailor::ui::shell {

/// Returns the workspaces in tab order. The caller takes ownership.
std::vector<workspaces::Workspace*> createWorkspaces(EditorContext& context);

}  // namespace rigtailor::ui::shell
