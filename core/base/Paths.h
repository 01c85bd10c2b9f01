#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rigtailor::inline base {

/// Returns `path` in UTF-8 (or the file system's native bytes) with forward slashes, for messages and replies.
std::string formatPath(const std::filesystem::path& path);

/// The inverse of `formatPath`, for paths from the command line, the GUI or JSON.
std::filesystem::path parsePath(std::string_view text);

/// Parses a path stored in a model file, which may use either slash, and UTF-8 or the system code page.
std::filesystem::path parseFileReference(std::string_view bytes);

/// Returns the lower-case extension of `path`, such as ".smd".
std::string getLowerExtension(const std::filesystem::path& path);

/// Returns `path` as an absolute path without "." and "..". Symbolic links are not resolved.
std::filesystem::path toAbsolutePath(const std::filesystem::path& path);

/// Whether the paths `a` and `b` are equal under Windows' case-insensitive comparison.
bool isSamePathIgnoringCase(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace rigtailor::inline base
