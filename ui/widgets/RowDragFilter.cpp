#include "ui/widgets/RowDragFilter.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>

namespace rigtailor::ui::widgets {

RowDragFilter::RowDragFilter(QTreeWidget& tree, TargetPredicate isValidTarget)
    : QObject(&tree), m_tree(tree), m_isValidTarget(std::move(isValidTarget)),
      m_highlight(new QRubberBand(QRubberBand::Rectangle, tree.viewport())) {
    m_highlight->hide();
    tree.installEventFilter(this);
    tree.viewport()->installEventFilter(this);
}

void RowDragFilter::setEnabled(bool isEnabled) {
    m_isEnabled = isEnabled;
    m_pressPosition.reset();
}

bool RowDragFilter::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::KeyPress && m_isDragging && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        endDrag();
        return true;
    }
    const bool isMouseEvent =
        type == QEvent::MouseButtonPress || type == QEvent::MouseMove || type == QEvent::MouseButtonRelease;
    return isMouseEvent && watched == m_tree.viewport() && handleMouseEvent(*static_cast<QMouseEvent*>(event));
}

bool RowDragFilter::handleMouseEvent(const QMouseEvent& event) {
    const QPoint position = event.position().toPoint();
    if (event.type() == QEvent::MouseButtonPress) {
        endDrag();
        m_isDragging = false;
        if (m_isEnabled && event.button() == Qt::LeftButton && event.modifiers() == Qt::NoModifier &&
            m_tree.itemAt(position) != nullptr) {
            m_pressPosition = position;
        }
        return false;
    }
    if (event.type() == QEvent::MouseButtonRelease) {
        const QTreeWidgetItem* target = m_isDragging && m_pressPosition ? findTarget(position) : nullptr;
        endDrag();
        if (target != nullptr) {
            emit dropped(target);
        }
        return std::exchange(m_isDragging, false);
    }
    if (!m_pressPosition || !event.buttons().testFlag(Qt::LeftButton)) {
        return m_isDragging;
    }
    // A press on an expansion arrow does not select its row, and starts no drag.
    const QTreeWidgetItem* pressed = m_tree.itemAt(*m_pressPosition);
    m_isDragging =
        m_isDragging || (pressed != nullptr && pressed->isSelected() &&
                         (position - *m_pressPosition).manhattanLength() >= QApplication::startDragDistance());
    if (m_isDragging) {
        showTarget(position);
    }
    return true;  // Otherwise the tree would extend its selection.
}

const QTreeWidgetItem* RowDragFilter::findTarget(const QPoint& position) const {
    const QTreeWidgetItem* item = m_tree.viewport()->rect().contains(position) ? m_tree.itemAt(position) : nullptr;
    return item != nullptr && m_isValidTarget(*item) ? item : nullptr;
}

void RowDragFilter::showTarget(const QPoint& position) {
    constexpr int scrollMarginInPixels = 8;
    if (position.y() < scrollMarginInPixels) {
        m_tree.verticalScrollBar()->triggerAction(QAbstractSlider::SliderSingleStepSub);
    } else if (position.y() > m_tree.viewport()->height() - scrollMarginInPixels) {
        m_tree.verticalScrollBar()->triggerAction(QAbstractSlider::SliderSingleStepAdd);
    }
    const QTreeWidgetItem* target = findTarget(position);
    m_tree.viewport()->setCursor(target != nullptr ? Qt::DragMoveCursor : Qt::ForbiddenCursor);
    m_highlight->setGeometry(target != nullptr ? m_tree.visualItemRect(target) : QRect());
    m_highlight->setVisible(target != nullptr);
}

void RowDragFilter::endDrag() {
    m_pressPosition.reset();
    m_highlight->hide();
    m_tree.viewport()->unsetCursor();
}

}  // namespace rigtailor::ui::widgets
