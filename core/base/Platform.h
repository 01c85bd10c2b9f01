#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

/// The only functions whose implementation depends on the operating system.
namespace rigtailor::inline base::platform {

std::filesystem::path decodeCodePagePath(std::string_view bytes);

/// Returns `path` with forward slashes, in UTF-8 or the file system's native bytes.
std::string toGenericString(const std::filesystem::path& path);

/// Returns the absolute `path` without "." and "..". Symbolic links are not resolved.
std::filesystem::path toNormalAbsolutePath(const std::filesystem::path& path);

/// Returns `existing` in its on-disk letter case on Windows, and unchanged elsewhere.
std::filesystem::path queryPathCase(const std::filesystem::path& existing);

/// Resolves symbolic links and junctions in the existing part of the absolute `path`. Returns an empty path on error.
/// On Windows the result is in extended-length form, so compare it only with other results of this function.
std::filesystem::path resolveLinks(const std::filesystem::path& path);

bool isDirectory(const std::filesystem::path& path);

/// Atomically renames `from` over `to`.
std::error_code replaceFile(const std::filesystem::path& from, const std::filesystem::path& to);

/// Renames `from`, and fails with `std::errc::file_exists` if `to` exists.
std::error_code renameWithoutReplacing(const std::filesystem::path& from, const std::filesystem::path& to);

/// Creates a file that must not exist yet, and returns once `chunks` are on the disk. `permissions` are set before
/// `chunks` are written; `std::nullopt` keeps the system's default.
std::error_code writeNewFile(const std::filesystem::path& path, std::span<const std::string_view> chunks,
                             std::optional<std::filesystem::perms> permissions);

/// An exclusive advisory lock on an existing file or directory, between processes and threads. It is not reentrant.
/// The system releases it after a crash.
class PathLock {
public:
    explicit PathLock(const std::filesystem::path& path);
    ~PathLock();
    PathLock(const PathLock&) = delete;
    PathLock& operator=(const PathLock&) = delete;

private:
#ifdef _WIN32
    void* m_mutex;
#else
    int m_descriptor;
#endif
};

bool isTerminal(std::FILE* stream);

/// Writes and flushes `utf8`. A console displays it regardless of code page; a file or pipe gets the exact bytes.
bool writeText(std::FILE* stream, std::string_view utf8);

/// Returns the command-line arguments as UTF-8, without the program name.
std::vector<std::string> getUtf8Arguments(int argc, char** argv);

}  // namespace rigtailor::inline base::platform
