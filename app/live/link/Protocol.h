#pragma once

#include "core/base/JsonText.h"
#include "core/commands/CommandRun.h"

/// The live-link protocol: one JSON object per line. The GUI sends `greeting`, the client sends one request, and the
/// GUI responds and disconnects. After the response to `events`, it streams events instead of disconnecting.
namespace rigtailor::live {

inline constexpr std::string_view greeting = "{\"rigtailor_live\":1}\n";
inline constexpr std::string_view eventsCommand = "events";
inline constexpr int maxRequestBytes = 1 << 20;

Diagnostic makeRequestTooLargeError();

std::string serializeRequest(const std::string& command, const Json& arguments, const fs::path& directory);

std::string serializeResponse(const commands::CommandResult& result);
/// Returns `std::nullopt` if `line` is not a valid response.
std::optional<commands::CommandResult> parseResponse(std::string line);

}  // namespace rigtailor::live
