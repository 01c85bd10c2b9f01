#pragma once

#include "core/base/Result.h"
#include "core/formats/qc/QcScript.h"
#include "core/formats/qc/QcVariables.h"

#include <span>
#include <vector>

namespace rigtailor::qc {

/// Evaluates the `tokens` after `$if` or `$elif`, which may use == != < <= > >= && || ! and parentheses. An unquoted
/// operand that is alone or on the left of a comparison is a variable name. Returns `std::nullopt` on a syntax error.
std::optional<bool> evaluateQcCondition(std::span<const QcToken> tokens, const QcValues& variables);

/// Tracks `$if`, `$elif`, `$else` and `$endif` to determine which text is active.
class QcBranches {
public:
    bool isActive() const { return m_stack.empty() || m_stack.back().isActive; }

    /// Whether no branch of the innermost `$if` has been taken, so that an `$elif` condition must be evaluated.
    bool isUndecided() const { return !m_stack.empty() && !m_stack.back().isDecided; }

    void open(bool isTrue, SourceLocation location);
    Status switchBranch(bool isTrue, const SourceLocation& location);
    Status close(const SourceLocation& location);
    Status finish() const;

private:
    struct Branch {
        bool isActive;
        bool isDecided;
        SourceLocation location;
    };

    std::vector<Branch> m_stack;
};

}  // namespace rigtailor::qc
