#pragma once

#include "ui/session/EditorContext.h"

class QWidget;

namespace rigtailor::ui::workspaces {

/// Prompts for an input and an output directory, then applies the selected model's edits to each model file of the
/// first in the background. Asks before it replaces files, and writes all results or none.
void applyEditsToDirectory(EditorContext& context, QWidget& parent);

}  // namespace rigtailor::ui::workspaces
