#include "core/base/Archive.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <libdeflate.h>

#include <algorithm>
#include <fstream>
#include <mutex>

namespace rigtailor::inline base {
namespace {

fs::path getVpkPartPath(const fs::path& directoryFile, int partIndex) {
    std::string stem = formatPath(directoryFile.stem());
    if (constexpr std::string_view suffix = "_dir"; toLowerCase(stem).ends_with(suffix)) {
        stem.resize(stem.size() - suffix.size());
    }
    return directoryFile.parent_path() /
           parsePath(std::format("{}_{:03}{}", stem, partIndex, formatPath(directoryFile.extension())));
}

/// Appends `byteCount` bytes at `offset` of `file` to `bytes`. The range is checked before memory is allocated.
bool appendFileRange(const fs::path& file, std::uint64_t offset, size_t byteCount, std::string& bytes) {
    if (byteCount == 0) {
        return true;
    }
    std::error_code error;
    const std::uintmax_t fileSize = fs::file_size(file, error);
    if (error || offset > fileSize || byteCount > fileSize - offset) {
        return false;
    }
    std::ifstream stream(file, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(offset));
    bytes.resize(bytes.size() + byteCount);
    return stream.read(bytes.data() + bytes.size() - byteCount, static_cast<std::streamsize>(byteCount)).good();
}

}  // namespace

Archive::Archive(fs::path file, ArchiveIndex index) : m_file(std::move(file)), m_index(std::move(index)) {
    for (size_t entryIndex = 0; entryIndex < m_index.entries.size(); ++entryIndex) {
        if (const std::string& path = m_index.entries[entryIndex].path; isSafeEntryPath(path)) {
            m_entryIndices.emplace(toLowerCase(normalizeEntryPath(path)), entryIndex);
        }
    }
}

const ArchiveEntry* Archive::findEntry(std::string_view path) const {
    const auto found = m_entryIndices.find(path);
    return found == m_entryIndices.end() ? nullptr : &m_index.entries[found->second];
}

std::vector<std::string> Archive::listNames(std::string_view directory) const {
    const std::string prefix = directory.empty() ? "" : std::string(directory) + '/';
    std::vector<std::string> names;
    for (auto entry = m_entryIndices.lower_bound(prefix);
         entry != m_entryIndices.end() && entry->first.starts_with(prefix);) {
        const size_t slash = entry->first.find('/', prefix.size());
        names.push_back(entry->first.substr(prefix.size(), slash - prefix.size()));
        // '0' follows '/' in ASCII, so this skips the subdirectory's other entries.
        entry = slash == std::string::npos ? std::next(entry) : m_entryIndices.lower_bound(prefix + names.back() + '0');
    }
    return names;
}

Result<std::string> Archive::readEntry(const ArchiveEntry& entry, size_t maxByteCount) const {
    RT_CHECK(checkLimit(limits::fileBytes, entry.size, {m_file}));
    const size_t byteCount = std::min<std::uint64_t>(entry.size, maxByteCount);
    const size_t preloadCount = std::min<size_t>(entry.preloadSize, byteCount);
    const fs::path dataFile = entry.partIndex ? getVpkPartPath(m_file, *entry.partIndex) : m_file;
    std::string bytes;
    if (appendFileRange(m_file, entry.preloadOffset, preloadCount, bytes) &&
        appendFileRange(dataFile, entry.offset, byteCount - preloadCount, bytes)) {
        return bytes;
    }
    return makeError("archive.missing-data", {m_file},
                     "The data of '{}' is in '{}', which is missing, unreadable or truncated. Download the archive "
                     "again, or verify the game's files in Steam.",
                     entry.path, formatPath(dataFile.filename()));
}

bool hasArchiveExtension(const fs::path& path) {
    const std::string extension = getLowerExtension(path);
    return extension == ".vpk" || extension == ".gma";
}

Result<std::shared_ptr<const Archive>> openArchive(const fs::path& file) {
    struct CachedArchive {
        std::uintmax_t size;
        fs::file_time_type modificationTime;
        Result<std::shared_ptr<const Archive>> archive;
    };
    static std::mutex mutex;
    static std::map<fs::path::string_type, CachedArchive> cache;

    std::error_code ignored;
    const std::uintmax_t size = fs::file_size(file, ignored);
    const fs::file_time_type modificationTime = fs::last_write_time(file, ignored);
    const std::scoped_lock lock(mutex);
    const auto cached = cache.find(file.native());
    if (cached != cache.end() && cached->second.size == size && cached->second.modificationTime == modificationTime) {
        return cached->second.archive;
    }
    std::filebuf stream;
    if (!fs::is_regular_file(file, ignored) || stream.open(file, std::ios::in | std::ios::binary) == nullptr) {
        return makeError("file.unreadable", {file}, "The archive cannot be opened. Check its path and permissions.");
    }
    const auto archive = parseArchiveIndex(stream, file).transform([&](ArchiveIndex index) {
        return std::make_shared<const Archive>(file, std::move(index));
    });
    cache.insert_or_assign(file.native(), CachedArchive{size, modificationTime, archive});
    return archive;
}

std::optional<ArchivePath> splitArchivePath(const fs::path& path) {
    const std::string text = formatPath(path);
    const std::string lowerText = toLowerCase(text) + '/';
    for (size_t dot = lowerText.find('.'); dot != std::string::npos; dot = lowerText.find('.', dot + 1)) {
        const std::string_view rest = std::string_view(lowerText).substr(dot);
        if (!rest.starts_with(".vpk/") && !rest.starts_with(".gma/")) {
            continue;
        }
        const size_t end = lowerText.find('/', dot);
        std::error_code ignored;
        if (fs::path archive = parsePath(text.substr(0, end)); fs::is_regular_file(archive, ignored)) {
            return ArchivePath{std::move(archive), normalizeEntryPath(lowerText.substr(end))};
        }
    }
    return std::nullopt;
}

std::string normalizeEntryPath(std::string_view path) {
    std::string text(path);
    std::ranges::replace(text, '\\', '/');
    std::string normalized;
    for (const std::string_view part : split(text, '/')) {
        if (!part.empty() && part != ".") {
            normalized.append(normalized.empty() ? "" : "/").append(part);
        }
    }
    return normalized;
}

std::uint32_t computeCrc32(std::string_view bytes, std::uint32_t crc) {
    // libdeflate returns the initial value for a null buffer.
    return bytes.empty() ? crc : libdeflate_crc32(crc, bytes.data(), bytes.size());
}

}  // namespace rigtailor::inline base
