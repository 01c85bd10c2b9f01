#pragma once

#include "core/base/Result.h"

#include <string_view>

namespace rigtailor::formats {

/// Fails if `text` has more vertex lines than `limits::vertices`; counting is much faster than parsing. `isVertex`
/// receives each non-blank line, trimmed.
Status checkVertexLines(std::string_view text, bool (*isVertex)(std::string_view line), const SourceLocation& location);

}  // namespace rigtailor::formats
