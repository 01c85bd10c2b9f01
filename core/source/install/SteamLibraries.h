#pragma once

#include "core/base/Result.h"

#include <vector>

namespace rigtailor::source {

struct SteamLibrary {
    fs::path steamRoot;  ///< The Steam installation that lists the library.
    fs::path directory;  ///< Contains "steamapps".
};

/// Returns the existing libraries of every Steam installation, each once.
std::vector<SteamLibrary> findSteamLibraries();

}  // namespace rigtailor::source
