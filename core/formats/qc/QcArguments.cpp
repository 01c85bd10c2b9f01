#include "core/formats/qc/QcArguments.h"

#include "core/base/Numbers.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::qc {
namespace {

/// studiomdl uses 32-bit floats, and maps end at 16,384 units. Products of values up to this limit stay finite.
constexpr double maxQcNumber = 1e9;

std::string_view getNumberHint(std::string_view text) {
    if (std::ranges::count(text, '$') > 1) {
        return "That variable has no value here: define it above with $definevariable, and use it without quotes.";
    }
    if (text.contains(',')) {
        return "studiomdl would ignore everything after the comma. Write a decimal point, and spaces between numbers.";
    }
    return "Write a finite number, such as -1.5, with a space after it.";
}

}  // namespace

bool QcArguments::consumeToken(std::string_view keyword) {
    const bool isNext = !isAtEnd() && peek().matches(keyword);
    m_next += isNext ? 1 : 0;
    return isNext;
}

Result<std::string> QcArguments::readName(std::string_view expected) {
    if (isAtEnd() || peek().isBrace('{') || peek().isBrace('}')) {
        return makeMissingArgumentError(expected);
    }
    const QcToken& token = take();
    if (token.text.find_first_of("\r\n") != std::string::npos) {
        return makeError("qc.unclosed-quote", location(), "A quote runs past this line's end. Add the missing \".");
    }
    const bool hasCurlyQuote = token.text.starts_with("\xE2\x80\x9C") || token.text.starts_with("\xE2\x80\x9D");
    if (!token.isQuoted && hasCurlyQuote) {
        return makeError(
            "qc.curly-quote", location(),
            "{} has curly quotes, which studiomdl treats as part of the name. Replace them with ASCII quotes (\").",
            token.text);
    }
    return token.text;
}

Result<double> QcArguments::readNumber(std::string_view expected) {
    if (isAtEnd()) {
        return makeMissingArgumentError(expected);
    }
    const QcToken& token = take();
    if (const std::optional<double> value = parseNumber(token.text); value && std::abs(*value) <= maxQcNumber) {
        return *value;
    }
    return makeError("qc.bad-number", location(), "{} needs {}, but has '{}'. {}", m_command.name, expected,
                     token.text.substr(0, 60), getNumberHint(token.text));
}

Diagnostic QcArguments::makeMissingArgumentError(std::string_view expected) const {
    return makeError("qc.missing-argument", location(), "{} needs {} on its line. Add it.", m_command.name, expected);
}

}  // namespace rigtailor::qc
