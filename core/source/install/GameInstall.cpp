#include "core/source/install/GameInstall.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/formats/keyvalues/KeyValues.h"
#include "core/source/install/SteamLibraries.h"

#include <algorithm>
#include <array>

namespace rigtailor::source {
namespace {

struct SupportedGame {
    std::string_view id;
    std::string_view title;
    int steamAppId = 0;
    std::string_view modDirectory;
};

constexpr std::array supportedGames{SupportedGame{gmodGameId, "Garry's Mod", 4000, "garrysmod"},
                                    SupportedGame{l4d2GameId, "Left 4 Dead 2", 550, "left4dead2"}};

SupportedGame getSupportedGame(std::string_view gameId) {
    const auto* const found = std::ranges::find(supportedGames, gameId, &SupportedGame::id);
    return found == supportedGames.end() ? SupportedGame() : *found;
}

GameInstall describeGame(std::string_view id, const fs::path& gameInfo, FileSource& files) {
    GameInstall game{std::string(id), gameInfo.parent_path()};
    for (const char* compiler : {"bin/studiomdl.exe", "bin/win64/studiomdl.exe"}) {
        if (const std::optional<fs::path> found = files.findFile(game.directory.parent_path() / compiler)) {
            game.compiler = *found;
            break;
        }
    }
    return game;
}

/// Finds gameinfo.txt in `directory`, in a supported game's subdirectory, or in the only subdirectory that has one.
std::optional<fs::path> findGameInfo(const fs::path& directory, FileSource& files) {
    if (std::optional<fs::path> found = files.findFile(directory / "gameinfo.txt")) {
        return found;
    }
    for (const SupportedGame& game : supportedGames) {
        if (std::optional<fs::path> found = files.findFile(directory / game.modDirectory / "gameinfo.txt")) {
            return found;
        }
    }
    std::vector<fs::path> candidates;
    for (const fs::path& child : files.listDirectory(directory)) {
        if (const std::optional<fs::path> found = files.findFile(child / "gameinfo.txt")) {
            candidates.push_back(*found);
        }
    }
    return candidates.size() == 1 ? std::optional(candidates.front()) : std::nullopt;
}

}  // namespace

std::vector<GameInstall> findGames() {
    const std::vector<SteamLibrary> libraries = findSteamLibraries();
    std::vector<GameInstall> games;
    FileSource files;
    for (const SupportedGame& game : supportedGames) {
        // The "apps" lists of libraryfolders.vdf may be stale, so every library is tested for the manifest.
        for (const SteamLibrary& library : libraries) {
            const fs::path steamApps = library.directory / "steamapps";
            const auto manifest = keyvalues::readKeyValues(
                steamApps / std::format("appmanifest_{}.acf", game.steamAppId), files, keyvalues::Escapes::Interpreted);
            if (!manifest) {
                continue;
            }
            const fs::path root =
                steamApps / "common" / parsePath(manifest->getChild("AppState").getChild("installdir").value);
            if (const std::optional<fs::path> gameInfo = files.findFile(root / game.modDirectory / "gameinfo.txt")) {
                games.push_back(describeGame(game.id, *gameInfo, files));
            }
        }
    }
    return games;
}

Result<GameInstall> resolveGame(std::string_view idOrDirectory, const fs::path& workingDirectory) {
    if (const std::string_view title = getGameTitle(idOrDirectory); !title.empty()) {
        const std::vector<GameInstall> games = findGames();
        if (const auto found = std::ranges::find(games, idOrDirectory, &GameInstall::id); found != games.end()) {
            return *found;
        }
        return makeError("game.not-found", {},
                         "{} ('{}') is in no Steam library. Install it, or give the directory that contains its "
                         "gameinfo.txt with --game or in Preferences.",
                         title, idOrDirectory);
    }
    FileSource files(workingDirectory);
    const std::optional<fs::path> gameInfo = findGameInfo(parsePath(idOrDirectory), files);
    if (!gameInfo) {
        return makeError("game.not-found", {},
                         "'{}' is not a game. Give gmod, l4d2, or the directory that contains gameinfo.txt.",
                         idOrDirectory);
    }
    RT_TRY(const keyvalues::KeyValue document, keyvalues::readKeyValues(*gameInfo, files));
    const std::optional<int> steamAppId =
        parseInteger(document.getChild("GameInfo").getChild("FileSystem").getChild("SteamAppId").value);
    const auto* const game = std::ranges::find(supportedGames, steamAppId.value_or(0), &SupportedGame::steamAppId);
    return describeGame(game == supportedGames.end() ? "custom" : game->id, *gameInfo, files);
}

std::string_view getGameTitle(std::string_view gameId) {
    return getSupportedGame(gameId).title;
}

int getSteamAppId(std::string_view gameId) {
    return getSupportedGame(gameId).steamAppId;
}

}  // namespace rigtailor::source
