#pragma once

#include <QString>

namespace rigtailor::ui::workspaces {

/// Plays the WAV file at `path` asynchronously. Returns an error message, or an empty string on success.
QString playSoundFile(const QString& path);

}  // namespace rigtailor::ui::workspaces
