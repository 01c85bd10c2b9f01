#include "core/formats/common/TextCursor.h"

#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::formats {
namespace {

bool isBlank(char character) {
    return static_cast<unsigned char>(character) <= ' ';
}

size_t findDelimiter(std::string_view text, std::string_view delimiters, auto isEnd) {
    const auto isDelimiter = [&](char byte) { return isEnd(byte) || std::ranges::count(delimiters, byte) > 0; };
    return std::ranges::find_if(text, isDelimiter) - text.begin();
}

}  // namespace

std::string_view takeToken(std::string_view& text) {
    TextCursor cursor(text);
    const std::string_view token = cursor.readToken();
    text = cursor.rest();
    return token;
}

std::string_view findFirstStatement(std::string_view text) {
    for (TextCursor lines(text); !lines.isAtEnd();) {
        const std::string_view line = lines.readRestOfLine();
        const std::string_view token = TextCursor(line).readToken();
        if (!token.starts_with('#') && !token.starts_with(';') && token != "o" && token != "g") {
            return line;
        }
    }
    return {};
}

std::string quoteExcerpt(std::string_view text) {
    constexpr size_t maxLength = 40;
    return "'" + std::string(text.substr(0, maxLength)) + (text.size() > maxLength ? "...'" : "'");
}

bool TextCursor::isAtEnd() {
    for (; !m_rest.empty() && isBlank(m_rest[0]); m_rest.remove_prefix(1)) {
        m_line += m_rest[0] == '\n' || (m_rest[0] == '\r' && !m_rest.starts_with("\r\n")) ? 1 : 0;
    }
    return m_rest.empty();
}

std::string_view TextCursor::readToken(std::string_view delimiters) {
    return isAtEnd() ? m_rest : take(std::max<size_t>(findDelimiter(m_rest, delimiters, isBlank), 1));
}

std::string_view TextCursor::readRestOfLine(std::string_view delimiters) {
    const auto isLineEnd = [](char byte) { return byte == '\n' || byte == '\r'; };
    return trimWhitespace(take(findDelimiter(m_rest, delimiters, isLineEnd)));
}

bool TextCursor::accept(char character) {
    const bool isNext = !isAtEnd() && m_rest[0] == character;
    m_rest.remove_prefix(isNext ? 1 : 0);
    return isNext;
}

std::string_view TextCursor::take(size_t count) {
    const std::string_view taken = m_rest.substr(0, count);
    m_rest.remove_prefix(taken.size());
    return taken;
}

}  // namespace rigtailor::formats
