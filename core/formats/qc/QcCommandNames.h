#pragma once

#include <span>
#include <string>

namespace rigtailor::qc {

/// Returns the top-level commands of Valve's compilers and of the common third-party ones: sorted, in lower case, and
/// with the dollar sign.
std::span<const std::string> getKnownQcCommands();

}  // namespace rigtailor::qc
