#pragma once

#include "core/commands/Command.h"

#include <span>
#include <string>

/// Generators of documentation and shell completion from the command registry.
namespace rigtailor::commands {

/// Returns the content of docs/commands.md.
std::string formatMarkdownReference(std::span<const Command> commands);

/// Returns rigtailor-cli(1) in roff format.
std::string formatManualPage(std::span<const Command> commands);

std::string formatBashCompletion(std::span<const Command> commands);

}  // namespace rigtailor::commands
