#pragma once

#include "core/editing/Edit.h"

namespace rigtailor::editing {

/// Parses and validates an array of edits. An error names the edit's index, the key and its value.
Result<EditStack> parseEdits(const Json& array, const SourceLocation& location = {});

Json serializeEdits(std::span<const Edit> edits);

/// Reads a stack file: {"format": "rigtailor-edits", "version": 1, "edits": [...]}.
Result<EditStack> readEditFile(const fs::path& path);

/// Returns the content of a stack file.
std::string formatEditFile(std::span<const Edit> edits);

}  // namespace rigtailor::editing
