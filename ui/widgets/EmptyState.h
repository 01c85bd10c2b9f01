#pragma once

#include "ui/session/EditorContext.h"
#include "ui/widgets/Icons.h"

#include <QWidget>

namespace rigtailor::ui::widgets {

/// Creates the placeholder for a workspace without input, with `text` and the Open and sample buttons.
QWidget* createEmptyState(EditorContext& context, IconId iconId, const QString& heading, const QString& text);

}  // namespace rigtailor::ui::widgets
