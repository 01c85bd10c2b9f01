#pragma once

#include "core/source/install/GameInstall.h"

#include <QObject>

namespace rigtailor::ui {

/// The user's choices. An empty string selects the default.
struct GameSettings {
    static constexpr std::string_view noGame = "none";

    std::string game;          ///< A game ID, a directory, or `noGame`. The default is the discovered game that fits.
    std::string compiler;      ///< The default is the game's studiomdl.
    std::string launcher;      ///< The command that runs an .exe on Linux. The default is Wine or Proton.
    int timeoutSeconds = 600;  ///< Per QC.

    bool operator==(const GameSettings&) const = default;
};

/// The game and compiler of all windows, stored per user. Use it on the GUI thread only.
class GamePreferences : public QObject {
    Q_OBJECT
public:
    static GamePreferences& instance();

    const GameSettings& settings() const { return m_settings; }

    /// Stores `settings`, searches Steam's libraries again, and emits `changed` if the result differs.
    void setSettings(GameSettings settings);

    const std::vector<source::GameInstall>& discoveredGames() const { return m_discoveredGames; }

    /// Returns the game that the user selected, or else the discovered game with `preferredId`.
    std::optional<source::GameInstall> findGame(std::string_view preferredId = source::gmodGameId) const;

    /// Returns the directory of `findGame` as the `game` argument of an operation; empty if there is no game.
    std::string getGameArgument(std::string_view preferredId = source::gmodGameId) const;

signals:
    void changed();

private:
    GamePreferences();
    void discoverGames();

    GameSettings m_settings;
    std::vector<source::GameInstall> m_discoveredGames;
    std::optional<source::GameInstall> m_selectedGame;
};

}  // namespace rigtailor::ui
