#pragma once

#include "core/base/Result.h"

#include <optional>
#include <string_view>

namespace rigtailor::studio {

/// Iterates over an SMD's lines and the tokens of the current line. An invalid numeric token reads as 0 and is
/// recorded, so that a row can be read completely and then checked once with `checkRow`.
class SmdLines {
public:
    SmdLines(std::string_view text, fs::path file);

    /// Advances to the next line that is not blank or a comment. Returns false at the end of the text. A material name
    /// may start with '#' or ';', so with `mayBeMaterial` only "//" starts a comment.
    bool nextLine(bool mayBeMaterial = false);

    /// As `nextLine`, but returns false at the block's `end`, and fails at the end of the text.
    Result<bool> readNextLineInBlock(std::string_view block, bool mayBeMaterial = false);

    /// Returns the current line, trimmed.
    std::string_view line() const { return m_line; }
    bool isAfterBlankLine() const { return m_isAfterBlankLine; }
    bool isLastLine() const;
    size_t getUnreadByteCount() const { return m_unread.size(); }
    double getProgress() const { return 1 - 1.0 * m_unread.size() / m_textSize; }

    /// Consumes the next token and returns true if it equals `keyword`, ignoring case.
    bool consumeKeyword(std::string_view keyword);
    bool hasToken() const { return !m_tokens.empty(); }
    int readInt();
    double readNumber();
    /// As `readNumber`, but NaN literals such as "nan" and "1.#IND" read as 0.
    double readNormalComponent();

    /// Fails if a token of the current line was missing or not a number. `expected` describes the row.
    Status checkRow(std::string_view expected) const;

    SourceLocation location() const { return {m_file, m_lineNumber}; }
    Diagnostic makeTruncationError(std::string_view where) const;

    /// Returns one warning per kind of syntax that this parser accepts but studiomdl does not.
    Diagnostics getWarnings() const;

private:
    std::string_view peekToken() const;
    std::string_view readToken();

    fs::path m_file;
    size_t m_textSize;
    std::string_view m_unread;
    char m_lineBreak;
    std::string_view m_line;
    std::string_view m_tokens;
    int m_lineNumber = 0;
    bool m_isAfterBlankLine = false;
    std::optional<std::string_view> m_invalidToken;
    int m_firstCommaLine = 0;
    int m_firstNanNormalLine = 0;
};

}  // namespace rigtailor::studio
