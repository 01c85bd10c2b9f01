#pragma once

#include "core/commands/Command.h"
#include "core/operations/source/SimulateOperations.h"

namespace rigtailor::commands {

void replyWithSimulation(CommandOutput& output, const operations::FileResponse<operations::Simulation>& response,
                         const operations::SimulateArguments& arguments);

}  // namespace rigtailor::commands
