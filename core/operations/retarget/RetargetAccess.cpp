#include "core/operations/retarget/RetargetAccess.h"

#include "core/animation/Sampling.h"
#include "core/base/Paths.h"
#include "core/operations/ClipLookup.h"
#include "core/operations/map/MapAccess.h"
#include "core/retarget/ReferencePose.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::operations {
namespace {

const ProjectModel* findModelWithFlag(const Project& project, bool RetargetSettings::* flag) {
    const auto found = std::ranges::find_if(project.models, [&](const auto& model) { return model.retarget.*flag; });
    return found == project.models.end() ? nullptr : &*found;
}

Result<Pose> sampleReferenceFrame(const Model& model, const ReferencePoseSelection& selection) {
    RT_TRY(const size_t index, findClip(model, selection.clip));
    const Clip& clip = model.clips[index];
    if (selection.frame < 0 || selection.frame >= animation::countFrames(clip)) {
        return makeError("retarget.reference-frame", {},
                         "The reference pose cannot be frame {} of '{}'. Choose one from 0 to {}.", selection.frame,
                         clip.name, animation::countFrames(clip) - 1);
    }
    return animation::samplePose(model.skeleton, clip, animation::getFrameTime(clip, selection.frame));
}

Result<Pose> resolveReferencePose(const Model& model, const humanoid::HumanoidMap& map,
                                  const ReferencePoseSelection& selection, AssetStore& assets, const JobControl& job) {
    if (selection.kind == ReferencePoseKind::Frame) {
        return sampleReferenceFrame(model, selection);
    }
    if (selection.kind != ReferencePoseKind::File) {
        const bool usesNodePose = selection.kind == ReferencePoseKind::Node;
        return usesNodePose ? model.skeleton.nodePose : humanoid::selectBodyPose(model, map);
    }
    const auto other = assets.get(selection.file, job);
    if (!other) {
        Diagnostic error = other.error();
        error.message += " (A reference pose is bind, node, CLIP@FRAME or a file.)";
        return error;
    }
    return retarget::transferBindPose(model, map, *(*other)->model);
}

std::string formatMapHint(const EffectiveMap& effective) {
    const std::vector<humanoid::Role> missing = effective.map.findMissingRoles(effective.profile);
    return std::format(" Retargeting needs a complete map: finish it in Bone Mapping (command line: list it with "
                       "`rigtailor-cli map`, and add bones as with --set {}=BONE, or --set-source for the source).",
                       humanoid::getRoleName(missing.empty() ? humanoid::Role::Hips : missing.front()));
}

Result<std::shared_ptr<const retarget::RetargetRig>> prepareAssetRig(const Asset& asset, const ProjectModel& settings,
                                                                     AssetStore& assets, const JobControl& job,
                                                                     const RoleNames& extraOverrides, MapHint hint) {
    RT_TRY(EffectiveMap effective, computeEffectiveMap(asset, settings, extraOverrides));
    for (Diagnostic& diagnostic : effective.diagnostics) {
        if (diagnostic.code == "map.missing" || diagnostic.code == "map.not-humanoid") {
            diagnostic.message += hint == MapHint::None ? "" : formatMapHint(effective);
            return diagnostic;
        }
    }
    RT_TRY(Pose pose, resolveReferencePose(*asset.model, effective.map, settings.retarget.referencePose, assets, job));
    return retarget::prepareRig(asset.model, effective.map, std::move(pose), std::move(effective.diagnostics));
}

}  // namespace

const ProjectModel* findRetargetSource(const Project& project) {
    return findModelWithFlag(project, &RetargetSettings::isSource);
}

const ProjectModel* findRetargetTarget(const Project& project) {
    return findModelWithFlag(project, &RetargetSettings::isTarget);
}

Result<std::shared_ptr<const retarget::RetargetRig>> prepareProjectRig(const ProjectModel& settings, AssetStore& assets,
                                                                       const JobControl& job,
                                                                       const RoleNames& extraOverrides, MapHint hint) {
    RT_TRY(const std::shared_ptr<const Asset> asset, assets.get(settings.path, job));
    auto rig = prepareAssetRig(*asset, settings, assets, job, extraOverrides, hint);
    if (!rig && rig.error().location.file.empty()) {
        rig.error().location.file = asset->path;
    }
    return rig;
}

ReferencePoseSelection parseReferencePose(std::string_view text, const fs::path& workingDirectory) {
    if (text == "bind" || text == "node") {
        return {text == "bind" ? ReferencePoseKind::Bind : ReferencePoseKind::Node};
    }
    const size_t separator = text.rfind('@');
    const auto frame = separator == std::string_view::npos ? std::nullopt : parseInteger(text.substr(separator + 1));
    if (frame) {
        return {ReferencePoseKind::Frame, std::string(text.substr(0, separator)), *frame};
    }
    return {.kind = ReferencePoseKind::File, .file = toAbsolutePath(workingDirectory / parsePath(text))};
}

std::string formatReferencePose(const ReferencePoseSelection& selection) {
    if (selection.kind == ReferencePoseKind::Frame) {
        return std::format("{}@{}", selection.clip, selection.frame);
    }
    if (selection.kind == ReferencePoseKind::File) {
        return formatPath(selection.file);
    }
    return selection.kind == ReferencePoseKind::Bind ? "bind" : "node";
}

Result<std::vector<size_t>> selectClips(const Model& model, std::span<const std::string> names, const fs::path& file) {
    if (model.clips.empty()) {
        return makeError("retarget.no-clips", {file}, "This file has no clips. Choose the file with the animation.");
    }
    std::vector<size_t> clips;
    for (const std::string& name : names) {
        RT_TRY(const size_t clip, findClip(model, name));
        if (!std::ranges::contains(clips, clip)) {
            clips.push_back(clip);
        }
    }
    if (names.empty()) {
        clips.append_range(std::views::iota(size_t{0}, model.clips.size()));
    }
    return clips;
}

}  // namespace rigtailor::operations
