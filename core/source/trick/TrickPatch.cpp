#include "core/source/trick/TrickPatch.h"

#include "core/base/Paths.h"
#include "core/base/TextEdit.h"
#include "core/source/trick/QcLines.h"
#include "core/source/trick/TrickBlock.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

/// Returns the insertion point after `analysis.anchorCommand` and after any later IK chain or lock.
QcInsertionPoint findBlockInsertionPoint(const QcDescription& qc, const TrickAnalysis& analysis) {
    const size_t lastChain = qc.ikChains.empty() ? 0 : qc.ikChains.back().command;
    const size_t lastLock = qc.ikLocks.empty() ? 0 : qc.ikLocks.back().command;
    const auto skipIkCommands = [&](size_t anchor) { return std::max({anchor, lastChain, lastLock}); };
    return findInsertionPoint(qc.script, analysis.anchorCommand.transform(skipIkCommands));
}

class TrickPatcher {
public:
    TrickPatcher(const QcDescription& qc, const TrickAnalysis& analysis)
        : m_qc(qc), m_analysis(analysis), m_names(qc, analysis.isCurrent ? std::set<size_t>() : analysis.removal.clips),
          m_isRagdollMissing(analysis.needsRagdoll && !analysis.generatedRagdoll) {}

    std::map<int, std::vector<TextEdit>> computeEdits(const AdjacentQcIndex& adjacentQcs) {
        if (m_analysis.tricks.empty()) {
            addNewBlock();
        } else if (!m_analysis.isCurrent) {
            replaceTricks();
        }
        if (m_isRagdollMissing) {
            const TrickBlock block(m_qc.getFinalState(), m_analysis.paths);
            insertLines(findInsertionPoint(m_qc.script, std::nullopt),
                        block.wrapInUnitScale(block.formatRagdoll(m_names)));
        }
        if (m_analysis.generatedRagdoll) {
            redirectRagdoll(m_qc.clips[*m_analysis.generatedRagdoll], adjacentQcs);
        }
        return std::move(m_edits);
    }

private:
    const std::string& getFileText(int file) const { return m_qc.script.files[file].content.text; }

    void addEdit(int file, TextEdit edit) {
        edit.replacement = convertLineEndings(edit.replacement, detectLineEnding(getFileText(file)));
        m_edits[file].push_back(std::move(edit));
    }

    std::string formatBlock(const QcState& state, bool baseIsSequence, bool allowsRagdoll) {
        const TrickBlock block(state, m_analysis.paths);
        std::string lines = block.formatCommands(m_names, m_analysis.userOffset, baseIsSequence);
        if (m_isRagdollMissing && allowsRagdoll) {
            lines += block.formatRagdoll(m_names);
            m_isRagdollMissing = false;
        }
        return block.wrapInUnitScale(lines);
    }

    /// Inserts `lines` at `point`, with a blank line on each side.
    void insertLines(const QcInsertionPoint& point, const std::string& lines) {
        const std::string_view rest = std::string_view(getFileText(0)).substr(point.offset);
        const bool isBlankBelow = rest.empty() || rest[0] == '\r' || rest[0] == '\n';
        const char* prefix = isAtLineStart(getFileText(0), point.offset) ? "\n" : "\n\n";
        addEdit(0, {point.offset, point.offset, prefix + lines + (isBlankBelow ? "" : "\n")});
    }

    void addNewBlock() {
        const QcInsertionPoint point = findBlockInsertionPoint(m_qc, m_analysis);
        insertLines(point, formatTrickComments(m_qc) + formatBlock(m_qc.getStateBefore(point.nextCommand), true, true));
    }

    /// Returns the text that replaces the removed clip `index`; may be empty.
    std::string formatReplacement(size_t index, int file) {
        const TrickRemoval& removal = m_analysis.removal;
        const ExistingTrick& first = m_analysis.tricks.front();
        const QcClip& clip = m_qc.clips[index];
        if (index == first.sequence) {
            const bool replacesTwo = first.base && first.base != first.sequence &&
                                     removal.clips.contains(*first.base) && m_qc.clips[*first.base].isSequence;
            const bool hasHeading = getFileText(file).contains(TrickBlock::heading);
            return (hasHeading ? "" : formatTrickComments(m_qc)) +
                   formatBlock(clip.state, !removal.preservesIndices || replacesTwo, !removal.preservesIndices);
        }
        if (removal.preservesIndices && clip.isSequence && index != first.base) {
            const TrickBlock block(clip.state, m_analysis.paths);
            return block.wrapInUnitScale(
                block.formatPlaceholder(m_names.allocateName(std::string(placeholderPrefix) + clip.name)));
        }
        return {};
    }

    void replaceTricks() {
        // Several commands may come from one macro call, so their spans are merged first.
        std::vector<std::pair<qc::QcSpan, std::string>> replacements;
        for (const size_t index : m_analysis.removal.clips) {
            for (const size_t command : m_qc.clips[index].commands) {
                const qc::QcSpan span = findCommandSpan(m_qc.script.commands[command]).value();
                auto entry =
                    std::ranges::find_if(replacements, [&](const auto& other) { return other.first.overlaps(span); });
                auto& [merged, lines] = entry == replacements.end() ? replacements.emplace_back(span, "") : *entry;
                merged = {span.file, std::min(merged.begin, span.begin), std::max(merged.end, span.end)};
                lines += command == m_qc.clips[index].commands.front() ? formatReplacement(index, span.file) : "";
            }
        }
        for (const auto& [span, lines] : replacements) {
            addEdit(span.file, makeReplacementEdit(getFileText(span.file), span, lines));
        }
    }

    /// Redirects `ragdoll` to the trick's reference file, so that the ragdoll pose plus the delta is the bind pose.
    void redirectRagdoll(const QcClip& ragdoll, const AdjacentQcIndex& adjacentQcs) {
        const QcFileUse& file = ragdoll.files.front();
        const bool isFromMacro =
            std::ranges::any_of(m_qc.script.commands[ragdoll.commands.front()].tokens, &qc::QcToken::isFromMacro);
        if (!file.refersTo(m_analysis.paths.reference) && !isFromMacro &&
            !findEditBlocker(m_qc, file.span.file, adjacentQcs)) {
            addEdit(file.span.file, {file.span.begin, file.span.end,
                                     TrickBlock(ragdoll.state, m_analysis.paths).formatReferencePath()});
        }
    }

    const QcDescription& m_qc;
    const TrickAnalysis& m_analysis;
    ClipNameAllocator m_names;
    bool m_isRagdollMissing;
    std::map<int, std::vector<TextEdit>> m_edits;
};

}  // namespace

Result<QcPatch> patchQc(const QcDescription& qc, const TrickAnalysis& analysis, const AdjacentQcIndex& adjacentQcs) {
    if (!analysis.isCurrent && analysis.removal.blockingError) {
        return *analysis.removal.blockingError;
    }
    QcPatch patch;
    for (const auto& [index, edits] : TrickPatcher(qc, analysis).computeEdits(adjacentQcs)) {
        const qc::QcFile& file = qc.script.files[index];
        patch.files.push_back(planQcFileEdit(file, edits));
        patch.diff += formatUnifiedDiff(formatPath(file.path.lexically_relative(qc.script.path().parent_path())),
                                        file.content.text, edits);
    }
    return patch;
}

const QcState& getStateAtPatchedTrick(const QcDescription& qc, const TrickAnalysis& analysis) {
    if (analysis.tricks.empty()) {
        return qc.getStateBefore(findBlockInsertionPoint(qc, analysis).nextCommand);
    }
    const ExistingTrick& trick = analysis.tricks.front();
    return qc.clips[analysis.isCurrent ? trick.shape : trick.sequence].state;
}

}  // namespace rigtailor::source
