#include "core/formats/fbx/FbxAscii.h"

#include "core/base/Base64.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/formats/common/TextCursor.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace rigtailor::fbx {
namespace {

std::string unescapeString(std::string_view text) {
    using Escape = std::pair<std::string_view, char>;
    constexpr std::array<Escape, 3> escapes{{{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};
    std::string unescaped;
    while (!text.empty()) {
        const auto isNext = [&](const auto& entry) { return text.starts_with(entry.first); };
        const auto* const escape = text[0] == '&' ? std::ranges::find_if(escapes, isNext) : escapes.end();
        unescaped += escape == escapes.end() ? text[0] : escape->second;
        text.remove_prefix(escape == escapes.end() ? 1 : escape->first.size());
    }
    return unescaped;
}

FbxValue parseUnquotedValue(std::string_view token) {
    std::int64_t integer = 0;
    if (const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), integer);
        error == std::errc{} && end == token.data() + token.size()) {
        return FbxValue(integer);
    }
    const std::optional<double> number = parseNumber(token);
    return number ? FbxValue(*number) : FbxValue(token);
}

bool isTokenEnd(unsigned char byte) {
    return byte <= ' ' || byte == ',' || byte == ':' || byte == '{' || byte == '}' || byte == '"';
}

/// Unlike `formats::TextCursor`, it skips arrays without scanning them for line ends; an error computes its line.
class AsciiFbxParser {
public:
    AsciiFbxParser(std::string_view text, const SourceLocation& location, const JobControl& job)
        : m_text(text), m_file(location.file), m_job(job) {}

    Result<FbxTree> parse() && {
        RT_CHECK(readChildren(m_tree.root, 0));
        return std::move(m_tree);
    }

private:
    SourceLocation getLocation() const { return locateTextOffset(m_file, m_text, m_offset); }

    Diagnostic makeParseError(std::string_view cause) {
        return isAtEnd() ? makeTruncatedFbxError(getLocation()) : makeMalformedFbxError(getLocation(), cause);
    }

    /// Skips whitespace and comments, and returns whether the end of the text was reached.
    bool isAtEnd() {
        for (bool isInComment = false; m_offset < m_text.size(); ++m_offset) {
            const unsigned char byte = m_text[m_offset];
            isInComment = byte == ';' || (isInComment && byte != '\n' && byte != '\r');
            if (byte > ' ' && !isInComment) {
                return false;
            }
        }
        return true;
    }

    bool accept(char character) {
        const bool isNext = !isAtEnd() && m_text[m_offset] == character;
        m_offset += isNext ? 1 : 0;
        return isNext;
    }

    /// Returns at least one byte, unless the text has ended.
    std::string_view readToken() {
        if (isAtEnd()) {
            return {};
        }
        const size_t start = m_offset++;
        while (m_offset < m_text.size() && !isTokenEnd(m_text[m_offset])) {
            ++m_offset;
        }
        return m_text.substr(start, m_offset - start);
    }

    /// Consumes the text up to and including `terminator`, and returns it without `terminator`.
    Result<std::string_view> readUntil(char terminator) {
        const size_t end = m_text.find(terminator, m_offset);
        if (end == std::string_view::npos) {
            return makeTruncatedFbxError(getLocation());
        }
        const size_t start = std::exchange(m_offset, end + 1);
        return m_text.substr(start, end - start);
    }

    Status readChildren(FbxRecord& parent, size_t depth) {
        if (depth > limits::fbxNesting.maximum) {
            return checkLimit(limits::fbxNesting, depth, getLocation());
        }
        const size_t firstChild = m_recordStack.size();
        while (depth == 0 ? !isAtEnd() : !accept('}')) {
            if (depth == 0 || m_recordStack.size() % 1024 == 0) {
                RT_CHECK(m_job.reportProgress(1.0 * m_offset / m_text.size(), "Reading the file"));
            }
            // MotionBuilder quotes a name that contains spaces.
            RT_TRY(const std::string_view name, accept('"') ? readUntil('"') : Result<std::string_view>(readToken()));
            FbxRecord record{name};
            if (!accept(':')) {
                return makeParseError(
                    std::format("{} is not the start of a record", formats::quoteExcerpt(record.name)));
            }
            RT_CHECK(readValues(record));
            if (accept('{')) {
                RT_CHECK(readChildren(record, depth + 1));
            }
            m_recordStack.push_back(record);
        }
        parent.children = m_tree.storeItems<FbxRecord>(std::span(m_recordStack).subspan(firstChild));
        m_recordStack.resize(firstChild);
        return {};
    }

    /// Returns the bytes in the base64 chunks of `record`, or no bytes if any chunk is malformed.
    static std::string decodeContent(const FbxRecord& record) {
        std::string bytes;
        for (size_t chunk = 0; chunk < record.values.size(); ++chunk) {
            const std::optional<std::string> decoded = decodeBase64(record.getString(chunk));
            if (!decoded) {
                return {};
            }
            bytes += *decoded;
        }
        return bytes;
    }

    Status readValues(FbxRecord& record) {
        for (m_values.clear(); !isAtEnd() && m_text[m_offset] != '{' && m_text[m_offset] != '}';) {
            if (accept(',')) {
                continue;
            }
            if (accept('"')) {
                RT_TRY(const std::string_view text, readUntil('"'));
                if (m_text.substr(m_offset).starts_with(':')) {
                    m_offset -= text.size() + 2;
                    break;
                }
                m_values.push_back(text.contains('&') ? m_tree.storeString(unescapeString(text)) : FbxValue(text));
            } else if (accept('*')) {
                RT_CHECK(readArray(record.name));
            } else if (const std::string_view token = readToken(); m_text.substr(m_offset).starts_with(':')) {
                m_offset -= token.size();
                break;
            } else {
                m_values.push_back(parseUnquotedValue(token));
            }
        }
        record.values = m_values;
        if (record.name == "FBXVersion") {
            m_version = record.getInteger().value_or(m_version);
        } else if (record.name == "Content") {
            m_values = {m_tree.storeString(decodeContent(record))};
        }
        record.values = m_tree.storeItems<FbxValue>(m_values);
        return {};
    }

    /// Parses "*3 { a: 1,2,3 }", starting after the asterisk.
    Status readArray(std::string_view recordName) {
        const std::optional<int> count = parseInteger(readToken());
        if (!count || !accept('{') || (accept('a') && !accept(':'))) {
            return makeParseError("an array does not start with its length");
        }
        RT_TRY(const std::string_view elements, readUntil('}'));
        if (*count < 0 || *count > std::ssize(elements) / 2 + 1) {
            return makeParseError(std::format("an array declares {} numbers but contains fewer", *count));
        }
        const bool hasFloatBits = recordName == "KeyAttrDataFloat" && m_version >= 7200;
        const auto encoding = hasFloatBits ? FbxArray::Encoding::FloatBitsText : FbxArray::Encoding::Text;
        m_values.push_back(m_tree.storeArray({elements, static_cast<std::uint32_t>(*count), encoding}));
        return {};
    }

    std::string_view m_text;
    const fs::path& m_file;
    const JobControl& m_job;
    FbxTree m_tree;
    std::vector<FbxRecord> m_recordStack;  ///< The completed children of each open record.
    std::vector<FbxValue> m_values;
    size_t m_offset = 0;
    std::int64_t m_version = 7400;
};

}  // namespace

Result<FbxTree> parseAsciiFbx(std::string_view text, const SourceLocation& location, const JobControl& job) {
    return AsciiFbxParser(text, location, job).parse();
}

}  // namespace rigtailor::fbx
