#pragma once

#include "core/base/Result.h"

/// Access to the connection file, which stores the GUI's socket name for clients.
namespace rigtailor::live {

/// The prefix of every socket's file name. A connection file that names any other socket is malformed.
inline constexpr const char* socketPrefix = "rigtailor-";

std::string serializeConnectionFile(const std::string& socket);

Result<std::string> readSocketName(const fs::path& file);

}  // namespace rigtailor::live
