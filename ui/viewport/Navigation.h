#pragma once

#include "ui/render/Camera.h"

namespace rigtailor::viewport {

enum class Gesture { Orbit, Pan, Zoom };

/// Maps `button` and `modifiers` to a gesture, supporting the Blender, Maya and single-button conventions.
Gesture getGesture(Qt::MouseButton button, Qt::KeyboardModifiers modifiers);

/// Converts `pixels` to a world-space translation in the view plane, at the depth of `pointInWorld`.
Vector3f unprojectMovement(const render::View& view, const QPointF& pixels, const Vector3f& pointInWorld);

/// Returns the camera after a pointer `movement` in pixels.
render::Camera dragCamera(const render::View& view, Gesture gesture, const QPointF& movement);

/// Returns the camera zoomed by wheel `notches` (positive zooms in), keeping the point at `pixel` fixed.
render::Camera zoomCamera(const render::View& view, float notches, const QPointF& pixel);

}  // namespace rigtailor::viewport
