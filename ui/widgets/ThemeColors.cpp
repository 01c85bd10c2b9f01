#include "ui/widgets/ThemeColors.h"

#include <QGuiApplication>
#include <QPalette>

namespace rigtailor::ui::widgets {

QColor ThemeColors::getSeverityColor(Severity severity) const {
    return severity == Severity::Error ? error : severity == Severity::Warning ? warning : accent;
}

ThemeColors getThemeColors(Theme theme) {
    if (theme == Theme::Dark) {
        return {.frame = 0x19191b,
                .panel = 0x2a2a2d,
                .base = 0x202022,
                .control = 0x3e3e43,
                .hover = 0x4c4c52,
                .line = 0x414146,
                .text = 0xe4e4e6,
                .secondaryText = 0x9d9da4,
                .accent = 0x3b7ddd,
                .selection = 0x2f4d78,
                .success = 0x5cc279,
                .warning = 0xe8b440,
                .error = 0xf26d66};
    }
    return {.frame = 0xdadade,
            .panel = 0xf1f1f3,
            .base = 0xffffff,
            .control = 0xdfdfe4,
            .hover = 0xcfcfd6,
            .line = 0xcbcbd1,
            .text = 0x1e1e22,
            .secondaryText = 0x64646c,
            .accent = 0x2569cf,
            .selection = 0xc9ddf9,
            .success = 0x1e8543,
            .warning = 0xb47400,
            .error = 0xcb3129};
}

Theme getCurrentTheme() {
    return QGuiApplication::palette().window().color().lightness() < 128 ? Theme::Dark : Theme::Light;
}

}  // namespace rigtailor::ui::widgets
