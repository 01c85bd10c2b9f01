#include "ui/widgets/Scrubber.h"

#include "ui/render/LabelPainting.h"
#include "ui/widgets/ThemeColors.h"

#include <QMouseEvent>

namespace rigtailor::ui::widgets {
namespace {

/// Returns the smallest of 1, 5, 10, 50, ... frames that spans at least `pixels`.
int computeTickInterval(double pixels, double pixelsPerFrame) {
    int frames = 1;
    for (bool isFive = true; frames * pixelsPerFrame < pixels && frames < 100'000'000; isFive = !isFive) {
        frames *= isFive ? 5 : 2;
    }
    return frames;
}

}  // namespace

void paintTimelineBackground(QPainter& painter, const QRect& area) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(getThemeColors().base);
    painter.drawRoundedRect(area, 4, 4);
}

Scrubber::Scrubber() {
    setObjectName("scrubber");
    setAccessibleName(tr("Frame"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void Scrubber::setFrame(int frame, int frameCount) {
    m_frame = frame;
    m_frameCount = frameCount;
    update();
}

void Scrubber::paintEvent(QPaintEvent* /*event*/) {
    const ThemeColors colors = getThemeColors();
    QPainter painter(this);
    paintTimelineBackground(painter, rect());
    painter.setPen(colors.secondaryText);
    if (m_frameCount == 0) {
        painter.drawText(rect(), Qt::AlignCenter, tr("Select a clip, or press Space to play"));
        return;
    }
    painter.setFont(render::scaleFont(font(), 0.85));
    const auto getFrameX = [this](int frame) { return std::round(rulerInset + frame * getPixelsPerFrame()); };
    const auto getLabelRect = [&](int frame) {
        const double extent = painter.fontMetrics().horizontalAdvance(QString::number(frame)) + 10;
        return QRectF(std::max(std::min(getFrameX(frame) + 0.5 - extent / 2, width() - extent), 0.0), 1, extent, 17);
    };
    const QRectF playhead = getLabelRect(m_frame);
    const int labelInterval = computeTickInterval(44, getPixelsPerFrame());
    for (int frame = 0; frame < m_frameCount; frame += computeTickInterval(6, getPixelsPerFrame())) {
        const int length = frame % labelInterval == 0 ? 9 : 4;
        painter.fillRect(QRectF(getFrameX(frame), height() - length, 1, length),
                         render::scaleAlpha(colors.secondaryText, 0.5F));
        if (frame % labelInterval == 0 && !getLabelRect(frame).adjusted(4, 0, -4, 0).intersects(playhead)) {
            painter.drawText(getLabelRect(frame), Qt::AlignCenter, QString::number(frame));
        }
    }
    const double playheadX = getFrameX(m_frame);
    painter.fillRect(QRectF(rulerInset, 0, playheadX - rulerInset, height()), render::scaleAlpha(colors.accent, 0.16F));
    painter.fillRect(QRectF(playheadX - 0.5, 0, 2, height()), colors.accent);
    const QColor textColor = render::getContrastColor(colors.accent);
    render::paintLabel(painter, playhead, QString::number(m_frame), colors.accent, textColor);
}

void Scrubber::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        const int frame = qRound((event->position().x() - rulerInset) / getPixelsPerFrame());
        emit scrubbed(std::clamp(frame, 0, std::max(0, m_frameCount - 1)));
    }
}

}  // namespace rigtailor::ui::widgets
