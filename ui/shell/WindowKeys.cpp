#include "ui/shell/WindowKeys.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPointer>
#include <QSpinBox>
#include <QToolTip>

#include <algorithm>
#include <array>

namespace rigtailor::ui::shell {
namespace {

/// Returns whether `key` is Export, Generate, Patch or Save, or New, Open or Quit, which prompt for unsaved changes.
bool isProjectShortcut(const QKeyEvent& key) {
    constexpr std::array keys{Qt::Key_E, Qt::Key_G, Qt::Key_P, Qt::Key_S, Qt::Key_N, Qt::Key_O, Qt::Key_Q};
    // On Windows, AltGr character input is reported as Ctrl+Alt.
    return (key.modifiers() & ~Qt::ShiftModifier) == Qt::ControlModifier && std::ranges::contains(keys, key.key());
}

/// Commits the text of `editor` by clearing its focus, then restores the focus so that the first tab does not get it.
void commitPendingEdit(QWidget& editor) {
    const QPointer field(&editor);
    if (QWidget* completions = QApplication::activePopupWidget()) {
        completions->hide();
    }
    field->clearFocus();
    if (field && field->isVisible()) {
        field->setFocus();
    }
}

/// If `editor` is a spin box, replaces its typed text with its current value.
void discardPendingEdit(QObject* editor) {
    if (auto* integerBox = qobject_cast<QSpinBox*>(editor)) {
        integerBox->setValue(integerBox->value());
    } else if (auto* doubleBox = qobject_cast<QDoubleSpinBox*>(editor)) {
        doubleBox->setValue(doubleBox->value());
    }
}

}  // namespace

WindowKeys::WindowKeys(QWidget& window) : QObject(&window) {
    qApp->installEventFilter(this);
}

bool WindowKeys::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride) {
        return false;
    }
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() == Qt::Key_Delete && qobject_cast<QAbstractItemView*>(watched) != nullptr &&
        watched->objectName() != "outliner") {
        event->accept();
        return true;
    }
    const auto* lineEdit = qobject_cast<QLineEdit*>(watched);
    auto* spinBox = qobject_cast<QAbstractSpinBox*>(watched);
    const bool isUndo = key->matches(QKeySequence::Undo);
    if (key->key() == Qt::Key_Escape) {
        discardPendingEdit(watched);
    } else if (spinBox != nullptr && !spinBox->hasAcceptableInput() && (isUndo || isProjectShortcut(*key))) {
        // The shortcut must not use a value that differs from the displayed text.
        discardPendingEdit(watched);
        if (!isUndo) {
            const QString message = tr("That number is out of range, so nothing was done.");
            QToolTip::showText(spinBox->mapToGlobal(spinBox->rect().bottomLeft()), message);
        }
        event->accept();
        return true;
    } else if ((spinBox != nullptr && isUndo) ||
               (isProjectShortcut(*key) &&
                (lineEdit != nullptr || spinBox != nullptr || qobject_cast<QComboBox*>(watched) != nullptr))) {
        commitPendingEdit(*static_cast<QWidget*>(watched));
        return true;
    }
    const bool isCommitted = spinBox != nullptr || (lineEdit != nullptr && !lineEdit->isModified());
    return isCommitted && (isUndo || key->matches(QKeySequence::Redo));
}

}  // namespace rigtailor::ui::shell
