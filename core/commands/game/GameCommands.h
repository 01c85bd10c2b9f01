#pragma once

#include "core/commands/Command.h"
#include "core/operations/game/CompileOperations.h"
#include "core/operations/game/GameOperations.h"

namespace rigtailor::commands {

std::vector<Command> createGameCommands();

/// Sets the fields `models`, `addon` and `log`, and appends to the text.
void describeCompilation(CommandOutput& output, const operations::CompileReply& reply);

/// Sets the fields `game` and `destination`, and appends to the text.
void describeInstallation(CommandOutput& output, const operations::InstallReply& reply);

/// Sets the fields `format`, `entries` and, for a GMA, `title`, and appends to the text.
void describeArchive(CommandOutput& output, const Archive& archive);

}  // namespace rigtailor::commands
