#pragma once

#include "core/operations/Operation.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::commands {

enum class CommandKind {
    Query,     ///< Modifies no persistent state.
    Edit,      ///< Changes the project or its history.
    Job,       ///< Writes files.
    Playback,  ///< Changes the view state of a running GUI.
};

/// The reply of a command: machine-readable `fields` and human-readable `text`. Both exclude the diagnostics.
struct CommandOutput {
    Json& fields;
    std::string text;
    const operations::Context& context;
};

/// Adapts an operation to JSON and to the command line.
struct Command {
    std::string name;
    CommandKind kind = CommandKind::Query;
    std::string summary;
    std::string subcommand;  ///< Empty if the CLI runs it only through `command NAME`.
    Schema arguments;
    /// Receives validated arguments with absolute paths.
    std::function<Status(operations::Context&, const Json& arguments, CommandOutput&)> run;
};

/// Completes `command` with the schema of `Arguments`, and makes it run `operation`. `format` takes a `CommandOutput&`,
/// optionally followed by the reply, or by the reply and the arguments.
template <class Reply, class Arguments, class Formatter = std::nullptr_t>
Command createCommand(Command command, operations::OperationFunction<Reply, Arguments> operation,
                      Formatter format = nullptr) {
    command.arguments = Arguments::getSchema();
    command.run = [=](operations::Context& context, const Json& json, CommandOutput& output) -> Status {
        const auto arguments = deserialize<Arguments>(json);
        const Result<Reply> reply = operation(context, arguments);
        RT_CHECK(reply ? Status() : reply.error());
        if constexpr (std::invocable<Formatter, CommandOutput&>) {
            format(output);
        } else if constexpr (std::invocable<Formatter, CommandOutput&, Reply>) {
            format(output, *reply);
        } else if constexpr (!std::is_null_pointer_v<Formatter>) {
            format(output, *reply, arguments);
        }
        return {};
    };
    return command;
}

/// Returns every command, in the order of the manual.
std::span<const Command> getCommands();

/// Returns the command `name`, or an error that suggests similar command names.
Result<const Command*> findCommand(std::string_view name);

/// Command factories, each defined in the file or directory of its feature.
std::vector<Command> createSourceCommands();
std::vector<Command> createRetargetCommands();
std::vector<Command> createPoseCommands();
std::vector<Command> createSplineCommands();
std::vector<Command> createInspectCommands();
std::vector<Command> createRigCommands();
std::vector<Command> createMapCommands();
std::vector<Command> createGarmentCommands();
std::vector<Command> createProjectCommands();
std::vector<Command> createWindowCommands();
std::vector<Command> createListingCommands();

}  // namespace rigtailor::commands
