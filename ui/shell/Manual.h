#pragma once

#include "ui/session/EditorContext.h"

namespace rigtailor::ui::shell {

/// Returns the path of the manual's first page, searching from `programDirectory`; empty if it is not found.
QString findManual(const QString& programDirectory);

/// Opens the manual in the desktop's viewer, and displays its path in the status bar.
void openManual(EditorContext& context, const QString& programDirectory);

}  // namespace rigtailor::ui::shell
