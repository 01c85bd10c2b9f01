#include "core/source/install/SteamLibraries.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/formats/keyvalues/KeyValues.h"

#include <array>
#include <cstdlib>
#include <set>

#ifdef _WIN32
#include <windows.h>
#endif

namespace rigtailor::source {
namespace {

std::vector<fs::path> listSteamRoots() {
    std::vector<fs::path> roots;
#ifdef _WIN32
    for (const wchar_t* key : {L"SOFTWARE\\Wow6432Node\\Valve\\Steam", L"SOFTWARE\\Valve\\Steam"}) {
        std::array<wchar_t, 4096> path{};
        DWORD byteCount = sizeof(path);
        if (RegGetValueW(HKEY_LOCAL_MACHINE, key, L"InstallPath", RRF_RT_REG_SZ, nullptr, path.data(), &byteCount) ==
            ERROR_SUCCESS) {
            roots.emplace_back(path.data());
        }
    }
#else
    if (const char* home = std::getenv("HOME")) {
        for (const char* root :
             {".local/share/Steam", ".steam/steam", ".steam/root", ".steam/debian-installation",
              ".var/app/com.valvesoftware.Steam/.local/share/Steam", "snap/steam/common/.local/share/Steam"}) {
            roots.push_back(fs::path(home) / root);
        }
    }
#endif
    return roots;
}

/// Returns `steamRoot` and the directories in its libraryfolders.vdf.
std::vector<fs::path> listLibraryDirectories(const fs::path& steamRoot) {
    std::vector<fs::path> directories{steamRoot};
    FileSource files;
    if (const auto document = keyvalues::readKeyValues(steamRoot / "steamapps/libraryfolders.vdf", files,
                                                       keyvalues::Escapes::Interpreted)) {
        for (const keyvalues::KeyValue& library : document->getChild("libraryfolders").children) {
            // The old format has a path as the value, between non-numeric keys for statistics.
            if (parseInteger(library.key)) {
                directories.push_back(parsePath(library.isBlock ? library.getChild("path").value : library.value));
            }
        }
    }
    return directories;
}

}  // namespace

std::vector<SteamLibrary> findSteamLibraries() {
    std::vector<SteamLibrary> libraries;
    std::set<fs::path> resolvedDirectories;
    for (const fs::path& root : listSteamRoots()) {
        for (const fs::path& directory : listLibraryDirectories(root)) {
            if (!directory.empty() && platform::isDirectory(directory) &&
                resolvedDirectories.insert(platform::resolveLinks(directory)).second) {
                libraries.push_back({toAbsolutePath(root), toAbsolutePath(directory)});
            }
        }
    }
    return libraries;
}

}  // namespace rigtailor::source
