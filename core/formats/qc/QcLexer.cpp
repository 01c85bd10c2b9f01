#include "core/formats/qc/QcLexer.h"

#include "core/base/TextEncoding.h"

namespace rigtailor::qc {
namespace {

bool isSeparator(char byte) {
    return static_cast<unsigned char>(byte) <= ' ';
}

/// Returns the offset of the continuation mark in `line`. As in studiomdl, it may be in a comment or adjoin a token.
size_t findContinuationMark(std::string_view line) {
    bool isInQuotes = false;
    for (size_t offset = 0; offset + 1 < line.size(); ++offset) {
        isInQuotes = isInQuotes != (line[offset] == '"');
        if (!isInQuotes && line[offset] == '\\' && line[offset + 1] == '\\') {
            return offset;
        }
    }
    return std::string_view::npos;
}

}  // namespace

QcLexer::QcLexer(std::string_view text, size_t start)
    : m_text(text), m_lineEnd(detectLineEnding(text).back()), m_offset(start) {}

std::optional<QcLexeme> QcLexer::readLexeme() {
    m_isAtLineStart = skipSpace(false) || m_isAtLineStart;
    if (m_offset == m_text.size()) {
        return std::nullopt;
    }
    QcLexeme lexeme{
        .begin = m_offset, .line = m_line, .isQuoted = m_text[m_offset] == '"', .startsLine = m_isAtLineStart};
    if (lexeme.isQuoted) {
        const size_t close = std::min(m_text.find('"', m_offset + 1), m_text.size());
        lexeme.text = m_text.substr(m_offset + 1, close - m_offset - 1);
        lexeme.isUnterminated = close == m_text.size();
        lexeme.end = std::min(close + 1, m_text.size());
    } else {
        lexeme.end = m_offset;
        while (lexeme.end < m_text.size() && !isSeparator(m_text[lexeme.end]) && m_text[lexeme.end] != ';') {
            ++lexeme.end;
        }
        lexeme.text = m_text.substr(m_offset, lexeme.end - m_offset);
    }
    advanceTo(lexeme.end);
    m_isAtLineStart = false;
    return lexeme;
}

std::optional<size_t> QcLexer::findEndOfLine() const {
    QcLexer lookahead = *this;
    const bool isAtLineEnd = lookahead.skipSpace(true) || lookahead.m_offset == m_text.size();
    return isAtLineEnd ? std::optional(lookahead.m_offset) : std::nullopt;
}

std::string QcLexer::takeContinuedLines() {
    std::string lines;
    while (true) {
        const size_t end = findLineBreak();
        const std::string_view line = m_text.substr(m_offset, end - m_offset);
        const size_t mark = findContinuationMark(line);
        lines.append(line.substr(0, mark)).push_back('\n');
        if (mark == std::string_view::npos || end == m_text.size()) {
            advanceTo(end);
            return lines;
        }
        advanceTo(end + 1);
    }
}

bool QcLexer::skipSpace(bool stopsAtLineEnd) {
    bool passedLineEnd = false;
    while (m_offset < m_text.size() && !(passedLineEnd && stopsAtLineEnd)) {
        const std::string_view rest = m_text.substr(m_offset);
        if (isSeparator(rest[0])) {
            passedLineEnd = passedLineEnd || rest[0] == m_lineEnd;
            advanceTo(m_offset + 1);
        } else if (rest[0] == ';' || rest[0] == '#' || rest.starts_with("//")) {
            advanceTo(findLineBreak());
        } else if (rest.starts_with("/*")) {
            const size_t close = rest.find("*/", 2);
            m_unclosedCommentLine = close == std::string_view::npos ? m_line : 0;
            advanceTo(close == std::string_view::npos ? m_text.size() : m_offset + close + 2);
        } else {
            break;
        }
    }
    return passedLineEnd;
}

void QcLexer::advanceTo(size_t offset) {
    m_line += static_cast<int>(std::count(m_text.begin() + m_offset, m_text.begin() + offset, m_lineEnd));
    m_offset = offset;
}

}  // namespace rigtailor::qc
