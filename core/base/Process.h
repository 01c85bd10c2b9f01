#pragma once

#include <chrono>
#include <expected>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <system_error>
#include <vector>

namespace rigtailor::inline base {

struct ProcessOptions {
    std::filesystem::path program;       ///< An absolute path.
    std::vector<std::string> arguments;  ///< Each reaches the program unchanged. No shell is involved.
    std::filesystem::path workingDirectory;
    std::map<std::string, std::string> environment;  ///< Added to the inherited variables. Ignored on Windows.
    std::string_view input;                          ///< The program must read all of it before it writes.
    bool capturesErrorOutput = false;                ///< If false, standard error is discarded.
    /// On Linux, lets a kill reach orphaned descendants. The terminal's signals then do not reach the program.
    bool hasOwnProcessGroup = false;
    std::optional<std::chrono::duration<double>> timeout;
    std::stop_token stop;
    std::function<void(std::string_view bytes)> onOutput;  ///< Called on the thread of `runProcess`.
};

enum class ProcessEnd { Exited, Signaled, TimedOut, Cancelled };

struct ProcessResult {
    ProcessEnd end = ProcessEnd::Exited;
    int code = 0;  ///< The exit status or the signal's number.
};

/// Runs a program until it exits. A timeout, a stop request or an exception kills it with all of its descendants. Fails
/// only if it cannot be started.
std::expected<ProcessResult, std::error_code> runProcess(const ProcessOptions& options);

/// Returns the absolute path of the executable `name`. A name without a directory is searched for on `PATH`.
std::optional<std::filesystem::path> findProgram(const std::filesystem::path& name);

/// Returns the path of the running executable.
std::filesystem::path getOwnProgramPath();

}  // namespace rigtailor::inline base
