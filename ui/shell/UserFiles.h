#pragma once

#include "core/base/Result.h"
#include "ui/session/UserDirectory.h"

#include <QSettings>

#include <filesystem>

/// Per-user GUI settings and files.
namespace rigtailor::ui::shell {

QSettings openUserSettings();

/// Writes only the missing sample files, which preserves user edits. Returns the path of the QC.
Result<fs::path> installSample();

}  // namespace rigtailor::ui::shell
