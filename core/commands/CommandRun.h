#pragma once

#include "core/operations/Session.h"

#include <filesystem>
#include <string>

namespace rigtailor::commands {

struct Request {
    std::string command;
    std::string argumentsJson = "{}";
    fs::path workingDirectory;  ///< The base of relative paths. Empty for that of the process.
};

struct CommandResult : operations::OperationResult {
    std::string replyJson;  ///< One object with the command's fields and `diagnostics`.
    std::string text;       ///< The human-readable reply, without the diagnostics.

    static CommandResult fromError(const Diagnostic& error);
};

/// A command with its arguments, as an operation that any session can run.
class BoundCommand {
public:
    explicit BoundCommand(const Request& request);
    /// Overload for `arguments` that may contain non-UTF-8 paths.
    BoundCommand(const std::string& name, const Json& arguments, const fs::path& workingDirectory = {});

    const operations::Operation& operation() const { return m_operation; }

    /// Adds the reply to `result`, which a run of `operation()` has returned.
    CommandResult completeResult(operations::OperationResult result) const;
    CommandResult run(operations::Session& session, const JobControl& job = {}) const;

private:
    struct Reply;

    std::shared_ptr<Reply> m_reply;
    operations::Operation m_operation;
};

inline CommandResult runCommand(operations::Session& session, const Request& request, const JobControl& job = {}) {
    return BoundCommand(request).run(session, job);
}

}  // namespace rigtailor::commands
