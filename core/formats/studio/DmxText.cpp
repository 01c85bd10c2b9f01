#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/studio/DmxDocument.h"

#include <cmath>
#include <format>
#include <map>
#include <unordered_map>

namespace rigtailor::studio {
namespace {

/// Returns 0 for a non-numeric `type`, and `std::nullopt` if `type` is an element class name.
std::optional<size_t> getComponentCount(std::string_view type) {
    static const std::map<std::string_view, size_t> counts{
        {"element", 0}, {"elementid", 0}, {"string", 0}, {"binary", 0},  {"color", 0},      {"uint64", 0},
        {"int", 1},     {"uint8", 1},     {"float", 1},  {"bool", 1},    {"time", 1},       {"vector2", 2},
        {"vector3", 3}, {"qangle", 3},    {"angle", 3},  {"vector4", 4}, {"quaternion", 4}, {"matrix", 16}};
    const auto found = counts.find(type);
    return found == counts.end() ? std::nullopt : std::optional(found->second);
}

/// Parses keyvalues2: `"Class" { "name" "type" value ... }`. A value is a string, `[ value, ... ]` or an element.
class TextDmxParser {
public:
    TextDmxParser(std::span<char> text, size_t start, DmxDocument& document)
        : m_text(text), m_offset(start), m_document(document) {}

    Status parseDocument() {
        while (peekByte() != endOfText) {
            RT_TRY(const std::string_view type, readQuotedString());
            RT_CHECK(readElement(type, 1));
            if (type == "$prefix_element$") {  // Metadata before the root, such as a thumbnail.
                m_document.elements.clear();
                m_elementOfId.clear();
                m_references.clear();
            }
        }
        for (const auto& [id, owner, attribute, item, line] : m_references) {
            const auto found = m_elementOfId.find(id);
            if (found == m_elementOfId.end()) {
                return m_document.makeParseError(std::format("No element has the id '{}'", id), line);
            }
            m_document.elements[owner].attributes[attribute].elements[item] = found->second;
        }
        return {};
    }

private:
    struct Reference {
        std::string_view id;
        int owner;
        size_t attribute;
        size_t item;
        int line;
    };
    static constexpr int endOfText = -1;

    /// Skips whitespace, commas and comments, and returns the next byte or `endOfText`.
    int peekByte() {
        bool isInComment = false;
        for (; m_offset < m_text.size(); ++m_offset) {
            const auto byte = static_cast<unsigned char>(m_text[m_offset]);
            const char nextByte = m_offset + 1 < m_text.size() ? m_text[m_offset + 1] : '\0';
            const bool endsLine = byte == '\n' || (byte == '\r' && nextByte != '\n');
            m_line += endsLine ? 1 : 0;
            isInComment = !endsLine && (isInComment || (byte == '/' && nextByte == '/'));
            if (!isInComment && byte > ' ' && byte != ',') {
                return byte;
            }
        }
        return endOfText;
    }

    bool consumeIf(char delimiter) {
        const bool matches = peekByte() == delimiter;
        m_offset += matches ? 1 : 0;
        return matches;
    }

    Status expectDelimiter(char delimiter) {
        if (consumeIf(delimiter)) {
            return {};
        }
        return m_document.makeParseError(peekByte() == endOfText ? "Unexpected end of file inside an element"
                                                                 : std::format("A {} is missing here", delimiter),
                                         m_line);
    }

    Result<std::string_view> readQuotedString() {
        RT_CHECK(expectDelimiter('"'));
        const size_t start = m_offset;
        for (size_t end = start; m_offset < m_text.size(); m_text[end++] = m_text[m_offset++]) {
            if (m_text[m_offset] == '"') {
                ++m_offset;
                return std::string_view(m_text.data() + start, end - start);
            }
            m_line += m_text[m_offset] == '\n' ? 1 : 0;
            // Other backslashes are kept: exporters write them unescaped in material paths.
            const bool isBackslash = m_text[m_offset] == '\\' && m_offset + 1 < m_text.size();
            m_offset += isBackslash && std::string_view("\\\"'").contains(m_text[m_offset + 1]) ? 1 : 0;
        }
        return m_document.makeParseError("Unexpected end of file inside a string", m_line);
    }

    Result<int> readElement(std::string_view type, size_t depth) {
        RT_CHECK(checkLimit(limits::hierarchyDepth, depth, {m_document.file, m_line}));
        RT_CHECK(expectDelimiter('{'));
        const auto index = static_cast<int>(m_document.elements.size());
        m_document.elements.push_back({type});
        while (!consumeIf('}')) {
            RT_CHECK(readAttribute(index, depth));
        }
        m_document.elements[index].name = m_document.elements[index].getString("name");
        return index;
    }

    Status readAttribute(int owner, size_t depth) {
        RT_TRY(const std::string_view name, readQuotedString());
        RT_TRY(std::string_view type, readQuotedString());
        m_document.elements[owner].attributes.push_back({name});
        constexpr std::string_view arraySuffix = "_array";
        if (!type.ends_with(arraySuffix)) {
            return readValue(owner, type, depth);
        }
        type.remove_suffix(arraySuffix.size());
        RT_CHECK(expectDelimiter('['));
        const bool hasPerItemType = type == "element";
        while (!consumeIf(']')) {
            if (hasPerItemType) {
                RT_TRY(type, readQuotedString());
            }
            RT_CHECK(readValue(owner, type, depth));
        }
        return {};
    }

    /// Adds a value to the last attribute of `owner`.
    Status readValue(int owner, std::string_view type, size_t depth) {
        const std::optional<size_t> numberCount = getComponentCount(type);
        if (!numberCount && peekByte() != '"') {
            RT_TRY(const int nested, readElement(type, depth + 1));
            m_document.elements[owner].attributes.back().elements.push_back(nested);
            return {};
        }
        RT_TRY(const std::string_view value, readQuotedString());
        std::vector<DmxAttribute>& attributes = m_document.elements[owner].attributes;
        DmxAttribute& attribute = attributes.back();
        if (type == "element") {
            if (!value.empty()) {
                m_references.push_back({value, owner, attributes.size() - 1, attribute.elements.size(), m_line});
            }
            attribute.elements.push_back(-1);
        } else if (type == "elementid" && attribute.name == "id") {
            m_elementOfId.emplace(value, owner);
        } else if (type == "string") {
            attribute.strings.push_back(value);
        } else if (numberCount > 0U) {
            return addNumbers(value, *numberCount, type == "time", attribute.numbers);
        }
        return {};
    }

    /// A non-numeric token becomes NaN, which is rejected only if the attribute is used.
    Status addNumbers(std::string_view value, size_t count, bool isTime, std::vector<double>& numbers) {
        const size_t initialSize = numbers.size();
        for (std::string_view rest = trimWhitespace(value); !rest.empty();) {
            const std::string_view token = rest.substr(0, rest.find_first_of(" \t\r\n"));
            const double number = parseNumber(token).value_or(std::nan(""));
            numbers.push_back(isTime ? std::round(number * dmxTicksPerSecond) : number);
            rest = trimWhitespace(rest.substr(token.size()));
        }
        if (numbers.size() != initialSize + count) {
            return m_document.makeParseError(
                std::format("'{}' should be {}", value.substr(0, 60), formatCount(count, "number")), m_line);
        }
        return {};
    }

    std::span<char> m_text;
    size_t m_offset;
    int m_line = 1;
    DmxDocument& m_document;
    std::unordered_map<std::string_view, int> m_elementOfId;
    std::vector<Reference> m_references;
};

}  // namespace

Status parseTextDmx(std::span<char> text, size_t start, DmxDocument& document) {
    return TextDmxParser(text, start, document).parseDocument();
}

}  // namespace rigtailor::studio
