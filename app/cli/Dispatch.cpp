#include "app/cli/Dispatch.h"

#include "app/cli/InterruptHandler.h"
#include "app/live/link/Client.h"
#include "app/live/link/UserDataDirectory.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/commands/Command.h"

#include <nlohmann/json.hpp>

namespace rigtailor::cli {
namespace {

using namespace commands;

CommandResult runOnProjectFile(const Invocation& invocation, const Json& arguments, const JobControl& job) {
    // Lock the directory, so that each concurrent command reads the project that the previous command saved.
    fs::path directory = invocation.projectFile.parent_path();
    for (std::error_code ignored; directory.has_relative_path() && !fs::exists(directory, ignored);) {
        directory = directory.parent_path();
    }
    const platform::PathLock lock(directory);
    const std::optional<fs::path> existing = FileSource().findFile(invocation.projectFile);
    const Json fileArgument{{"path", formatPath(existing.value_or(invocation.projectFile))}};
    operations::Session session(invocation.projectFile);
    const TextureGrants storedGrants = loadTextureGrants(live::getUserDataDirectory());
    session.addTextureGrants(storedGrants);
    if (existing) {
        if (CommandResult opened = BoundCommand("project.open", fileArgument).run(session); opened.isError()) {
            return opened;
        }
    }
    const Project originalProject = session.project();
    CommandResult result = BoundCommand(invocation.command, arguments).run(session, job);
    if (session.textureGrants() != storedGrants) {
        if (const Status saved = saveTextureGrants(live::getUserDataDirectory(), session.textureGrants()); !saved) {
            return CommandResult::fromError(saved.error());
        }
    }
    if (!result.isError() && (!existing || session.project() != originalProject)) {
        if (CommandResult saved = BoundCommand("project.save", fileArgument).run(session); saved.isError()) {
            return saved;
        }
    }
    return result;
}

}  // namespace

CommandResult dispatchCommand(const Invocation& invocation, const Json& arguments, JobControl job) {
    if (!invocation.connectionFile.empty()) {
        return live::runInWindow(invocation.connectionFile, invocation.command, arguments,
                                 [](std::string_view line) { return platform::writeText(stdout, line); });
    }
    const Result<const Command*> command = findCommand(invocation.command);
    if (command && (*command)->kind == CommandKind::Playback) {
        return CommandResult::fromError(makeError(
            "live.no-window", {}, "{} needs a running window. Start `rigtailor --listen FILE`, and add --connect FILE.",
            invocation.command));
    }
    // A compiler runs in its own process group, which the terminal's signals do not reach.
    std::optional<InterruptHandler> interruptHandler;
    if (command && (*command)->arguments.findChild("compiler") != nullptr) {
        job.stop = interruptHandler.emplace().getStopToken();
    }
    if (!invocation.projectFile.empty()) {
        return runOnProjectFile(invocation, arguments, job);
    }
    if (command && (*command)->kind == CommandKind::Edit) {
        return CommandResult::fromError(
            makeError("usage.invalid", {},
                      "{} changes a project. Name the project's file with --project, or a window with --connect.",
                      invocation.command));
    }
    operations::Session session;
    return BoundCommand(invocation.command, arguments).run(session, job);
}

}  // namespace rigtailor::cli
