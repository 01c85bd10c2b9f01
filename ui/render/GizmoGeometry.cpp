#include "ui/render/GizmoGeometry.h"

#include "core/base/Numbers.h"

#include <QLineF>

#include <algorithm>

namespace rigtailor::render {
namespace {

QPolygonF projectAxisHandle(const Vector3f& center, const Vector3f& arm, const View& view) {
    constexpr qreal insetInPixels = 13;
    const auto from = view.projectToPixel(center);
    const auto to = view.projectToPixel(center + arm);
    if (!from || !to || QLineF(*from, *to).length() < 1.3 * insetInPixels) {
        return {};
    }
    const QLineF line(*from, *to);
    return QPolygonF({line.pointAt(insetInPixels / line.length()), *to});
}

QPolygonF projectRing(const Vector3f& center, const Vector3f& axis, float radius, const View& view) {
    constexpr int steps = 24;
    const Vector3f toViewer = -view.computeRay(*view.projectToPixel(center)).direction;
    const bool facesViewer = std::abs(axis.dot(toViewer)) > 0.9F;
    const Vector3f nearest = facesViewer ? axis.unitOrthogonal() : (toViewer - axis * axis.dot(toViewer)).normalized();
    const float halfArc = toRadians(facesViewer ? 180.0F : 105.0F);
    QPolygonF pixels;
    for (int step = -steps; step <= steps; ++step) {
        const Eigen::AngleAxisf rotation(halfArc * static_cast<float>(step) / steps, axis);
        if (const auto pixel = view.projectToPixel(center + radius * (rotation * nearest))) {
            pixels << *pixel;
        }
    }
    return pixels;
}

qreal computeAxisDistance(const GizmoAxis& gizmoAxis, const QPointF& pixel) {
    qreal minDistance = std::numeric_limits<qreal>::infinity();
    for (qsizetype end = 1; end < gizmoAxis.pixels.size(); ++end) {
        const QLineF line(gizmoAxis.pixels[end - 1], gizmoAxis.pixels[end]);
        minDistance = std::min(minDistance, QLineF(pixel, line.pointAt(findClosestParameter(line, pixel))).length());
    }
    return minDistance;
}

}  // namespace

Eigen::Matrix3f getHandleAxes(const Handle& handle) {
    const Eigen::Matrix3f axes = handle.worldFromHandle.linear().colwise().normalized();
    return axes.allFinite() && std::abs(axes.determinant()) > 1e-3F ? axes : Eigen::Matrix3f::Identity().eval();
}

std::vector<GizmoAxis> projectGizmoAxes(const Handle& handle, const View& view) {
    const Vector3f center = handle.worldFromHandle.translation();
    if (handle.gizmo == Gizmo::None || !view.projectToPixel(center)) {
        return {};
    }
    const float radius = gizmoRadiusInPixels * view.computeMetersPerPixel(center);
    const Eigen::Matrix3f axes = getHandleAxes(handle);
    std::vector<GizmoAxis> projectedAxes;
    for (int axis = 0; axis < 3; ++axis) {
        GizmoAxis gizmoAxis{axis, handle.gizmo == Gizmo::Rotate
                                      ? projectRing(center, axes.col(axis), radius, view)
                                      : projectAxisHandle(center, radius * axes.col(axis), view)};
        if (handle.gizmoAxes[axis] && gizmoAxis.pixels.size() > 1) {
            projectedAxes.push_back(std::move(gizmoAxis));
        }
    }
    return projectedAxes;
}

std::optional<HandlePart> pickHandlePart(const std::vector<Handle>& handles, const View& view, const QPointF& pixel) {
    std::optional<HandlePart> best;
    qreal minDistance = 7;
    const auto updateClosest = [&](const Handle& handle, int axis, qreal hitDistance) {
        if (hitDistance <= minDistance) {
            minDistance = hitDistance;
            best = HandlePart{handle.id, axis};
        }
    };
    for (const Handle& handle : handles) {
        if (const auto center = view.projectToPixel(handle.worldFromHandle.translation())) {
            // A ring is picked by its outline, so that a smaller concentric handle remains pickable.
            const qreal offset = QLineF(*center, pixel).length() - handle.radiusInPixels;
            const qreal score = handle.shape == HandleShape::Ring ? std::abs(offset) - 2 : offset;
            updateClosest(handle, -1, (offset < 0 ? std::min(score, 4.0) : score) - (handle.isSelected ? 0.5 : 0));
        }
        for (const GizmoAxis& gizmoAxis : projectGizmoAxes(handle, view)) {
            updateClosest(handle, gizmoAxis.axis, computeAxisDistance(gizmoAxis, pixel));
        }
    }
    return best;
}

qreal findClosestParameter(const QLineF& line, const QPointF& pixel) {
    const QPointF delta = line.p2() - line.p1();
    const qreal squaredLength = QPointF::dotProduct(delta, delta);
    return squaredLength > 0 ? std::clamp(QPointF::dotProduct(pixel - line.p1(), delta) / squaredLength, 0.0, 1.0) : 0;
}

}  // namespace rigtailor::render
