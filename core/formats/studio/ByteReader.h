#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace rigtailor::studio {

static_assert(std::endian::native == std::endian::little, "Source's binary files are read without swapping bytes.");

/// Reads values at any offset of a binary file. An out-of-range read returns zero and sets `hasFailed`, so a record can
/// be read completely and checked once.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : m_bytes(bytes) {}

    std::int64_t size() const { return std::ssize(m_bytes); }
    bool hasFailed() const { return m_hasFailed; }

    /// Returns false and sets `hasFailed` unless `count` records of `recordBytes` each fit in the file from `offset`.
    bool checkRange(std::int64_t offset, std::int64_t count, std::int64_t recordBytes) {
        const bool isInRange =
            count == 0 || (offset >= 0 && offset <= size() && count > 0 && count <= (size() - offset) / recordBytes);
        m_hasFailed = m_hasFailed || !isInRange;
        return isInRange;
    }

    template <class T>
    T readValue(std::int64_t offset) {
        T value{};
        if (checkRange(offset, 1, sizeof(T))) {
            std::memcpy(&value, m_bytes.data() + offset, sizeof(T));
        }
        return value;
    }

    /// Reads a NUL-terminated string. Fails if there is no NUL within `maxBytes`.
    std::string_view readString(std::int64_t offset, size_t maxBytes = std::string_view::npos) {
        const std::string_view rest = checkRange(offset, 1, 1) ? m_bytes.substr(offset, maxBytes) : "";
        const size_t length = rest.find('\0');
        m_hasFailed = m_hasFailed || length == std::string_view::npos;
        return rest.substr(0, length == std::string_view::npos ? 0 : length);
    }

private:
    std::string_view m_bytes;
    bool m_hasFailed = false;
};

}  // namespace rigtailor::studio
