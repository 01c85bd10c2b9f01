#pragma once

#include "core/base/Diagnostic.h"

#include <QColor>

namespace rigtailor::ui::widgets {

enum class Theme { Dark, Light };

struct ThemeColors {
    QColor frame;  ///< Menu bar, status bar and splitter background.
    QColor panel;
    QColor base;     ///< List and text field background.
    QColor control;  ///< Button background.
    QColor hover;
    QColor line;
    QColor text;
    QColor secondaryText;
    QColor accent;
    QColor selection;  ///< Selected row background; the text color is unchanged.
    QColor success;
    QColor warning;
    QColor error;

    QColor getSeverityColor(Severity severity) const;
};

/// Derives the theme from the application palette. Call it at paint time, so that a theme change only needs a repaint.
Theme getCurrentTheme();
ThemeColors getThemeColors(Theme theme = getCurrentTheme());

}  // namespace rigtailor::ui::widgets
