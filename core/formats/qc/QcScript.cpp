#include "core/formats/qc/QcScript.h"

#include "core/base/Text.h"
#include "core/formats/qc/QcExpander.h"
#include "core/formats/qc/QcLexer.h"

#include <algorithm>
#include <array>

namespace rigtailor::qc {
namespace {

/// Whether `text` is QuakeC source, which also uses the .qc extension and may contain `$` lines.
bool isQuakeC(std::string_view text) {
    constexpr std::array quakeKeywords{"void", "float", "entity", ".float", ".entity", ".void", ".string", "$frame"};
    constexpr std::array modelKeywords{"$sequence", "$body", "$bodygroup", "$model", "$definebone", "$include"};
    bool hasQuakeKeyword = false;
    QcLexer lexer(text);
    while (const std::optional<QcLexeme> keyword = lexer.readLexeme()) {
        if (!keyword->startsLine || keyword->isQuoted) {
            continue;
        }
        const std::string head = toLowerCase(keyword->text.substr(0, keyword->text.find('(')));
        if (std::ranges::contains(modelKeywords, head)) {
            return false;
        }
        hasQuakeKeyword = hasQuakeKeyword || std::ranges::contains(quakeKeywords, head);
    }
    return hasQuakeKeyword;
}

/// Groups tokens into commands.
class CommandSplitter {
public:
    CommandSplitter(QcScript& script, Diagnostics& diagnostics) : m_script(script), m_diagnostics(diagnostics) {}

    Status addToken(QcToken token) {
        reportNoBreakSpace(token);
        // A second dollar sign indicates an undefined variable, not a command.
        const bool isCommand = !token.isQuoted && token.text.rfind('$') == 0;
        if (m_openBraces == 0 && isCommand) {
            m_script.commands.push_back({toLowerCase(token.text)});
            m_isInUnexpectedText = false;
        } else if (m_openBraces == 0 && !token.isBrace('{') && !token.isBrace('}') && isStatementStart(token)) {
            recordUnexpectedText(token);
        }
        if (token.isBrace('{') && m_openBraces++ == 0) {
            m_outermostBrace = m_script.getLocation(token);
        } else if (token.isBrace('}') && m_openBraces == 0) {
            return makeError("qc.unbalanced-brace", m_script.getLocation(token),
                             "This '}' closes nothing. Remove it, or add the '{' that belongs to it; a brace "
                             "needs a space on each side.");
        } else if (token.isBrace('}')) {
            --m_openBraces;
        }
        if (!m_isInUnexpectedText && !m_script.commands.empty()) {
            m_script.commands.back().tokens.push_back(std::move(token));
        }
        return {};
    }

    Status finish() {
        if (m_openBraces > 0) {
            return makeError("qc.unbalanced-brace", m_outermostBrace,
                             "This '{' is never closed. Add the '}' that ends its block; a brace needs a "
                             "space on each side.");
        }
        if (m_script.commands.empty() && m_script.missingIncludes.empty()) {
            return makeError(
                "qc.no-commands", {m_script.path()},
                "The file contains no QC commands, such as $modelname or $body. Open the QC that you compile.");
        }
        if (m_unexpectedTextWarning) {
            m_unexpectedTextWarning->message +=
                m_unexpectedLineCount > 1 ? std::format(" There are {} such lines.", m_unexpectedLineCount) : "";
            m_diagnostics.push_back(*m_unexpectedTextWarning);
        }
        return {};
    }

private:
    bool isStatementStart(const QcToken& token) const {
        return m_script.commands.empty() || (token.startsLine && !token.isFromMacro);
    }

    /// Reports U+00A0 in `token`. It is common in text copied from web pages, and editors display it as a space.
    void reportNoBreakSpace(const QcToken& token) {
        if (!m_hasNoBreakSpace && !token.isQuoted && token.text.contains("\xC2\xA0")) {
            m_hasNoBreakSpace = true;
            m_diagnostics.push_back(makeWarning("qc.no-break-space", m_script.getLocation(token),
                                                "This line has a no-break space (U+00A0), which studiomdl treats as "
                                                "part of a token. Replace each one in the file with an ASCII space."));
        }
    }

    void recordUnexpectedText(const QcToken& token) {
        m_isInUnexpectedText = true;
        m_unexpectedLineCount += token.startsLine ? 1 : 0;
        if (!m_unexpectedTextWarning) {
            m_unexpectedTextWarning = makeWarning("qc.stray-text", m_script.getLocation(token),
                                                  "'{}' is not a command, so its line was skipped; studiomdl will stop "
                                                  "there. Join it to the line above, or put // before it.",
                                                  token.text.substr(0, 60));
        }
    }

    QcScript& m_script;
    Diagnostics& m_diagnostics;
    size_t m_openBraces = 0;
    SourceLocation m_outermostBrace;
    bool m_hasNoBreakSpace = false;
    bool m_isInUnexpectedText = false;
    std::optional<Diagnostic> m_unexpectedTextWarning;
    int m_unexpectedLineCount = 0;
};

}  // namespace

bool QcToken::matches(std::string_view keyword) const {
    return equalsIgnoringCase(text, keyword);
}

Result<QcScript> readQcScript(const fs::path& path, ReadContext& context) {
    RT_TRY(DecodedText content, readQcText(path, context.files));
    QcScript script;
    script.files.push_back({context.files.resolvePathCase(path), std::move(content), 1});
    if (isQuakeC(script.files.front().content.text)) {
        return makeError("qc.quakec", {script.path()},
                         "This is QuakeC, Quake's programming language, which shares the extension .qc. Open "
                         "the QC of a Source model.");
    }
    CommandSplitter splitter(script, context.diagnostics);
    RT_CHECK(expandQc(script, context, [&](QcToken token) { return splitter.addToken(std::move(token)); }));
    RT_CHECK(splitter.finish());
    return script;
}

}  // namespace rigtailor::qc
