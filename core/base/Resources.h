#pragma once

#include <string_view>

namespace rigtailor::inline base {

/// Returns the content of `resources/<name>`, such as "references/hl2_male.tsv", or an empty view if it is missing.
std::string_view getEmbeddedResource(std::string_view name);

std::string_view getProductVersion();

}  // namespace rigtailor::inline base
