#include "core/formats/qc/QcCondition.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace rigtailor::qc {
namespace {

constexpr std::array<std::string_view, 11> operators{"==", "!=", "<=", ">=", "&&", "||", "<", ">", "!", "(", ")"};

struct Term {
    enum Kind { Operator, Bare, Quoted };

    Kind kind;
    std::string_view text;
};

/// Splits `tokens` into operators and operands, which need no whitespace between them.
std::vector<Term> splitTerms(std::span<const QcToken> tokens) {
    std::vector<Term> terms;
    for (const QcToken& token : tokens) {
        std::string_view rest = token.text;
        if (token.isQuoted || rest.empty()) {
            terms.push_back({Term::Quoted, rest});
            continue;
        }
        while (!rest.empty()) {
            const auto* found = std::ranges::find_if(operators, [&](auto symbol) { return rest.starts_with(symbol); });
            const bool isOperator = found != operators.end();
            const size_t length = isOperator ? found->size() : std::min(rest.find_first_of("=!<>&|()", 1), rest.size());
            terms.push_back({isOperator ? Term::Operator : Term::Bare, rest.substr(0, length)});
            rest.remove_prefix(length);
        }
    }
    return terms;
}

class ConditionParser {
public:
    ConditionParser(std::vector<Term> terms, const QcValues& variables)
        : m_terms(std::move(terms)), m_variables(variables) {}

    std::optional<bool> evaluate() {
        const bool isTrue = parseOr(0);
        return m_isValid && m_next == m_terms.size() ? std::optional(isTrue) : std::nullopt;
    }

private:
    bool takeOperator(std::string_view text) {
        const bool isNext =
            m_next < m_terms.size() && m_terms[m_next].kind == Term::Operator && m_terms[m_next].text == text;
        m_next += isNext ? 1 : 0;
        return isNext;
    }

    Term takeOperand() {
        if (m_next == m_terms.size() || m_terms[m_next].kind == Term::Operator) {
            m_isValid = false;
            return {Term::Quoted, {}};
        }
        return m_terms[m_next++];
    }

    bool parseOr(size_t depth) {
        bool isTrue = parseAnd(depth);
        while (takeOperator("||")) {
            isTrue = parseAnd(depth) || isTrue;
        }
        return isTrue;
    }

    bool parseAnd(size_t depth) {
        bool isTrue = parseUnary(depth);
        while (takeOperator("&&")) {
            isTrue = parseUnary(depth) && isTrue;
        }
        return isTrue;
    }

    bool parseUnary(size_t depth) {
        if (depth > limits::qcNesting.maximum) {
            return m_isValid = false;
        }
        if (takeOperator("!")) {
            return !parseUnary(depth + 1);
        }
        if (takeOperator("(")) {
            const bool isTrue = parseOr(depth + 1);
            m_isValid = takeOperator(")") && m_isValid;
            return isTrue;
        }
        return parseComparison();
    }

    bool parseComparison() {
        const Term left = takeOperand();
        const bool isBare = left.kind == Term::Bare;
        const auto variable = isBare ? m_variables.find(toLowerCase(left.text)) : m_variables.end();
        const std::string_view value = variable == m_variables.end() ? left.text : variable->second;
        for (const std::string_view relation : {"==", "!=", "<=", ">=", "<", ">"}) {
            if (takeOperator(relation)) {
                return compareOperands(value, relation, takeOperand().text);
            }
        }
        if (const std::optional<double> number = parseNumber(value)) {
            return *number != 0;
        }
        const bool isUndefined = isBare && variable == m_variables.end();
        return isUndefined ? equalsIgnoringCase(value, "true") : !value.empty() && !equalsIgnoringCase(value, "false");
    }

    bool compareOperands(std::string_view left, std::string_view relation, std::string_view right) {
        const std::optional<double> a = parseNumber(left);
        const std::optional<double> b = parseNumber(right);
        const bool isEqual = a && b ? *a == *b : equalsIgnoringCase(left, right);
        if (relation == "==" || relation == "!=") {
            return isEqual == (relation == "==");
        }
        if (!a || !b) {
            return m_isValid = false;
        }
        return isEqual ? relation.ends_with('=') : (*a < *b) == relation.starts_with('<');
    }

    std::vector<Term> m_terms;
    const QcValues& m_variables;
    size_t m_next = 0;
    bool m_isValid = true;
};

Diagnostic makeUnmatchedBranchError(const SourceLocation& location) {
    return makeError("qc.unbalanced-condition", location, "No $if is open here. Remove this line, or add its $if.");
}

}  // namespace

std::optional<bool> evaluateQcCondition(std::span<const QcToken> tokens, const QcValues& variables) {
    return ConditionParser(splitTerms(tokens), variables).evaluate();
}

void QcBranches::open(bool isTrue, SourceLocation location) {
    m_stack.push_back({isActive() && isTrue, !isActive() || isTrue, std::move(location)});
}

Status QcBranches::switchBranch(bool isTrue, const SourceLocation& location) {
    if (m_stack.empty()) {
        return makeUnmatchedBranchError(location);
    }
    Branch& branch = m_stack.back();
    branch.isActive = isTrue && !branch.isDecided;
    branch.isDecided = branch.isDecided || isTrue;
    return {};
}

Status QcBranches::close(const SourceLocation& location) {
    if (m_stack.empty()) {
        return makeUnmatchedBranchError(location);
    }
    m_stack.pop_back();
    return {};
}

Status QcBranches::finish() const {
    if (m_stack.empty()) {
        return {};
    }
    return makeError("qc.unbalanced-condition", m_stack.back().location, "This $if is never closed. Add its $endif.");
}

}  // namespace rigtailor::qc
