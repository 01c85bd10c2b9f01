#pragma once

#include <filesystem>

namespace rigtailor::live {

/// Returns the GUI's user data directory, for the CLI, which does not link the GUI's libraries.
std::filesystem::path getUserDataDirectory();

}  // namespace rigtailor::live
