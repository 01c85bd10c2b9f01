#pragma once

#include "core/base/ArchiveIndex.h"

#include <limits>
#include <map>
#include <memory>

namespace rigtailor::inline base {

/// An indexed VPK or GMA file, whose entries are read on demand. It is immutable, so threads can share it.
class Archive {
public:
    Archive(fs::path file, ArchiveIndex index);

    const fs::path& file() const { return m_file; }
    const ArchiveIndex& index() const { return m_index; }

    /// `path` is in lower case, with forward slashes. An entry with an unsafe path is never found.
    const ArchiveEntry* findEntry(std::string_view path) const;

    /// Returns the lower-case names in `directory`, which is spelled as for `findEntry`, or is empty for the root.
    std::vector<std::string> listNames(std::string_view directory) const;

    /// Returns at most the first `maxByteCount` bytes of `entry`. The CRC is not compared, as in the game.
    Result<std::string> readEntry(const ArchiveEntry& entry,
                                  size_t maxByteCount = std::numeric_limits<size_t>::max()) const;

private:
    fs::path m_file;
    ArchiveIndex m_index;
    std::map<std::string, size_t, std::less<>> m_entryIndices;
};

/// Whether `path` ends in ".vpk" or ".gma", in any letter case.
bool hasArchiveExtension(const fs::path& path);

/// Returns the archive at the absolute path `file`. It is indexed once per process, until its size or its modification
/// time changes. Thread-safe.
Result<std::shared_ptr<const Archive>> openArchive(const fs::path& file);

/// A path that leads into an archive, such as "/x/pak01_dir.vpk/models/a.mdl".
struct ArchivePath {
    fs::path archive;
    std::string entry;  ///< In lower case, with forward slashes. Empty for the archive itself.
};

/// Returns std::nullopt unless the absolute, normalized `path` or one of its ancestors is an existing archive file.
std::optional<ArchivePath> splitArchivePath(const fs::path& path);

/// Returns the path of a safe entry with forward slashes, and without empty or "." components.
std::string normalizeEntryPath(std::string_view path);

/// Continues the CRC-32 `crc` over `bytes`.
std::uint32_t computeCrc32(std::string_view bytes, std::uint32_t crc = 0);

}  // namespace rigtailor::inline base
