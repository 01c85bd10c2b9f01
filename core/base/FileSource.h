#pragma once

#include "core/base/Result.h"

#include <cstddef>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace rigtailor::inline base {

/// File access for all readers. It caches directory listings, so create one per job. It is not thread-safe.
class FileSource {
public:
    FileSource() = default;

    /// Relative paths are resolved against `workingDirectory`, or against the process's if it is empty.
    explicit FileSource(fs::path workingDirectory) : m_workingDirectory(std::move(workingDirectory)) {}

    /// Returns the absolute path of the file that matches `path` case-insensitively, preferring an exact match.
    std::optional<fs::path> findFile(const fs::path& path);

    /// Returns `path` with each existing component in its on-disk letter case. Use it for output paths.
    fs::path resolvePathCase(const fs::path& path);

    /// Returns at most the first `maxByteCount` bytes of the file. `path` is resolved with `findFile`.
    Result<std::string> read(const fs::path& path, size_t maxByteCount = std::numeric_limits<size_t>::max());

    /// Returns the entries of `directory` sorted by name, or an empty list if it cannot be listed.
    std::vector<fs::path> listDirectory(const fs::path& directory);

    /// Makes reads of `path` return `bytes`, to preview files before they are written.
    void addOverlay(const fs::path& path, std::string bytes);

    /// Every requested file path, including missing files, for the file watcher.
    const std::set<fs::path>& requestedPaths() const { return m_requested; }

    /// Absolute directories from which the user allows any model to load textures. See `FileScope`.
    const std::vector<fs::path>& textureDirectories() const { return m_textureDirectories; }
    void setTextureDirectories(std::vector<fs::path> directories) { m_textureDirectories = std::move(directories); }

private:
    /// A directory's entries, keyed by lower-case name.
    using Listing = std::multimap<std::string, fs::path>;

    const Listing& getListing(const fs::path& directory);
    bool isFile(const fs::path& path) const;

    fs::path m_workingDirectory;
    std::vector<fs::path> m_textureDirectories;
    std::map<fs::path, Listing> m_listings;
    std::map<fs::path, std::string> m_overlays;
    std::set<fs::path> m_requested;
};

}  // namespace rigtailor::inline base
