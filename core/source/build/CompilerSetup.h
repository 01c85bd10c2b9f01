#pragma once

#include "core/source/install/GameInstall.h"

#include <map>

namespace rigtailor::source {

/// How to start a compiler.
struct CompilerSetup {
    fs::path executable;
    std::vector<std::string> launcher;  ///< An absolute program path and its arguments; empty for a native compiler.
    std::map<std::string, std::string> environment;
    bool usesWine = false;  ///< The compiler expects Windows paths, in which Z: is the root directory.

    /// Returns the absolute `path` as the compiler expects it.
    std::string formatCompilerPath(const fs::path& path) const;

    /// The inverse of `formatCompilerPath`. A relative path stays relative.
    fs::path parseCompilerPath(std::string_view text) const;
};

/// The compiler reads paths in the system code page, so only an ASCII path is certain to reach it unchanged.
bool isAsciiPath(const fs::path& path);

/// Splits `command` at spaces outside double quotes, and removes the quotes.
std::vector<std::string> splitLauncherCommand(std::string_view command);

/// Uses `compiler` if it is not empty, and otherwise that of `game`, whose directory is empty if it is not installed.
/// On Linux an .exe runs through `launcher`, or else through Wine or Proton. Fails with "compile.no-compiler" or
/// "compile.no-launcher".
Result<CompilerSetup> selectCompiler(const GameInstall& game, const fs::path& compiler, std::string_view launcher);

/// Returns sentences that tell the user how to obtain the compiler of `gameId` on this platform.
std::string describeCompilerSource(std::string_view gameId);

}  // namespace rigtailor::source
