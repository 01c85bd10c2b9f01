#pragma once

#include <filesystem>

namespace rigtailor::inline base {

/// Returns `path` relative to `directory`, or unchanged if no relative path exists, as across drives or shares.
std::filesystem::path toStoredPath(const std::filesystem::path& directory, const std::filesystem::path& path);

/// The inverse of `toStoredPath`. `stored` may also be an absolute or network path.
std::filesystem::path resolveStoredPath(const std::filesystem::path& directory, const std::filesystem::path& stored);

}  // namespace rigtailor::inline base
