#pragma once

#include <string>
#include <string_view>

namespace rigtailor::formats {

/// Removes the first whitespace-delimited token from `text` and returns it; empty if there is none.
std::string_view takeToken(std::string_view& text);

/// Returns the first line of `text` that is not blank, a "#" or ";" comment, or an OBJ object or group name.
std::string_view findFirstStatement(std::string_view text);

/// Returns the first 40 bytes of `text` in quotes, for an error message.
std::string quoteExcerpt(std::string_view text);

/// Reads text with any line endings and tracks the line number.
class TextCursor {
public:
    explicit TextCursor(std::string_view text) : m_rest(text) {}

    /// Skips whitespace, and returns whether the end of the text was reached.
    bool isAtEnd();

    /// Reads up to the next whitespace or one of `delimiters`. A leading delimiter is returned as its own token.
    std::string_view readToken(std::string_view delimiters = {});

    /// Reads up to the line end or one of `delimiters`, and trims whitespace.
    std::string_view readRestOfLine(std::string_view delimiters = {});

    /// Consumes `character` and returns true if it is next.
    bool accept(char character);

    /// Consumes the next `count` bytes without counting their line ends.
    std::string_view take(size_t count);

    std::string_view rest() const { return m_rest; }
    int line() const { return m_line; }

private:
    std::string_view m_rest;
    int m_line = 1;
};

}  // namespace rigtailor::formats
