#include "core/source/trick/QcLines.h"

#include "core/formats/qc/QcLexer.h"

#include <algorithm>

namespace rigtailor::source {

QcInsertionPoint findInsertionPoint(const qc::QcScript& script, std::optional<size_t> command) {
    const std::string& text = script.files.front().content.text;
    for (size_t index = command.value_or(script.commands.size()); index + 1 < script.commands.size(); ++index) {
        const size_t end = script.commands[index].tokens.back().endInRootFile;
        const std::optional<size_t> lineEnd = qc::QcLexer(text, end).findEndOfLine();
        if (lineEnd && script.commands[index + 1].tokens.front().endInRootFile > end) {
            return {*lineEnd, index + 1};
        }
    }
    const bool isLast = command && *command + 1 == script.commands.size();
    const auto lineEnd =
        isLast ? qc::QcLexer(text, script.commands.back().tokens.back().endInRootFile).findEndOfLine() : std::nullopt;
    return {lineEnd.value_or(text.size()), script.commands.size()};
}

bool isAtLineStart(std::string_view text, size_t offset) {
    return offset == 0 || text[offset - 1] == '\n' || text[offset - 1] == '\r';
}

TextEdit makeReplacementEdit(std::string_view text, const qc::QcSpan& span, const std::string& lines) {
    const size_t indentStart = span.begin == 0 ? 0 : text.find_last_not_of(" \t", span.begin - 1) + 1;
    size_t end = std::min(text.find_first_not_of(" \t", span.end), text.size());
    const std::string_view rest = text.substr(end);
    if (!isAtLineStart(text, indentStart) || !(rest.empty() || rest[0] == '\r' || rest[0] == '\n')) {
        return {span.begin, end, lines.empty() || isAtLineStart(text, span.begin) ? lines : "\n" + lines};
    }
    end += rest.starts_with("\r\n") ? 2 : std::min(rest.size(), 1UZ);
    return {indentStart, end, lines};
}

PlannedFile planQcFileEdit(const qc::QcFile& file, std::vector<TextEdit> edits) {
    return {.path = file.path,
            .bytes = encodeText(applyEdits(file.content.text, std::move(edits)), file.content.encoding),
            .expectedContent = encodeText(file.content.text, file.content.encoding)};
}

}  // namespace rigtailor::source
