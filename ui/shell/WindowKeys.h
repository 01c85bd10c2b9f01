#pragma once

#include <QWidget>

namespace rigtailor::ui::shell {

/// An event filter that routes Undo and Redo from a focused editor to the window, unless a text edit is pending.
/// Project shortcuts such as Ctrl+S and Ctrl+E (end of line on Linux) first commit the pending edit. A pending numeric
/// edit is also committed before Undo, so that Undo reverts that edit; Escape discards it. A focused list
/// other than the outliner receives Delete, which would otherwise delete the selected bones.
class WindowKeys : public QObject {
public:
    explicit WindowKeys(QWidget& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

}  // namespace rigtailor::ui::shell
