#pragma once

#include <QSlider>

namespace rigtailor::ui::widgets {

/// Emits `previewed` during a drag and `committed` once on release; Escape cancels. A press anywhere starts a drag.
/// Programmatic changes emit none of these signals.
class DragSlider : public QSlider {
    Q_OBJECT
public:
    explicit DragSlider(int stepCount);

signals:
    void previewed(int step);
    void committed(int step);
    void cancelled();

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    double getPixelsPerStep() const;
    void finishDrag(bool isCancelled);

    int m_startStep = 0;
    double m_startPixel = 0;  ///< The x coordinate that corresponds to `m_startStep`.
    bool m_hasPreviewed = false;
};

}  // namespace rigtailor::ui::widgets
