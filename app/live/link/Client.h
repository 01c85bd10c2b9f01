#pragma once

#include "core/commands/CommandRun.h"

/// The client of the live link. Its functions block and need no display.
namespace rigtailor::live {

/// Receives each event as one line. Returns false to stop the stream.
using EventSink = std::function<bool(std::string_view line)>;

/// Runs `command` in the GUI that wrote `connectionFile`, resolving relative paths against the working directory. The
/// `events` command runs until the GUI closes or `sink` returns false, and then returns an empty result.
commands::CommandResult runInWindow(const fs::path& connectionFile, const std::string& command, const Json& arguments,
                                    const EventSink& sink);

bool isWindowListening(const fs::path& connectionFile);

}  // namespace rigtailor::live
