#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace rigtailor::qc {

struct QcLexeme {
    std::string_view text;  ///< Without the enclosing quotes.
    size_t begin = 0;       ///< Byte offsets in the text, quotes included.
    size_t end = 0;
    int line = 1;
    bool isQuoted = false;
    bool isUnterminated = false;
    bool startsLine = false;
};

/// Splits QC text into lexemes as studiomdl does, skipping comments. The text must outlive the lexer.
class QcLexer {
public:
    explicit QcLexer(std::string_view text, size_t start = 0);

    std::optional<QcLexeme> readLexeme();

    bool hasTokenOnLine() const { return !findEndOfLine(); }

    /// Returns the offset after the current line's end, or the end of the text; `std::nullopt` if a token comes first.
    /// A multi-line comment counts as part of the line.
    std::optional<size_t> findEndOfLine() const;

    /// Consumes the rest of the line and any lines continued by `\\`, and joins them with "\n". Each continuation mark
    /// is removed with the rest of its line.
    std::string takeContinuedLines();

    /// The line of an unterminated `/*`, once the end has been reached; otherwise 0.
    int unclosedCommentLine() const { return m_unclosedCommentLine; }

private:
    /// Skips whitespace and comments, stopping after a line end if `stopsAtLineEnd`. Returns whether it passed one.
    bool skipSpace(bool stopsAtLineEnd);
    void advanceTo(size_t offset);
    size_t findLineBreak() const { return std::min(m_text.find(m_lineEnd, m_offset), m_text.size()); }

    std::string_view m_text;
    char m_lineEnd;
    size_t m_offset;
    int m_line = 1;
    bool m_isAtLineStart = true;
    int m_unclosedCommentLine = 0;
};

}  // namespace rigtailor::qc
