#include "core/formats/keyvalues/KeyValues.h"

#include "core/base/Text.h"
#include "core/base/TextEncoding.h"

#include <algorithm>

namespace rigtailor::keyvalues {
namespace {

/// Evaluates a `condition` such as `$WIN32`, `!$X360` or `$OSX || $LINUX`.
bool isTrueOnWindows(std::string_view condition) {
    return std::ranges::any_of(split(condition, '|'), [](std::string_view alternative) {
        return !alternative.empty() && std::ranges::all_of(split(alternative, '&'), [](std::string_view term) {
            const std::string name = toLowerCase(trimWhitespace(term));
            return name.empty() || name.starts_with('!') != name.contains("$win");
        });
    });
}

class KeyValuesParser {
public:
    KeyValuesParser(std::string_view text, const fs::path& file, Escapes escapes)
        : m_rest(text.substr(0, text.find('\0'))), m_lineEnd(detectLineEnding(m_rest).back()), m_file(file),
          m_escapes(escapes) {}

    /// Reads keys into `block`, up to and including its closing brace.
    Status parseBlock(KeyValue& block, size_t depth) {
        RT_CHECK(checkLimit(nestingLimit, depth, {m_file, m_line}));
        block.isBlock = true;
        while (skipToToken() && !consumeByte('}')) {
            if (++m_keyCount > keyLimit.maximum) {
                return checkLimit(keyLimit, m_keyCount, {m_file, m_line});
            }
            KeyValue child{.line = m_line};
            RT_TRY(child.key, readString(child.line));
            bool applies = readCondition();
            if (consumeByte('{')) {
                RT_CHECK(parseBlock(child, depth + 1));
            } else {
                RT_TRY(child.value, readString(child.line));
                applies = readCondition() && applies;
            }
            if (applies) {
                block.children.push_back(std::move(child));
            }
        }
        return {};
    }

private:
    Diagnostic makeSyntaxError(int line, std::string_view cause) const {
        return makeError("keyvalues.syntax", {m_file, line}, "{}. Correct the file in a text editor.", cause);
    }

    std::string_view consumeBytes(size_t byteCount) {
        const std::string_view consumed = m_rest.substr(0, byteCount);
        m_line += static_cast<int>(std::ranges::count(consumed, m_lineEnd));
        m_rest.remove_prefix(consumed.size());
        return consumed;
    }

    bool consumeByte(char byte) { return m_rest.starts_with(byte) && !consumeBytes(1).empty(); }

    static bool isWhitespace(char byte) { return static_cast<unsigned char>(byte) <= ' '; }

    /// Skips whitespace and comments. Returns false at the end of the text.
    bool skipToToken() {
        while (!m_rest.empty() && (isWhitespace(m_rest[0]) || m_rest.starts_with("//"))) {
            consumeBytes(m_rest[0] == '/' ? m_rest.find_first_of("\r\n") : 1);
        }
        return !m_rest.empty();
    }

    /// Consumes a condition if one follows, and the whitespace after it. Returns true if there is none.
    bool readCondition() {
        if (!skipToToken() || (!m_rest.starts_with("[$") && !m_rest.starts_with("[!$"))) {
            return true;
        }
        const bool isTrue = isTrueOnWindows(consumeBytes(m_rest.find_first_of("]\r\n")).substr(1));
        consumeByte(']');
        skipToToken();
        return isTrue;
    }

    Result<std::string> readString(int keyLine) {
        if (m_rest.empty() || m_rest[0] == '{' || m_rest[0] == '}') {
            return makeSyntaxError(keyLine, "A key is missing its name or its value");
        }
        if (m_rest.starts_with('[')) {  // A vector, such as [1 0.5 0].
            const size_t close = m_rest.find_first_of("]\r\n");
            if (close == std::string_view::npos || m_rest[close] != ']') {
                return makeSyntaxError(m_line, "A bracket is not closed");
            }
            return std::string(consumeBytes(close + 1));
        }
        if (!consumeByte('"')) {
            const auto* const end = std::ranges::find_if(
                m_rest, [](char byte) { return isWhitespace(byte) || byte == '"' || byte == '{' || byte == '}'; });
            return std::string(consumeBytes(end - m_rest.begin()));
        }
        const int quoteLine = m_line;
        std::string text;
        while (!m_rest.empty()) {
            if (consumeByte('"')) {
                return text;
            }
            if (m_escapes == Escapes::Interpreted && (m_rest.starts_with("\\\\") || m_rest.starts_with("\\\""))) {
                consumeBytes(1);
            }
            text += consumeBytes(1);
        }
        return makeSyntaxError(quoteLine, "A quote is not closed");
    }

    std::string_view m_rest;
    char m_lineEnd;
    const fs::path& m_file;
    Escapes m_escapes;
    int m_line = 1;
    size_t m_keyCount = 0;
};

}  // namespace

const KeyValue& KeyValue::getChild(std::string_view name) const {
    static const KeyValue missing;
    const auto found =
        std::ranges::find_if(children, [&](const KeyValue& child) { return equalsIgnoringCase(child.key, name); });
    return found == children.end() ? missing : *found;
}

Result<KeyValue> parseKeyValues(std::string_view text, const fs::path& file, Escapes escapes) {
    KeyValue root;
    RT_CHECK(KeyValuesParser(text, file, escapes).parseBlock(root, 0));
    return root;
}

Result<KeyValue> readKeyValues(const fs::path& path, FileSource& files, Escapes escapes) {
    RT_TRY(const std::string text, readTextFile(path, files));
    return parseKeyValues(text, path, escapes);
}

}  // namespace rigtailor::keyvalues
