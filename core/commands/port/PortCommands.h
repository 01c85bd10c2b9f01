#pragma once

#include "core/commands/Command.h"

namespace rigtailor::commands {

std::vector<Command> createPortCommands();

}  // namespace rigtailor::commands
