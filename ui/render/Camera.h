#pragma once

#include "core/math/Transform.h"

#include <QPointF>
#include <QSizeF>

#include <optional>

namespace rigtailor::render {

/// An orbit camera without roll. With `yaw` and `pitch` 0, it is on the +Z side of `target`.
struct Camera {
    Vector3f target{0, 0.9F, 0};
    float distance = 4.5F;
    float yaw = 0;    ///< Radians, from +Z towards +X.
    float pitch = 0;  ///< Radians above the horizon.
    bool isOrthographic = false;

    /// Returns the rotation whose columns are the right, up and backward axes.
    Eigen::Matrix3f worldFromView() const;

    /// Returns the view height at `target` in meters, for both projections.
    float getVisibleHeight() const;
};

/// Moves `camera` without rotating it, so that the world-space `box` fills `size`. An empty box has no effect.
Camera fitCameraToBox(Camera camera, const AlignedBox3f& box, const QSizeF& size);

struct Ray {
    Vector3f origin;
    Vector3f direction;  ///< Unit length.

    bool operator==(const Ray&) const = default;
};

/// A camera's projection onto a viewport. Pixel coordinates are device-independent.
class View {
public:
    /// The depth range encloses the world-space `contents` and the floor.
    View(const Camera& camera, const QSizeF& size, const AlignedBox3f& contents);

    const Camera& camera() const { return m_camera; }
    const Vector3f& eyeInWorld() const { return m_eye; }
    const QSizeF& size() const { return m_size; }
    const Eigen::Matrix3f& viewFromWorld() const { return m_viewFromWorld; }
    const Eigen::Matrix4f& clipFromWorld() const { return m_clipFromWorld; }

    /// Returns `std::nullopt` if `pointInWorld` is behind the near plane or not finite.
    std::optional<QPointF> projectToPixel(const Vector3f& pointInWorld) const;
    float computeDepth(const Vector3f& pointInWorld) const;
    float computeMetersPerPixel(const Vector3f& pointInWorld) const;
    Ray computeRay(const QPointF& pixel) const;

private:
    Camera m_camera;
    QSizeF m_size;
    Eigen::Matrix3f m_viewFromWorld;
    Vector3f m_eye;
    Eigen::Matrix4f m_clipFromWorld;
    float m_nearDepth = 0;
};

}  // namespace rigtailor::render
