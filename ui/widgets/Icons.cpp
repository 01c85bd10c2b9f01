#include "ui/widgets/Icons.h"

#include "ui/render/LabelPainting.h"
#include "ui/widgets/ThemeColors.h"

#include <QIconEngine>

#include <map>

namespace rigtailor::ui::widgets {
namespace {

/// Returns shapes on a 16x16 grid. "line", "loop" and "solid" take points; "ring" and "dot" a center and a radius.
QString getIconShapes(IconId iconId) {
    using enum IconId;
    static const std::map<IconId, const char*> shapes{
        {Add, "line 8 3 8 13; line 3 8 13 8"},
        {Axes, "line 6.5 2 6.5 9.5 14 9.5; line 6.5 9.5 2 14; line 4.5 4 6.5 2 8.5 4; line 12 7.5 14 9.5 12 11.5"},
        {Back, "line 6 2.5 2.5 6 6 9.5; line 2.5 6 10.5 6 12.6 7 13.5 9.2 12.6 11.5 10.5 12.5 7 12.5"},
        {Bone, "loop 3 13 3.6 8 13.5 2.5 8 12.4; line 3.6 8 8 12.4"},
        {Close, "line 4 4 12 12; line 12 4 4 12"},
        {Copy, "loop 5.5 5.5 13.5 5.5 13.5 13.5 5.5 13.5; line 2.5 10.5 2.5 2.5 10.5 2.5"},
        {Success, "ring 8 8 6.5; line 5 8.2 7.2 10.4 11 6"},
        {Drop, "line 8 2 8 10; line 5 7 8 10 11 7; line 2.5 10 2.5 13.5 13.5 13.5 13.5 10"},
        {Error, "ring 8 8 6.5; line 5.6 5.6 10.4 10.4; line 10.4 5.6 5.6 10.4"},
        {Export, "line 8 10 8 2; line 5 5 8 2 11 5; line 2.5 10 2.5 13.5 13.5 13.5 13.5 10"},
        {File, "loop 3.5 1.5 9.5 1.5 12.5 4.5 12.5 14.5 3.5 14.5; line 9.5 1.5 9.5 4.5 12.5 4.5"},
        {Collapsed, "line 6 4 10 8 6 12"},
        {Directory, "loop 1.5 3.5 6 3.5 7.5 5.5 14.5 5.5 14.5 13.5 1.5 13.5"},
        {Frame, "line 2.5 5.5 2.5 2.5 5.5 2.5; line 10.5 2.5 13.5 2.5 13.5 5.5; "
                "line 13.5 10.5 13.5 13.5 10.5 13.5; line 5.5 13.5 2.5 13.5 2.5 10.5; dot 8 8 1.6"},
        {Info, "ring 8 8 6.5; line 8 7.5 8 11.2; dot 8 5 0.95"},
        {Key, "solid 8 3.5 12.5 8 8 12.5 3.5 8"},
        {Loop, "line 2.5 8 2.5 4.5 13 4.5; line 11 2.5 13 4.5 11 6.5; line 13.5 8 13.5 11.5 3 11.5; "
               "line 5 9.5 3 11.5 5 13.5"},
        {Mesh, "loop 8 1.5 13.5 4.5 13.5 11.5 8 14.5 2.5 11.5 2.5 4.5; line 2.5 4.5 8 7.5; "
               "solid 8 7.5 13.5 4.5 13.5 11.5 8 14.5"},
        {Move, "line 8 1.5 8 14.5; line 1.5 8 14.5 8; line 6 3.5 8 1.5 10 3.5; line 6 12.5 8 14.5 10 12.5; "
               "line 3.5 6 1.5 8 3.5 10; line 12.5 6 14.5 8 12.5 10"},
        {Names, "line 3.5 13.5 8 2.5 12.5 13.5; line 5.2 9.5 10.8 9.5"},
        {NextFrame, "solid 4 4 10 8 4 12; line 12.5 3.5 12.5 12.5"},
        {Node, "ring 8 8 3"},
        {Patch, "loop 2.5 13.5 3.2 10.2 11 2.4 13.6 5 5.8 12.8; line 9.2 4.2 11.8 6.8"},
        {Pause, "solid 4.5 3.5 6 3.5 6 12.5 4.5 12.5; solid 10 3.5 11.5 3.5 11.5 12.5 10 12.5"},
        {Character, "ring 8 3 1.7; line 2.5 6.5 13.5 6.5; line 8 6.5 8 10; line 5 14.5 8 10 11 14.5"},
        {Play, "solid 4.5 3 13 8 4.5 13"},
        {PreviousFrame, "solid 12 4 6 8 12 12; line 3.5 3.5 3.5 12.5"},
        {Ruler, "loop 4.5 1.5 11.5 1.5 11.5 14.5 4.5 14.5; line 4.5 4.5 7 4.5; line 4.5 8 8.5 8; line 4.5 11.5 7 11.5"},
        {Scale, "loop 2.5 8.5 7.5 8.5 7.5 13.5 2.5 13.5; line 7.5 8.5 13.5 2.5; line 9 2.5 13.5 2.5 13.5 7"},
        {Search, "ring 7 7 4.5; line 10.4 10.4 14 14"},
        {Texture, "loop 2.5 2.5 13.5 2.5 13.5 13.5 2.5 13.5; solid 2.5 2.5 7.5 2.5 7.5 7.5 2.5 7.5; "
                  "solid 8.5 8.5 13.5 8.5 13.5 13.5 8.5 13.5"},
        {Check, "line 4 8.4 6.8 11.2 12 5.2"},
        {Rotate, "line 13.2 9.5 11.9 11.9 8 13.5 4.1 11.9 2.5 8 4.1 4.1 8 2.5 11 3.5 13.5 6; "
                 "line 13.5 2.5 13.5 6 10 6"},
        {Expanded, "line 4 6 8 10 12 6"},
        {Warning, "loop 8 1.8 14.8 13.8 1.2 13.8; line 8 6.2 8 9.2; dot 8 11.6 0.9"},
        {Weights, "ring 8 8 6; dot 8 8 3"},
        {Wireframe, "loop 8 2 14.5 13.5 1.5 13.5; loop 4.75 7.75 11.25 7.75 8 13.5"},
    };
    return shapes.at(iconId);
}

void paintShape(QPainter& painter, const QString& shape) {
    const QStringList tokens = shape.split(' ', Qt::SkipEmptyParts);
    const QString& kind = tokens.front();
    QPolygonF points;
    for (qsizetype index = 1; index + 1 < tokens.size(); index += 2) {
        points << QPointF(tokens[index].toDouble(), tokens[index + 1].toDouble());
    }
    painter.setBrush(kind == "solid" || kind == "dot" ? painter.pen().brush() : QBrush());
    if (kind == "line") {
        painter.drawPolyline(points);
    } else if (kind == "loop" || kind == "solid") {
        painter.drawPolygon(points);
    } else {
        const double radius = tokens.back().toDouble() - (kind == "dot" ? painter.pen().widthF() / 2 : 0);
        painter.drawEllipse(points.front(), radius, radius);
    }
}

QColor getIconColor(IconId iconId) {
    const ThemeColors colors = getThemeColors();
    for (const Severity severity : {Severity::Info, Severity::Warning, Severity::Error}) {
        if (iconId == getSeverityIcon(severity)) {
            return colors.getSeverityColor(severity);
        }
    }
    return iconId == IconId::Success ? colors.success : render::scaleAlpha(colors.text, 0.82F);
}

class VectorIconEngine : public QIconEngine {
public:
    VectorIconEngine(IconId iconId, const QColor& color) : m_iconId(iconId), m_color(color) {}

    QIconEngine* clone() const override { return new VectorIconEngine(m_iconId, m_color); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        QColor color = m_color.isValid() ? m_color : getIconColor(m_iconId);
        if (mode == QIcon::Disabled) {
            color = render::scaleAlpha(getThemeColors().secondaryText, 0.6F);
        }
        const double side = std::min(rect.width(), rect.height());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(QRectF(rect).center() - QPointF(side, side) / 2);
        painter->scale(side / 16, side / 16);
        painter->setPen(QPen(color, 1.25, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        for (const QString& shape : getIconShapes(m_iconId).split(';')) {
            paintShape(*painter, shape);
        }
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

private:
    IconId m_iconId;
    QColor m_color;
};

}  // namespace

QIcon createIcon(IconId iconId, const QColor& color) {
    return QIcon(new VectorIconEngine(iconId, color));
}

IconId getSeverityIcon(Severity severity) {
    return severity == Severity::Error ? IconId::Error : severity == Severity::Warning ? IconId::Warning : IconId::Info;
}

}  // namespace rigtailor::ui::widgets
