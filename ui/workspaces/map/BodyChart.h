#pragma once

#include "ui/workspaces/map/ChartLayout.h"
#include "ui/workspaces/map/MapEditor.h"

#include <QWidget>

namespace rigtailor::ui::workspaces {

/// Draws one page of humanoid roles on a silhouette. A click or an arrow key starts bone selection for a role.
class BodyChart : public QWidget {
    Q_OBJECT
public:
    BodyChart(MapEditor& editor, ChartPage page);

    /// Returns the position of `role` in pixels. `role` must be on this page.
    QPointF getRolePosition(humanoid::Role role) const;

signals:
    /// Emitted on a double click on a role, or on Return.
    void pickerRequested();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QTransform getChartTransform() const;
    qreal getSymbolRadius() const;
    std::optional<humanoid::Role> hitTestRole(const QPointF& pixel) const;
    std::optional<humanoid::Role> findAdjacentRole(const QPointF& direction) const;
    void paintCaptions(QPainter& painter) const;
    void paintRole(QPainter& painter, humanoid::Role role) const;

    MapEditor& m_editor;
    ChartPage m_page;
    std::vector<humanoid::Role> m_roles;
    std::vector<QPainterPath> m_silhouette;
    std::optional<humanoid::Role> m_hovered;
};

}  // namespace rigtailor::ui::workspaces
