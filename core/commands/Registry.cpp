#include "core/base/Text.h"
#include "core/commands/Command.h"
#include "core/commands/game/GameCommands.h"
#include "core/operations/ModelOperations.h"

#include <algorithm>

namespace rigtailor::commands {
namespace {

/// Returns whether `command` is a CLI subcommand that reads a model file, and does not declare `texture_directory`.
bool needsTextureArgument(const Command& command) {
    if (command.name.starts_with("addon.") || command.arguments.findChild("texture_directory") != nullptr) {
        return false;
    }
    return !command.subcommand.empty() && std::ranges::any_of(command.arguments.children, [](const Schema& argument) {
        const Schema& item = argument.type == ValueType::Array ? argument.children.front() : argument;
        return item.type == ValueType::Path && argument.key != "out";
    });
}

}  // namespace

std::span<const Command> getCommands() {
    static const std::vector<Command> commands = [] {
        std::vector<Command> all;
        for (const auto createGroup :
             {createSourceCommands, createGameCommands, createRetargetCommands, createPoseCommands,
              createSplineCommands, createInspectCommands, createRigCommands, createMapCommands, createGarmentCommands,
              createProjectCommands, createWindowCommands, createListingCommands}) {
            all.append_range(createGroup() | std::views::as_rvalue);
        }
        for (Command& command : all | std::views::filter(needsTextureArgument)) {
            // `BoundCommand` reads this argument, and the operation ignores it.
            command.arguments.children.append_range(operations::TextureArguments::getSchema().children);
        }
        return all;
    }();
    return commands;
}

Result<const Command*> findCommand(std::string_view name) {
    std::vector<std::string> names;
    for (const Command& command : getCommands()) {
        if (command.name == name) {
            return &command;
        }
        names.push_back(command.name);
    }
    return makeError("command.unknown", {},
                     "There is no command '{}'. The nearest are {}; `rigtailor-cli commands` lists "
                     "them all.",
                     name, formatList(findNearestNames(name, names)));
}

}  // namespace rigtailor::commands
