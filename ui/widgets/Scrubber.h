#pragma once

#include <QWidget>

namespace rigtailor::ui::widgets {

/// The margin between the ruler's edges and its first and last frames, in pixels.
inline constexpr double rulerInset = 10;

void paintTimelineBackground(QPainter& painter, const QRect& area);

/// A frame ruler with a draggable playhead.
class Scrubber : public QWidget {
    Q_OBJECT
public:
    Scrubber();

    /// Moves the playhead to `frame`. A `frameCount` of 0 displays an empty ruler.
    void setFrame(int frame, int frameCount);

    QSize sizeHint() const override { return {120, 28}; }
    QSize minimumSizeHint() const override { return sizeHint(); }

signals:
    void scrubbed(int frame);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    double getPixelsPerFrame() const { return (width() - 2 * rulerInset) / std::max(1, m_frameCount - 1); }

    int m_frame = 0;
    int m_frameCount = 0;
};

}  // namespace rigtailor::ui::widgets
