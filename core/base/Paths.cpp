#include "core/base/Paths.h"

#include "core/base/Platform.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::inline base {

std::string formatPath(const std::filesystem::path& path) {
    return platform::toGenericString(path);
}

std::filesystem::path parsePath(std::string_view text) {
    return isValidUtf8(text) ? std::filesystem::path(std::u8string(text.begin(), text.end()))
                             : platform::decodeCodePagePath(text);
}

std::filesystem::path parseFileReference(std::string_view bytes) {
    // Decode first: in Shift-JIS and GBK, the second byte of a character may equal a backslash.
    std::filesystem::path::string_type native = parsePath(bytes).native();
    std::ranges::replace(native, '\\', '/');
    return native;
}

std::string getLowerExtension(const std::filesystem::path& path) {
    return toLowerCase(formatPath(path.extension()));
}

std::filesystem::path toAbsolutePath(const std::filesystem::path& path) {
    std::filesystem::path normalized = platform::toNormalAbsolutePath(path.empty() ? "." : path);
    return normalized.has_filename() || !normalized.has_relative_path() ? normalized : normalized.parent_path();
}

bool isSamePathIgnoringCase(const std::filesystem::path& a, const std::filesystem::path& b) {
    return equalsIgnoringCase(formatPath(toAbsolutePath(a)), formatPath(toAbsolutePath(b)));
}

}  // namespace rigtailor::inline base
