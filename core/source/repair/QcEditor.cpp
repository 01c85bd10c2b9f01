#include "core/source/repair/QcEditor.h"

#include "core/source/trick/QcLines.h"
#include "core/source/trick/TrickBlock.h"
#include "core/source/trick/TrickRemoval.h"

#include <algorithm>

namespace rigtailor::source {

using namespace qc;

Diagnostic makeUnsafeRepairError(SourceLocation location, std::string cause) {
    return makeError("repair.unsafe", std::move(location), std::move(cause));
}

QcEditor::QcEditor(const QcDescription& qc, AdjacentQcIndex& adjacentQcs) : m_qc(qc), m_adjacentQcs(adjacentQcs) {
    adjacentQcs.addAdjacentDirectories(qc.script.path().parent_path());
}

Result<std::string> QcEditor::getCommandText(size_t command) const {
    RT_TRY(const QcSpan span, findEditableSpan(command));
    std::string text = m_qc.script.files[span.file].content.text.substr(span.begin, span.end - span.begin);
    std::erase(text, '\r');
    return text + '\n';
}

Status QcEditor::checkContiguous(size_t first, size_t last) const {
    RT_TRY(const QcSpan start, findEditableSpan(first));
    RT_TRY(const QcSpan end, findEditableSpan(last));
    const QcSpan range{start.file, start.begin, end.end};
    if (start.file != end.file ||
        std::ranges::any_of(m_qc.script.directives, [&](const QcSpan& other) { return other.overlaps(range); })) {
        return makeUnsafeRepairError(m_qc.script.getLocation(m_qc.script.commands[first]),
                                     "conditions, variables or includes lie between the lines that would move");
    }
    return {};
}

Status QcEditor::replaceCommand(size_t command, const std::string& lines) {
    RT_TRY(const QcSpan span, findEditableSpan(command));
    addEdit(span.file, makeReplacementEdit(m_qc.script.files[span.file].content.text, span, lines));
    return {};
}

Status QcEditor::replaceToken(const QcSpan& span, const std::string& text) {
    for (size_t command = 0; command < m_qc.script.commands.size(); ++command) {
        if (std::ranges::any_of(m_qc.script.commands[command].tokens,
                                [&](const QcToken& token) { return token.span.overlaps(span); })) {
            RT_CHECK(findEditableSpan(command));
        }
    }
    addEdit(span.file, {span.begin, span.end, text});
    return {};
}

void QcEditor::insertBefore(size_t command, const std::string& lines) {
    const std::string& text = m_qc.script.files.front().content.text;
    size_t offset = command >= m_qc.script.commands.size() ? text.size() : 0;
    for (size_t before = std::min(command, m_qc.script.commands.size()); offset == 0 && before > 0; --before) {
        const QcInsertionPoint point = findInsertionPoint(m_qc.script, before - 1);
        offset = point.nextCommand <= command ? point.offset : 0;
    }
    addEdit(0, {offset, offset, isAtLineStart(text, offset) ? lines : "\n" + lines});
}

void QcEditor::insertAfter(size_t command, const std::string& lines) {
    const size_t offset = findInsertionPoint(m_qc.script, command).offset;
    addEdit(0, {offset, offset, isAtLineStart(m_qc.script.files.front().content.text, offset) ? lines : "\n" + lines});
}

size_t QcEditor::findFirstClipCommand() const {
    return m_qc.clips.empty() ? m_qc.script.commands.size() : m_qc.clips.front().commands.front();
}

FilePlan QcEditor::buildEditedFiles() const {
    FilePlan plan;
    for (const auto& [index, edits] : m_edits) {
        plan.push_back(planQcFileEdit(m_qc.script.files[index], edits));
    }
    return plan;
}

Result<QcSpan> QcEditor::findEditableSpan(size_t command) const {
    const QcCommand& qcCommand = m_qc.script.commands[command];
    const SourceLocation location = m_qc.script.getLocation(qcCommand);
    const std::optional<QcSpan> span = findCommandSpan(qcCommand);
    if (!span || std::ranges::any_of(qcCommand.tokens, &QcToken::isFromMacro) ||
        std::ranges::any_of(m_qc.script.directives, [&](const QcSpan& other) { return other.overlaps(*span); })) {
        return makeUnsafeRepairError(location, "this line comes from a macro, or has conditions or includes inside it");
    }
    if (const std::optional<std::string> reason = findEditBlocker(m_qc, span->file, m_adjacentQcs)) {
        return makeUnsafeRepairError(location, "this line would have to change, and " + *reason);
    }
    return *span;
}

void QcEditor::addEdit(int file, TextEdit edit) {
    edit.replacement = convertLineEndings(edit.replacement, detectLineEnding(m_qc.script.files[file].content.text));
    m_edits[file].push_back(std::move(edit));
}

}  // namespace rigtailor::source
