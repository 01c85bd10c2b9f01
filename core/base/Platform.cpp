#include "core/base/Platform.h"

#include <algorithm>
#include <cerrno>

#ifdef _WIN32
// clang-format off
#include <windows.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <sys/stat.h>
// clang-format on
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

namespace rigtailor::inline base::platform {

#ifdef _WIN32

namespace {

/// Creates `path`, failing if it exists. MinGW's C runtime does not support the "x" mode of `fopen`.
std::FILE* createExclusiveFile(const std::filesystem::path& path) {
    const int descriptor =
        _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
}

bool syncToDisk(std::FILE* file) {
    return _commit(_fileno(file)) == 0;
}

std::string convertToUtf8(std::wstring_view wide) {
    const int size = static_cast<int>(wide.size());
    std::string utf8(3 * wide.size(), '\0');
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, utf8.data(), 3 * size, nullptr, nullptr));
    return utf8;
}

std::wstring convertToUtf16(std::string_view bytes, UINT codePage) {
    const int size = static_cast<int>(bytes.size());
    std::wstring wide(bytes.size(), L'\0');
    wide.resize(MultiByteToWideChar(codePage, 0, bytes.data(), size, wide.data(), size));
    return wide;
}

}  // namespace

std::filesystem::path decodeCodePagePath(std::string_view bytes) {
    return convertToUtf16(bytes, CP_ACP);
}

/// MinGW's std::filesystem throws on an unpaired surrogate and collapses the two leading slashes of a UNC path.
std::string toGenericString(const std::filesystem::path& path) {
    std::string text = convertToUtf8(path.native());
    std::ranges::replace(text, '\\', '/');
    return text;
}

std::filesystem::path toNormalAbsolutePath(const std::filesystem::path& path) {
    std::wstring absolute(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
    absolute.resize(GetFullPathNameW(path.c_str(), static_cast<DWORD>(absolute.size()), absolute.data(), nullptr));
    return absolute.empty() ? path : std::filesystem::path(absolute);
}

std::filesystem::path queryPathCase(const std::filesystem::path& existing) {
    WIN32_FIND_DATAW entry;
    HANDLE handle = existing.has_relative_path() ? FindFirstFileW(existing.c_str(), &entry) : INVALID_HANDLE_VALUE;
    if (handle == INVALID_HANDLE_VALUE) {
        return existing;  // A drive, a network share, or an entry of a directory that cannot be listed.
    }
    FindClose(handle);
    return queryPathCase(existing.parent_path()) / entry.cFileName;
}

/// MinGW's std::filesystem::canonical does not resolve links.
std::filesystem::path resolveLinks(const std::filesystem::path& path) {
    const HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    std::wstring resolved;
    if (file != INVALID_HANDLE_VALUE) {
        resolved.resize(GetFinalPathNameByHandleW(file, nullptr, 0, 0));
        resolved.resize(GetFinalPathNameByHandleW(file, resolved.data(), static_cast<DWORD>(resolved.size()), 0));
        CloseHandle(file);
    }
    if (!resolved.empty()) {
        return resolved;
    }
    return path.has_relative_path() ? resolveLinks(path.parent_path()) / path.filename() : path;
}

/// Avoids the C runtime's `stat`, which fails if `path` is the root of a network share.
bool isDirectory(const std::filesystem::path& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

std::error_code replaceFile(const std::filesystem::path& from, const std::filesystem::path& to) {
    constexpr int maxAttemptCount = 20;
    constexpr DWORD retryDelayMilliseconds = 50;
    // Retry, because virus scanners and the search indexer briefly keep a new file open.
    for (int attempt = 1;
         MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) == 0; ++attempt) {
        const DWORD error = GetLastError();
        const bool isLocked = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
        if (attempt == maxAttemptCount || !isLocked) {
            // Use a generic error code, because system messages are in the system code page.
            return std::make_error_code(isLocked                   ? std::errc::permission_denied
                                        : error == ERROR_DISK_FULL ? std::errc::no_space_on_device
                                                                   : std::errc::io_error);
        }
        Sleep(retryDelayMilliseconds);
    }
    return {};
}

std::error_code renameWithoutReplacing(const std::filesystem::path& from, const std::filesystem::path& to) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_WRITE_THROUGH) != 0) {
        return {};
    }
    return GetLastError() == ERROR_ALREADY_EXISTS ? make_error_code(std::errc::file_exists) : replaceFile(from, to);
}

PathLock::PathLock(const std::filesystem::path& path) {
    std::wstring name = path.generic_wstring();
    CharLowerW(name.data());
    m_mutex = CreateMutexW(nullptr, FALSE, (L"RigTailor-" + std::to_wstring(std::hash<std::wstring>()(name))).c_str());
    WaitForSingleObject(m_mutex, INFINITE);
}

PathLock::~PathLock() {
    ReleaseMutex(m_mutex);
    CloseHandle(m_mutex);
}

bool isTerminal(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &mode) != 0;
}

bool writeText(std::FILE* stream, std::string_view utf8) {
    if (isTerminal(stream)) {
        const std::wstring wide = convertToUtf16(utf8, CP_UTF8);
        DWORD writtenCount = 0;
        return WriteConsoleW(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), wide.data(),
                             static_cast<DWORD>(wide.size()), &writtenCount, nullptr) != 0;
    }
    _setmode(_fileno(stream), _O_BINARY);
    return std::fwrite(utf8.data(), 1, utf8.size(), stream) == utf8.size() && std::fflush(stream) == 0;
}

std::vector<std::string> getUtf8Arguments(int /*argc*/, char** /*argv*/) {
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int index = 1; index < count; ++index) {
        arguments.push_back(convertToUtf8(wide[index]));
    }
    LocalFree(wide);
    return arguments;
}

#else

namespace {

std::FILE* createExclusiveFile(const std::filesystem::path& path) {
    return std::fopen(path.c_str(), "wbx");
}

bool syncToDisk(std::FILE* file) {
    // Some network and virtual file systems do not support fsync and return EINVAL.
    return fsync(fileno(file)) == 0 || errno == EINVAL;
}

}  // namespace

std::filesystem::path decodeCodePagePath(std::string_view bytes) {
    return bytes;
}

std::string toGenericString(const std::filesystem::path& path) {
    return path.generic_string();
}

std::filesystem::path toNormalAbsolutePath(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path absolute = std::filesystem::absolute(path, error);
    return (error ? path : absolute).lexically_normal();
}

std::filesystem::path queryPathCase(const std::filesystem::path& existing) {
    return existing;
}

std::filesystem::path resolveLinks(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(path, ignored);
}

bool isDirectory(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored);
}

std::error_code replaceFile(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
    return error;
}

std::error_code renameWithoutReplacing(const std::filesystem::path& from, const std::filesystem::path& to) {
    if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) {
        return {};
    }
    // Network file systems reject the flag with EINVAL.
    return errno == EEXIST ? std::make_error_code(std::errc::file_exists) : replaceFile(from, to);
}

PathLock::PathLock(const std::filesystem::path& path) : m_descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(m_descriptor, LOCK_EX);  // If the file system does not support locks, continue without one.
}

PathLock::~PathLock() {
    close(m_descriptor);
}

bool isTerminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

bool writeText(std::FILE* stream, std::string_view utf8) {
    return std::fwrite(utf8.data(), 1, utf8.size(), stream) == utf8.size() && std::fflush(stream) == 0;
}

std::vector<std::string> getUtf8Arguments(int argc, char** argv) {
    return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

#endif

std::error_code writeNewFile(const std::filesystem::path& path, std::span<const std::string_view> chunks,
                             std::optional<std::filesystem::perms> permissions) {
    std::FILE* file = createExclusiveFile(path);
    if (file == nullptr) {
        return {errno, std::generic_category()};
    }
    std::error_code ignored;
    if (permissions) {
        std::filesystem::permissions(path, *permissions, ignored);  // FAT and some shares have no permissions.
    }
    const auto writeChunk = [&](std::string_view chunk) {
        return chunk.empty() || std::fwrite(chunk.data(), 1, chunk.size(), file) == chunk.size();
    };
    const bool isWritten = std::ranges::all_of(chunks, writeChunk) && std::fflush(file) == 0 && syncToDisk(file);
    int errorNumber = isWritten ? 0 : errno;
    if (std::fclose(file) != 0 && isWritten) {
        errorNumber = errno;
    }
    if (errorNumber != 0) {
        std::filesystem::remove(path, ignored);
    }
    return {errorNumber, std::generic_category()};
}

}  // namespace rigtailor::inline base::platform
