#pragma once

#include <QPainter>

namespace rigtailor::render {

/// Returns the padded background rectangle for `text` in the font of `painter`, with its top-left at the origin.
QRectF measureLabel(const QPainter& painter, const QString& text);

void paintLabel(QPainter& painter, const QRectF& rect, const QString& text, const QColor& fill, const QColor& color);

/// Returns black or white, whichever contrasts more with `fill`.
QColor getContrastColor(const QColor& fill);

QColor scaleAlpha(QColor color, float opacity);
QFont scaleFont(QFont font, qreal factor);

inline QColor resolveColor(const QColor& color, const QColor& fallback) {
    return color.isValid() ? color : fallback;
}

}  // namespace rigtailor::render
