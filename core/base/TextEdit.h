#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rigtailor::inline base {

/// Replaces the byte range [`begin`, `end`).
struct TextEdit {
    size_t begin = 0;
    size_t end = 0;
    std::string replacement;
};

/// Applies `edits`, which may be in any order but must not overlap. Insertions at one offset keep their order.
std::string applyEdits(std::string_view text, std::vector<TextEdit> edits);

/// Returns line-level edits that transform `before` into `after`. The result is not guaranteed to be minimal.
std::vector<TextEdit> computeLineEdits(std::string_view before, std::string_view after);

/// Returns `edits` as a unified diff with three context lines and LF line endings; empty if they change nothing.
std::string formatUnifiedDiff(std::string_view name, std::string_view text, std::vector<TextEdit> edits);

}  // namespace rigtailor::inline base
