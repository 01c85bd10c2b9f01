#include "core/source/build/CompilerSetup.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Process.h"
#include "core/base/Text.h"
#include "core/source/install/SteamLibraries.h"

#include <algorithm>

#ifdef _WIN32
#include <windows.h>
#endif

namespace rigtailor::source {
namespace {

constexpr bool isWindowsHost = fs::path::preferred_separator == '\\';

struct ProtonInstall {
    fs::path script;
    fs::path steamRoot;
    fs::path dataDirectory;  ///< The game's directory in `compatdata`.
};

/// Returns the major version in a name such as "Proton 9.0" or "GE-Proton10-3", or 0.
int parseProtonVersion(std::string_view name) {
    name.remove_prefix(std::min(name.find_first_of("0123456789"), name.size()));
    return parseInteger(name.substr(0, name.find_first_not_of("0123456789"))).value_or(0);
}

/// Finds the prefix that Steam has created for `gameId`, and the Proton that created it, or else the newest one.
/// Another version would convert the prefix.
std::optional<ProtonInstall> findProton(std::string_view gameId) {
    const std::vector<SteamLibrary> libraries = findSteamLibraries();
    const int appId = getSteamAppId(gameId == l4d2GameId ? l4d2GameId : gmodGameId);
    FileSource files;
    ProtonInstall proton;
    std::vector<fs::path> directories;
    for (const SteamLibrary& library : libraries) {
        const fs::path dataDirectory = library.directory / std::format("steamapps/compatdata/{}", appId);
        if (platform::isDirectory(dataDirectory / "pfx")) {
            proton = {{}, library.steamRoot, dataDirectory};
        }
        directories.append_range(files.listDirectory(library.directory / "steamapps/common"));
        directories.append_range(files.listDirectory(library.steamRoot / "compatibilitytools.d"));
    }
    std::erase_if(directories, [](const fs::path& directory) { return !findProgram(directory / "proton"); });
    if (proton.dataDirectory.empty() || directories.empty()) {
        return std::nullopt;
    }
    const std::string prefixInfo = files.read(proton.dataDirectory / "config_info").value_or("");
    const auto computeRank = [&](const fs::path& directory) {
        const std::string name = formatPath(directory.filename());
        return std::pair(prefixInfo.contains(std::format("/{}/", name)), parseProtonVersion(name));
    };
    proton.script = std::ranges::max(directories, {}, computeRank) / "proton";
    return proton;
}

Status selectWineLauncher(CompilerSetup& setup, std::string_view gameId) {
    setup.usesWine = true;
    setup.environment["WINEDEBUG"] = "-all";
    for (const char* name : {"wine", "wine64"}) {
        if (const std::optional<fs::path> wine = findProgram(name); wine && setup.launcher.empty()) {
            setup.launcher = {formatPath(*wine)};
        }
    }
    if (setup.launcher.empty() || parsePath(setup.launcher.front()).filename() == "proton") {
        if (const std::optional<ProtonInstall> proton = findProton(gameId)) {
            setup.launcher = setup.launcher.empty()
                                 ? std::vector<std::string>{formatPath(proton->script), "runinprefix"}
                                 : setup.launcher;
            setup.environment["STEAM_COMPAT_DATA_PATH"] = formatPath(proton->dataDirectory);
            setup.environment["STEAM_COMPAT_CLIENT_INSTALL_PATH"] = formatPath(proton->steamRoot);
        }
    }
    if (setup.launcher.empty()) {
        return makeError("compile.no-launcher", {setup.executable},
                         "'{}' is a Windows program, and neither Wine nor Proton was found. Install Wine, start the "
                         "game once with Proton, or give a command with --launcher or in Preferences.",
                         formatPath(setup.executable.filename()));
    }
    return {};
}

}  // namespace

std::string CompilerSetup::formatCompilerPath(const fs::path& path) const {
    std::string text = formatPath(path);
#ifdef _WIN32
    if (std::wstring shortPath(32768, L'\0'); !isAsciiPath(path.parent_path())) {
        shortPath.resize(
            GetShortPathNameW(path.parent_path().c_str(), shortPath.data(), static_cast<DWORD>(shortPath.size())));
        text = shortPath.empty() ? text : formatPath(shortPath / path.filename());
    }
#endif
    if (usesWine || isWindowsHost) {
        std::ranges::replace(text, '/', '\\');
    }
    return usesWine ? "Z:" + text : text;
}

fs::path CompilerSetup::parseCompilerPath(std::string_view text) const {
    return parseFileReference(usesWine && startsWithIgnoringCase(text, "z:") ? text.substr(2) : text);
}

bool isAsciiPath(const fs::path& path) {
    return std::ranges::all_of(formatPath(path), [](unsigned char byte) { return byte < 128; });
}

std::vector<std::string> splitLauncherCommand(std::string_view command) {
    std::vector<std::string> tokens;
    bool isQuoted = false;
    bool isInToken = false;
    for (const char byte : command) {
        if (byte == ' ' && !isQuoted) {
            isInToken = false;
            continue;
        }
        if (!std::exchange(isInToken, true)) {
            tokens.emplace_back();
        }
        if (byte == '"') {
            isQuoted = !isQuoted;
        } else {
            tokens.back() += byte;
        }
    }
    return tokens;
}

std::string describeCompilerSource(std::string_view gameId) {
    if (gameId == l4d2GameId) {
        return "Install \"Left 4 Dead 2 Authoring Tools\" in Steam, which adds bin/studiomdl.exe.";
    }
    return isWindowsHost ? "Garry's Mod includes bin/studiomdl.exe: install it, or verify its files in Steam."
                         : "The Linux version of Garry's Mod ships no compiler. In Steam, open the game's Properties > "
                           "Compatibility and force Proton, which downloads bin/studiomdl.exe, or copy the bin "
                           "directory of a Windows installation.";
}

Result<CompilerSetup> selectCompiler(const GameInstall& game, const fs::path& compiler, std::string_view launcher) {
    const std::optional<fs::path> executable = FileSource().findFile(compiler.empty() ? game.compiler : compiler);
    if (!executable) {
        const std::string cause = !compiler.empty() ? std::format("There is no compiler '{}'", formatPath(compiler))
                                  : game.directory.empty()
                                      ? std::format("{} was not found, so there is no compiler", getGameTitle(game.id))
                                      : std::format("The game in '{}' has no compiler", formatPath(game.directory));
        return makeError("compile.no-compiler", {},
                         "{}. {} To use another studiomdl, select it with --compiler or in Preferences.", cause,
                         describeCompilerSource(game.id));
    }
    CompilerSetup setup{*executable, splitLauncherCommand(launcher)};
    if (!setup.launcher.empty()) {
        const std::optional<fs::path> program = findProgram(parsePath(setup.launcher.front()));
        if (!program) {
            return makeError("compile.no-launcher", {},
                             "The launcher '{}' is not an executable file. Correct it, and enclose a path with spaces "
                             "in double quotes.",
                             setup.launcher.front());
        }
        setup.launcher.front() = formatPath(*program);
    }
    if (!isWindowsHost && getLowerExtension(*executable) == ".exe") {
        RT_CHECK(selectWineLauncher(setup, game.id));
    }
    return setup;
}

}  // namespace rigtailor::source
