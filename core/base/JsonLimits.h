#pragma once

#include "core/base/Limits.h"

#include <string_view>

namespace rigtailor::inline base {

/// Fails if `text` exceeds `limits::jsonNesting`, `values` or `keysPerObject`. Call it before parsing.
Status checkJsonLimits(std::string_view text, const Limit& values, const Limit& keysPerObject,
                       const SourceLocation& location);

}  // namespace rigtailor::inline base
