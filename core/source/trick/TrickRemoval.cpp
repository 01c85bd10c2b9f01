#include "core/source/trick/TrickRemoval.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

bool hasKeptSequence(const QcDescription& qc, const std::set<size_t>& removedClips, size_t from, size_t to) {
    return std::ranges::any_of(std::views::iota(std::min(from, to), to),
                               [&](size_t clip) { return qc.clips[clip].isSequence && !removedClips.contains(clip); });
}

class RemovalPlanner {
public:
    RemovalPlanner(const QcDescription& qc, std::span<const ExistingTrick> tricks, const AdjacentQcIndex& adjacentQcs)
        : m_qc(qc), m_tricks(tricks), m_adjacentQcs(adjacentQcs) {
        for (const ExistingTrick& trick : tricks) {
            m_trickSequences.insert(trick.sequence);
            m_removal.clips.insert({trick.sequence, trick.shape, trick.base.value_or(trick.sequence)});
        }
    }

    TrickRemoval planRemoval(bool needsStableIndices) {
        // Iterate to a fixed point: a kept clip may reference another clip or share a macro call with it.
        for (size_t previousCount = 0; previousCount != m_removal.clips.size();) {
            previousCount = m_removal.clips.size();
            m_removal.preservesIndices = needsStableIndices && hasLaterSequence();
            for (const size_t clip : std::set(m_removal.clips)) {
                if (!m_trickSequences.contains(clip) && (isNeeded(clip) || findRemovalBlocker(clip))) {
                    m_removal.clips.erase(clip);
                }
            }
        }
        for (const size_t clip : m_trickSequences) {
            if (const auto reason = findRemovalBlocker(clip); reason && !m_removal.blockingError) {
                m_removal.blockingError =
                    makeError("patch.unsafe", m_qc.getLocation(m_qc.clips[clip]),
                              "The old proportion trick ('{}') cannot be replaced safely: {}. Take it out by hand and "
                              "patch again, or paste the snippet in its place.",
                              m_qc.clips[clip].name, *reason);
            }
        }
        return std::move(m_removal);
    }

private:
    bool hasLaterSequence() const {
        const auto first =
            std::ranges::find_if(m_removal.clips, [&](size_t clip) { return m_qc.clips[clip].isSequence; });
        return first != m_removal.clips.end() && hasKeptSequence(m_qc, m_removal.clips, *first, m_qc.clips.size());
    }

    bool isNeeded(size_t index) const {
        const QcClip& clip = m_qc.clips[index];
        const std::string name = toLowerCase(clip.name);
        for (size_t other = 0; other < m_qc.clips.size(); ++other) {
            if (!m_removal.clips.contains(other) && m_qc.clips[other].referencedNames.contains(name)) {
                return true;
            }
        }
        // A sequence that the trick only references, such as an idle, may be played by name in the game.
        const bool isTrickOnly = (clip.hasOption("hidden") || name.contains("ref")) && !clip.hasOption("activity");
        return clip.isSequence && (!isTrickOnly || isIndexRequired(index));
    }

    /// Returns whether sequence `index` must be kept: sequence 0 is the default pose, and some games depend on all
    /// indices. The new block's first sequence can replace only the sequence directly before the old trick.
    bool isIndexRequired(size_t index) const {
        const size_t trick = m_tricks.front().sequence;
        const bool isReplaced =
            index == m_tricks.front().base && index < trick && !hasKeptSequence(m_qc, m_removal.clips, index, trick);
        return !isReplaced && (m_removal.preservesIndices || !hasKeptSequence(m_qc, m_removal.clips, 0, index));
    }

    std::optional<std::string> findRemovalBlocker(size_t index) const {
        if (std::ranges::any_of(
                m_tricks, [&](const ExistingTrick& trick) { return trick.sequence == index && !trick.isCertain; })) {
            return "it may be some other layer, since its file cannot be read or it has a weight list";
        }
        const std::string name = toLowerCase(m_qc.clips[index].name);
        for (size_t other = 0; other < m_qc.clips.size(); ++other) {
            const QcClip& user = m_qc.clips[other];
            if (!m_removal.clips.contains(other) &&
                (user.layerNames.contains(name) || std::ranges::contains(user.playedClips, index))) {
                return std::format("the sequence '{}' uses it", user.name);
            }
        }
        for (const size_t command : m_qc.clips[index].commands) {
            if (std::optional<std::string> reason = findCommandBlocker(m_qc.script.commands[command])) {
                return reason;
            }
        }
        return std::nullopt;
    }

    std::optional<std::string> findCommandBlocker(const qc::QcCommand& command) const {
        const std::optional<qc::QcSpan> span = findCommandSpan(command);
        if (!span) {
            return "it is spread over several files";
        }
        if (std::optional<std::string> reason = findEditBlocker(m_qc, span->file, m_adjacentQcs)) {
            return reason;
        }
        std::set<size_t> removedCommands;
        for (const size_t clip : m_removal.clips) {
            removedCommands.insert_range(m_qc.clips[clip].commands);
        }
        // $deltaproportions defines two animations, so the command is kept if either animation is kept.
        for (size_t clip = 0; clip < m_qc.clips.size(); ++clip) {
            if (!m_removal.clips.contains(clip)) {
                removedCommands.erase(m_qc.clips[clip].commands.front());
            }
        }
        const auto overlapsSpan = [&](const qc::QcSpan& other) { return span->overlaps(other); };
        bool isShared = std::ranges::any_of(m_qc.script.directives, overlapsSpan);
        for (size_t other = 0; other < m_qc.script.commands.size() && !isShared; ++other) {
            isShared = !removedCommands.contains(other) &&
                       std::ranges::any_of(m_qc.script.commands[other].tokens, overlapsSpan, &qc::QcToken::span);
        }
        if (!isShared) {
            return std::nullopt;
        }
        return command.tokens.front().isFromMacro ? "it comes from a macro that also does other things"
                                                  : "it has conditions, variables or includes inside it";
    }

    const QcDescription& m_qc;
    std::span<const ExistingTrick> m_tricks;
    const AdjacentQcIndex& m_adjacentQcs;
    std::set<size_t> m_trickSequences;
    TrickRemoval m_removal;
};

}  // namespace

TrickRemoval planTrickRemoval(const QcDescription& qc, std::span<const ExistingTrick> tricks,
                              const AdjacentQcIndex& adjacentQcs, bool needsStableIndices) {
    return RemovalPlanner(qc, tricks, adjacentQcs).planRemoval(needsStableIndices);
}

std::optional<qc::QcSpan> findCommandSpan(const qc::QcCommand& command) {
    qc::QcSpan span = command.tokens.front().span;
    for (const qc::QcToken& token : command.tokens) {
        if (token.span.file != span.file) {
            return std::nullopt;
        }
        span.end = std::max(span.end, token.span.end);
    }
    return span;
}

std::optional<std::string> findEditBlocker(const QcDescription& qc, int file, const AdjacentQcIndex& adjacentQcs) {
    if (file == 0) {
        return std::nullopt;
    }
    const qc::QcFile& included = qc.script.files[file];
    const std::string name = formatPath(included.path.filename());
    if (included.includeCount > 1) {
        return std::format("it is in '{}', which is included more than once", name);
    }
    if (getLowerExtension(included.path) == ".qc") {
        return std::format("it is in '{}', a QC of its own (patching that one serves both)", name);
    }
    const fs::path relative = included.path.lexically_relative(qc.script.path().parent_path());
    if (relative.empty() || *relative.begin() == "..") {
        return std::format("it is in '{}', outside the QC's directory, where other models may share it", name);
    }
    if (const IndexedQc* other = adjacentQcs.findIncludingQc(
            included.path, [&](const IndexedQc& includer) { return !includer.includesFile(qc.script.path()); })) {
        return std::format("it is in '{}', which '{}' includes too", name, formatPath(other->path().filename()));
    }
    return std::nullopt;
}

}  // namespace rigtailor::source
