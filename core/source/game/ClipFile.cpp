#include "core/source/game/ClipFile.h"

#include "core/base/Paths.h"
#include "core/base/Text.h"
#include "core/formats/mdl/MdlReader.h"
#include "core/formats/studio/StudioFile.h"
#include "core/source/game/GameRig.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

using namespace studio;

Status matchClipBones(ClipFile& result, const StudioSkeleton& bones, const Reference& reference,
                      const SourceLocation& location, Diagnostics& diagnostics) {
    std::vector<std::string> missing;
    double maxLengthError = 0;
    for (const StudioBone& stock : reference.skeleton) {
        if (!isCoreBone(stock.name)) {
            continue;
        }
        ++result.coreBoneCount;
        const std::optional<BoneIndex> matchingBone = findBone(bones, stock.name);
        const std::string_view name = getShortBoneName(stock.name);
        if (!matchingBone) {
            missing.emplace_back(name);
        } else if (name.ends_with("_Calf") || name.ends_with("_Foot")) {
            const double length = bones[*matchingBone].parentFromBone.translation().norm();
            maxLengthError = std::max(maxLengthError, std::abs(length - stock.parentFromBone.translation().norm()));
        }
    }
    result.matchedBoneCount = result.coreBoneCount - missing.size();
    const std::string matched = std::format("{} of the {} core bones of {} matched", result.matchedBoneCount,
                                            result.coreBoneCount, reference.id);
    if (result.matchedBoneCount == 0) {
        return makeError("clip.other-skeleton", location,
                         "This file is for another skeleton: {}. Choose a clip with ValveBiped "
                         "bones, or retarget this one first.",
                         matched);
    }
    if (std::ranges::any_of(missing, [](const std::string& name) { return !name.contains("Finger"); })) {
        diagnostics.push_back(makeWarning("clip.other-skeleton", location,
                                          "This file is for another skeleton: {}. {} will not be animated. Choose a "
                                          "clip of the set that the model includes.",
                                          matched, formatList(missing, 4)));
    } else if (maxLengthError > 0.5) {
        diagnostics.push_back(
            makeWarning("clip.other-skeleton", location,
                        "{}, but the file's leg bones differ in length by up to {:.1f} units, so the ground offset "
                        "will be wrong. Choose a clip of the set that the model includes.",
                        matched, maxLengthError));
    }
    return {};
}

/// If `isCompiled`, local transforms are copied by bone name; otherwise studiomdl's conversion is applied.
void mapClipToReference(StudioClip& clip, const StudioModel& file, bool isCompiled, const StudioSkeleton& reference) {
    const Matrix3d rootRotation = QcState().getRootRotation();
    const Isometry3d rootTransform(QcState{.rootDegrees = {file.isYUp ? 90.0 : 0.0, 0, 90}}.getRootRotation());
    const StudioPose bind = computeUprightBindPose(reference, rootRotation);
    const GameRig copyRig = createBaseRig(reference, file.bones, rootRotation);
    StudioSkeleton posed = file.bones;
    for (StudioPose& frame : clip.frames) {
        for (size_t bone = 0; bone < posed.size(); ++bone) {
            posed[bone].parentFromBone = frame[bone];
        }
        frame = isCompiled ? computeGamePose(copyRig, frame) : mapPoseToModel(reference, {}, posed, rootTransform);
        for (size_t bone = 0; bone < frame.size(); ++bone) {
            const double height = frame[bone].translation().z();
            frame[bone].translation() = bind[bone].translation();
            if (reference[bone].parent == noBone) {
                frame[bone].translation().z() = height;
            }
        }
    }
}

Result<StudioModel> readCompiledClips(const fs::path& path, ClipFile& result, ReadContext& context) {
    Diagnostics diagnostics;
    ReadContext mdlContext{context.files, diagnostics, context.job};
    RT_TRY(mdl::MdlFile file, mdl::readMdl(path, mdlContext));
    std::ranges::copy_if(diagnostics, std::back_inserter(context.diagnostics),
                         [](const Diagnostic& diagnostic) { return diagnostic.code == "mdl.unread-clips"; });
    for (const mdl::MdlAnimation& animation : file.animations) {
        if (animation.clip < 0 && !animation.isDelta) {
            result.unreadable.push_back(animation.name);
        }
    }
    return std::move(file.model);
}

}  // namespace

Result<ClipFile> readClipFile(const fs::path& path, const Reference& reference, ReadContext& context) {
    ClipFile result;
    const std::string extension = getLowerExtension(path);
    if (std::ranges::contains(std::array{".glb", ".gltf", ".vrm", ".vrma", ".fbx", ".bvh"}, extension)) {
        return makeError("clip.other-skeleton", {path},
                         "The preview plays Source clips: SMD, DMX or MDL. Retarget this file onto a stock "
                         "skeleton first, and export it as SMD.");
    }
    const bool isCompiled = extension == ".mdl";
    RT_TRY(StudioModel file,
           isCompiled ? readCompiledClips(path, result, context) : readStudioFile(path, StudioDetail::Full, context));
    RT_CHECK(matchClipBones(result, file.bones, reference, {path}, context.diagnostics));
    for (StudioClip& clip : file.clips) {
        RT_CHECK(context.job.reportProgress(1, "Reading clips"));
        if (!clip.isDelta && !clip.frames.empty()) {
            mapClipToReference(clip, file, isCompiled, reference.skeleton);
            result.clips.push_back(std::move(clip));
        }
    }
    if (result.clips.empty() && result.unreadable.empty()) {
        return makeError("clip.none", {path},
                         "This file contains no non-delta clip. Choose an animation's SMD or DMX, or an animation "
                         "model such as f_anm.mdl.");
    }
    return result;
}

}  // namespace rigtailor::source
