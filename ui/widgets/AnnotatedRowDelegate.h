#pragma once

#include <QStyledItemDelegate>
#include <QTreeView>

namespace rigtailor::ui::widgets {

/// Paints tree rows with secondary text that is visible at any depth: right-aligned if it fits, and otherwise below the
/// name. Names that overflow the viewport are elided.
class AnnotatedRowDelegate : public QStyledItemDelegate {
public:
    static constexpr int annotationRole = Qt::UserRole + 2;

    explicit AnnotatedRowDelegate(QTreeView* view);

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    int getSecondLineHeight(const QStyleOptionViewItem& option, const QModelIndex& index) const;

    QTreeView* m_view;
};

}  // namespace rigtailor::ui::widgets
