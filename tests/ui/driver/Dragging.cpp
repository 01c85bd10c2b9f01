#include "core/base/Numbers.h"
#include "tests/ui/driver/WindowDriver.h"
#include "ui/render/GizmoGeometry.h"
#include "ui/widgets/TimelineLanes.h"

#include <QMouseEvent>

namespace rigtailor::test {
namespace {

using namespace render;

constexpr int dragStepCount = 12;

/// Sends the event directly, because QTest rounds positions to integer pixels.
void sendMouseEvent(QWidget& widget, QEvent::Type type, const QPointF& pixel, Qt::KeyboardModifiers modifiers = {}) {
    QMouseEvent event(type, pixel, widget.mapToGlobal(pixel), type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                      type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::LeftButton, modifiers);
    QCoreApplication::sendEvent(&widget, &event);
}

Handle findHandle(const viewport::Viewport& viewport, const QString& id) {
    const auto found = std::ranges::find(viewport.drawList().handles, id, &Handle::id);
    requireTrue(found != viewport.drawList().handles.end(), "The viewport has no handle " + id);
    return *found;
}

QPointF projectToPixel(const viewport::Viewport& viewport, const Vector3f& pointInWorld) {
    const auto pixel = viewport.projectToPixel(pointInWorld);
    requireTrue(pixel.has_value(), "The point is behind the camera");
    return *pixel;
}

bool hitsHandlePart(const viewport::Viewport& viewport, const QPointF& pixel, const HandlePart& part) {
    return viewport.rect().contains(pixel.toPoint()) &&
           pickHandlePart(viewport.drawList().handles, viewport.view(), pixel) == part;
}

QPointF findUnoccludedPixel(const viewport::Viewport& viewport, const Handle& handle) {
    const QPointF center = projectToPixel(viewport, handle.worldFromHandle.translation());
    for (const QPointF direction : {QPointF(), QPointF(-1, 0), QPointF(0, 1), QPointF(1, 0), QPointF(0, -1)}) {
        const QPointF pixel = center + direction * handle.radiusInPixels;
        if (hitsHandlePart(viewport, pixel, {handle.id})) {
            return pixel;
        }
    }
    throw std::runtime_error("The handle " + handle.id.toStdString() + " is off screen or occluded");
}

/// Returns the offset from the origin of `handle` to an unoccluded point on the arm or ring of `axis`.
Vector3f findUnoccludedGizmoOffset(const viewport::Viewport& viewport, const Handle& handle, int axis) {
    const Vector3f center = handle.worldFromHandle.translation();
    const Vector3f direction = getHandleAxes(handle).col(axis);
    const float radius = gizmoRadiusInPixels * viewport.view().computeMetersPerPixel(center);
    const Vector3f viewDirection = -viewport.view().computeRay(projectToPixel(viewport, center)).direction;
    const Vector3f inPlane = viewDirection - direction * direction.dot(viewDirection);
    const Vector3f nearest = inPlane.norm() > 0.01F ? inPlane.normalized() : direction.unitOrthogonal();
    for (int attempt = 0; attempt < 36; ++attempt) {
        const auto count = static_cast<float>(attempt);
        Vector3f offset = radius * (1 - count / 50) * direction;
        if (handle.gizmo == Gizmo::Rotate) {
            offset = radius * (Eigen::AngleAxisf(toRadians(10 * count), direction) * nearest);
        }
        if (hitsHandlePart(viewport, projectToPixel(viewport, center + offset), {handle.id, axis})) {
            return offset;
        }
    }
    throw std::runtime_error("The requested axis of " + handle.id.toStdString() + " is hidden or occluded");
}

}  // namespace

void WindowDriver::dragAlongPath(QWidget& widget, const QPolygonF& pixels, DragEnd end,
                                 Qt::KeyboardModifiers modifiers) {
    requireTrue(widget.isVisible() && widget.isEnabled(), "The widget to drag is hidden or disabled");
    m_draggedWidget = &widget;
    m_pointerPosition = pixels.back();
    sendMouseEvent(widget, QEvent::MouseButtonPress, pixels.front(), modifiers);
    for (const QPointF& pixel : pixels.mid(1)) {
        sendMouseEvent(widget, QEvent::MouseMove, pixel, modifiers);
    }
    endDrag(end);
}

void WindowDriver::endDrag(DragEnd end) {
    if (end == DragEnd::Escape) {
        QTest::keyClick(m_draggedWidget, Qt::Key_Escape);
    }
    if (end != DragEnd::Hold) {
        sendMouseEvent(*m_draggedWidget, QEvent::MouseButtonRelease, m_pointerPosition);
    }
    waitUntilIdle();
}

void WindowDriver::dragSlider(const char* name, double fraction, DragEnd end) {
    auto& slider = find<QSlider>(name);
    const auto computePixel = [&](double position) {
        return QPointF(6 + position * (slider.width() - 12), slider.height() / 2.0);
    };
    const double start = static_cast<double>(slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum());
    dragAlongPath(slider,
                  QPolygonF({computePixel(start), computePixel((start + fraction) / 2), computePixel(fraction)}), end);
}

void WindowDriver::clickTimelineAnnotation(const QString& id) {
    auto& lanes = find<ui::widgets::TimelineLanes>("timelineLanes");
    const std::vector<ui::widgets::TimelineLanes::Target> targets = lanes.getTargets();
    const auto found = std::ranges::find(targets, id, &ui::widgets::TimelineLanes::Target::id);
    requireTrue(found != targets.end(), "The timeline has no marker or peak " + id);
    dragAlongPath(lanes, QPolygonF(QList{found->pixel}), DragEnd::Release);
}

void WindowDriver::clickHandle(const QString& id) {
    const QPointF pixel = findUnoccludedPixel(viewport(), findHandle(viewport(), id));
    dragAlongPath(viewport(), QPolygonF(QList{pixel}), DragEnd::Release);
}

void WindowDriver::dragHandle(const QString& id, const Vector3f& translationInWorld, DragEnd end) {
    const Handle handle = findHandle(viewport(), id);
    const Vector3f start = handle.worldFromHandle.translation();
    const QPointF pressPosition = findUnoccludedPixel(viewport(), handle);
    const QPointF movement = projectToPixel(viewport(), start + translationInWorld) - projectToPixel(viewport(), start);
    dragAlongPath(viewport(), QPolygonF({pressPosition, pressPosition + movement / 2, pressPosition + movement}), end);
}

void WindowDriver::dragGizmo(const QString& id, int axis, float amount, DragEnd end) {
    const Handle handle = findHandle(viewport(), id);
    const Vector3f center = handle.worldFromHandle.translation();
    const Vector3f direction = getHandleAxes(handle).col(axis);
    const Vector3f offset = findUnoccludedGizmoOffset(viewport(), handle, axis);
    const QPointF centerPixel = projectToPixel(viewport(), center);
    const QPointF pressPosition = projectToPixel(viewport(), center + offset);
    const Vector3f viewDirection = -viewport().view().computeRay(centerPixel).direction;
    QPolygonF pixels;
    for (int step = 0; step <= dragStepCount; ++step) {
        const float fraction = static_cast<float>(step) / dragStepCount;
        const float radians = fraction * toRadians(amount);
        if (handle.gizmo == Gizmo::Move) {
            pixels << projectToPixel(viewport(), center + offset + fraction * amount * direction);
        } else if (handle.gizmo == Gizmo::Scale) {
            pixels << pressPosition + (pressPosition - centerPixel) * fraction * (amount - 1);
        } else if (std::abs(direction.dot(viewDirection)) < minRingFacing) {
            const Vector3f tangent = direction.cross(viewDirection).normalized() * offset.norm();
            pixels << pressPosition + radians * (projectToPixel(viewport(), center + tangent) - centerPixel);
        } else {
            pixels << projectToPixel(viewport(), center + Eigen::AngleAxisf(radians, direction) * offset);
        }
    }
    dragAlongPath(viewport(), pixels, end);
}

void WindowDriver::paintStroke(const std::vector<Vector3f>& pointsInWorld, DragEnd end,
                               Qt::KeyboardModifiers modifiers) {
    QPolygonF pixels;
    for (const Vector3f& point : pointsInWorld) {
        pixels << projectToPixel(viewport(), point);
    }
    dragAlongPath(viewport(), pixels, end, modifiers);
}

}  // namespace rigtailor::test
