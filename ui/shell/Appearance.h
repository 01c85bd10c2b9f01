#pragma once

#include "ui/widgets/ThemeColors.h"

#include <QIcon>

namespace rigtailor::ui::shell {

/// Sets the application's style, palette and style sheet for `theme`.
void applyTheme(widgets::Theme theme);

QIcon loadApplicationIcon();

}  // namespace rigtailor::ui::shell
