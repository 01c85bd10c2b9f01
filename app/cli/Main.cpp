#include "app/cli/CommandLine.h"
#include "app/cli/Dispatch.h"
#include "app/cli/OutOfMemoryHandler.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace rigtailor::cli {
namespace {

/// Replaces control characters in `bytes`, so that names from files cannot inject terminal escape sequences.
std::string sanitizeForTerminal(std::string_view bytes) {
    std::string text = toValidUtf8(bytes);
    std::ranges::replace_if(
        text, [](char byte) { return byte >= 0 && byte < ' ' && byte != '\n' && byte != '\t'; }, '?');
    return text;
}

void showProgress(double fraction, std::string_view step) {
    platform::writeText(stderr, std::format("\r{:3.0f}% {:<60.60}\r", 100 * fraction, sanitizeForTerminal(step)));
}

/// Prints diagnostics and text to standard output, which preserves their order. Only the diagnostics of a command that
/// ended in an error go to standard error.
void printTextResult(const commands::CommandResult& result) {
    std::string diagnostics;
    for (const Diagnostic& diagnostic : result.diagnostics) {
        diagnostics += formatDiagnostic(diagnostic) + '\n';
    }
    platform::writeText(result.isError() ? stderr : stdout, sanitizeForTerminal(diagnostics));
    platform::writeText(stdout, sanitizeForTerminal(result.text));
}

commands::CommandResult runCommandLine(std::span<const std::string> tokens) {
    Json arguments;
    const Result<Invocation> invocation = parseCommandLine(tokens, arguments);
    if (!invocation) {
        return commands::CommandResult::fromError(invocation.error());
    }
    if (!invocation->infoText.empty()) {
        return {.replyJson = formatJson({{"text", invocation->infoText}, {"diagnostics", Json::array()}}),
                .text = invocation->infoText};
    }
    if (!platform::isTerminal(stderr)) {
        return dispatchCommand(*invocation, arguments, {});
    }
    commands::CommandResult result = dispatchCommand(*invocation, arguments, {.progress = showProgress});
    platform::writeText(stderr, std::format("\r{:65}\r", ""));
    return result;
}

}  // namespace
}  // namespace rigtailor::cli

int main(int argc, char** argv) {
    using namespace rigtailor;
    const std::vector<std::string> tokens = platform::getUtf8Arguments(argc, argv);
    cli::installOutOfMemoryHandler(cli::isJsonRequested(tokens));
    const commands::CommandResult result = cli::runCommandLine(tokens);
    if (cli::isJsonRequested(tokens)) {
        platform::writeText(stdout, result.replyJson);
    } else {
        cli::printTextResult(result);
    }
    // A reader may close its pipe early (EPIPE, or EINVAL on Windows). Any other write error, such as a full disk,
    // means that the reply is truncated.
    if (std::ferror(stdout) != 0 && errno != EPIPE && errno != EINVAL) {
        platform::writeText(stderr,
                            "error: The reply could not be written. Check the free disk space. [file.unwritable]\n");
        return static_cast<int>(std::max(result.exitStatus, operations::ExitStatus::Failure));
    }
    return static_cast<int>(result.exitStatus);
}
