#include "core/source/trick/ExistingTricks.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/studio/StudioFile.h"
#include "core/source/References.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

using namespace studio;

bool isSingleFrame(const QcClip& clip) {
    for (const char* option : {"frame", "frames"}) {
        if (const auto range = clip.options.find(option);
            range != clip.options.end() && range->second.size() == 2 && range->second[0] == range->second[1]) {
            return true;
        }
    }
    return clip.hasOption("numframes") && clip.options.at("numframes") == std::vector<std::string>{"1"};
}

std::optional<StudioModel> readPoseFile(const QcDescription& qc, const QcClip& clip, ReadContext& context) {
    const std::optional<fs::path>& path = clip.files.front().resolvedPath;
    if (!path) {
        return std::nullopt;
    }
    const bool isMesh =
        std::ranges::any_of(qc.listMeshes(), [&](const QcMesh* mesh) { return mesh->file.resolvedPath == path; });
    Diagnostics ignored;
    ReadContext silentContext{context.files, ignored, {context.job.stop}};
    auto file = readStudioFile(*path, isMesh ? StudioDetail::Skeleton : StudioDetail::Full, silentContext);
    return file ? std::optional(*std::move(file)) : std::nullopt;
}

const Isometry3d& getFirstFrame(const StudioModel& file, size_t bone) {
    return file.clips.empty() || file.clips.front().frames.empty() ? file.bones[bone].parentFromBone
                                                                   : file.clips.front().frames.front()[bone];
}

/// Returns whether `shape` differs from `base` only in bone rotations, such as a fist pose.
bool isRotationOnly(const StudioModel& shape, const StudioModel& base) {
    bool hasRotation = false;
    for (size_t bone = 0; bone < shape.bones.size(); ++bone) {
        if (const std::optional<BoneIndex> matchingBone = findBone(base.bones, shape.bones[bone].name)) {
            const Isometry3d& shapeTransform = getFirstFrame(shape, bone);
            const Isometry3d& baseTransform = getFirstFrame(base, *matchingBone);
            if ((shapeTransform.translation() - baseTransform.translation()).norm() > 0.01) {
                return false;
            }
            hasRotation = hasRotation || !shapeTransform.linear().isApprox(baseTransform.linear(), 0.02);
        }
    }
    return hasRotation;
}

bool hasTrickName(const QcDescription& qc, const ExistingTrick& trick) {
    const std::string names = toLowerCase(qc.clips[trick.sequence].name + " " + qc.clips[trick.shape].name + " " +
                                          formatPath(qc.clips[trick.shape].files.front().requestedPath.filename()));
    return std::ranges::any_of(std::array{"propor", "correct", "trick"},
                               [&](const char* keyword) { return names.contains(keyword); });
}

/// Sets `trick.isCertain`. Returns false if the animation files rule out a proportion trick.
bool classifyTrickFiles(const QcDescription& qc, ExistingTrick& trick, ReadContext& context) {
    const QcClip& shape = qc.clips[trick.shape];
    const std::optional<StudioModel> file = readPoseFile(qc, shape, context);
    const bool isPartial = shape.hasOption("weightlist") || qc.clips[trick.sequence].hasOption("weightlist");
    trick.isCertain = (file && !isPartial) || hasTrickName(qc, trick);
    if (!file) {
        return true;
    }
    if (std::ranges::none_of(file->bones,
                             [&](const StudioBone& bone) { return isCoreBone(qc.resolveBoneName(bone.name)); }) ||
        (!file->clips.empty() && !isSingleFrame(shape) && isAnimated(file->clips.front()))) {
        return false;
    }
    const std::optional<size_t> base =
        trick.base && trick.base != trick.shape ? qc.findFileClip(*trick.base) : std::nullopt;
    const std::optional<StudioModel> baseFile =
        base && !hasTrickName(qc, trick) ? readPoseFile(qc, qc.clips[*base], context) : std::nullopt;
    return !baseFile || !isRotationOnly(*file, *baseFile);
}

}  // namespace

bool isAnimated(const StudioClip& clip) {
    // A two-frame clip is treated as static, because a sequence may subtract its own second frame.
    return clip.frames.size() > 2 && std::ranges::any_of(clip.frames, [&](const StudioPose& frame) {
               return !std::ranges::equal(frame, clip.frames.front(), [](const Isometry3d& a, const Isometry3d& b) {
                   return (a.matrix() - b.matrix()).cwiseAbs().maxCoeff() < 1e-3;
               });
           });
}

std::vector<ExistingTrick> findExistingTricks(const QcDescription& qc, ReadContext& context) {
    std::set<std::string> layers;
    std::set<std::string> autoplayLayers;
    for (const QcClip& clip : qc.clips) {
        layers.insert_range(clip.layerNames);
        if (clip.hasOption("autoplay")) {
            autoplayLayers.insert_range(clip.layerNames);
        }
    }
    std::vector<ExistingTrick> tricks;
    for (size_t index = 0; index < qc.clips.size(); ++index) {
        const QcClip& sequence = qc.clips[index];
        const std::string name = toLowerCase(sequence.name);
        const bool isAutoplay = sequence.hasOption("autoplay") || autoplayLayers.contains(name);
        const bool isUnplayed = !isAutoplay && !sequence.hasOption("activity") && !layers.contains(name);
        const bool isCandidate = sequence.isSequence && (isAutoplay || (isUnplayed && name.contains("propor")));
        const auto shape = isCandidate && !sequence.hasOption("blend") ? qc.findFileClip(index) : std::nullopt;
        if (!shape) {
            continue;
        }
        const std::vector<std::string>* subtraction = qc.clips[*shape].findSubtractArguments();
        subtraction = subtraction == nullptr ? sequence.findSubtractArguments() : subtraction;
        const QcClip* base = subtraction == nullptr ? nullptr : qc.findClip(subtraction->front());
        ExistingTrick trick{index, *shape,
                            base == nullptr ? std::nullopt : std::optional<size_t>(base - qc.clips.data())};
        trick.isInactive = isUnplayed;
        // Some decompilers write the precomputed delta to the file, so there is no `subtract`.
        const bool isPrecomputed =
            (sequence.hasOption("delta") || sequence.hasOption("predelta")) && hasTrickName(qc, trick);
        if ((subtraction != nullptr || isPrecomputed) && classifyTrickFiles(qc, trick, context)) {
            tricks.push_back(trick);
        }
    }
    // If there are several candidates, the inactive ones are assumed to have another purpose.
    if (tricks.size() > 1) {
        std::erase_if(tricks, std::mem_fn(&ExistingTrick::isInactive));
    }
    return tricks;
}

Vector3d getUserOffset(const QcDescription& qc, const ExistingTrick& trick) {
    const QcClip& shape = qc.clips[trick.shape];
    if (!shape.origin || !trick.base) {
        return Vector3d::Zero();
    }
    const QcClip& base = qc.clips[qc.findFileClip(*trick.base).value_or(*trick.base)];
    return *shape.origin - base.origin.value_or(base.state.origin);
}

std::optional<std::string> findGeneratedPrefix(const QcDescription& qc, const ExistingTrick& trick) {
    if (!trick.base || qc.clips[*trick.base].files.size() != 1) {
        return std::nullopt;
    }
    constexpr std::string_view shapeSuffix = "proportions.smd";
    const std::string shape = formatPath(qc.clips[trick.shape].files.front().requestedPath.filename());
    const std::string base = toLowerCase(formatPath(qc.clips[*trick.base].files.front().requestedPath.filename()));
    if (!toLowerCase(shape).ends_with(shapeSuffix) || !base.ends_with("_reference.smd")) {
        return std::nullopt;
    }
    std::string prefix = shape.substr(0, shape.size() - shapeSuffix.size());
    const bool isGenerated = (prefix.empty() || prefix.ends_with('_')) && base.starts_with(toLowerCase(prefix));
    return isGenerated ? std::optional(std::move(prefix)) : std::nullopt;
}

std::optional<size_t> findGeneratedRagdoll(const QcDescription& qc, std::span<const ExistingTrick> tricks) {
    for (const ExistingTrick& trick : tricks) {
        if (!findGeneratedPrefix(qc, trick)) {
            continue;
        }
        for (size_t index = trick.sequence + 1; index < qc.clips.size(); ++index) {
            const QcClip& clip = qc.clips[index];
            if (clip.isRagdoll() && clip.files.size() == 1 &&
                clip.files.front().refersTo(qc.clips[*trick.base].files.front().requestedPath)) {
                return index;
            }
        }
    }
    return std::nullopt;
}

}  // namespace rigtailor::source
