#pragma once

#include "ui/render/Camera.h"
#include "ui/render/DrawList.h"

#include <QPolygonF>

/// The screen-space geometry of handles, shared by painting and picking.
namespace rigtailor::render {

/// The length of a gizmo's arms, and the radius of its rings.
inline constexpr float gizmoRadiusInPixels = 70;
/// Below this |axis . view direction|, a ring is edge-on and uses a linear drag instead of a circular one.
inline constexpr float minRingFacing = 0.25F;

struct HandlePart {
    QString id;
    int axis = -1;  ///< -1 for the handle's center.

    bool operator==(const HandlePart&) const = default;
};

/// A projected gizmo arm, ordered from the center outward, or the front arc of a ring.
struct GizmoAxis {
    int axis = 0;
    QPolygonF pixels;
};

/// Returns the world-space axes of `handle` as unit columns.
Eigen::Matrix3f getHandleAxes(const Handle& handle);

/// Omits the axes of `handle` that are parallel to the direction of `view`, because they cannot be dragged.
std::vector<GizmoAxis> projectGizmoAxes(const Handle& handle, const View& view);

std::optional<HandlePart> pickHandlePart(const std::vector<Handle>& handles, const View& view, const QPointF& pixel);

/// Returns the parameter in [0, 1] of the point on `line` that is closest to `pixel`.
qreal findClosestParameter(const QLineF& line, const QPointF& pixel);

}  // namespace rigtailor::render
