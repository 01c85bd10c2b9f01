#pragma once

#include "ui/session/TimelineContent.h"

#include <QWidget>

namespace rigtailor::ui::widgets {

/// Draws a workspace's curves, spans and markers, aligned with the ruler below. Hidden if there are none.
class TimelineLanes : public QWidget {
    Q_OBJECT
public:
    TimelineLanes();

    void setAnnotations(TimelineAnnotations annotations);
    void setTime(float seconds, float duration);

    /// A clickable marker or curve peak.
    struct Target {
        QString id;
        float seconds = 0;
        QPointF pixel;
        QString toolTip;
    };
    std::vector<Target> getTargets() const;

signals:
    void scrubbed(float seconds);
    /// Emitted after `scrubbed` has been emitted with the target's time.
    void targetClicked(const QString& id);
    /// Dragging a key marker emits `keyMoved` repeatedly, then `keyReleased` once.
    void keyMoved(const QString& id, float seconds);
    void keyReleased(bool isCommitted);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    static constexpr int laneHeight = 20;

    struct DraggedKey {
        QString id;
        double startPixel = 0;
        bool hasMoved = false;
    };

    void releaseKey(bool isCommitted);
    float toSeconds(double pixel) const;
    int getCurvesHeight() const { return m_annotations.curves.empty() && m_annotations.caption.isEmpty() ? 0 : 72; }
    int getMarkersTop() const { return getCurvesHeight() + (m_annotations.spans.empty() ? 0 : laneHeight); }
    double toPixelX(float seconds) const;
    /// Returns the transform from (normalized clip time, curve value) to pixels.
    QTransform computeCurveTransform() const;
    std::optional<Target> findTarget(const QPointF& pixel) const;
    void paintCurves(QPainter& painter) const;
    void paintSpans(QPainter& painter) const;
    void paintMarkers(QPainter& painter) const;

    TimelineAnnotations m_annotations;
    float m_seconds = 0;
    float m_duration = 0;
    bool m_isScrubbing = false;
    std::optional<DraggedKey> m_draggedKey;
};

}  // namespace rigtailor::ui::widgets
