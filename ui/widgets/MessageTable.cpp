#include "ui/widgets/MessageTable.h"

#include <QGuiApplication>
#include <QHeaderView>

#include <algorithm>

namespace rigtailor::ui::widgets {

MessageTable::MessageTable(int columns) : QTableWidget(0, columns) {
    setShowGrid(false);
    setTabKeyNavigation(false);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setVerticalScrollMode(ScrollPerPixel);
    setMinimumHeight(48);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->hide();
        header->setMinimumSectionSize(0);
        header->setMaximumSectionSize(4000);
        header->setSectionResizeMode(QHeaderView::Fixed);
    }
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, &MessageTable::fitRows, Qt::QueuedConnection);
    // Deferred while a mouse button is pressed, because the release would hit a different row.
    connect(this, &QTableWidget::itemSelectionChanged, this, [this] {
        if (QGuiApplication::mouseButtons() == Qt::NoButton) {
            expandCurrentRow();
        }
    });
    connect(this, &QTableWidget::cellClicked, this, &MessageTable::expandCurrentRow);
}

void MessageTable::fitRows() {
    const int lineHeight = fontMetrics().height() + 9;
    const auto getFullHeight = [&](int row) { return std::max(sizeHintForRow(row), lineHeight); };
    int freeHeight = viewport()->height();
    for (int row = 0; row < rowCount() && freeHeight >= 0; ++row) {
        freeHeight -= getFullHeight(row);
    }
    const int expandedRow = selectionModel()->hasSelection() ? currentRow() : -1;
    for (int row = 0; row < rowCount(); ++row) {
        setRowHeight(row, freeHeight >= 0 || row == expandedRow ? getFullHeight(row) : lineHeight);
    }
}

void MessageTable::expandCurrentRow() {
    fitRows();
    updateGeometries();
    scrollTo(currentIndex());
}

void MessageTable::resizeEvent(QResizeEvent* event) {
    QTableWidget::resizeEvent(event);
    fitRows();
}

}  // namespace rigtailor::ui::widgets
