#pragma once

#include "app/cli/CommandLine.h"
#include "core/base/JobControl.h"
#include "core/commands/CommandRun.h"

namespace rigtailor::cli {

/// Runs the command, in the GUI or on the project file if `invocation` specifies one.
commands::CommandResult dispatchCommand(const Invocation& invocation, const Json& arguments, JobControl job);

}  // namespace rigtailor::cli
