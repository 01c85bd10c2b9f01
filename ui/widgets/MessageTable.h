#pragma once

#include <QTableWidget>

namespace rigtailor::ui::widgets {

/// A headerless table whose first column stretches and contains long text. If the wrapped rows exceed the viewport,
/// only the selected row wraps and the others show one line.
class MessageTable : public QTableWidget {
public:
    explicit MessageTable(int columns);

    /// Updates the row heights. Must be called after populating the rows.
    void fitRows();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void expandCurrentRow();
};

}  // namespace rigtailor::ui::widgets
