#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace rigtailor::qc {

/// Values by lower-case name: a QC's variables, or the arguments of one macro call.
using QcValues = std::map<std::string, std::string>;

/// Replaces each `$name$` in `text` that is in `values`. Returns `std::nullopt` if the result exceeds `maxByteCount`.
std::optional<std::string> substituteVariables(std::string_view text, const QcValues& values, size_t maxByteCount);

}  // namespace rigtailor::qc
