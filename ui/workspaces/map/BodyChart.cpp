#include "ui/workspaces/map/BodyChart.h"

#include "ui/render/LabelPainting.h"
#include "ui/session/QtText.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/ThemeColors.h"
#include "ui/workspaces/map/RoleSymbol.h"

#include <QMouseEvent>
#include <QToolTip>

namespace rigtailor::ui::workspaces {
namespace {

using namespace humanoid;

std::optional<QPointF> getArrowDirection(int key) {
    static const std::map<int, QPointF> directions{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const auto found = directions.find(key);
    return found == directions.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

BodyChart::BodyChart(MapEditor& editor, ChartPage page)
    : m_editor(editor), m_page(page), m_silhouette(createSilhouette(page)) {
    std::ranges::copy_if(getAllRoles(), std::back_inserter(m_roles),
                         [page](Role role) { return findChartPosition(role, page).has_value(); });
    setObjectName("chart");
    setAccessibleName(tr("Chart of roles. Arrow keys navigate, Return lists the bones, Delete clears the role."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(240, 190);
    connect(&editor, &MapEditor::roleChanged, this, qOverload<>(&QWidget::update));
}

QTransform BodyChart::getChartTransform() const {
    const qreal scale = std::min((height() - 8) / 100.0, width() / 112.0);
    return {scale, 0, 0, scale, width() / 2.0, height() / 2.0 - 50 * scale};
}

QPointF BodyChart::getRolePosition(Role role) const {
    return getChartTransform().map(*findChartPosition(role, m_page));
}

qreal BodyChart::getSymbolRadius() const {
    return std::min(12.0, getChartTransform().m11() * (m_page == ChartPage::Body ? 3.3 : 3.9));
}

std::optional<Role> BodyChart::hitTestRole(const QPointF& pixel) const {
    const auto computeDistance = [&](Role role) { return QLineF(getRolePosition(role), pixel).length(); };
    const Role nearest = std::ranges::min(m_roles, {}, computeDistance);
    return computeDistance(nearest) <= 2.2 * getSymbolRadius() ? std::optional(nearest) : std::nullopt;
}

std::optional<Role> BodyChart::findAdjacentRole(const QPointF& direction) const {
    if (!findChartPosition(m_editor.role(), m_page)) {
        return m_roles.front();
    }
    const auto computeCost = [&](Role role) {
        const QPointF offset = getRolePosition(role) - getRolePosition(m_editor.role());
        const qreal projection = QPointF::dotProduct(offset, direction);
        return projection > 0 ? std::pow(std::hypot(offset.x(), offset.y()), 2) / projection
                              : std::numeric_limits<qreal>::infinity();
    };
    const Role best = std::ranges::min(m_roles, {}, computeCost);
    return std::isfinite(computeCost(best)) ? std::optional(best) : std::nullopt;
}

bool BodyChart::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && getArrowDirection(static_cast<QKeyEvent*>(event)->key())) {
        event->accept();  // Overrides the timeline's Left and Right shortcuts.
        return true;
    }
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QStringList lines;
    if (const auto role = hitTestRole(help->pos())) {
        lines << tr("%1: %2").arg(toQString(getRoleLabel(*role)), formatRoleState(m_editor.getRoleState(*role)));
        lines << toQString(m_editor.names().getDisplayName(m_editor.map()[*role]));
        const Diagnostic* diagnostic = m_editor.findDiagnostic(*role);
        lines << (diagnostic != nullptr ? toQString(diagnostic->message) : QString());
    }
    QToolTip::showText(help->globalPos(), widgets::escapeToolTip(lines.join('\n').trimmed()), this);
    return true;
}

void BodyChart::paintEvent(QPaintEvent* /*event*/) {
    const widgets::ThemeColors colors = widgets::getThemeColors();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? colors.accent : colors.base);
    painter.setBrush(colors.base);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    for (const QPainterPath& part : m_silhouette) {
        painter.fillPath(getChartTransform().map(part), colors.control);
    }
    paintCaptions(painter);
    for (const Role role : m_roles) {
        paintRole(painter, role);
    }
}

void BodyChart::paintCaptions(QPainter& painter) const {
    painter.setFont(render::scaleFont(font(), 0.85));
    painter.setPen(widgets::getThemeColors().secondaryText);
    const QRect contentRect = rect().adjusted(9, 6, -9, -6);
    if (m_page == ChartPage::Body || m_page == ChartPage::Head) {
        painter.drawText(contentRect, Qt::AlignTop | Qt::AlignLeft, tr("Right"));
        painter.drawText(contentRect, Qt::AlignTop | Qt::AlignRight, tr("Left"));
    }
    const int step = painter.fontMetrics().height() + 2;
    const auto addLegendEntry = [&](int row, bool isOnLeft, RoleState state, bool isRequired, const QString& text) {
        const QRect line = contentRect.adjusted(16, contentRect.height() - (row + 1) * step, -16, -row * step);
        paintRoleSymbol(painter, QPointF(isOnLeft ? line.left() - 10 : line.right() + 11, line.center().y() + 1), 5.5,
                        state, isRequired);
        painter.drawText(line, Qt::AlignVCenter | (isOnLeft ? Qt::AlignLeft : Qt::AlignRight), text);
    };
    addLegendEntry(1, true, RoleState::Empty, true, tr("required"));
    addLegendEntry(0, true, RoleState::Empty, false, tr("optional"));
    using enum RoleState;
    int row = 0;
    for (const RoleState state : {Detected, Overridden, LowConfidence, Invalid, Missing}) {
        if (std::ranges::any_of(m_roles, [&](Role role) { return m_editor.getRoleState(role) == state; })) {
            addLegendEntry(row++, false, state, true, formatRoleState(state));
        }
    }
}

void BodyChart::paintRole(QPainter& painter, Role role) const {
    const widgets::ThemeColors colors = widgets::getThemeColors();
    const qreal highlightRadius = getSymbolRadius() + 3.5;
    if (role == m_editor.role() || role == m_hovered) {
        painter.setPen(role == m_editor.role() ? QPen(colors.text, 1.5) : QPen(Qt::NoPen));
        const bool isWaiting = role == m_editor.role() && m_editor.isWaitingForBone();
        painter.setBrush(isWaiting ? colors.accent : render::scaleAlpha(colors.text, 0.25F));
        painter.drawEllipse(getRolePosition(role), highlightRadius, highlightRadius);
    }
    paintRoleSymbol(painter, getRolePosition(role), getSymbolRadius(), m_editor.getRoleState(role),
                    isRequired(role, m_editor.resolvedMap().profile));
}

void BodyChart::mousePressEvent(QMouseEvent* event) {
    if (const auto role = hitTestRole(event->position())) {
        m_editor.beginPicking(*role);
    } else {
        m_editor.endPicking();
    }
}

void BodyChart::mouseDoubleClickEvent(QMouseEvent* event) {
    mousePressEvent(event);
    if (m_editor.isWaitingForBone()) {
        emit pickerRequested();
    }
}

void BodyChart::mouseMoveEvent(QMouseEvent* event) {
    m_hovered = hitTestRole(event->position());
    setCursor(m_hovered ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void BodyChart::leaveEvent(QEvent* /*event*/) {
    m_hovered.reset();
    update();
}

void BodyChart::keyPressEvent(QKeyEvent* event) {
    if (const auto direction = getArrowDirection(event->key())) {
        m_editor.beginPicking(findAdjacentRole(*direction).value_or(m_editor.role()));
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        emit pickerRequested();
    } else if (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace) {
        m_editor.assignBone(noBone);
    } else {
        QWidget::keyPressEvent(event);
    }
}

}  // namespace rigtailor::ui::workspaces
