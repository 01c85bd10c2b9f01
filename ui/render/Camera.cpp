#include "ui/render/Camera.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::render {
/// The tangent of half the vertical field of view. A small angle reduces perspective distortion.
constexpr float tanHalfFov = 0.25F;

Eigen::Matrix3f Camera::worldFromView() const {
    return (Eigen::AngleAxisf(yaw, Vector3f::UnitY()) * Eigen::AngleAxisf(-pitch, Vector3f::UnitX())).matrix();
}

float Camera::getVisibleHeight() const {
    return 2 * tanHalfFov * distance;
}

Camera fitCameraToBox(Camera camera, const AlignedBox3f& box, const QSizeF& size) {
    if (box.isEmpty()) {
        return camera;
    }
    // The margins are for the captions at the bottom and the ruler at the side.
    constexpr float heightRatio = 0.84F;
    constexpr float widthRatio = 0.8F;
    const float aspect = size.isEmpty() ? 1.0F : static_cast<float>(size.width() / size.height());
    const Eigen::Matrix3f viewFromWorld = camera.worldFromView().transpose();
    camera.target = box.center();
    float distance = 0;
    for (int index = 0; index < 8; ++index) {
        const auto corner = static_cast<AlignedBox3f::CornerType>(index);
        const Vector3f point = viewFromWorld * (box.corner(corner) - camera.target);
        const float extent = std::max(std::abs(point.y()) / heightRatio, std::abs(point.x()) / (widthRatio * aspect));
        distance = std::max(distance, extent / tanHalfFov + (camera.isOrthographic ? 0 : point.z()));
    }
    if (std::isnormal(distance)) {
        camera.distance = distance;
    }
    return camera;
}

View::View(const Camera& camera, const QSizeF& size, const AlignedBox3f& contents)
    : m_camera(camera), m_size(size.expandedTo({1, 1})), m_viewFromWorld(camera.worldFromView().transpose()),
      m_eye(camera.target + camera.distance * m_viewFromWorld.row(2).transpose()) {
    float extent = 2 * camera.distance + std::abs(camera.target.y());
    if (!contents.isEmpty()) {
        extent = std::max(extent, (contents.center() - camera.target).norm() + contents.diagonal().norm());
    }
    m_nearDepth = camera.isOrthographic ? camera.distance - extent : camera.distance / 25;
    const float farDepth = camera.distance + extent;
    const float depthRange = farDepth - m_nearDepth;

    Eigen::Matrix4f clipFromView = Eigen::Matrix4f::Zero();
    clipFromView(1, 1) = camera.isOrthographic ? 2 / camera.getVisibleHeight() : 1 / tanHalfFov;
    clipFromView(0, 0) = clipFromView(1, 1) * static_cast<float>(m_size.height() / m_size.width());
    if (camera.isOrthographic) {
        clipFromView.row(2) << 0, 0, -2 / depthRange, -(farDepth + m_nearDepth) / depthRange;
        clipFromView(3, 3) = 1;
    } else {
        clipFromView.row(2) << 0, 0, -(farDepth + m_nearDepth) / depthRange, -2 * farDepth * m_nearDepth / depthRange;
        clipFromView(3, 2) = -1;
    }
    Affine3f viewTransform = Affine3f::Identity();
    viewTransform.linear() = m_viewFromWorld;
    viewTransform.translation() = -(m_viewFromWorld * m_eye);
    m_clipFromWorld = clipFromView * viewTransform.matrix();
}

std::optional<QPointF> View::projectToPixel(const Vector3f& pointInWorld) const {
    const Vector4f clip = m_clipFromWorld * pointInWorld.homogeneous();
    if (!clip.allFinite() || computeDepth(pointInWorld) < m_nearDepth) {
        return std::nullopt;
    }
    return QPointF((1 + clip.x() / clip.w()) * m_size.width() / 2, (1 - clip.y() / clip.w()) * m_size.height() / 2);
}

float View::computeDepth(const Vector3f& pointInWorld) const {
    return m_viewFromWorld.row(2).dot(m_eye - pointInWorld);
}

float View::computeMetersPerPixel(const Vector3f& pointInWorld) const {
    const float depth = m_camera.isOrthographic ? m_camera.distance : std::max(computeDepth(pointInWorld), m_nearDepth);
    return 2 * tanHalfFov * depth / static_cast<float>(m_size.height());
}

Ray View::computeRay(const QPointF& pixel) const {
    const Vector3f offsetInView(static_cast<float>(pixel.x() - m_size.width() / 2),
                                static_cast<float>(m_size.height() / 2 - pixel.y()), 0);
    const Vector3f pointOnTargetPlane =
        m_camera.target + m_viewFromWorld.transpose() * offsetInView * computeMetersPerPixel(m_camera.target);
    const Vector3f direction = m_camera.isOrthographic ? Vector3f(-m_viewFromWorld.row(2).transpose())
                                                       : (pointOnTargetPlane - m_eye).normalized();
    return {pointOnTargetPlane - direction * (m_camera.distance - m_nearDepth), direction};
}

}  // namespace rigtailor::render
