#include "ui/render/LabelPainting.h"

namespace rigtailor::render {

QRectF measureLabel(const QPainter& painter, const QString& text) {
    const QSizeF size = QSizeF(painter.fontMetrics().size(0, text)) + QSizeF(12, 4);
    return {0, 0, std::max(size.width(), size.height()), size.height()};
}

void paintLabel(QPainter& painter, const QRectF& rect, const QString& text, const QColor& fill, const QColor& color) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect, 5, 5);
    painter.setPen(color);
    painter.drawText(rect, Qt::AlignCenter, text);
}

QColor getContrastColor(const QColor& fill) {
    return qGray(fill.rgb()) > 130 ? QColor(0x14, 0x15, 0x18) : QColor(Qt::white);
}

QColor scaleAlpha(QColor color, float opacity) {
    color.setAlphaF(color.alphaF() * opacity);
    return color;
}

QFont scaleFont(QFont font, qreal factor) {
    font.setPointSizeF(font.pointSizeF() * factor);
    return font;
}

}  // namespace rigtailor::render
