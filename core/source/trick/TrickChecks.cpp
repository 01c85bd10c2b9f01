#include "core/source/trick/TrickChecks.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/source/compiler/CompiledClips.h"
#include "core/source/trick/RagdollAudit.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

CoreBoneOffsets getCoreBoneOffsets(const BoneTable& table) {
    CoreBoneOffsets offsets;
    for (const studio::StudioBone& bone : table.bones) {
        if (isCoreBone(bone.name)) {
            offsets.emplace(toLowerCase(bone.name), bone.parentFromBone.translation());
        }
    }
    return offsets;
}

/// Returns an empty map if the skeleton of the QC at `path` cannot be built.
CoreBoneOffsets readCoreBoneOffsets(const fs::path& path, FileSource& files) {
    Diagnostics ignored;
    ReadContext context{files, ignored};
    const auto buildTable = [&]() -> Result<BoneTable> {
        RT_TRY(const QcDescription qc, readQc(path, context));
        RT_TRY(const MeshSources sources, readMeshSources(qc, studio::StudioDetail::Skeleton, context));
        return buildBoneTable(qc, sources, context);
    };
    return buildTable().transform(getCoreBoneOffsets).value_or(CoreBoneOffsets());
}

/// Whether a file of `other` has pending edits in `qc`, which was read through an overlay.
bool hasPendingEdits(const IndexedQc& other, const QcDescription& qc) {
    return std::ranges::any_of(other.description.script.files, [&](const qc::QcFile& file) {
        const auto shared = std::ranges::find(qc.script.files, file.path, &qc::QcFile::path);
        return shared != qc.script.files.end() && shared->content.text != file.content.text;
    });
}

}  // namespace

void reportExistingTrick(const QcDescription& qc, const TrickAnalysis& analysis, Diagnostics& diagnostics) {
    if (analysis.tricks.empty() || analysis.isCurrent) {
        return;
    }
    const QcClip& sequence = qc.clips[analysis.tricks.front().sequence];
    diagnostics.push_back(makeInfo(
        "trick.existing", qc.getLocation(sequence),
        "The QC already has a proportion trick ('{}'). Two would add up, so {}.", sequence.name,
        analysis.removal.blockingError ? "take it out by hand before you paste the snippet"
                                       : "let patching replace it, or take it out before you paste the snippet"));
}

Status checkIncludersHaveNoTrick(const QcDescription& qc, const AdjacentQcIndex& adjacentQcs, ReadContext& context) {
    const IndexedQc* other = adjacentQcs.findIncludingQc(qc.script.path(), [&](const IndexedQc& includer) {
        return includer.path() != qc.script.path() && !findExistingTricks(includer.description, context).empty();
    });
    if (other == nullptr) {
        return {};
    }
    return makeError("patch.unsafe", {other->path()},
                     "'{}' includes '{}' and has a proportion trick of its own, so it would "
                     "end up with two. Patch that QC instead, or take its trick out.",
                     formatPath(other->path().filename()), formatPath(qc.script.path().filename()));
}

Status checkSharedIncludeSkeletons(const QcDescription& qc, const BoneTable& table, const TrickPaths& paths,
                                   const AdjacentQcIndex& adjacentQcs, FileSource& files) {
    const CoreBoneOffsets offsets = getCoreBoneOffsets(table);
    const auto isOffsetEqual = [&](const CoreBoneOffsets::value_type& bone) {
        const auto match = offsets.find(bone.first);
        return match != offsets.end() && (match->second - bone.second).norm() < 0.01;
    };
    const IndexedQc* other =
        adjacentQcs.findReferencingQc(paths.proportions, qc.script.path(), [&](const IndexedFileUse& use) {
            if (hasPendingEdits(*use.qc, qc)) {
                return !std::ranges::all_of(readCoreBoneOffsets(use.qc->path(), files), isOffsetEqual);
            }
            if (!use.qc->boneOffsets) {
                use.qc->boneOffsets = readCoreBoneOffsets(use.qc->path(), files);
            }
            return !std::ranges::all_of(*use.qc->boneOffsets, isOffsetEqual);
        });
    if (other == nullptr) {
        return {};
    }
    return makeError("trick.shared", {other->path()},
                     "'{}' plays '{}' too, through lines that both QCs include, but it has other "
                     "proportions. Take the trick out of the shared file, and patch each QC.",
                     formatPath(other->path().filename()), formatPath(paths.proportions.filename()));
}

Diagnostics describeReplacedTricks(const QcDescription& qc, const TrickAnalysis& analysis) {
    Diagnostics diagnostics;
    if (analysis.isCurrent) {
        return diagnostics;
    }
    // These options only configure the existing delta, so the new trick supersedes them.
    constexpr std::array supersededOptions{
        "fps",         "hidden", "loop",   "fadein",    "fadeout", "autoplay", "delta", "predelta",         "subtract",
        "presubtract", "frame",  "frames", "numframes", "cmdlist", "rotate",   "scale", "$deltaproportions"};
    for (const ExistingTrick& trick : analysis.tricks) {
        std::vector<std::string> dropped;
        for (const size_t clip : std::set{trick.sequence, trick.shape}) {
            for (const auto& [option, values] : qc.clips[clip].options) {
                if (!std::ranges::contains(supersededOptions, option)) {
                    dropped.push_back(std::format("'{}'", option));
                }
            }
        }
        const QcClip& sequence = qc.clips[trick.sequence];
        std::string message = std::format("The patch replaces the old trick '{}'.", sequence.name);
        if (!dropped.empty()) {
            message += std::format(
                " The new one would not have its {} {}. Remove what you do not need, or add it again after patching.",
                dropped.size() == 1 ? "option" : "options", formatList(dropped));
        }
        diagnostics.push_back(
            (dropped.empty() ? makeInfo : makeWarning)("patch.replaces", qc.getLocation(sequence), message));
    }
    return diagnostics;
}

void checkExistingRagdoll(const QcDescription& qc, const BoneTable& table, const TrickAnalysis& analysis,
                          std::span<const BoneComparison> matched, ReadContext& context) {
    const auto ragdoll = std::ranges::find_if(qc.clips, &QcClip::isRagdoll);
    if (ragdoll == qc.clips.end() || analysis.generatedRagdoll) {
        return;
    }
    Diagnostics ignored;
    ReadContext silentContext{context.files, ignored};
    if (const Result<studio::StudioPose> pose = compilePose(qc, table, ragdoll - qc.clips.begin(), 0, silentContext)) {
        DeltaLayer layer{studio::StudioPose(table.bones.size(), Isometry3d::Identity())};
        for (const BoneComparison& bone : matched) {
            layer.delta[studio::findBone(table.bones, bone.name).value()].translation() = bone.delta;
        }
        if (auto diagnostic = checkDoubleDelta(table.bones, {ragdoll->name, qc.getLocation(*ragdoll), *pose}, layer)) {
            context.diagnostics.push_back(std::move(*diagnostic));
        }
    }
}

}  // namespace rigtailor::source
