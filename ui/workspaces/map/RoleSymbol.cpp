#include "ui/workspaces/map/RoleSymbol.h"

#include "ui/render/LabelPainting.h"
#include "ui/widgets/ThemeColors.h"

namespace rigtailor::ui::workspaces {
namespace {

QColor getRoleStateColor(RoleState state) {
    const widgets::ThemeColors colors = widgets::getThemeColors();
    const QColor accent = colors.accent.lighter(widgets::getCurrentTheme() == widgets::Theme::Dark ? 125 : 100);
    const std::array byState{colors.error, colors.error, colors.warning, colors.secondaryText, accent, colors.success};
    return byState[static_cast<size_t>(state)];
}

/// Paints within a radius of 8 around the origin.
void paintStateIcon(QPainter& painter, RoleState state) {
    switch (state) {
    case RoleState::Missing:
        painter.drawLine(QLineF(-3.5, 0, 3.5, 0));
        break;
    case RoleState::Invalid:
        painter.drawLines({QLineF(-3, -3, 3, 3), QLineF(3, -3, -3, 3)});
        break;
    case RoleState::LowConfidence:
        painter.drawLines({QLineF(0, -4, 0, 0.6), QLineF(0, 3.8, 0, 4)});
        break;
    case RoleState::Overridden:
        painter.setBrush(painter.pen().brush());
        painter.drawPolygon(QPolygonF{{0, -3}, {3, 0}, {0, 3}, {-3, 0}});
        break;
    case RoleState::Detected:
        painter.drawPolyline(QPolygonF{{-3.4, 0.2}, {-1, 2.6}, {3.4, -2.4}});
        break;
    case RoleState::Empty:
        break;
    }
}

}  // namespace

void paintRoleSymbol(QPainter& painter, const QPointF& center, qreal radius, RoleState state, bool isRequired) {
    const QColor color = getRoleStateColor(state);
    const bool isFilled = state != RoleState::Empty && state != RoleState::Missing;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(center);
    painter.scale(radius / 8, radius / 8);
    painter.setPen(Qt::NoPen);
    painter.setBrush(widgets::getThemeColors().base);
    painter.drawEllipse(QPointF(), 8, 8);
    QPen pen(color, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    QPen ring = pen;
    if (!isRequired) {
        ring.setDashPattern({0.1, 2 * std::numbers::pi * 8 / 14 / pen.widthF() - 0.1});
    }
    painter.setPen(ring);
    painter.setBrush(render::scaleAlpha(color, isFilled ? 0.18F : 0));
    painter.drawEllipse(QPointF(), 8, 8);
    painter.setPen(pen);
    paintStateIcon(painter, state);
    painter.restore();
}

QString formatRoleState(RoleState state) {
    const std::array texts{MapEditor::tr("missing"), MapEditor::tr("invalid"), MapEditor::tr("low confidence"),
                           MapEditor::tr("empty"),   MapEditor::tr("manual"),  MapEditor::tr("detected")};
    return texts[static_cast<size_t>(state)];
}

}  // namespace rigtailor::ui::workspaces
