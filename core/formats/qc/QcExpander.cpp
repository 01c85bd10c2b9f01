#include "core/formats/qc/QcExpander.h"

#include "core/base/Limits.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/qc/QcCondition.h"
#include "core/formats/qc/QcTokenStream.h"

#include <algorithm>

namespace rigtailor::qc {
namespace {

struct QcMacro {
    std::vector<std::string> parameters;
    std::shared_ptr<const std::string> body;
};

class Expander {
public:
    Expander(QcScript& script, ReadContext& context)
        : m_script(script), m_context(context), m_stream(script, m_variables, context.diagnostics) {}

    Status expandScript(const std::function<Status(QcToken)>& accept) {
        // A missing include may cause a later error, so it is also reported on failure.
        Status status = expandAll(accept);
        if (!m_script.missingIncludes.empty()) {
            reportMissingIncludes();
        }
        return status;
    }

private:
    Status expandAll(const std::function<Status(QcToken)>& accept) {
        while (true) {
            RT_TRY(std::optional<QcToken> token, m_stream.readToken());
            if (!token) {
                return m_branches.finish();
            }
            const std::string word = !token->isQuoted && token->text.starts_with('$') ? toLowerCase(token->text) : "";
            if (const Directive directive = findDirective(word)) {
                m_script.directives.push_back(token->span);
                RT_CHECK((this->*directive)(*token));
            } else if (!m_branches.isActive()) {
                continue;
            } else if (const auto macro = m_macros.find(word); macro != m_macros.end()) {
                RT_CHECK(callMacro(*token, macro->second));
            } else {
                RT_CHECK(accept(std::move(*token)));
            }
        }
    }

    using Directive = Status (Expander::*)(QcToken&);

    Directive findDirective(std::string_view word) const {
        if (word == "$if" || word == "$ifdef" || word == "$ifndef") {
            return &Expander::openBranch;
        }
        if (word == "$elif" || word == "$elseif" || word == "$eldef" || word == "$else") {
            return &Expander::switchBranch;
        }
        if (word == "$endif") {
            return &Expander::closeBranch;
        }
        if (word == "$definemacro") {
            return &Expander::defineMacro;
        }
        if (m_branches.isActive() && (word == "$definevariable" || word == "$redefinevariable")) {
            return &Expander::defineVariable;
        }
        return m_branches.isActive() && word == "$include" ? &Expander::includeFile : nullptr;
    }

    /// Returns the next argument of `statement`, and extends the statement's span to cover it.
    Result<std::string> readArgument(QcToken& statement, std::string_view expected) {
        RT_TRY(std::optional<QcToken> argument, m_stream.readArgumentToken());
        if (!argument) {
            return makeError("qc.missing-argument", m_script.getLocation(statement), "{} needs {} on its line. Add it.",
                             statement.text, expected);
        }
        statement.span.end = argument->span.end;
        statement.endInRootFile = argument->endInRootFile;
        return std::move(argument->text);
    }

    Status includeFile(QcToken& statement) {
        RT_CHECK(m_context.job.reportProgress(0, "Reading the QC"));
        RT_TRY(const std::string name, readArgument(statement, "a file's name"));
        // Cache the lookup: nested includes can repeat a million times, and disk searches are slow.
        const auto [cached, isNew] = m_fileOfInclude.try_emplace(name);
        if (isNew) {
            RT_TRY(cached->second, findInclude(name, statement));
        }
        const std::optional<int> file = cached->second;
        if (!file) {
            return {};
        }
        ++m_script.files[*file].includeCount;
        return m_stream.enterFile(*file, statement);
    }

    /// Returns an index into the script's files, or `std::nullopt` if the file is missing.
    Result<std::optional<int>> findInclude(const std::string& name, const QcToken& statement) {
        const auto path = m_context.files.findFile(m_script.path().parent_path() / parseFileReference(name));
        if (!path) {
            recordMissingInclude(name, statement);
            return std::optional<int>();
        }
        auto file = std::ranges::find(m_script.files, *path, &QcFile::path);
        if (file == m_script.files.end()) {
            RT_TRY(DecodedText content, readQcText(*path, m_context.files));
            file = m_script.files.insert(file, {*path, std::move(content)});
        }
        return std::optional(static_cast<int>(file - m_script.files.begin()));
    }

    void recordMissingInclude(const std::string& name, const QcToken& statement) {
        if (m_script.missingIncludes.empty()) {
            m_firstMissingInclude = m_script.getLocation(statement);
        }
        const fs::path includer = m_script.getLocation(statement).file;
        if (m_context.files.findFile(includer.parent_path() / parseFileReference(name))) {
            m_missingIncludeDirectory = includer.parent_path();
        }
        m_script.missingIncludes.push_back(name);
    }

    void reportMissingIncludes() {
        std::vector<std::string> names;
        names.reserve(m_script.missingIncludes.size());
        for (const std::string& name : m_script.missingIncludes) {
            names.push_back(std::format("'{}'", name));
        }
        m_context.diagnostics.push_back(makeWarning(
            "qc.missing-include", m_firstMissingInclude,
            "{} not found: {}. Any bones, $scale or sequences in {} are not counted. Paths start from the directory of "
            "{}, so {}.",
            formatCount(names.size(), "included file was", "included files were"), formatList(names),
            names.size() == 1 ? "it" : "them", formatPath(m_script.path().filename()),
            m_missingIncludeDirectory.empty()
                ? "put what is missing there"
                : std::format("move that QC to '{}', where the files are", formatPath(m_missingIncludeDirectory))));
    }

    Status defineVariable(QcToken& statement) {
        RT_TRY(const std::string name, readArgument(statement, "a name"));
        RT_TRY(std::string value, readArgument(statement, "a value"));
        if (statement.matches("$redefinevariable") || !m_variables.contains(toLowerCase(name))) {
            m_variables[toLowerCase(name)] = std::move(value);
        }
        return {};
    }

    Status defineMacro(QcToken& statement) {
        const std::string lines = m_stream.takeContinuedLines();
        const size_t headerEnd = lines.find('\n');
        std::vector<std::string> header;
        QcLexer lexer(std::string_view(lines).substr(0, headerEnd));
        while (const std::optional<QcLexeme> word = lexer.readLexeme()) {
            header.push_back(toLowerCase(word->text));
        }
        if (header.empty()) {
            return makeError("qc.missing-argument", m_script.getLocation(statement),
                             "$definemacro needs a name on its line. Add it.");
        }
        if (m_branches.isActive()) {
            m_macros.try_emplace("$" + header.front(), QcMacro{{header.begin() + 1, header.end()},
                                                               std::make_shared<std::string>(lines.substr(headerEnd))});
        }
        return {};
    }

    Status callMacro(QcToken& statement, const QcMacro& macro) {
        QcValues arguments;
        for (const std::string& parameter : macro.parameters) {
            RT_TRY(arguments[parameter], readArgument(statement, std::format("a value for '{}'", parameter)));
        }
        return m_stream.enterMacro(macro.body, std::move(arguments), statement);
    }

    /// Consumes the rest of the line of `statement`. Returns false without evaluating it unless `shouldEvaluate`.
    Result<bool> readCondition(const QcToken& statement, bool shouldEvaluate) {
        std::vector<QcToken> tokens;
        while (true) {
            RT_TRY(std::optional<QcToken> word, m_stream.readTokenOnLine());
            if (!word) {
                break;
            }
            tokens.push_back(std::move(*word));
        }
        std::optional<bool> isTrue = false;
        const bool isNegated = statement.matches("$ifndef");
        if (shouldEvaluate && (isNegated || statement.matches("$ifdef") || statement.matches("$eldef"))) {
            isTrue = tokens.size() == 1 ? std::optional(m_variables.contains(toLowerCase(tokens[0].text)) != isNegated)
                                        : std::nullopt;
        } else if (shouldEvaluate) {
            isTrue = evaluateQcCondition(tokens, m_variables);
        }
        if (!isTrue) {
            return makeError("qc.bad-condition", m_script.getLocation(statement),
                             "The condition after {} cannot be read. Write it as in '$if name == "
                             "value' or '$ifdef name', and end the block with $endif.",
                             statement.text);
        }
        return *isTrue;
    }

    Status openBranch(QcToken& statement) {
        RT_TRY(const bool isTrue, readCondition(statement, m_branches.isActive()));
        m_branches.open(isTrue, m_script.getLocation(statement));
        return {};
    }

    Status switchBranch(QcToken& statement) {
        RT_TRY(bool isTrue, statement.matches("$else") ? true : readCondition(statement, m_branches.isUndecided()));
        return m_branches.switchBranch(isTrue, m_script.getLocation(statement));
    }

    Status closeBranch(QcToken& statement) { return m_branches.close(m_script.getLocation(statement)); }

    QcScript& m_script;
    ReadContext& m_context;
    QcValues m_variables;
    QcTokenStream m_stream;
    QcBranches m_branches;
    std::map<std::string, QcMacro> m_macros;
    std::map<std::string, std::optional<int>> m_fileOfInclude;
    SourceLocation m_firstMissingInclude;
    fs::path m_missingIncludeDirectory;
};

}  // namespace

Result<DecodedText> readQcText(const fs::path& path, FileSource& files) {
    constexpr Limit limit = limits::expandedQcBytes;
    // This byte count exceeds the limit even for UTF-16 with a byte order mark.
    constexpr size_t maxByteCount = 2 * limit.maximum + 4;
    RT_TRY(std::string bytes, files.read(path, maxByteCount));
    const bool isTruncated = bytes.size() == maxByteCount;
    RT_TRY(DecodedText content, decodeTextChecked(std::move(bytes), path));
    if (isTruncated || content.text.size() > limit.maximum) {
        return makeError("input.limit", {path}, "This file alone exceeds the limit of {} {}. Check that it is a QC.",
                         limit.maximum, limit.name);
    }
    return content;
}

Status expandQc(QcScript& script, ReadContext& context, const std::function<Status(QcToken)>& accept) {
    return Expander(script, context).expandScript(accept);
}

}  // namespace rigtailor::qc
