#pragma once

#include "ui/session/GamePreferences.h"
#include "ui/widgets/Controls.h"

#include <QDialog>

class QLineEdit;
class QSpinBox;

namespace rigtailor::ui::workspaces {

/// Edits `GamePreferences`. It deletes itself when it is closed.
class PreferencesDialog : public QDialog {
    Q_OBJECT
public:
    explicit PreferencesDialog(QWidget* parent);

private:
    void fillGameList();
    void selectGame(const QString& game);
    void promptForGameDirectory();
    void promptForCompiler();
    GameSettings getEditedSettings() const;
    /// Describes the game and the compiler that the edited settings select.
    void updateStatus();

    QComboBox* m_game = widgets::createComboBox("preferredGame", tr("Game"));
    QLineEdit* m_compiler;
    QLineEdit* m_launcher;
    QSpinBox* m_timeout;
    widgets::Notice* m_gameStatus = new widgets::Notice("gameStatus");
    widgets::Notice* m_compilerStatus = new widgets::Notice("compilerStatus");
};

}  // namespace rigtailor::ui::workspaces
