#pragma once

#include "ui/workspaces/Exporting.h"

namespace rigtailor::ui::workspaces {

/// Runs an export in the background, and asks before it writes a result that may be wrong or that drops data. Calls
/// `handler` once, unless the user cancels at a prompt. `title` is displayed while the export runs.
void runExport(EditorContext& context, QWidget& parent, const QString& title, const ExportBinder& bindExport,
               const ExportTarget& target, const Document::ResultHandler& handler);

}  // namespace rigtailor::ui::workspaces
