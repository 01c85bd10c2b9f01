#pragma once

#include "core/formats/qc/QcScript.h"

#include <string>
#include <string_view>

namespace rigtailor::qc {

/// A cursor over one command's arguments. Its errors give the line, the expected value and the actual token.
class QcArguments {
public:
    QcArguments(const QcScript& script, const QcCommand& command) : m_script(script), m_command(command) {}

    bool isAtEnd() const { return m_next == m_command.tokens.size(); }
    size_t remainingCount() const { return m_command.tokens.size() - m_next; }

    /// Returns the next token without consuming it. At least one token must remain.
    const QcToken& peek() const { return m_command.tokens[m_next]; }
    const QcToken& take() { return m_command.tokens[m_next++]; }

    /// Returns the last consumed token; initially the command name.
    const QcToken& previous() const { return m_command.tokens[m_next - 1]; }

    /// Consumes the next token and returns true if it equals `keyword`.
    bool consumeToken(std::string_view keyword);

    /// `expected` describes the argument in error messages, such as "a bone's name".
    Result<std::string> readName(std::string_view expected);
    Result<double> readNumber(std::string_view expected);

    SourceLocation location() const { return m_script.getLocation(previous()); }

private:
    Diagnostic makeMissingArgumentError(std::string_view expected) const;

    const QcScript& m_script;
    const QcCommand& m_command;
    size_t m_next = 1;
};

}  // namespace rigtailor::qc
