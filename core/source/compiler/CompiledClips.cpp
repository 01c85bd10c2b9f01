#include "core/source/compiler/CompiledClips.h"

#include "core/base/Numbers.h"
#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/studio/StudioFile.h"

namespace rigtailor::source {
namespace {

using namespace studio;

Result<double> parseNumericOption(const QcDescription& qc, const QcClip& clip, const std::string& option, size_t index,
                                  double fallback) {
    const auto found = clip.options.find(option);
    if (found == clip.options.end()) {
        return fallback;
    }
    const std::string text = index < found->second.size() ? found->second[index] : "";
    if (const std::optional<double> value = parseNumber(text); value && std::abs(*value) < 1e9) {
        return *value;
    }
    return makeError("qc.bad-number", qc.getLocation(clip),
                     "'{}' in '{}' needs a number, but has '{}'. Write one, such as 0.", option, clip.name, text);
}

Result<Isometry3d> computeRootTransform(const QcDescription& qc, const QcClip& clip) {
    QcState state = clip.state;
    RT_TRY(const double yaw, parseNumericOption(qc, clip, "rotate", 0, state.rootDegrees.z() - 90));
    state.rootDegrees.z() = yaw + 90;
    return Isometry3d(state.getRootRotation()) * Eigen::Translation3d(-clip.origin.value_or(state.origin));
}

Status checkSupportedOptions(const QcDescription& qc, const QcClip& clip) {
    for (const char* option : {"forceboneposrot", "weightlist", "angles", "alignto", "align", "alignbone",
                               "alignboneto", "match", "rotateto", "counterrotate", "counterrotateto", "localhierarchy",
                               "derivative", "worldspaceblend", "noanimation", "$deltaproportions"}) {
        if (clip.hasOption(option)) {
            return makeError("trick.not-modelled", qc.getLocation(clip),
                             "'{}' uses '{}', which RigTailor does not simulate, so its effect is unknown. Replace the "
                             "trick with a generated one to have it checked.",
                             clip.name, option);
        }
    }
    return {};
}

}  // namespace

StudioPose mapPoseToModel(const StudioSkeleton& model, std::span<const Isometry3d> fixups,
                          const StudioSkeleton& fileFrame, const Isometry3d& rootTransform) {
    const std::vector<Isometry3d> fileFromBone = toModelSpace(fileFrame);
    std::map<std::string, size_t> fileIndices;
    for (size_t index = 0; index < fileFrame.size(); ++index) {
        fileIndices.try_emplace(toLowerCase(fileFrame[index].name), index);
    }
    std::vector<Isometry3d> modelFromBone;
    StudioPose pose;
    for (size_t index = 0; index < model.size(); ++index) {
        const StudioBone& bone = model[index];
        const Isometry3d modelFromParent = bone.parent == noBone ? Isometry3d::Identity() : modelFromBone[bone.parent];
        const auto match = fileIndices.find(toLowerCase(bone.name));
        const Isometry3d fixup = fixups.empty() ? Isometry3d::Identity() : fixups[index];
        modelFromBone.push_back(match == fileIndices.end() ? modelFromParent * bone.parentFromBone
                                                           : rootTransform * fileFromBone[match->second] * fixup);
        pose.push_back(modelFromParent.inverse() * modelFromBone.back());
    }
    return pose;
}

Result<StudioPose> compilePose(const QcDescription& qc, const BoneTable& table, size_t clip, int frame,
                               ReadContext& context) {
    const std::optional<size_t> fileClipIndex = qc.findFileClip(clip);
    if (!fileClipIndex) {
        return makeError("trick.not-modelled", qc.getLocation(qc.clips[clip]),
                         "'{}' does not play exactly one file, so its pose is unknown.", qc.clips[clip].name);
    }
    const QcClip& fileClip = qc.clips[*fileClipIndex];
    RT_CHECK(checkSupportedOptions(qc, fileClip));
    const QcFileUse& use = fileClip.files.front();
    if (!use.resolvedPath) {
        return makeError("qc.missing-animation", use.location,
                         "The animation file '{}' of '{}' is not there. Restore it, or generate the trick again.",
                         use.literal, fileClip.name);
    }

    RT_TRY(const double first,
           parseNumericOption(qc, fileClip, fileClip.hasOption("frames") ? "frames" : "frame", 0, 0));
    const bool isFirstSmdFrame = first + frame == 0 && getLowerExtension(*use.resolvedPath) == ".smd";
    RT_TRY(StudioModel file,
           readStudioFile(*use.resolvedPath, isFirstSmdFrame ? StudioDetail::Skeleton : StudioDetail::Full, context));
    RT_TRY(const double scale, parseNumericOption(qc, fileClip, "scale", 0, 1));
    RT_TRY(const Isometry3d rootTransform, computeRootTransform(qc, fileClip));
    for (size_t index = 0; index < file.bones.size(); ++index) {
        StudioBone& bone = file.bones[index];
        if (!file.clips.empty() && !file.clips.front().frames.empty()) {
            const std::vector<StudioPose>& frames = file.clips.front().frames;
            bone.parentFromBone =
                frames[std::clamp<std::ptrdiff_t>(std::lround(first) + frame, 0, std::ssize(frames) - 1)][index];
        }
        bone.name = qc.resolveBoneName(bone.name);
        bone.parentFromBone.translation() *= use.scale * scale;
    }
    return mapPoseToModel(table.bones, table.fixups, file.bones, rootTransform);
}

Result<DeltaLayer> compileDelta(const QcDescription& qc, const BoneTable& table, size_t sequence,
                                ReadContext& context) {
    RT_CHECK(checkSupportedOptions(qc, qc.clips[sequence]));
    DeltaLayer layer{.isPostMultiplied = qc.clips[sequence].hasOption("delta")};
    RT_TRY(layer.delta, compilePose(qc, table, sequence, 0, context));
    const QcClip& fileClip = qc.clips[qc.findFileClip(sequence).value()];
    const QcClip& subtracting = fileClip.findSubtractArguments() != nullptr ? fileClip : qc.clips[sequence];
    if (subtracting.findSubtractArguments() == nullptr) {
        return makeError("trick.no-subtract", qc.getLocation(subtracting),
                         "'{}' has no 'subtract', so what it adds is unknown. Generate the trick again.",
                         subtracting.name);
    }
    const QcClip* base = qc.findClip(subtracting.findSubtractArguments()->front());
    if (base == nullptr) {
        return makeError(
            "qc.unknown-clip", qc.getLocation(subtracting),
            "'{}' subtracts no animation that the QC defines. Correct its 'subtract', or generate the trick again.",
            subtracting.name);
    }
    const bool isPresubtract = !subtracting.hasOption("subtract");
    RT_TRY(const double frame, parseNumericOption(qc, subtracting, isPresubtract ? "presubtract" : "subtract", 1, 0));
    RT_TRY(const StudioPose basePose, compilePose(qc, table, base - qc.clips.data(), static_cast<int>(frame), context));
    for (size_t bone = 0; bone < basePose.size(); ++bone) {
        Isometry3d& delta = layer.delta[bone];
        const Matrix3d rotation = delta.linear();
        const Matrix3d inverseBase = basePose[bone].linear().transpose();
        delta.linear() = isPresubtract ? Matrix3d(rotation * inverseBase) : Matrix3d(inverseBase * rotation);
        delta.translation() = (delta.translation() - basePose[bone].translation()) * (isPresubtract ? -1 : 1);
    }
    return layer;
}

void addLayer(std::span<Isometry3d> pose, const DeltaLayer& layer) {
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        const Matrix3d rotation = pose[bone].linear();
        const Matrix3d delta = layer.delta[bone].linear();
        pose[bone].linear() = layer.isPostMultiplied ? Matrix3d(rotation * delta) : Matrix3d(delta * rotation);
        pose[bone].translation() += layer.delta[bone].translation();
    }
}

}  // namespace rigtailor::source
