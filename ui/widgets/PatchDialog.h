#pragma once

#include <QDialog>

namespace rigtailor::ui::widgets {

/// Shows a highlighted unified diff and asks for confirmation.
class PatchDialog : public QDialog {
    Q_OBJECT
public:
    /// If `isUnsafe`, the dialog shows a warning and Cancel is the default button.
    PatchDialog(QWidget* parent, const QString& name, const QString& diff, const QStringList& warnings, bool isUnsafe);
};

}  // namespace rigtailor::ui::widgets
