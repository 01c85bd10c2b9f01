#pragma once

#include "core/formats/qc/QcLexer.h"
#include "core/formats/qc/QcScript.h"
#include "core/formats/qc/QcVariables.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace rigtailor::qc {

/// Yields the tokens of a stack of files and macro bodies, with variables substituted. Enforces the QC limits.
class QcTokenStream {
public:
    /// Starts at the root file of `script`. Keeps a reference to `variables`, so later changes apply.
    QcTokenStream(const QcScript& script, const QcValues& variables, Diagnostics& diagnostics);

    /// Returns `std::nullopt` at the end of the input.
    Result<std::optional<QcToken>> readToken();

    /// Returns the next token if it is on the current line.
    Result<std::optional<QcToken>> readTokenOnLine();

    /// Like `readTokenOnLine`, but inside a macro body, which is one logical line, the token may be on a later line.
    Result<std::optional<QcToken>> readArgumentToken();

    /// See QcLexer::takeContinuedLines.
    std::string takeContinuedLines() { return m_frames.back().lexer.takeContinuedLines(); }

    /// `statement` spans the `$include` line, and `call` the macro name and its arguments.
    Status enterFile(int file, const QcToken& statement);
    Status enterMacro(std::shared_ptr<const std::string> body, QcValues arguments, const QcToken& call);

private:
    struct Frame {
        std::shared_ptr<const std::string> text;
        QcLexer lexer;
        int file;                          ///< -1 for a macro.
        std::optional<QcToken> statement;  ///< `std::nullopt` for the root file.
        QcValues arguments;
    };

    Status pushFrame(std::shared_ptr<const std::string> text, int file, QcValues arguments, const QcToken& statement);
    Diagnostic makeNestingError(int file, const QcToken& statement) const;
    Result<std::optional<QcToken>> readTokenInFrame();
    Status checkQuotes(const QcLexeme& lexeme, const QcToken& token);
    Status addExpandedBytes(size_t bytes, const QcToken& token);

    const QcScript& m_script;
    const QcValues& m_variables;
    Diagnostics& m_diagnostics;
    std::vector<Frame> m_frames;
    size_t m_expandedBytes = 0;
    std::map<int, SourceLocation> m_firstMultilineQuote;  ///< Keyed by file index.
};

}  // namespace rigtailor::qc
