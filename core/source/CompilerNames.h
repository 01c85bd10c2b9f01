#pragma once

#include "core/base/Diagnostic.h"

namespace rigtailor::source {

/// Returns `names` made valid and unique (ignoring case) for studiomdl. A name that is already valid has priority.
/// Renames are reported in `diagnostics`, with `kind` as the noun, such as "bone".
std::vector<std::string> makeCompilerNames(const std::vector<std::string>& names,
                                           std::string (*sanitizeName)(std::string_view), std::string_view kind,
                                           Diagnostics& diagnostics);

}  // namespace rigtailor::source
