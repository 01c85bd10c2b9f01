#pragma once

#include "ui/shell/MainWindow.h"

namespace rigtailor::live {

/// Changes the state of `window` according to validated `arguments`. Changes nothing if it fails.
using WindowCommand = Status (*)(ui::shell::MainWindow& window, const Json& arguments);

/// Returns null if `command` is not a window command.
WindowCommand findWindowCommand(std::string_view command);

/// Returns the reply of every window command.
Json serializeWindowState(ui::shell::MainWindow& window);

}  // namespace rigtailor::live
