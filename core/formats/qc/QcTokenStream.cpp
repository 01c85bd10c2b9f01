#include "core/formats/qc/QcTokenStream.h"

#include "core/base/Limits.h"
#include "core/base/Paths.h"

namespace rigtailor::qc {
namespace {

/// The minimum size of a token for the size limit, because a token uses much more memory than its text.
constexpr size_t minBytesPerToken = 32;

/// Whether a line in `quoted` starts with `$`. A string may span lines, but such a string is unterminated.
bool containsCommandLine(std::string_view quoted) {
    for (size_t end = quoted.find_first_of("\r\n"); end != std::string_view::npos;) {
        const size_t first = quoted.find_first_not_of(" \t\r\n", end);
        if (first != std::string_view::npos && quoted[first] == '$') {
            return true;
        }
        end = quoted.find_first_of("\r\n", first);
    }
    return false;
}

}  // namespace

QcTokenStream::QcTokenStream(const QcScript& script, const QcValues& variables, Diagnostics& diagnostics)
    : m_script(script), m_variables(variables), m_diagnostics(diagnostics) {
    auto text = std::make_shared<const std::string>(script.files.front().content.text);
    m_expandedBytes = text->size();
    m_frames.push_back({text, QcLexer(*text), 0});
}

Result<std::optional<QcToken>> QcTokenStream::readToken() {
    while (!m_frames.empty()) {
        RT_TRY(std::optional<QcToken> token, readTokenInFrame());
        if (token) {
            return token;
        }
        const Frame& frame = m_frames.back();
        if (frame.file >= 0 && frame.lexer.unclosedCommentLine() > 0) {
            m_diagnostics.push_back(makeWarning(
                "qc.unclosed-comment", {m_script.files[frame.file].path, frame.lexer.unclosedCommentLine()},
                "This /* is never closed, so the rest of the file is a comment. Add */ where it should end."));
        }
        m_frames.pop_back();
    }
    return std::optional<QcToken>();
}

Result<std::optional<QcToken>> QcTokenStream::readTokenOnLine() {
    return m_frames.back().lexer.hasTokenOnLine() ? readTokenInFrame() : std::optional<QcToken>();
}

Result<std::optional<QcToken>> QcTokenStream::readArgumentToken() {
    return m_frames.back().file < 0 ? readTokenInFrame() : readTokenOnLine();
}

Status QcTokenStream::enterFile(int file, const QcToken& statement) {
    return pushFrame(std::make_shared<const std::string>(m_script.files[file].content.text), file, {}, statement);
}

Status QcTokenStream::enterMacro(std::shared_ptr<const std::string> body, QcValues arguments, const QcToken& call) {
    return pushFrame(std::move(body), -1, std::move(arguments), call);
}

Status QcTokenStream::pushFrame(std::shared_ptr<const std::string> text, int file, QcValues arguments,
                                const QcToken& statement) {
    if (m_frames.size() > limits::qcNesting.maximum) {
        return makeNestingError(file, statement);
    }
    RT_CHECK(addExpandedBytes(text->size(), statement));
    const QcLexer lexer(*text);
    m_frames.push_back({std::move(text), lexer, file, statement, std::move(arguments)});
    return {};
}

Diagnostic QcTokenStream::makeNestingError(int file, const QcToken& statement) const {
    const SourceLocation location = m_script.getLocation(statement);
    if (file < 0) {
        return makeError("qc.endless-macro", location,
                         "The macro {} exceeds the limit of {} {}: it calls itself, directly or through another. "
                         "Remove that call from its definition.",
                         statement.text, limits::qcNesting.maximum, limits::qcNesting.name);
    }
    if (std::ranges::contains(m_frames, file, &Frame::file)) {
        return makeError("qc.include-cycle", location,
                         "'{}' includes itself, directly or through another file, so the QC never "
                         "ends. Remove this $include.",
                         formatPath(m_script.files[file].path.filename()));
    }
    return checkLimit(limits::qcNesting, m_frames.size(), location).error();
}

Result<std::optional<QcToken>> QcTokenStream::readTokenInFrame() {
    Frame& frame = m_frames.back();
    const std::optional<QcLexeme> lexeme = frame.lexer.readLexeme();
    if (!lexeme) {
        return std::optional<QcToken>();
    }
    const bool isFromMacro = frame.file < 0;
    QcToken token{.text = std::string(lexeme->text),
                  .span = isFromMacro ? frame.statement->span : QcSpan{frame.file, lexeme->begin, lexeme->end},
                  .line = isFromMacro ? frame.statement->line : lexeme->line,
                  .endInRootFile = frame.statement ? frame.statement->endInRootFile : lexeme->end,
                  .isQuoted = lexeme->isQuoted,
                  .startsLine = lexeme->startsLine,
                  .isFromMacro = isFromMacro};
    RT_CHECK(checkQuotes(*lexeme, token));
    if (!token.isQuoted && std::ranges::count(token.text, '$') > 1) {
        const size_t maxByteCount = limits::expandedQcBytes.maximum;
        std::optional<std::string> expanded = substituteVariables(token.text, frame.arguments, maxByteCount);
        expanded = expanded ? substituteVariables(*expanded, m_variables, maxByteCount) : expanded;
        RT_CHECK(addExpandedBytes(expanded ? expanded->size() : maxByteCount, token));
        token.text = std::move(*expanded);
    }
    RT_CHECK(addExpandedBytes(minBytesPerToken - std::min(minBytesPerToken, token.text.size()), token));
    return std::optional(std::move(token));
}

Status QcTokenStream::checkQuotes(const QcLexeme& lexeme, const QcToken& token) {
    if (lexeme.isQuoted && lexeme.text.find_first_of("\r\n") != std::string_view::npos) {
        m_firstMultilineQuote.try_emplace(token.span.file, m_script.getLocation(token));
    }
    if (lexeme.isUnterminated || (lexeme.isQuoted && containsCommandLine(lexeme.text))) {
        // A missing quote inverts all later ones, so report the first string that spanned a line end.
        const SourceLocation& location =
            m_firstMultilineQuote.try_emplace(token.span.file, m_script.getLocation(token)).first->second;
        return makeError("qc.unclosed-quote", location, "A quote on this line is never closed. Add the missing \".");
    }
    return {};
}

Status QcTokenStream::addExpandedBytes(size_t bytes, const QcToken& token) {
    m_expandedBytes += bytes;
    if (m_expandedBytes <= limits::expandedQcBytes.maximum) {
        return {};
    }
    return makeError("input.limit", m_script.getLocation(token),
                     "By this line the QC has exceeded the limit of {} {}. Look for macros, variables or includes that "
                     "multiply each other.",
                     limits::expandedQcBytes.maximum, limits::expandedQcBytes.name);
}

}  // namespace rigtailor::qc
