#include "ui/widgets/TimelineLanes.h"

#include "ui/render/LabelPainting.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Scrubber.h"
#include "ui/widgets/ThemeColors.h"

#include <QMouseEvent>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace rigtailor::ui::widgets {
namespace {

/// Returns (normalized clip time, value) for sample `index`.
QPointF getCurvePoint(const TimelineCurve& curve, size_t index) {
    return {static_cast<double>(index) / std::max(static_cast<double>(curve.values.size()) - 1, 1.0),
            curve.values[index]};
}

bool isPeakOnCurve(const TimelinePeak& peak, const TimelineCurve& curve) {
    return peak.index >= 0 && peak.index < std::ssize(curve.values) && std::isfinite(curve.values[peak.index]);
}

QPainterPath buildCurvePath(const TimelineCurve& curve, const QTransform& toPixels) {
    QPainterPath path;
    for (size_t index = 0; index < curve.values.size(); ++index) {
        if (!std::isfinite(curve.values[index])) {
            continue;
        }
        const QPointF pixel = toPixels.map(getCurvePoint(curve, index));
        if (index == 0 || !std::isfinite(curve.values[index - 1])) {
            path.moveTo(pixel - QPointF(0.5, 0));  // Makes an isolated sample visible.
        }
        path.lineTo(pixel);
    }
    return path;
}

}  // namespace

TimelineLanes::TimelineLanes() {
    setObjectName("timelineLanes");
    setAccessibleName(tr("Curves and markers"));
    setMouseTracking(true);
    hide();
}

void TimelineLanes::setAnnotations(TimelineAnnotations annotations) {
    m_annotations = std::move(annotations);
    std::ranges::stable_sort(m_annotations.markers, {}, &TimelineMarker::seconds);
    const int requiredHeight = getMarkersTop() + (m_annotations.markers.empty() ? 0 : laneHeight);
    setFixedHeight(requiredHeight);
    setVisible(requiredHeight > 0);
    update();
}

void TimelineLanes::setTime(float seconds, float duration) {
    m_seconds = seconds;
    m_duration = duration;
    update();
}

std::vector<TimelineLanes::Target> TimelineLanes::getTargets() const {
    std::vector<Target> targets;
    targets.reserve(m_annotations.markers.size());
    for (const TimelineMarker& marker : m_annotations.markers) {
        targets.push_back(
            {marker.id, marker.seconds, {toPixelX(marker.seconds), getMarkersTop() + laneHeight / 2.0}, marker.name});
    }
    const QTransform toPixels = computeCurveTransform();
    for (const TimelineCurve& curve : m_annotations.curves) {
        for (const TimelinePeak& peak : curve.peaks) {
            if (isPeakOnCurve(peak, curve)) {
                const QPointF point = getCurvePoint(curve, peak.index);
                const float seconds = static_cast<float>(point.x()) * m_duration;
                targets.push_back({peak.id, seconds, toPixels.map(point), peak.toolTip});
            }
        }
    }
    return targets;
}

double TimelineLanes::toPixelX(float seconds) const {
    return rulerInset + (m_duration > 0 ? seconds / m_duration : 0) * (width() - 2 * rulerInset);
}

float TimelineLanes::toSeconds(double pixel) const {
    return m_duration * static_cast<float>(std::clamp((pixel - rulerInset) / (width() - 2 * rulerInset), 0.0, 1.0));
}

QTransform TimelineLanes::computeCurveTransform() const {
    float minValue = 0;
    float maxValue = m_annotations.limit.value_or(0);
    for (const TimelineCurve& curve : m_annotations.curves) {
        for (const float value : curve.values) {
            minValue = std::isfinite(value) ? std::min(minValue, value) : minValue;
            maxValue = std::isfinite(value) ? std::max(maxValue, value) : maxValue;
        }
    }
    const double top = m_annotations.caption.isEmpty() ? 6 : laneHeight + 2;
    const double bottom = getCurvesHeight() - 6;
    return QTransform::fromTranslate(rulerInset, bottom)
        .scale(width() - 2 * rulerInset, (top - bottom) / std::max(maxValue - minValue, 1e-4F))
        .translate(0, -minValue);
}

std::optional<TimelineLanes::Target> TimelineLanes::findTarget(const QPointF& pixel) const {
    std::optional<Target> nearest;
    double minDistance = 8;
    for (const Target& target : getTargets()) {
        if (const double distance = QLineF(pixel, target.pixel).length(); distance < minDistance) {
            nearest = target;
            minDistance = distance;
        }
    }
    return nearest;
}

void TimelineLanes::paintEvent(QPaintEvent* /*event*/) {
    const ThemeColors colors = getThemeColors();
    QPainter painter(this);
    paintTimelineBackground(painter, rect());
    painter.setFont(render::scaleFont(font(), 0.85));
    painter.fillRect(QRectF(toPixelX(m_seconds), 0, 1, height()), colors.accent);
    if (getCurvesHeight() > 0) {
        paintCurves(painter);
    }
    paintSpans(painter);
    paintMarkers(painter);
}

void TimelineLanes::paintCurves(QPainter& painter) const {
    const ThemeColors colors = getThemeColors();
    const QTransform toPixels = computeCurveTransform();
    painter.setPen(colors.secondaryText);
    painter.drawText(QRectF(rulerInset + 6, 0, width() - 2 * rulerInset, laneHeight), Qt::AlignVCenter,
                     m_annotations.caption);
    if (m_annotations.limit) {
        painter.setPen(QPen(colors.warning, 1, Qt::DashLine));
        painter.drawLine(toPixels.map(QLineF(0, *m_annotations.limit, 1, *m_annotations.limit)));
    }
    for (const TimelineCurve& curve : m_annotations.curves) {
        const QColor color = render::resolveColor(curve.color, colors.text);
        const QPen pen = curve.isDotted ? QPen(color, 1, Qt::DotLine) : QPen(color, 1.4);
        painter.strokePath(buildCurvePath(curve, toPixels), pen);
        painter.setPen(QPen(colors.base, 1));
        painter.setBrush(color);
        for (const TimelinePeak& peak : curve.peaks) {
            if (isPeakOnCurve(peak, curve)) {
                painter.drawEllipse(toPixels.map(getCurvePoint(curve, peak.index)), 4, 4);
            }
        }
    }
}

void TimelineLanes::paintSpans(QPainter& painter) const {
    const ThemeColors colors = getThemeColors();
    for (const TimelineSpan& span : m_annotations.spans) {
        const double left = toPixelX(span.startSeconds);
        const double right = toPixelX(span.endSeconds);
        const QRectF bar = QRectF(left, getCurvesHeight() + 2, std::max(right - left, 2.0), laneHeight - 4) & rect();
        const QString name = painter.fontMetrics().elidedText(span.name, Qt::ElideRight, qRound(bar.width()) - 6);
        render::paintLabel(painter, bar, name,
                           render::scaleAlpha(render::resolveColor(span.color, colors.accent), 0.45F), colors.text);
    }
}

void TimelineLanes::paintMarkers(QPainter& painter) const {
    const ThemeColors colors = getThemeColors();
    const QPolygonF key({{0, -5.5}, {5.5, 0}, {0, 5.5}, {-5.5, 0}});
    const QPolygonF flag({{-1, 7}, {-1, -7}, {7, -3}, {1, 1}, {1, 7}});
    for (size_t index = 0; index < m_annotations.markers.size(); ++index) {
        const TimelineMarker& marker = m_annotations.markers[index];
        const QPointF center(toPixelX(marker.seconds), getMarkersTop() + laneHeight / 2.0);
        painter.setPen(Qt::NoPen);
        painter.setBrush(render::resolveColor(marker.color, colors.warning));
        painter.drawPolygon((marker.shape == MarkerShape::Key ? key : flag).translated(center));
        const double end =
            index + 1 < m_annotations.markers.size() ? toPixelX(m_annotations.markers[index + 1].seconds) - 7 : width();
        const QRectF labelRect(center.x() + 9, getMarkersTop(), end - center.x() - 9, laneHeight);
        if (labelRect.width() > 20) {
            painter.setPen(colors.text);
            painter.drawText(labelRect, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(marker.name, Qt::ElideRight, qRound(labelRect.width())));
        }
    }
}

bool TimelineLanes::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (m_draggedKey && (type == QEvent::ShortcutOverride || type == QEvent::KeyPress)) {
        if (type == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
            releaseKey(false);
        }
        event->accept();
        return true;
    }
    if (type == QEvent::MouseButtonRelease || type == QEvent::FocusOut) {
        releaseKey(type == QEvent::MouseButtonRelease);
    }
    return QWidget::event(event);
}

void TimelineLanes::releaseKey(bool isCommitted) {
    if (const std::optional<DraggedKey> key = std::exchange(m_draggedKey, std::nullopt); key && key->hasMoved) {
        emit keyReleased(isCommitted);
    }
}

void TimelineLanes::mousePressEvent(QMouseEvent* event) {
    releaseKey(false);
    const std::optional<Target> target = findTarget(event->position());
    m_isScrubbing = !target;
    if (target && event->button() == Qt::LeftButton) {
        const auto marker = std::ranges::find(m_annotations.markers, target->id, &TimelineMarker::id);
        if (marker != m_annotations.markers.end() && marker->shape == MarkerShape::Key) {
            setFocus();  // Required to receive Escape.
            m_draggedKey = DraggedKey{target->id, event->position().x()};
        }
        emit scrubbed(target->seconds);
        emit targetClicked(target->id);
    } else {
        mouseMoveEvent(event);
    }
}

void TimelineLanes::mouseMoveEvent(QMouseEvent* event) {
    const double pixel = event->position().x();
    if (m_draggedKey) {
        // The drag threshold prevents pointer jitter during a click from moving the key.
        m_draggedKey->hasMoved = m_draggedKey->hasMoved || std::abs(pixel - m_draggedKey->startPixel) > 4;
        if (m_draggedKey->hasMoved) {
            emit keyMoved(m_draggedKey->id, toSeconds(pixel));
        }
        return;
    }
    if (m_isScrubbing && event->buttons().testFlag(Qt::LeftButton)) {
        emit scrubbed(toSeconds(pixel));
        return;
    }
    const std::optional<Target> target = findTarget(event->position());
    setCursor(target ? Qt::PointingHandCursor : Qt::ArrowCursor);
    setToolTip(escapeToolTip(target ? target->toolTip : QString()));
}

}  // namespace rigtailor::ui::widgets
