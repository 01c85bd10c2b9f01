#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::formats {

/// Returns `name` as valid UTF-8, with "_" for each control character and each occurrence of one of `forbidden`. An
/// empty `name` yields `fallback`.
std::string sanitizeExportName(std::string_view name, std::string_view fallback,
                               std::span<const std::string_view> forbidden);

/// Appends "_2", "_3" and so on to each repetition in `names`. The first occurrence of a name is never changed.
void deduplicateExportNames(std::vector<std::string>& names);

}  // namespace rigtailor::formats
