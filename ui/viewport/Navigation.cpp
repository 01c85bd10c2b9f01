#include "ui/viewport/Navigation.h"

#include "core/base/Numbers.h"

#include <QRectF>

#include <algorithm>
#include <cmath>

namespace rigtailor::viewport {

Gesture getGesture(Qt::MouseButton button, Qt::KeyboardModifiers modifiers) {
    if (button == Qt::RightButton) {
        return Gesture::Zoom;
    }
    const bool isAltMiddle = button == Qt::MiddleButton && modifiers.testFlag(Qt::AltModifier);
    return modifiers.testFlag(Qt::ShiftModifier) || isAltMiddle ? Gesture::Pan : Gesture::Orbit;
}

Vector3f unprojectMovement(const render::View& view, const QPointF& pixels, const Vector3f& pointInWorld) {
    const Vector3f inView(static_cast<float>(pixels.x()), static_cast<float>(-pixels.y()), 0);
    return view.viewFromWorld().transpose() * inView * view.computeMetersPerPixel(pointInWorld);
}

render::Camera dragCamera(const render::View& view, Gesture gesture, const QPointF& movement) {
    constexpr float radiansPerPixel = toRadians(0.4F);
    constexpr float maxPitch = toRadians(90.0F);
    constexpr float pixelsPerNotch = 30;
    const auto x = static_cast<float>(movement.x());
    const auto y = static_cast<float>(movement.y());
    render::Camera camera = view.camera();
    switch (gesture) {
    case Gesture::Orbit:
        camera.yaw -= x * radiansPerPixel;
        camera.pitch = std::clamp(camera.pitch + y * radiansPerPixel, -maxPitch, maxPitch);
        break;
    case Gesture::Pan:
        camera.target -= unprojectMovement(view, movement, camera.target);
        break;
    case Gesture::Zoom:
        return zoomCamera(view, (x - y) / pixelsPerNotch, QRectF({}, view.size()).center());
    }
    return camera;
}

render::Camera zoomCamera(const render::View& view, float notches, const QPointF& pixel) {
    render::Camera camera = view.camera();
    // At smaller distances, float precision cannot distinguish the eye from the target.
    const float minDistance = std::max(1e-3F * camera.target.norm(), 1e-5F);
    const float distance = std::min(std::max(camera.distance * std::pow(0.85F, notches), minDistance), 1e7F);
    const QPointF offset = pixel - QRectF({}, view.size()).center();
    camera.target += (1 - distance / camera.distance) * unprojectMovement(view, offset, camera.target);
    camera.distance = distance;
    return camera;
}

}  // namespace rigtailor::viewport
