#pragma once

#include "core/base/Limits.h"

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace rigtailor::inline base {

namespace limits {
inline constexpr Limit archiveEntries{"entries in an archive", 1'000'000};
inline constexpr Limit archivePathBytes{"bytes in an archive entry's path", 1'024};
/// A VPK stores a directory's name once for all of its entries, so the paths can be far larger than the file.
inline constexpr Limit archiveIndexBytes{"bytes in all entry paths of an archive", 128ULL << 20};
inline constexpr Limit archiveTextBytes{"bytes in an add-on's title or description", 1ULL << 20};
}  // namespace limits

enum class ArchiveFormat { Vpk, Gma };

/// An entry's content is `preloadSize` bytes at `preloadOffset` in the archive file, then the remainder at `offset`.
struct ArchiveEntry {
    std::string path;  ///< As stored. It is untrusted: see `isSafeEntryPath`.
    std::uint64_t size = 0;
    std::uint32_t crc = 0;  ///< 0 if the archive stores none.
    std::uint64_t preloadOffset = 0;
    std::uint16_t preloadSize = 0;
    std::optional<std::uint16_t> partIndex;  ///< The numbered VPK part of `offset`; if unset, the archive file.
    std::uint64_t offset = 0;
};

struct ArchiveIndex {
    ArchiveFormat format = ArchiveFormat::Vpk;
    std::string title;                  ///< Empty for a VPK.
    std::vector<ArchiveEntry> entries;  ///< In stored order.
};

namespace vpk {
inline constexpr std::uint32_t signature = 0x55AA1234;
inline constexpr std::uint16_t embeddedPartIndex = 0x7FFF;
inline constexpr std::uint16_t entryTerminator = 0xFFFF;
}  // namespace vpk

/// Reads the index of a VPK (version 1 or 2) or a GMA from the start of `stream`, without the entries' data. The format
/// is detected from the signature. `file` is the location of errors.
Result<ArchiveIndex> parseArchiveIndex(std::streambuf& stream, const fs::path& file);

/// Whether `path` stays inside the directory that it is joined to, on every platform and with either kind of slash.
bool isSafeEntryPath(std::string_view path);

}  // namespace rigtailor::inline base
