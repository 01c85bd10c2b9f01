#include "core/base/FileSource.h"

#include "core/base/Archive.h"
#include "core/base/Limits.h"
#include "core/base/Paths.h"
#include "core/base/Platform.h"
#include "core/base/Text.h"

#include <algorithm>
#include <fstream>
#include <ranges>

namespace rigtailor::inline base {
namespace {

/// Returns std::nullopt unless `path` is below an archive file.
std::optional<ArchivePath> splitEntryPath(const fs::path& path) {
    std::optional<ArchivePath> parts = splitArchivePath(path);
    return parts && !parts->entry.empty() ? parts : std::nullopt;
}

Result<std::string> readArchivedFile(const ArchivePath& path, size_t maxByteCount) {
    RT_TRY(const std::shared_ptr<const Archive> archive, openArchive(path.archive));
    if (const ArchiveEntry* entry = archive->findEntry(path.entry)) {
        return archive->readEntry(*entry, maxByteCount);
    }
    return makeError("file.missing", {path.archive}, "The archive has no entry '{}'. Check its name and directory.",
                     path.entry);
}

}  // namespace

std::optional<fs::path> FileSource::findFile(const fs::path& path) {
    const fs::path requested = toAbsolutePath(m_workingDirectory / path);
    const bool isExact = !splitEntryPath(requested) && isFile(requested);
    const fs::path found = isExact ? platform::queryPathCase(requested) : resolvePathCase(requested);
    const std::optional<ArchivePath> archived = splitEntryPath(found);
    m_requested.insert(archived ? archived->archive : found);
    return isFile(found) ? std::optional(found) : std::nullopt;
}

fs::path FileSource::resolvePathCase(const fs::path& path) {
    const fs::path requested = toAbsolutePath(m_workingDirectory / path);
    if (const std::optional<ArchivePath> archived = splitEntryPath(requested)) {
        // As in the engine, all paths inside an archive are in lower case.
        return platform::queryPathCase(archived->archive) / parsePath(archived->entry);
    }
    std::vector<fs::path> missingParts;
    fs::path found = requested;
    std::error_code ignored;
    for (; found.has_relative_path() && !fs::exists(found, ignored); found = found.parent_path()) {
        missingParts.push_back(found.filename());
    }
    found = platform::queryPathCase(found);
    for (const fs::path& part : missingParts | std::views::reverse) {
        if (fs::exists(found / part, ignored)) {
            found /= part;
            continue;
        }
        const Listing& entries = getListing(found);
        const std::string key = toLowerCase(formatPath(part));
        const auto entry = entries.lower_bound(key);
        found /= entry != entries.end() && entry->first == key ? entry->second : part;
    }
    // Equal paths may differ in their leading slashes, which distinguish a UNC path on Windows.
    return found == requested ? requested : found;
}

Result<std::string> FileSource::read(const fs::path& path, size_t maxByteCount) {
    const std::optional<fs::path> found = findFile(path);
    if (!found || !m_overlays.contains(*found)) {
        if (const std::optional<ArchivePath> archived = splitEntryPath(found ? *found : resolvePathCase(path))) {
            return readArchivedFile(*archived, maxByteCount);
        }
    }
    std::error_code error;
    if (!found) {
        return makeError("file.missing", {path},
                         fs::is_directory(m_workingDirectory / path, error)
                             ? std::format("'{}' is a directory. Name a file inside it.", formatPath(path))
                             : std::format("There is no file '{}'. Check its name and directory.", formatPath(path)));
    }
    if (const auto overlaid = m_overlays.find(*found); overlaid != m_overlays.end()) {
        return overlaid->second.substr(0, maxByteCount);
    }
    const std::uintmax_t size = fs::file_size(*found, error);
    std::ifstream stream(*found, std::ios::binary);
    if (!error && stream) {
        RT_CHECK(checkLimit(limits::fileBytes, size, {*found}));
        std::string bytes(std::min<std::uintmax_t>(size, maxByteCount), '\0');
        if (stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
            return bytes;
        }
    }
    return makeError("file.unreadable", {*found},
                     "The file cannot be read. Check its permissions, and that no other program is writing it.");
}

std::vector<fs::path> FileSource::listDirectory(const fs::path& directory) {
    const fs::path found = resolvePathCase(directory);
    std::vector<fs::path> paths;
    for (const auto& [key, name] : getListing(found)) {
        paths.push_back(found / name);
    }
    return paths;
}

void FileSource::addOverlay(const fs::path& path, std::string bytes) {
    m_overlays[resolvePathCase(path)] = std::move(bytes);
    m_listings.clear();
}

const FileSource::Listing& FileSource::getListing(const fs::path& directory) {
    const auto [cached, isNew] = m_listings.try_emplace(directory);
    if (!isNew) {
        return cached->second;
    }
    std::set<fs::path::string_type> names;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error); !error && entry != fs::end(entry); entry.increment(error)) {
        names.insert(std::prev(entry->path().end())->native());
    }
    if (const std::optional<ArchivePath> archived = splitArchivePath(directory)) {
        if (const auto archive = openArchive(archived->archive)) {
            for (const std::string& name : (*archive)->listNames(archived->entry)) {
                names.insert(parsePath(name).native());
            }
        }
    }
    for (const auto& [path, bytes] : m_overlays) {
        const auto [directoryPart, pathPart] = std::ranges::mismatch(directory, path);
        if (directoryPart == directory.end() && pathPart != path.end()) {
            names.insert(pathPart->native());
        }
    }
    for (fs::path name : names) {
        std::string key = toLowerCase(formatPath(name));
        cached->second.emplace_hint(cached->second.end(), std::move(key), std::move(name));
    }
    return cached->second;
}

bool FileSource::isFile(const fs::path& path) const {
    std::error_code ignored;
    if (m_overlays.contains(path)) {
        return true;
    }
    if (const std::optional<ArchivePath> archived = splitEntryPath(path)) {
        const auto archive = openArchive(archived->archive);
        return archive && (*archive)->findEntry(archived->entry) != nullptr;
    }
    return fs::is_regular_file(path, ignored);
}

}  // namespace rigtailor::inline base
