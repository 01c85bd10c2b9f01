#pragma once

#include "core/base/Limits.h"
#include "core/source/build/AddonFiles.h"
#include "core/source/build/CompilerSetup.h"
#include "core/source/compiler/QcDescription.h"

namespace rigtailor::source {

/// Further output is parsed for errors, but not stored.
inline constexpr Limit compilerLogLimit{"bytes in a compiler's log", 64ULL << 20};
inline constexpr Limit compilerLineLimit{"bytes in a line of a compiler's log", 4'096};
inline constexpr Limit compilerMessageLimit{"errors or warnings of one compile", 200};

/// Returns the lower-case path of the compiled model in an add-on, such as "models/player/hero.mdl". Fails if
/// `$modelname` is missing or would leave the `models` directory.
Result<std::string> getCompiledModelPath(const QcDescription& qc);

/// Returns the ID of the game whose animations `qc` includes; Garry's Mod by default.
std::string_view getTargetGameId(const QcDescription& qc);

/// A temporary game directory for the compiler's outputs, because a failed compile deletes earlier ones.
class StagingGame {
public:
    explicit StagingGame(CompilerSetup setup) : m_setup(std::move(setup)) {}
    ~StagingGame();
    StagingGame(const StagingGame&) = delete;
    StagingGame& operator=(const StagingGame&) = delete;

    /// Creates the directory, with a gameinfo.txt that mounts `game` without its add-ons.
    Status createDirectory(const std::optional<GameInstall>& game);

    /// Runs the compiler, and returns whether it has produced a complete model. Each line of its output is reported as
    /// a step of `job`; errors and warnings go to `diagnostics`. Fails if the compiler cannot start or `job` is
    /// stopped.
    Result<bool> compileQc(const QcDescription& qc, double timeoutSeconds, const JobControl& job,
                           Diagnostics& diagnostics);

    /// Returns the staged file for `modelPath`, a result of `getCompiledModelPath`.
    fs::path getStagedPath(std::string_view modelPath) const;

    /// Returns the staged files of `modelPath` that belong in an add-on.
    Result<AddonContents> readCompiledFiles(std::string_view modelPath) const;

    /// Writes the output of all runs to a temporary file, which outlives the staging directory, and returns its path.
    Result<fs::path> saveLog() const;

private:
    CompilerSetup m_setup;
    fs::path m_directory;
    std::string m_log;
};

}  // namespace rigtailor::source
