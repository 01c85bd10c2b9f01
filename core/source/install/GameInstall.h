#pragma once

#include "core/base/FileSource.h"

#include <string>
#include <vector>

namespace rigtailor::source {

inline constexpr std::string_view gmodGameId = "gmod";
inline constexpr std::string_view l4d2GameId = "l4d2";

/// An installed Source game.
struct GameInstall {
    std::string id;      ///< `gmodGameId`, `l4d2GameId`, or "custom" for another game.
    fs::path directory;  ///< Contains gameinfo.txt.
    fs::path compiler;   ///< The game's studiomdl; empty if it has none.

    bool operator==(const GameInstall&) const = default;
};

/// Returns the supported games in Steam's libraries, Garry's Mod first.
std::vector<GameInstall> findGames();

/// `idOrDirectory` is the ID of a discovered game, a directory that contains gameinfo.txt, or that directory's parent.
/// A relative directory is resolved against `workingDirectory`. Fails with "game.not-found".
Result<GameInstall> resolveGame(std::string_view idOrDirectory, const fs::path& workingDirectory = {});

/// Returns "Garry's Mod" or "Left 4 Dead 2", or an empty string for another `gameId`.
std::string_view getGameTitle(std::string_view gameId);

/// Returns the Steam application ID of `gameId`, or 0 for another game.
int getSteamAppId(std::string_view gameId);

/// The directories and archives that a game mounts, by descending priority. `FileSource` reads both as directories.
struct SearchPath {
    std::vector<fs::path> roots;

    /// Returns the first match of `gamePath`, such as "models/f_anm.mdl", in any letter case and with either slash. The
    /// result can be passed to `files.read`. A `gamePath` with ".." is never found.
    std::optional<fs::path> findFile(std::string_view gamePath, FileSource& files) const;

    bool operator==(const SearchPath&) const = default;
};

/// Add-ons can replace stock files such as f_anm.mdl, so skip them when stock data is needed.
enum class Addons { Skip, Include };

/// Reads gameinfo.txt and cfg/mount.cfg. Roots that do not exist are omitted. No archive is opened.
Result<SearchPath> readSearchPath(const GameInstall& game, Addons addons);

}  // namespace rigtailor::source
