#pragma once

#include "core/base/FilePlan.h"

class QWidget;

namespace rigtailor::live {

/// The delay after the last job, because a layout update takes several event loop iterations.
inline constexpr int layoutDelayMs = 100;

/// Writes a screenshot of `window` to `path` in PNG format.
Result<WrittenFile> saveWindowScreenshot(QWidget& window, const fs::path& path);

}  // namespace rigtailor::live
