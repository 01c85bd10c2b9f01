#include "ui/viewport/HandleGesture.h"

#include "ui/render/GizmoGeometry.h"
#include "ui/viewport/Navigation.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::viewport {
namespace {

using namespace render;

/// Returns the unit screen-space projection of `direction` at `point`, or zero if it points at the camera.
QPointF computeScreenDirection(const View& view, const Vector3f& point, const Vector3f& direction) {
    const auto endPixel = view.projectToPixel(point + direction * 20 * view.computeMetersPerPixel(point));
    const QPointF step = endPixel ? *endPixel - *view.projectToPixel(point) : QPointF();
    return step / std::max(std::hypot(step.x(), step.y()), 1e-6);
}

}  // namespace

HandleGesture::HandleGesture(const Handle& handle, int axis, const View& view, const QPointF& pressPixel)
    : m_view(view), m_center(handle.worldFromHandle.translation()),
      m_axis(getHandleAxes(handle).col(std::max(axis, 0))), m_centerPixel(*view.projectToPixel(m_center)),
      m_pressPixel(pressPixel), m_lastRadial(projectOntoRing(pressPixel)) {
    const Gizmo kind = axis >= 0 || handle.gizmo == Gizmo::Scale ? handle.gizmo : Gizmo::Move;
    m_drag = {.id = handle.id, .kind = kind, .axis = axis};
    m_drag.worldFromStart = m_drag.worldFromHandle = handle.worldFromHandle;
}

void HandleGesture::updateDrag(const QPointF& pixel) {
    if (m_drag.kind == Gizmo::Rotate) {
        updateRotation(pixel);
    } else if (m_drag.kind == Gizmo::Scale) {
        updateScale(pixel);
    } else {
        updateTranslation(pixel);
    }
    m_drag.worldFromHandle.linear() =
        m_drag.rotationInWorld.toRotationMatrix() * m_drag.worldFromStart.linear() * m_drag.scaleInHandle.asDiagonal();
    m_drag.worldFromHandle.translation() = m_center + m_drag.translationInWorld;
}

std::optional<float> HandleGesture::projectOntoAxis(const QPointF& pixel) const {
    const QPointF direction = computeScreenDirection(m_view, m_center, m_axis);
    const qreal offset = QPointF::dotProduct(pixel - m_centerPixel, direction);
    const Ray ray = m_view.computeRay(m_centerPixel + direction * offset);
    const Vector3f normal = m_axis - ray.direction * ray.direction.dot(m_axis);
    const float meters = normal.dot(ray.origin - m_center) / normal.squaredNorm();
    const bool isValid = normal.norm() > 0.02F && m_view.projectToPixel(m_center + meters * m_axis);
    return isValid ? std::optional(meters) : std::nullopt;
}

std::optional<Vector3f> HandleGesture::projectOntoRing(const QPointF& pixel) const {
    const Ray ray = m_view.computeRay(pixel);
    const float distance = m_axis.dot(m_center - ray.origin) / m_axis.dot(ray.direction);
    const Vector3f radial = ray.origin + distance * ray.direction - m_center;
    return distance > 0 && std::isnormal(radial.norm()) ? std::optional(radial.normalized()) : std::nullopt;
}

void HandleGesture::updateTranslation(const QPointF& pixel) {
    if (m_drag.axis < 0) {
        m_drag.translationInWorld = unprojectMovement(m_view, pixel - m_pressPixel, m_center);
    } else if (const auto from = projectOntoAxis(m_pressPixel), to = projectOntoAxis(pixel); from && to) {
        m_drag.translationInWorld = (*to - *from) * m_axis;
    }
}

void HandleGesture::updateRotation(const QPointF& pixel) {
    const Vector3f toViewer = -m_view.computeRay(m_centerPixel).direction;
    if (std::abs(m_axis.dot(toViewer)) < minRingFacing) {
        const QPointF direction = computeScreenDirection(m_view, m_center, m_axis.cross(toViewer).normalized());
        m_drag.angleInRadians =
            static_cast<float>(QPointF::dotProduct(pixel - m_pressPixel, direction)) / gizmoRadiusInPixels;
    } else if (const auto radial = projectOntoRing(pixel)) {
        const Vector3f last = m_lastRadial.value_or(*radial);
        m_drag.angleInRadians += std::atan2(last.cross(*radial).dot(m_axis), last.dot(*radial));
        m_lastRadial = radial;
    }
    m_drag.rotationInWorld = Eigen::AngleAxisf(m_drag.angleInRadians, m_axis);
}

void HandleGesture::updateScale(const QPointF& pixel) {
    constexpr float minScale = 0.01F;
    constexpr float maxScale = 100;
    if (m_drag.axis < 0) {
        const QPointF movement = pixel - m_pressPixel;
        const float log2Scale = static_cast<float>(movement.x() - movement.y()) / gizmoRadiusInPixels;
        m_drag.scaleInHandle.setConstant(std::clamp(std::exp2(log2Scale), minScale, maxScale));
        return;
    }
    const QPointF direction = computeScreenDirection(m_view, m_center, m_axis);
    const qreal pressDistance = std::max(QPointF::dotProduct(m_pressPixel - m_centerPixel, direction), 1.0);
    const auto factor = static_cast<float>(1 + QPointF::dotProduct(pixel - m_pressPixel, direction) / pressDistance);
    m_drag.scaleInHandle[m_drag.axis] = std::clamp(factor, minScale, maxScale);
}

}  // namespace rigtailor::viewport
