#include "core/source/compiler/QcLocalClips.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/formats/studio/StudioFile.h"
#include "core/formats/studio/StudioLimits.h"
#include "core/source/compiler/CompiledClips.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::source {
namespace {

using namespace studio;

/// Returns argument `index` of `option`, or `std::nullopt` unless it is a number with a magnitude below 1e6.
std::optional<double> findNumericOption(const QcClip& clip, const std::string& option, size_t index = 0) {
    const auto found = clip.options.find(option);
    const std::optional<double> value =
        found == clip.options.end() || index >= found->second.size() ? std::nullopt : parseNumber(found->second[index]);
    return value && std::abs(*value) < 1e6 ? value : std::nullopt;
}

/// Returns the range of `frames` that the `frames FIRST LAST` option of `clip` selects.
std::span<const StudioPose> selectPlayedFrames(const QcClip& clip, std::span<const StudioPose> frames) {
    const std::string option = clip.hasOption("frames") ? "frames" : "frame";
    const auto end = static_cast<double>(frames.size() - 1);
    const double first = std::clamp(findNumericOption(clip, option, 0).value_or(0), 0.0, end);
    const double last = std::clamp(findNumericOption(clip, option, 1).value_or(end), first, end);
    return frames.first(static_cast<size_t>(last) + 1).subspan(static_cast<size_t>(first));
}

bool hasMotion(const QcClip& clip, std::span<const StudioPose> frames) {
    // A trick may keep both of its poses in one file, and subtract one from the other.
    const bool isPairOfPoses = frames.size() == 2 && clip.findSubtractArguments() != nullptr;
    const auto isSame = [](const Isometry3d& a, const Isometry3d& b) { return a.isApprox(b, 1e-6); };
    return !isPairOfPoses && std::ranges::any_of(frames, [&](const StudioPose& frame) {
        return !std::ranges::equal(frame, frames.front(), isSame);
    });
}

/// Returns the root transform that studiomdl applies to `clip`, relative to the final root transform of `qc`.
Isometry3d computeBindFromClipFile(const QcDescription& qc, const QcClip& clip) {
    const auto getRootTransform = [](const QcState& state) -> Isometry3d {
        return Isometry3d(state.getRootRotation()) * Eigen::Translation3d(-state.origin);
    };
    QcState clipState = clip.state;
    clipState.origin = clip.origin.value_or(clipState.origin);
    clipState.rootDegrees.z() = findNumericOption(clip, "rotate").value_or(clipState.rootDegrees.z() - 90) + 90;
    return getRootTransform(qc.getFinalState()).inverse() * getRootTransform(clipState);
}

class LocalClipReader {
public:
    LocalClipReader(const QcDescription& qc, const MeshSources& sources, const BoneTable& table)
        : m_qc(qc), m_table(table) {
        for (const MeshSource& source : sources.loaded) {
            if (source.model.clips.empty()) {
                m_skippedFiles.insert(*source.mesh->file.resolvedPath);
            }
        }
    }

    Status addClip(const QcClip& clip, const QcFileUse& use, ReadContext& context) {
        if (m_skippedFiles.contains(*use.resolvedPath)) {
            return {};
        }
        if (m_path != *use.resolvedPath) {
            m_skippedFiles.insert(*use.resolvedPath);
            RT_TRY(m_file, readStudioFile(*use.resolvedPath, StudioDetail::Full, context));
            m_path = *use.resolvedPath;
            if (m_file.clips.empty() || m_file.clips.front().frames.size() < 2) {
                return {};
            }
            m_skippedFiles.erase(m_path);
        }
        const std::span<const StudioPose> frames = selectPlayedFrames(clip, m_file.clips.front().frames);
        if (hasMotion(clip, frames)) {
            m_sampleCount += frames.size() * std::max(m_table.bones.size(), m_file.bones.size());
            RT_CHECK(checkLimit(limits::studioSamples, m_sampleCount, use.location));
            m_clips.push_back(convertClip(clip, use, frames));
        }
        return {};
    }

    std::vector<StudioClip> takeClips() && { return std::move(m_clips); }

private:
    StudioClip convertClip(const QcClip& clip, const QcFileUse& use, std::span<const StudioPose> frames) const {
        const double frameRate = findNumericOption(clip, "fps").value_or(0);
        const std::string suffix = clip.files.size() == 1 ? "" : " (" + formatPath(use.resolvedPath->stem()) + ")";
        StudioClip result{clip.name + suffix, frameRate > 1e-3 ? frameRate : m_file.clips.front().framesPerSecond};
        const double scale = use.scale * findNumericOption(clip, "scale").value_or(1);
        const Isometry3d rootTransform = computeBindFromClipFile(m_qc, clip);
        StudioSkeleton posed = m_file.bones;
        for (StudioBone& bone : posed) {
            bone.name = m_qc.resolveBoneName(bone.name);
        }
        for (const StudioPose& frame : frames) {
            for (size_t bone = 0; bone < posed.size(); ++bone) {
                posed[bone].parentFromBone = frame[bone];
                posed[bone].parentFromBone.translation() *= scale;
            }
            result.frames.push_back(mapPoseToModel(m_table.bones, m_table.fixups, posed, rootTransform));
        }
        return result;
    }

    const QcDescription& m_qc;
    const BoneTable& m_table;
    std::set<fs::path> m_skippedFiles;  ///< Static or unreadable; not read again.
    fs::path m_path;                    ///< The path of the cached `m_file`.
    StudioModel m_file;
    std::uint64_t m_sampleCount = 0;
    std::vector<StudioClip> m_clips;
};

}  // namespace

Result<std::vector<StudioClip>> readQcLocalClips(const QcDescription& qc, const MeshSources& sources,
                                                 const BoneTable& table, ReadContext& context) {
    LocalClipReader reader(qc, sources, table);
    Diagnostics ignored;
    ReadContext silentContext{context.files, ignored, {context.job.stop}};
    for (const auto& [index, clip] : std::views::enumerate(qc.clips)) {
        for (const QcFileUse& use : clip.files) {
            const Status status = use.resolvedPath ? reader.addClip(clip, use, silentContext) : Status();
            RT_CHECK(context.job.reportProgress(static_cast<double>(index) / static_cast<double>(qc.clips.size()),
                                                "Reading clips"));
            if (status) {
                continue;
            }
            const Diagnostic& error = status.error();
            const bool isLimitReached = error.code == "input.limit" && error.location.file == use.location.file;
            context.diagnostics.push_back(makeWarning("qc.unread-clip", error.location,
                                                      "The clip '{}' is skipped{}. {}", clip.name,
                                                      isLimitReached ? ", with all later ones" : "", error.message));
            if (isLimitReached) {
                return std::move(reader).takeClips();
            }
        }
    }
    return std::move(reader).takeClips();
}

}  // namespace rigtailor::source
