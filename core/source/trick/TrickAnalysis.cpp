#include "core/source/trick/TrickAnalysis.h"

#include "core/base/Paths.h"
#include "core/source/trick/ReferenceSelection.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

bool hasOnlyNeutralOptions(const QcClip& clip, bool maySubtract) {
    constexpr std::array neutralOptions{"fps",      "hidden",   "loop",  "fadein",  "fadeout",
                                        "activity", "autoplay", "delta", "predelta"};
    return std::ranges::all_of(clip.options, [&](const auto& option) {
        return std::ranges::contains(neutralOptions, option.first) ||
               (maySubtract && option.first == "subtract" && option.second.size() == 2 && option.second[1] == "0");
    });
}

bool isLoadedUnscaled(const QcClip& clip, const fs::path& file) {
    return clip.files.size() == 1 && clip.playedClips.empty() &&
           isSamePathIgnoringCase(clip.files.front().requestedPath, file) && clip.files.front().scale == 1;
}

bool isTrickCurrent(const QcDescription& qc, const ExistingTrick& trick, const TrickPaths& paths) {
    if (trick.isInactive || !trick.base || *trick.base >= trick.shape) {
        return false;
    }
    const QcClip& base = qc.clips[*trick.base];
    const QcClip& shape = qc.clips[trick.shape];
    const QcClip& sequence = qc.clips[trick.sequence];
    return isLoadedUnscaled(base, paths.reference) && isLoadedUnscaled(shape, paths.proportions) &&
           hasOnlyNeutralOptions(base, false) && hasOnlyNeutralOptions(shape, true) &&
           hasOnlyNeutralOptions(sequence, trick.sequence == trick.shape) &&
           (sequence.hasOption("delta") || sequence.hasOption("predelta")) && !base.origin &&
           base.state.origin == shape.state.origin && base.state.rootDegrees == shape.state.rootDegrees;
}

}  // namespace

TrickAnalysis analyzeTricks(const QcDescription& qc, const Reference& reference, const AdjacentQcIndex& adjacentQcs,
                            const TrickPathOptions& pathOptions, ReadContext& context) {
    const bool preservesIndices = needsStableIndices(qc, reference);
    TrickAnalysis analysis{.tricks = findExistingTricks(qc, context)};
    analysis.removal = planTrickRemoval(qc, analysis.tricks, adjacentQcs, preservesIndices);
    analysis.paths = selectTrickPaths(qc, analysis.tricks, adjacentQcs, pathOptions, context.files);
    analysis.generatedRagdoll = findGeneratedRagdoll(qc, analysis.tricks);
    analysis.needsRagdoll = reference.id != firstPersonArmsId;
    if (!analysis.tricks.empty()) {
        analysis.userOffset = getUserOffset(qc, analysis.tricks.front());
        analysis.isCurrent = analysis.tricks.size() == 1 && isTrickCurrent(qc, analysis.tricks.front(), analysis.paths);
    }
    for (size_t index = 0; index < qc.clips.size(); ++index) {
        const QcClip& clip = qc.clips[index];
        if (analysis.removal.clips.contains(index) || index == analysis.generatedRagdoll) {
            continue;
        }
        analysis.needsRagdoll = analysis.needsRagdoll && !clip.isRagdoll();
        if (!preservesIndices && !analysis.anchorCommand &&
            qc.script.commands[clip.commands.front()].name == "$sequence") {
            analysis.anchorCommand = clip.commands.front();
        }
    }
    return analysis;
}

}  // namespace rigtailor::source
