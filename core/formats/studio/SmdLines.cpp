#include "core/formats/studio/SmdLines.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/base/TextEncoding.h"
#include "core/formats/studio/StudioLimits.h"

#include <algorithm>

namespace rigtailor::studio {

SmdLines::SmdLines(std::string_view text, fs::path file)
    : m_file(std::move(file)), m_textSize(text.size()), m_unread(text), m_lineBreak(detectLineEnding(text).back()) {}

bool SmdLines::nextLine(bool mayBeMaterial) {
    m_isAfterBlankLine = false;
    m_invalidToken.reset();
    while (!m_unread.empty()) {
        const size_t length = std::min(m_unread.find(m_lineBreak), m_unread.size());
        m_line = m_tokens = trimWhitespace(m_unread.substr(0, length));
        m_unread.remove_prefix(std::min(length + 1, m_unread.size()));
        ++m_lineNumber;
        if (m_line.empty()) {
            m_isAfterBlankLine = true;
        } else if (!m_line.starts_with("//") && (mayBeMaterial || (m_line[0] != '#' && m_line[0] != ';'))) {
            return true;
        }
    }
    return false;
}

Result<bool> SmdLines::readNextLineInBlock(std::string_view block, bool mayBeMaterial) {
    const bool hasLine = nextLine(mayBeMaterial);
    if (hasLine && !startsWithIgnoringCase(m_line, "end") && !isLastLine()) {
        return true;
    }
    if (hasLine && consumeKeyword("end") && !hasToken()) {
        return false;
    }
    m_tokens = m_line;
    if (!hasLine || isLastLine()) {
        return makeTruncationError(std::format("inside its '{}' block, which has no 'end' line", block));
    }
    return true;
}

bool SmdLines::isLastLine() const {
    return std::ranges::all_of(m_unread, [](unsigned char byte) { return byte <= ' '; });
}

std::string_view SmdLines::peekToken() const {
    size_t length = 0;
    while (length < m_tokens.size() && static_cast<unsigned char>(m_tokens[length]) > ' ') {
        ++length;
    }
    return m_tokens.substr(0, length);
}

std::string_view SmdLines::readToken() {
    const std::string_view token = peekToken();
    m_tokens = trimWhitespace(m_tokens.substr(token.size()));
    if (m_tokens.starts_with("//") || m_tokens.starts_with('#') || m_tokens.starts_with(';')) {
        m_tokens = {};
    }
    return token;
}

bool SmdLines::consumeKeyword(std::string_view keyword) {
    const bool matches = equalsIgnoringCase(peekToken(), keyword);
    if (matches) {
        readToken();
    }
    return matches;
}

int SmdLines::readInt() {
    const std::string_view token = readToken();
    const std::optional<int> value = parseInteger(token);
    if (!value && !m_invalidToken) {
        m_invalidToken = token;
    }
    return value.value_or(0);
}

double SmdLines::readNumber() {
    const std::string_view token = readToken();
    std::optional<double> value = parseNumber(token);
    if (!value && !token.ends_with(',')) {
        std::string withPoint(token);
        std::ranges::replace(withPoint, ',', '.');
        value = parseNumber(withPoint);
        if (value && m_firstCommaLine == 0) {
            m_firstCommaLine = m_lineNumber;
        }
    }
    if (value && isInSafeRange(*value)) {
        return *value;
    }
    m_invalidToken = m_invalidToken.value_or(token);
    return 0;
}

double SmdLines::readNormalComponent() {
    const std::string_view token = peekToken();
    const std::string_view magnitude = token.substr(token.starts_with('-') ? 1 : 0);
    if (!magnitude.starts_with("1.#") && !startsWithIgnoringCase(magnitude, "nan")) {
        return readNumber();
    }
    readToken();
    if (m_firstNanNormalLine == 0) {
        m_firstNanNormalLine = m_lineNumber;
    }
    return 0;
}

Status SmdLines::checkRow(std::string_view expected) const {
    if (!m_invalidToken) {
        return {};
    }
    const std::string_view token = m_invalidToken->substr(0, 40);
    const auto cause = token.empty() ? "The line is too short" : std::format("'{}' is not a valid number", token);
    return makeError("smd.bad-row", location(), "{}. It should be {}. Correct the line, or export the file again.",
                     cause, expected);
}

Diagnostic SmdLines::makeTruncationError(std::string_view where) const {
    return makeError("smd.truncated", location(),
                     "The file ends {}. It is probably truncated: copy or export it again.", where);
}

Diagnostics SmdLines::getWarnings() const {
    Diagnostics found;
    if (m_firstCommaLine != 0) {
        found.push_back(makeWarning("smd.decimal-comma", {m_file, m_firstCommaLine},
                                    "Numbers have decimal commas. They were read as points, but studiomdl will misread "
                                    "them: replace the commas with points."));
    }
    if (m_firstNanNormalLine != 0) {
        found.push_back(makeWarning("smd.bad-normal", {m_file, m_firstNanNormalLine},
                                    "A normal is not a number, so its triangle's is used. Remove faces that "
                                    "have no area, and export the file again."));
    }
    return found;
}

}  // namespace rigtailor::studio
