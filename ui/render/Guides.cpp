#include "core/source/SourceAxes.h"
#include "ui/render/Floor.h"
#include "ui/render/LabelPainting.h"
#include "ui/render/OverlayLayers.h"

#include <QLocale>

#include <algorithm>

namespace rigtailor::render {
namespace {

constexpr qreal edgeMargin = 10;

QString formatHeight(float meters, RulerUnit unit, bool includesUnit) {
    const QString number = QLocale().toString(meters / getMetersPerUnit(unit), 'g', 5);
    const QString pattern = unit == RulerUnit::Meters ? QObject::tr("%1 m") : QObject::tr("%1 units");
    return includesUnit ? pattern.arg(number) : number;
}

}  // namespace

void paintRuler(QPainter& painter, const Overlay& overlay) {
    const View& view = overlay.view;
    const AlignedBox3f box = overlay.scene.getRestBounds();
    const float upAlignment = view.viewFromWorld()(1, 1);
    if (!overlay.options.showsRuler || box.isEmpty() || box.max().y() <= 0 || upAlignment < 0.4F) {
        return;
    }
    const Vector3f right = view.viewFromWorld().row(0);
    const float metersPerPixel = view.computeMetersPerPixel(box.center());
    // The minimum width prevents the animated limbs of a narrow model from overlapping the ruler.
    const float halfWidth = std::max(right.cwiseAbs().dot(box.sizes()) / 2, 0.25F * box.sizes().y());
    Vector3f base = box.center() - right * (halfWidth + 24 * metersPerPixel);
    base.y() = 0;
    const RulerUnit unit = overlay.options.rulerUnit;
    const float step = roundLength(std::max(36 * metersPerPixel / upAlignment, box.max().y() / 100), unit);
    int steps = static_cast<int>(std::ceil(box.max().y() / step - 0.01F));
    // The top label includes the unit, so it must be inside the view and below any notice.
    const qreal minTopY = edgeMargin + (overlay.notice.isEmpty() ? 0 : 2 * painter.fontMetrics().height());
    for (; steps > 1; --steps) {
        const auto top = view.projectToPixel(base + static_cast<float>(steps) * step * Vector3f::UnitY());
        if (top && top->y() >= minTopY) {
            break;
        }
    }

    const float topHeight = static_cast<float>(steps) * step;
    if (const auto top = view.projectToPixel(base + topHeight * Vector3f::UnitY())) {
        const int textWidth = painter.fontMetrics().horizontalAdvance(formatHeight(topHeight, unit, true));
        base += right * metersPerPixel * static_cast<float>(std::max(2 * edgeMargin + textWidth - top->x(), 0.0));
    }

    const QColor textColor = overlay.options.colors.secondaryText;
    std::optional<QPointF> previousPixel;
    for (int halfStep = 0; halfStep <= 2 * steps; ++halfStep) {
        const float height = static_cast<float>(halfStep) * step / 2;
        const auto pixel = view.projectToPixel(base + height * Vector3f::UnitY());
        if (!pixel) {
            break;
        }
        painter.setPen(QPen(scaleAlpha(textColor, 0.6F), 1, Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(previousPixel.value_or(*pixel), *pixel);
        painter.drawLine(*pixel, *pixel - QPointF(halfStep % 2 == 0 ? 7 : 4, 0));
        if (halfStep % 2 == 0) {
            const QPointF end = *pixel - QPointF(11, 0);
            painter.setPen(textColor);
            painter.drawText(QRectF(end, end), Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                             formatHeight(height, unit, halfStep == 2 * steps));
        }
        previousPixel = pixel;
    }
}

void paintAxisGizmo(QPainter& painter, const Overlay& overlay) {
    constexpr qreal armLength = 27;
    constexpr qreal tipRadius = 8;
    constexpr qreal inset = edgeMargin + armLength + tipRadius;
    const QPointF center(overlay.view.size().width() - inset, inset);
    // A Source model is shown with the axes of its file.
    Eigen::Matrix3f viewFromAxes = overlay.view.viewFromWorld();
    if (const auto& instances = overlay.scene.drawList().instances; !instances.empty()) {
        viewFromAxes *= source::getDisplaySpace(*instances.front().model).displayFromModel.transpose();
    }
    // Indices 0 to 2 are the positive axes, and 3 to 5 the negative ones.
    const auto getAxisDirection = [&](int end) -> Vector3f { return viewFromAxes.col(end % 3) * (end < 3 ? 1 : -1); };
    std::array ends{3, 4, 5, 0, 1, 2};
    std::ranges::stable_sort(ends, {}, [&](int end) { return getAxisDirection(end).z(); });
    for (const int end : ends) {
        const QPointF tip = center + armLength * QPointF(getAxisDirection(end).x(), -getAxisDirection(end).y());
        const QColor color = overlay.options.colors.axes[end % 3];
        if (end >= 3) {
            painter.setPen(QPen(scaleAlpha(color, 0.55F), 1));
            painter.setBrush(scaleAlpha(color, 0.2F));
            painter.drawEllipse(tip, tipRadius - 2, tipRadius - 2);
            continue;
        }
        painter.setPen(QPen(color, 2, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(center, tip);
        painter.setBrush(color);
        painter.drawEllipse(tip, tipRadius - 1, tipRadius - 1);
        painter.setPen(getContrastColor(Qt::white));
        painter.drawText(QRectF(tip, tip), Qt::AlignCenter | Qt::TextDontClip, QChar('X' + end));
    }
}

void paintMessages(QPainter& painter, const Overlay& overlay) {
    const QRectF area = QRectF({}, overlay.view.size()).adjusted(edgeMargin, edgeMargin, -edgeMargin, -6);
    const auto elideText = [&](const QString& text, qreal width) {
        return painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(width));
    };
    const ViewColors& colors = overlay.options.colors;
    if (overlay.options.showsHint) {
        const QString hint = elideText(overlay.hint, area.width() - edgeMargin);
        QRectF labelRect = measureLabel(painter, hint);
        labelRect.moveBottomLeft(area.bottomLeft());
        paintLabel(painter, labelRect, hint, scaleAlpha(colors.skyBottom, 0.8F), colors.secondaryText);
    }
    if (!overlay.notice.isEmpty()) {
        constexpr qreal gizmoWidth = 90;
        const QString notice = elideText(overlay.notice, area.width() - gizmoWidth);
        paintLabel(painter, measureLabel(painter, notice).translated(area.topLeft()), notice, colors.labelBackground,
                   colors.secondaryText);
    }
    if (overlay.view.camera().isOrthographic) {
        painter.setPen(colors.secondaryText);
        painter.drawText(area.adjusted(0, 74, 0, 0), Qt::AlignRight | Qt::AlignTop, QObject::tr("Orthographic"));
    }
}

}  // namespace rigtailor::render
