#include "core/source/port/PortNames.h"

#include "core/base/PortableNames.h"
#include "core/base/Text.h"

#include <algorithm>
#include <format>

namespace rigtailor::source {

std::string sanitizePortFileName(std::string_view name) {
    constexpr size_t maxLength = 40;
    std::string sanitized;
    for (const char character : toLowerCase(name)) {
        if ((character >= 'a' && character <= 'z') || (character >= '0' && character <= '9') ||
            (character == '-' && !sanitized.empty())) {
            sanitized += character;
        } else if (!sanitized.empty() && sanitized.back() != '_') {
            sanitized += '_';
        }
    }
    const bool hasNonAscii = std::ranges::any_of(name, [](unsigned char byte) { return byte > 127; });
    const std::string suffix = hasNonAscii ? std::format("_{:06x}", hashName(toLowerCase(name)) >> 8U) : "";
    sanitized.resize(std::min(sanitized.size(), maxLength - suffix.size()));
    sanitized.erase(sanitized.find_last_not_of('_') + 1);
    sanitized = (sanitized.empty() ? "unnamed" : sanitized) + suffix;
    // The keyword "end" terminates an SMD block.
    return isDeviceName(sanitized) || sanitized == "end" ? sanitized + "_1" : sanitized;
}

std::string sanitizeMenuName(std::string_view name) {
    std::string sanitized = toValidUtf8(trimWhitespace(name));
    std::ranges::replace_if(
        sanitized, [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\' || byte == ';'; }, '_');
    return sanitized.empty() ? sanitizePortFileName(name) : sanitized;
}

std::string UniqueNames::allocateName(const std::string& name) {
    std::string unique = name;
    while (!m_lastSuffixes.try_emplace(toLowerCase(unique), 1).second) {
        unique = std::format("{}_{}", name, ++m_lastSuffixes[toLowerCase(name)]);
    }
    return unique;
}

}  // namespace rigtailor::source
