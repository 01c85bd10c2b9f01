#pragma once

#include "core/source/install/GameInstall.h"
#include "tests/support/TemporaryDirectory.h"

#include <QByteArray>

namespace rigtailor::test {

/// A Steam installation in `directory`, which is the home directory and the temporary directory while this exists.
class MockSteam {
public:
    MockSteam();
    ~MockSteam();
    MockSteam(const MockSteam&) = delete;
    MockSteam& operator=(const MockSteam&) = delete;

    /// Installs a game in a second library, and returns the path of its gameinfo.txt's directory relative to
    /// `directory`. `searchPaths` are lines of gameinfo.txt.
    std::string addGame(std::string_view gameId, std::string_view searchPaths = "Game |gameinfo_path|.") const;

    TemporaryDirectory directory;

private:
    std::map<std::string, QByteArray> m_previousVariables;
};

/// Returns the path of the mock studiomdl. See tests/mock_compiler/Main.cpp for the QC comments that control it.
fs::path getMockCompiler();

/// Returns a GMA or a VPK, by `extension`, with `contents` under their paths as given.
std::string buildArchive(std::string_view extension, const std::map<std::string, std::string>& contents);

}  // namespace rigtailor::test
