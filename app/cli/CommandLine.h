#pragma once

#include "core/base/JsonText.h"
#include "core/base/Result.h"

namespace rigtailor::cli {

/// A parsed command line: a registered command to run, or help or version text to print.
struct Invocation {
    std::string command;
    fs::path projectFile;
    fs::path connectionFile;
    std::string infoText;  ///< If not empty, it is printed and no command runs.
};

/// Parses `tokens` against the command registry and stores the command's arguments in `arguments`.
Result<Invocation> parseCommandLine(std::span<const std::string> tokens, Json& arguments);

/// Scans `tokens` for `--format json` without parsing them, so that usage errors also use that format.
bool isJsonRequested(std::span<const std::string> tokens);

}  // namespace rigtailor::cli
