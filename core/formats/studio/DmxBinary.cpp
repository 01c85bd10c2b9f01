#include "core/formats/studio/ByteReader.h"
#include "core/formats/studio/DmxDocument.h"

#include <array>
#include <format>

namespace rigtailor::studio {
namespace {

/// An array's type code is its element type code plus `Matrix`.
enum BinaryType { Element = 1, Int, Float, Bool, String, Bytes, Time, Color, Vector2, Matrix = 14 };

/// The number of floats in each type from `Vector2` to `Matrix`.
constexpr std::array floatsInType{2, 3, 4, 3, 4, 16};
constexpr int idBytes = 16;
constexpr int externalElement = -2;

class BinaryDmxParser {
public:
    BinaryDmxParser(std::string_view bytes, size_t start, int version, DmxDocument& document)
        : m_bytes(bytes), m_offset(static_cast<std::int64_t>(start)), m_version(version), m_document(document) {}

    Status parseDocument() {
        readString();  // The rest of the header's line.
        if (m_version >= 2) {
            m_strings.resize(checkCount(m_version >= 4 ? readValue<std::int32_t>() : readValue<std::uint16_t>(), 1));
            for (std::string_view& text : m_strings) {
                text = readString();
            }
        }
        m_document.elements.resize(checkCount(readValue<std::int32_t>(), idBytes + 6));
        for (DmxElement& element : m_document.elements) {
            element.type = readTableString();
            element.name = m_version >= 4 ? readTableString() : readString();
            skipBytes(idBytes);
        }
        for (DmxElement& element : m_document.elements) {
            for (size_t remaining = checkCount(readValue<std::int32_t>(), 3); remaining > 0 && isValid(); --remaining) {
                readAttribute(element.attributes.emplace_back());
            }
        }
        if (m_bytes.hasFailed()) {
            return m_document.makeParseError("The data runs past the end of the file");
        }
        return m_error.empty() ? Status() : m_document.makeParseError(m_error);
    }

private:
    bool isValid() const { return m_error.empty() && !m_bytes.hasFailed(); }

    template <class T>
    T readValue() {
        return m_bytes.readValue<T>(std::exchange(m_offset, m_offset + static_cast<std::int64_t>(sizeof(T))));
    }

    /// Returns `count`, or 0 if the remaining bytes cannot contain `count` items of `minItemBytes`.
    size_t checkCount(std::int64_t count, int minItemBytes) {
        return isValid() && m_bytes.checkRange(m_offset, count, minItemBytes) ? count : 0;
    }

    void skipBytes(std::int64_t count) { m_offset += static_cast<std::int64_t>(checkCount(count, 1)); }

    std::string_view readString() {
        const std::string_view text = isValid() ? m_bytes.readString(m_offset) : "";
        m_offset += std::ssize(text) + 1;
        return text;
    }

    std::string_view readTableString() {
        if (m_version < 2 || !isValid()) {
            return readString();
        }
        const size_t index = m_version >= 5 ? readValue<std::uint32_t>() : readValue<std::uint16_t>();
        if (index >= m_strings.size()) {
            m_error = std::format("A name refers to string {} of {}", index, m_strings.size());
            return {};
        }
        return m_strings[index];
    }

    int readReference() {
        const int index = readValue<std::int32_t>();
        if (index == externalElement) {
            readString();
        } else if (index < -1 || index >= std::ssize(m_document.elements)) {
            m_error = std::format("An attribute refers to element {} of {}", index, m_document.elements.size());
        }
        return std::max(index, -1);
    }

    void readAttribute(DmxAttribute& attribute) {
        attribute.name = readTableString();
        const int type = readValue<std::uint8_t>();
        if (isValid() && (type < Element || type > 2 * Matrix)) {
            m_error = std::format("An attribute has the unknown type {}", type);
        }
        const bool isArray = type > Matrix;
        for (size_t count = isArray ? checkCount(readValue<std::int32_t>(), 1) : 1; count > 0 && isValid(); --count) {
            readAttributeValue(isArray ? type - Matrix : type, isArray, attribute);
        }
    }

    void readAttributeValue(int type, bool isInArray, DmxAttribute& attribute) {
        if (type == Element) {
            attribute.elements.push_back(readReference());
        } else if (type == Int || (type == Time && m_version >= 3)) {
            attribute.numbers.push_back(readValue<std::int32_t>());
        } else if (type == Time) {
            skipBytes(idBytes);  // Before version 3, this type code denoted an ID.
        } else if (type == Bool) {
            attribute.numbers.push_back(readValue<std::uint8_t>());
        } else if (type == String) {
            attribute.strings.push_back(m_version >= 4 && !isInArray ? readTableString() : readString());
        } else if (type == Bytes) {
            skipBytes(readValue<std::int32_t>());
        } else if (type == Color) {
            skipBytes(4);
        } else {
            for (int remaining = type == Float ? 1 : floatsInType[type - Vector2]; remaining > 0; --remaining) {
                attribute.numbers.push_back(readValue<float>());
            }
        }
    }

    ByteReader m_bytes;
    std::int64_t m_offset;
    int m_version;
    DmxDocument& m_document;
    std::vector<std::string_view> m_strings;
    std::string m_error;
};

}  // namespace

Status parseBinaryDmx(std::string_view bytes, size_t start, int version, DmxDocument& document) {
    return BinaryDmxParser(bytes, start, version, document).parseDocument();
}

}  // namespace rigtailor::studio
