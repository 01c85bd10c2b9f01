#include "core/source/compiler/QcFlexRules.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/qc/QcArguments.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

using mdl::FlexOpcode;

constexpr Limit flexNameLimit{"flexes and flex controllers", 4'096};
constexpr Limit flexNestingLimit{"levels of nesting in a flex rule", 64};

/// Converts the infix expression of a flex rule to postfix operations.
class FlexExpressionParser {
public:
    FlexExpressionParser(std::string_view text, mdl::FlexRules& rules, SourceLocation location)
        : m_text(text), m_rules(rules), m_location(std::move(location)) {}

    Result<std::vector<mdl::FlexOperation>> parseExpression() && {
        RT_CHECK(expectSymbol('='));
        RT_CHECK(parseSum(0));
        if (!trimWhitespace(m_text).empty()) {
            return makeSyntaxError("an operator");
        }
        return std::move(m_operations);
    }

private:
    Diagnostic makeSyntaxError(std::string_view expected) const {
        return makeError("qc.unread-flexes", m_location, "Expected {}, got '{}'.", expected, trimWhitespace(m_text));
    }

    bool consumeSymbol(char symbol) {
        m_text = trimWhitespace(m_text);
        const bool isNext = m_text.starts_with(symbol);
        m_text.remove_prefix(isNext ? 1 : 0);
        return isNext;
    }

    Status expectSymbol(char symbol) {
        return consumeSymbol(symbol) ? Status() : makeSyntaxError(std::format("'{}'", symbol));
    }

    std::string_view takeWord() {
        const bool isQuoted = consumeSymbol('"');
        size_t length = std::min(m_text.find_first_of(isQuoted ? "\"" : " +-*/(),%"), m_text.size());
        // The sign of an exponent, as in 1E-05, is part of the number.
        if (length > 1 && length < m_text.size() && (m_text[length - 1] | 0x20) == 'e' &&
            parseNumber(m_text.substr(0, length - 1))) {
            length = std::min(m_text.find_first_not_of("0123456789", length + 1), m_text.size());
        }
        const std::string_view word = m_text.substr(0, length);
        m_text.remove_prefix(std::min(length + (isQuoted ? 1 : 0), m_text.size()));
        return word;
    }

    Status parseSum(int depth) {
        RT_CHECK(parseProduct(depth));
        for (bool isAdded = false; (isAdded = consumeSymbol('+')) || consumeSymbol('-');) {
            RT_CHECK(parseProduct(depth));
            m_operations.push_back({isAdded ? FlexOpcode::Add : FlexOpcode::Subtract});
        }
        return {};
    }

    Status parseProduct(int depth) {
        RT_CHECK(parseOperand(depth));
        for (bool isMultiplied = false; (isMultiplied = consumeSymbol('*')) || consumeSymbol('/');) {
            RT_CHECK(parseOperand(depth));
            m_operations.push_back({isMultiplied ? FlexOpcode::Multiply : FlexOpcode::Divide});
        }
        return {};
    }

    Status parseOperand(int depth) {
        RT_CHECK(checkLimit(flexNestingLimit, depth, m_location));
        if (consumeSymbol('(')) {
            RT_CHECK(parseSum(depth + 1));
            return expectSymbol(')');
        }
        if (consumeSymbol('-')) {
            RT_CHECK(parseOperand(depth + 1));
            m_operations.push_back({FlexOpcode::Negate});
            return {};
        }
        const bool isFlex = consumeSymbol('%');
        const std::string_view word = takeWord();
        if (word.empty()) {
            return makeSyntaxError("a number or a name");
        }
        if (const std::optional<double> number = parseNumber(word); number && !isFlex) {
            m_operations.push_back({FlexOpcode::Constant, *number});
        } else if (!isFlex && (equalsIgnoringCase(word, "min") || equalsIgnoringCase(word, "max"))) {
            for (const char symbol : {'(', ','}) {
                RT_CHECK(expectSymbol(symbol));
                RT_CHECK(parseSum(depth + 1));
            }
            m_operations.push_back({equalsIgnoringCase(word, "min") ? FlexOpcode::Min : FlexOpcode::Max});
            return expectSymbol(')');
        } else if (const int index = isFlex ? m_rules.findFlex(word) : m_rules.findController(word); index >= 0) {
            m_operations.push_back({isFlex ? FlexOpcode::Flex : FlexOpcode::Controller, static_cast<double>(index)});
        } else {
            return makeError("qc.unread-flexes", m_location, "There is no {} '{}'. Define it above this line.",
                             isFlex ? "flex" : "flex controller", word);
        }
        return {};
    }

    std::string_view m_text;
    mdl::FlexRules& m_rules;
    SourceLocation m_location;
    std::vector<mdl::FlexOperation> m_operations;
};

bool hasTokenInStatement(const qc::QcArguments& arguments) {
    return !arguments.isAtEnd() && !arguments.peek().startsLine && !arguments.peek().isBrace('}');
}

/// Consumes the rest of the line and the lines that `\\` continues.
std::string takeRuleText(qc::QcArguments& arguments) {
    std::string text;
    for (bool isContinued = false; isContinued ? !arguments.isAtEnd() : hasTokenInStatement(arguments);) {
        const qc::QcToken& token = arguments.take();
        isContinued = !token.isQuoted && token.text.ends_with("\\\\");
        text +=
            token.isQuoted ? '"' + token.text + '"' : token.text.substr(0, token.text.size() - (isContinued ? 2 : 0));
        text += ' ';
    }
    return text;
}

Status readFlexController(mdl::FlexRules& rules, qc::QcArguments& arguments) {
    mdl::FlexController controller;
    RT_TRY(controller.group, arguments.readName("a group name"));
    while (hasTokenInStatement(arguments)) {
        if (arguments.consumeToken("range")) {
            RT_TRY(controller.min, arguments.readNumber("a minimum"));
            RT_TRY(controller.max, arguments.readNumber("a maximum"));
            continue;
        }
        RT_CHECK(checkLimit(flexNameLimit, rules.controllers.size() + 1, arguments.location()));
        controller.name = arguments.take().text;
        if (const int existing = rules.findController(controller.name); existing >= 0) {
            rules.controllers[existing] = controller;
        } else {
            rules.controllers.push_back(controller);
        }
    }
    return {};
}

Status readFlexStatement(mdl::FlexRules& rules, qc::QcArguments& arguments) {
    const qc::QcToken& keyword = arguments.previous();
    const SourceLocation location = arguments.location();
    if (keyword.matches("flexcontroller")) {
        return readFlexController(rules, arguments);
    }
    while (keyword.matches("localvar") && hasTokenInStatement(arguments)) {
        RT_CHECK(checkLimit(flexNameLimit, rules.flexNames.size() + 1, location));
        rules.findOrAddFlex(arguments.take().text);
    }
    if (keyword.text.starts_with('%')) {
        RT_CHECK(checkLimit(flexNameLimit, rules.flexNames.size() + 1, location));
        std::string name = keyword.text.substr(1);
        std::erase(name, '"');
        mdl::FlexRule rule{rules.findOrAddFlex(name)};
        const std::string text = takeRuleText(arguments);
        RT_TRY(rule.operations, FlexExpressionParser(text, rules, location).parseExpression());
        rules.rules.push_back(std::move(rule));
    }
    return {};
}

/// Returns the controller of each part of the corrective state `name`; empty if a part has none. The side of a stereo
/// state is its last letter.
std::vector<mdl::FlexOperation> listCorrectiveFactors(const mdl::FlexRules& rules, std::string_view name) {
    std::vector<mdl::FlexOperation> factors;
    const bool hasSide = name.ends_with('L') || name.ends_with('R');
    const std::string side(hasSide ? name.substr(name.size() - 1) : "");
    for (const std::string_view part : split(name.substr(0, name.size() - side.size()), '_')) {
        const int sided = rules.findController(std::string(part) + side);
        const int controller = sided >= 0 ? sided : rules.findController(part);
        if (controller < 0) {
            return {};
        }
        factors.push_back({FlexOpcode::Controller, static_cast<double>(controller)});
    }
    return factors;
}

}  // namespace

void addDmxFlexRules(mdl::FlexRules& rules, std::span<const studio::StudioFlex> flexes) {
    for (const bool isCorrective : {false, true}) {
        for (const studio::StudioFlex& flex : flexes) {
            if (flex.name.contains('_') != isCorrective || rules.controllers.size() >= flexNameLimit.maximum) {
                continue;
            }
            auto factors = isCorrective ? listCorrectiveFactors(rules, flex.name) : std::vector<mdl::FlexOperation>();
            if (factors.empty()) {
                if (rules.findController(flex.name) < 0) {
                    rules.controllers.push_back({flex.name, "default"});
                }
                factors.push_back({FlexOpcode::Controller, static_cast<double>(rules.findController(flex.name))});
            }
            factors.push_back({FlexOpcode::Product, static_cast<double>(factors.size())});
            rules.rules.push_back({rules.findOrAddFlex(flex.name), std::move(factors)});
        }
    }
}

void addQcFlexRules(mdl::FlexRules& rules, const qc::QcScript& script, const qc::QcCommand& model,
                    Diagnostics& diagnostics) {
    std::optional<Diagnostic> firstError;
    size_t errorCount = 0;
    for (qc::QcArguments arguments(script, model); !arguments.isAtEnd();) {
        const bool followsBrace = arguments.previous().isBrace('{') || arguments.previous().isBrace('}');
        if (!arguments.take().startsLine && !followsBrace) {
            continue;
        }
        if (const Status status = readFlexStatement(rules, arguments); !status && errorCount++ == 0) {
            firstError = status.error();
        }
    }
    if (firstError) {
        diagnostics.push_back(makeWarning("qc.unread-flexes", firstError->location, "The preview skips {}. {}",
                                          formatCount(errorCount, "flex statement"), firstError->message));
    }
}

}  // namespace rigtailor::source
