#include "core/base/StoredPaths.h"

#include "core/base/Paths.h"

namespace rigtailor::inline base {

std::filesystem::path toStoredPath(const std::filesystem::path& directory, const std::filesystem::path& path) {
    const std::filesystem::path relative = path.lexically_relative(directory);
    return !relative.empty() && resolveStoredPath(directory, relative) == toAbsolutePath(path) ? relative : path;
}

std::filesystem::path resolveStoredPath(const std::filesystem::path& directory, const std::filesystem::path& stored) {
    return toAbsolutePath(stored.has_root_directory() ? stored : directory / stored);
}

}  // namespace rigtailor::inline base
