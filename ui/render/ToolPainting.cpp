#include "core/base/Numbers.h"
#include "ui/render/LabelPainting.h"
#include "ui/render/OverlayLayers.h"

#include <QPainterPath>

namespace rigtailor::render {
namespace {

/// Draws `path` with an outline in the label background color, for contrast against any mesh.
void drawOutlinedPath(QPainter& painter, const QPainterPath& path, const QColor& color, qreal width, bool isFilled,
                      const ViewColors& colors) {
    painter.strokePath(path, QPen(colors.labelBackground, width + 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.strokePath(path, QPen(color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (isFilled) {
        painter.fillPath(path, color);
    }
}

QPainterPath toPainterPath(const QPolygonF& pixels) {
    QPainterPath path;
    path.addPolygon(pixels);
    return path;
}

QPainterPath createHandlePath(HandleShape shape, const QPointF& center, qreal radius) {
    QPainterPath path;
    if (shape == HandleShape::Square) {
        path.addRect(QRectF(-0.85 * radius, -0.85 * radius, 1.7 * radius, 1.7 * radius));
    } else if (shape == HandleShape::Diamond) {
        const qreal extent = 1.15 * radius;
        path.addPolygon(QPolygonF({{0, -extent}, {extent, 0}, {0, extent}, {-extent, 0}, {0, -extent}}));
    } else {
        path.addEllipse(QPointF(), radius, radius);
    }
    return path.translated(center);
}

void paintGizmoAxis(QPainter& painter, const GizmoAxis& gizmoAxis, Gizmo gizmo, bool isHot, const ViewColors& colors) {
    const QColor color = isHot ? colors.selectedBone : colors.axes[gizmoAxis.axis];
    drawOutlinedPath(painter, toPainterPath(gizmoAxis.pixels), color, isHot ? 3.5 : 2.2, false, colors);
    const QPointF tip = gizmoAxis.pixels.back();
    if (gizmo == Gizmo::Scale) {
        drawOutlinedPath(painter, createHandlePath(HandleShape::Square, tip, 4.5), color, 1, true, colors);
    } else if (gizmo == Gizmo::Move) {
        const QPointF direction = (tip - gizmoAxis.pixels.front()) / QLineF(gizmoAxis.pixels.front(), tip).length();
        const QPointF normal(-direction.y(), direction.x());
        const QPolygonF head({tip + 4 * direction, tip - 8 * direction + 4.5 * normal,
                              tip - 8 * direction - 4.5 * normal, tip + 4 * direction});
        drawOutlinedPath(painter, toPainterPath(head), color, 1, true, colors);
    }
}

void paintHandle(QPainter& painter, const Overlay& overlay, const Handle& handle, const QPointF& center) {
    const ViewColors& colors = overlay.options.colors;
    const std::optional<HandlePart>& hot = overlay.tools.activePart;
    for (const GizmoAxis& gizmoAxis : projectGizmoAxes(handle, overlay.view)) {
        paintGizmoAxis(painter, gizmoAxis, handle.gizmo, hot == HandlePart{handle.id, gizmoAxis.axis}, colors);
    }
    const bool isHot = hot == HandlePart{handle.id};
    const QColor color = isHot ? colors.selectedBone : resolveColor(handle.color, colors.accent);
    const bool isRing = handle.shape == HandleShape::Ring;
    const qreal radius = handle.radiusInPixels + (isHot ? 1 : 0);
    drawOutlinedPath(painter, createHandlePath(handle.shape, center, radius), color, isRing ? 2.2 : 1, !isRing, colors);
    if (handle.isSelected) {
        painter.strokePath(createHandlePath(handle.shape, center, radius + 3), QPen(colors.text, 1.5));
    }
}

}  // namespace

void paintHandles(QPainter& painter, const Overlay& overlay) {
    const ViewColors& colors = overlay.options.colors;
    std::vector<std::pair<QRectF, QString>> labels;
    for (const Handle& handle : overlay.scene.drawList().handles) {
        const auto center = overlay.view.projectToPixel(handle.worldFromHandle.translation());
        if (!center) {
            continue;
        }
        paintHandle(painter, overlay, handle, *center);
        const bool isHot = overlay.tools.activePart && overlay.tools.activePart->id == handle.id;
        const QString text = isHot ? (handle.label + "  " + overlay.tools.dragLabel).trimmed() : handle.label;
        if (!text.isEmpty() && (isHot || handle.isSelected || handle.isAlwaysLabeled)) {
            // The label is at the bottom left, where a gizmo has no arm in the front view.
            QRectF labelRect = measureLabel(painter, text);
            labelRect.moveTopRight(*center + QPointF(-handle.radiusInPixels, handle.radiusInPixels + 2));
            labelRect.moveLeft(std::max(labelRect.left(), 2.0));
            labels.emplace_back(labelRect, text);
        }
    }
    for (const auto& [labelRect, text] : labels) {
        paintLabel(painter, labelRect, text, colors.labelBackground, colors.text);
    }
}

void paintBrush(QPainter& painter, const Overlay& overlay) {
    const std::optional<Brush>& brush = overlay.scene.drawList().brush;
    const std::optional<SurfacePoint>& hit = overlay.tools.brushHit;
    if (!brush || !hit) {
        return;
    }
    const Vector3f radiusVector = brush->radiusInMeters * hit->normalInWorld.unitOrthogonal();
    QPolygonF outline;
    for (int degrees = 0; degrees <= 360; degrees += 10) {
        const Eigen::AngleAxisf rotation(toRadians(static_cast<float>(degrees)), hit->normalInWorld);
        if (const auto pixel = overlay.view.projectToPixel(hit->pointInWorld + rotation * radiusVector)) {
            outline << *pixel;
        }
    }
    const ViewColors& colors = overlay.options.colors;
    drawOutlinedPath(painter, toPainterPath(outline), resolveColor(brush->color, colors.text), 1.5, false, colors);
}

}  // namespace rigtailor::render
