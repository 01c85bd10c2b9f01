#include "tests/support_game/MockSteam.h"

#include "core/base/Paths.h"
#include "core/source/build/ArchiveWriters.h"

namespace rigtailor::test {

MockSteam::MockSteam() {
    directory.writeFile(".local/share/Steam/steamapps/libraryfolders.vdf",
                        std::format(R"("libraryfolders" {{ "0" {{ "path" "/absent" }} "1" {{ "path" "{}" }} }})",
                                    formatPath(directory.getPath("library"))));
    fs::create_directory(directory.getPath("tmp"));
    for (const auto& [name, subdirectory] : {std::pair("HOME", ""), {"TMPDIR", "tmp"}}) {
        m_previousVariables[name] = qgetenv(name);
        qputenv(name, QByteArray::fromStdString(formatPath(directory.getPath(subdirectory))));
    }
}

MockSteam::~MockSteam() {
    for (const auto& [name, value] : m_previousVariables) {
        if (value.isNull()) {
            qunsetenv(name.c_str());
        } else {
            qputenv(name.c_str(), value);
        }
    }
}

std::string MockSteam::addGame(std::string_view gameId, std::string_view searchPaths) const {
    const int appId = source::getSteamAppId(gameId);
    const std::string game = std::format("library/steamapps/common/Game {}/{}", appId,
                                         gameId == source::l4d2GameId ? "left4dead2" : "garrysmod");
    directory.writeFile(std::format("library/steamapps/appmanifest_{}.acf", appId),
                        std::format(R"("AppState" {{ "installdir" "Game {}" }})", appId));
    directory.writeFile(
        game + "/gameinfo.txt",
        std::format("GameInfo {{ FileSystem {{ SteamAppId {} SearchPaths {{\n{}\n}} }} }}", appId, searchPaths));
    return game;
}

fs::path getMockCompiler() {
    return RIGTAILOR_MOCK_COMPILER;
}

std::string buildArchive(std::string_view extension, const std::map<std::string, std::string>& contents) {
    const source::AddonContents shared(contents.begin(), contents.end());
    return (extension == ".gma" ? source::planGma(shared, {"Test"}, {}) : source::planVpk(shared, {})).joinChunks();
}

}  // namespace rigtailor::test
