#include "ui/workspaces/compile/PreferencesDialog.h"

#include "core/base/Paths.h"
#include "core/source/build/CompilerSetup.h"
#include "ui/session/QtText.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace rigtailor::ui::workspaces {

PreferencesDialog::PreferencesDialog(QWidget* parent)
    : QDialog(parent), m_compiler(new QLineEdit), m_launcher(new QLineEdit), m_timeout(new QSpinBox) {
    setObjectName("preferences");
    setWindowTitle(tr("Preferences"));
    setAttribute(Qt::WA_DeleteOnClose);
    GamePreferences& preferences = GamePreferences::instance();
    preferences.setSettings(preferences.settings());  // Finds a game that was installed since the start.
    fillGameList();
    selectGame(toQString(preferences.settings().game));
    m_compiler->setObjectName("preferredCompiler");
    m_compiler->setAccessibleName(tr("Compiler"));
    m_compiler->setPlaceholderText(tr("The game's studiomdl.exe"));
    m_compiler->setText(toQString(preferences.settings().compiler));
    m_launcher->setObjectName("preferredLauncher");
    m_launcher->setPlaceholderText(tr("Wine or Proton, for an .exe on Linux"));
    m_launcher->setToolTip(tr("The command that precedes the compiler. Enclose a path with spaces in double quotes."));
    m_launcher->setText(toQString(preferences.settings().launcher));
    m_timeout->setObjectName("preferredTimeout");
    m_timeout->setRange(1, 86'400);
    m_timeout->setSuffix(tr(" s"));
    m_timeout->setValue(preferences.settings().timeoutSeconds);

    QPushButton* browseGame = widgets::createButton("browseGame", tr("Browse…"));
    QPushButton* browseCompiler = widgets::createButton("browseCompiler", tr("Browse…"));
    auto* form = new QFormLayout;
    for (const auto& [label, row] : {std::pair(tr("Game"), widgets::createRow({m_game, browseGame})),
                                     {tr("Compiler"), widgets::createRow({m_compiler, browseCompiler})}}) {
        row->setStretch(0, 1);
        form->addRow(label, row);
    }
    form->addRow(tr("Launcher"), m_launcher);
    form->addRow(tr("Timeout"), m_timeout);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setObjectName("savePreferences");
    QVBoxLayout* column = widgets::createColumn(this, 20);
    column->addLayout(form);
    column->addWidget(m_gameStatus);
    column->addWidget(m_compilerStatus);
    column->addStretch();
    column->addWidget(buttons);
    buttons->button(QDialogButtonBox::Ok)->setDefault(true);

    connect(browseGame, &QPushButton::clicked, this, &PreferencesDialog::promptForGameDirectory);
    connect(browseCompiler, &QPushButton::clicked, this, &PreferencesDialog::promptForCompiler);
    connect(m_game, &QComboBox::currentIndexChanged, this, &PreferencesDialog::updateStatus);
    connect(m_compiler, &QLineEdit::textChanged, this, &PreferencesDialog::updateStatus);
    connect(m_launcher, &QLineEdit::textChanged, this, &PreferencesDialog::updateStatus);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this] { GamePreferences::instance().setSettings(getEditedSettings()); });
    updateStatus();
    resize(620, 380);
}

void PreferencesDialog::fillGameList() {
    m_game->addItem(tr("Automatic: the installed game that fits the model"), QString());
    for (const source::GameInstall& game : GamePreferences::instance().discoveredGames()) {
        if (m_game->findData(toQString(game.id)) < 0) {
            m_game->addItem(toQString(source::getGameTitle(game.id)), toQString(game.id));
        }
    }
    m_game->addItem(tr("None: preview with the built-in clips"), toQString(GameSettings::noGame));
}

void PreferencesDialog::selectGame(const QString& game) {
    if (m_game->findData(game) < 0) {
        m_game->addItem(QDir::toNativeSeparators(game), game);
    }
    m_game->setCurrentIndex(m_game->findData(game));
}

void PreferencesDialog::promptForGameDirectory() {
    const QString directory = QFileDialog::getExistingDirectory(this, tr("Select the Directory with gameinfo.txt"));
    if (!directory.isEmpty()) {
        selectGame(directory);
    }
}

void PreferencesDialog::promptForCompiler() {
    const QString file = QFileDialog::getOpenFileName(this, tr("Select studiomdl"), m_compiler->text());
    if (!file.isEmpty()) {
        m_compiler->setText(QDir::toNativeSeparators(file));
    }
}

GameSettings PreferencesDialog::getEditedSettings() const {
    return {m_game->currentData().toString().toStdString(), m_compiler->text().trimmed().toStdString(),
            m_launcher->text().trimmed().toStdString(), m_timeout->value()};
}

void PreferencesDialog::updateStatus() {
    using widgets::IconId;
    const GameSettings settings = getEditedSettings();
    const std::vector<source::GameInstall>& discovered = GamePreferences::instance().discoveredGames();
    const bool isAutomatic = settings.game.empty() || settings.game == GameSettings::noGame;
    const Result<source::GameInstall> game =
        isAutomatic && !discovered.empty() ? discovered.front()
                                           : source::resolveGame(isAutomatic ? source::gmodGameId : settings.game);
    if (game) {
        m_gameStatus->setMessage(IconId::Success, tr("Game: %1").arg(formatNativePath(game->directory)));
    } else if (isAutomatic) {
        m_gameStatus->setMessage(IconId::Info, tr("Steam has neither Garry's Mod nor Left 4 Dead 2. Click Browse, and "
                                                  "select the directory that contains gameinfo.txt."));
    } else {
        m_gameStatus->setMessage(IconId::Error, toQString(game.error().message));
    }
    const source::GameInstall install = game.value_or(source::GameInstall{std::string(source::gmodGameId)});
    const auto setup = source::selectCompiler(install, parsePath(settings.compiler), settings.launcher);
    if (setup) {
        const QString compiler = formatNativePath(setup->executable);
        m_compilerStatus->setMessage(
            IconId::Success, setup->launcher.empty()
                                 ? tr("Compiler: %1").arg(compiler)
                                 : tr("Compiler: %1, through %2").arg(compiler, toQString(setup->launcher.front())));
    } else if (settings.compiler.empty() && install.compiler.empty()) {
        m_compilerStatus->setMessage(
            IconId::Warning, tr("There is no compiler. %1").arg(toQString(source::describeCompilerSource(install.id))));
    } else {
        m_compilerStatus->setMessage(IconId::Error, toQString(setup.error().message));
    }
}

}  // namespace rigtailor::ui::workspaces
