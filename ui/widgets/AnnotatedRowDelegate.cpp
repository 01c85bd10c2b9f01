#include "ui/widgets/AnnotatedRowDelegate.h"

#include <QPainter>
#include <QScrollBar>

#include <algorithm>

namespace rigtailor::ui::widgets {
namespace {

constexpr int textMargin = 4;

int getAnnotationWidth(const QStyleOptionViewItem& option, const QModelIndex& index) {
    return option.fontMetrics.horizontalAdvance(index.data(AnnotatedRowDelegate::annotationRole).toString()) +
           textMargin;
}

}  // namespace

AnnotatedRowDelegate::AnnotatedRowDelegate(QTreeView* view) : QStyledItemDelegate(view), m_view(view) {
    // Repaints fully, because scrolling would move the viewport-relative annotations and ellipses.
    connect(view->horizontalScrollBar(), &QScrollBar::valueChanged, view->viewport(), qOverload<>(&QWidget::update));
}

QSize AnnotatedRowDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    return QStyledItemDelegate::sizeHint(option, index) + QSize(0, getSecondLineHeight(option, index));
}

void AnnotatedRowDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                                 const QModelIndex& index) const {
    const int secondLine = getSecondLineHeight(option, index);
    QStyleOptionViewItem name = option;
    name.rect.adjust(0, 0, 0, -secondLine);
    name.rect.setRight(std::min(name.rect.right(), std::max(m_view->viewport()->width(), name.rect.left())));
    QStyledItemDelegate::paint(painter, name, index);
    QStyleOptionViewItem line = option;
    int left = m_view->viewport()->width() - getAnnotationWidth(option, index);
    if (secondLine > 0) {
        line.rect.setTop(name.rect.bottom() + 1);
        m_view->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &line, painter, m_view);
        left = std::clamp(option.rect.left() + option.decorationSize.width() + 2 * textMargin, 0, std::max(0, left));
    }
    line.rect.setLeft(left);
    painter->save();
    painter->setPen(option.palette.placeholderText().color());
    painter->drawText(line.rect, Qt::AlignVCenter, index.data(annotationRole).toString());
    painter->restore();
}

int AnnotatedRowDelegate::getSecondLineHeight(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    if (index.data(annotationRole).toString().isEmpty()) {
        return 0;
    }
    int width = QStyledItemDelegate::sizeHint(option, index).width() + getAnnotationWidth(option, index);
    for (QModelIndex level = index; level.isValid(); level = level.parent()) {
        width += m_view->indentation();
    }
    return width > m_view->viewport()->width() ? option.fontMetrics.height() : 0;
}

}  // namespace rigtailor::ui::widgets
