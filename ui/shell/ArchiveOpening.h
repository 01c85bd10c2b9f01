#pragma once

#include "ui/session/EditorContext.h"

class QWidget;

namespace rigtailor::ui::shell {

/// Indexes the VPK or GMA at `path` in the background, and calls `openModel` with the path of a model inside it: its
/// only model, or the one that the user selects.
void openArchiveModel(EditorContext& context, QWidget& window, const QString& path,
                      const std::function<void(const QString& modelPath)>& openModel);

}  // namespace rigtailor::ui::shell
