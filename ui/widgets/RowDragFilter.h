#pragma once

#include <QRubberBand>
#include <QTreeWidget>

#include <functional>
#include <optional>

namespace rigtailor::ui::widgets {

/// Lets the user drag the selected rows of a tree onto another row. It moves no row itself, and leaves the tree's drop
/// handling alone, so that file drops still reach the window. Escape cancels the drag.
class RowDragFilter : public QObject {
    Q_OBJECT
public:
    using TargetPredicate = std::function<bool(const QTreeWidgetItem&)>;

    /// `tree` takes ownership. The filter is initially disabled.
    RowDragFilter(QTreeWidget& tree, TargetPredicate isValidTarget);

    void setEnabled(bool isEnabled);

signals:
    void dropped(const QTreeWidgetItem* target);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool handleMouseEvent(const QMouseEvent& event);
    const QTreeWidgetItem* findTarget(const QPoint& position) const;
    void showTarget(const QPoint& position);
    void endDrag();

    QTreeWidget& m_tree;
    TargetPredicate m_isValidTarget;
    QRubberBand* m_highlight;
    bool m_isEnabled = false;
    std::optional<QPoint> m_pressPosition;
    bool m_isDragging = false;  ///< Remains true after Escape, until the button is released.
};

}  // namespace rigtailor::ui::widgets
