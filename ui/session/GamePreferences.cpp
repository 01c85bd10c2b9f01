#include "ui/session/GamePreferences.h"

#include "core/base/Paths.h"
#include "ui/session/QtText.h"

#include <QSettings>

namespace rigtailor::ui {
namespace {

QSettings openGameSettings() {
    return {QSettings::IniFormat, QSettings::UserScope, "RigTailor", "game"};
}

}  // namespace

GamePreferences& GamePreferences::instance() {
    static GamePreferences preferences;
    return preferences;
}

GamePreferences::GamePreferences() {
    const QSettings stored = openGameSettings();
    const auto readSetting = [&](const char* key) { return stored.value(key).toString().toStdString(); };
    m_settings = {readSetting("game"), readSetting("compiler"), readSetting("launcher")};
    if (const int timeoutSeconds = stored.value("timeout").toInt(); timeoutSeconds > 0) {
        m_settings.timeoutSeconds = timeoutSeconds;
    }
    discoverGames();
}

void GamePreferences::setSettings(GameSettings settings) {
    QSettings stored = openGameSettings();
    stored.setValue("game", toQString(settings.game));
    stored.setValue("compiler", toQString(settings.compiler));
    stored.setValue("launcher", toQString(settings.launcher));
    stored.setValue("timeout", settings.timeoutSeconds);
    const std::tuple previous(m_settings, m_discoveredGames, m_selectedGame);
    m_settings = std::move(settings);
    discoverGames();
    if (previous != std::tie(m_settings, m_discoveredGames, m_selectedGame)) {
        emit changed();
    }
}

void GamePreferences::discoverGames() {
    m_discoveredGames = source::findGames();
    m_selectedGame.reset();
    if (!m_settings.game.empty() && m_settings.game != GameSettings::noGame) {
        if (const Result<source::GameInstall> game = source::resolveGame(m_settings.game)) {
            m_selectedGame = *game;
        }
    }
}

std::optional<source::GameInstall> GamePreferences::findGame(std::string_view preferredId) const {
    if (!m_settings.game.empty()) {
        return m_selectedGame;
    }
    const auto found = std::ranges::find(m_discoveredGames, preferredId, &source::GameInstall::id);
    return found == m_discoveredGames.end() ? std::nullopt : std::optional(*found);
}

std::string GamePreferences::getGameArgument(std::string_view preferredId) const {
    const std::optional<source::GameInstall> game = findGame(preferredId);
    return game ? formatPath(game->directory) : std::string();
}

}  // namespace rigtailor::ui
