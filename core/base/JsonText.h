#pragma once

#include "core/base/Result.h"

#include <nlohmann/json_fwd.hpp>

#include <exception>
#include <filesystem>
#include <string>

namespace rigtailor::inline base {

using Json = nlohmann::ordered_json;

/// Parses `bytes`, in any `TextEncoding`, into `result`. An error includes the line number. `file` may be empty.
Status parseJson(std::string bytes, const fs::path& file, Json& result);

bool isEmptyString(const Json& value);

/// Returns indented JSON with a final line feed. Invalid UTF-8 bytes become U+FFFD.
std::string formatJson(const Json& value);

/// Returns the message of the JSON library exception `error`, without its identifier.
std::string formatJsonError(const std::exception& error);

/// Rounds `value` to `decimals` digits and normalizes -0. Returns null if `value` is not finite.
Json toRoundedJson(double value, int decimals = 4);

Json serializeDiagnostics(const Diagnostics& diagnostics);

}  // namespace rigtailor::inline base
