#include "core/animation/Sampling.h"
#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/editing/BoneNames.h"
#include "core/editing/skeleton/AttachedObjects.h"
#include "core/editing/skeleton/EditContext.h"
#include "core/editing/skeleton/FrameChange.h"
#include "core/editing/skeleton/NodePose.h"
#include "core/humanoid/RestPose.h"
#include "core/humanoid/export/Rebinding.h"
#include "core/math/RotationMath.h"
#include "core/model/EditedFormatData.h"
#include "core/model/MeshSpace.h"

namespace rigtailor::editing {
namespace {

Result<Pose> computeStandardPose(const Model& model, const Edit& edit) {
    using namespace humanoid;
    RT_TRY(const HumanoidMap map, resolveHumanoidMap(model, edit));
    Result<Pose> tPose = computeTPose(model, map);
    if (!tPose) {
        return makeEditError(edit, "pose", "the model has no complete humanoid map. " + tPose.error().message);
    }
    if (edit.pose == "t") {
        return tPose;
    }
    RoleRotations rotations;
    for (const Role role : getAllRoles()) {
        const Role leftRole = toSide(role, Side::Left);
        const bool isInArm = leftRole == Role::LeftUpperArm || isAncestorRole(Role::LeftUpperArm, leftRole);
        rotations[role] = makeAxisRotation(!isInArm ? 0 : role == leftRole ? -45 : 45, Vector3f::UnitZ());
    }
    const BodyFrame frame = measureRestPose(model.skeleton, *tPose, map).frame;
    return rotateRoles(model.skeleton, *std::move(tPose), map, frame, rotations);
}

Result<Pose> sampleClipPose(const Model& model, const Edit& edit) {
    const size_t separator = edit.pose.rfind('@');
    const auto frame = separator == std::string::npos ? std::nullopt : parseInteger(edit.pose.substr(separator + 1));
    if (!frame) {
        return makeEditError(edit, "pose", R"(it must be "t", "a" or "CLIP@FRAME", such as "Idle@0".)");
    }
    std::vector<std::string> names;
    names.reserve(model.clips.size());
    for (const Clip& clip : model.clips) {
        names.push_back(toValidUtf8(clip.name));
    }
    const std::string name = toValidUtf8(edit.pose.substr(0, separator));
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        return makeEditError(edit, "pose",
                             std::format("the model has no clip '{}'. It has {}.", name,
                                         names.empty() ? "none" : formatList(names, 12)));
    }
    const Clip& clip = model.clips[found - names.begin()];
    if (*frame < 0 || *frame >= animation::countFrames(clip)) {
        return makeEditError(edit, "pose",
                             std::format("the clip has the frames 0 to {}.", animation::countFrames(clip) - 1));
    }
    return animation::samplePose(model.skeleton, clip, animation::getFrameTime(clip, *frame));
}

Result<Pose> computeRotatedPose(const Skeleton& skeleton, const Edit& edit) {
    const BoneNames names(skeleton);
    Pose pose = skeleton.bindPose;
    for (const auto& [name, coefficients] : edit.rotations) {
        RT_TRY(const BoneIndex bone, names.resolveBone("rotations", name));
        pose[bone].rotation = Quaternionf(coefficients.data()).normalized();
    }
    return pose;
}

/// Fails if `pose` collapses skinned vertices, which no later pose could restore.
Status checkBindablePose(const Model& model, const Pose& pose, const Edit& edit) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, pose);
    for (const Mesh& mesh : model.meshes) {
        for (const auto& [joint, isWeighted] : std::views::zip(mesh.skin.joints, findWeightedJoints(mesh.skin))) {
            if (isWeighted && !mesh.skin.isRigid && !invertTransform(modelFromBone[joint.bone])) {
                return makeEditError(
                    edit, edit.pose.empty() ? "rotations" : "pose",
                    std::format("'{}' has zero scale in this pose, which would collapse the mesh '{}'.",
                                model.skeleton.bones[joint.bone].name, mesh.name));
            }
        }
    }
    return {};
}

bool isSamePose(const Pose& a, const Pose& b) {
    return std::ranges::equal(a, b, [](const Transform& first, const Transform& second) {
        return isSameTransform(first.matrix(), second.matrix(), 1e-3F);
    });
}

/// Records an avatar's T-pose relative to `pose`, its next bind pose, so that a VRM export can restore it.
void recordAvatarRestFrames(Skeleton& skeleton, const Pose& pose, bool isTPose) {
    const std::vector<Affine3d> bindFrames = computeBindFrames(skeleton);
    const std::vector<Affine3d> nodeFrames = computeBindFrames({skeleton.bones, skeleton.nodePose, {}});
    const std::vector<Affine3d> newFrames = computeBindFrames({skeleton.bones, pose, {}});
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (EditedFormatData* edits = detachRecordedEdits(skeleton.bones[bone].formatData)) {
            const Affine3d restFrame =
                edits->bindFromRest ? Affine3d(bindFrames[bone] * *edits->bindFromRest) : nodeFrames[bone];
            edits->bindFromRest = isTPose ? Affine3d::Identity() : Affine3d(newFrames[bone].inverse() * restFrame);
        }
    }
}

/// Returns the node pose with the transform in `pose` for each bone where that differs from the bind pose.
Pose mergeIntoNodePose(const Skeleton& skeleton, const Pose& pose) {
    Pose merged = skeleton.nodePose;
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        if (!isSameTransform(pose[bone].matrix(), skeleton.bindPose[bone].matrix(), 1e-4F)) {
            merged[bone] = pose[bone];
        }
    }
    return merged;
}

}  // namespace

void replaceNodePose(Model& model, const Pose& pose) {
    for (Clip& clip : model.clips) {
        std::vector<BoneTracks> tracksByBone(pose.size());
        for (BoneTracks& tracks : clip.bones) {
            tracksByBone[tracks.bone] = std::move(tracks);
        }
        clip.bones.clear();
        for (const auto& [bone, tracks] : std::views::enumerate(tracksByBone)) {
            tracks.bone = static_cast<BoneIndex>(bone);
            addConstantKeys(tracks, model.skeleton.nodePose[bone], pose[bone]);
            if (!tracks.translation.times.empty() || !tracks.rotation.times.empty() || !tracks.scale.times.empty()) {
                clip.bones.push_back(std::move(tracks));
            }
        }
    }
    model.skeleton.nodePose = pose;
}

Status setRestPose(EditContext& context) {
    const Edit& edit = context.edit;
    Model& model = context.model;
    RT_TRY(const Pose pose, edit.pose.empty()                      ? computeRotatedPose(model.skeleton, edit)
                            : edit.pose == "t" || edit.pose == "a" ? computeStandardPose(model, edit)
                                                                   : sampleClipPose(model, edit));
    RT_CHECK(checkBindablePose(model, pose, edit));
    if (model.format == FileFormat::Vrm) {
        recordAvatarRestFrames(model.skeleton, pose, edit.pose == "t");
    }
    // A file that was saved in its bind pose stays in it; any other saved pose is kept. A VRM export writes the saved
    // pose, so that of an avatar also gets the changed transforms.
    if (isSamePose(model.skeleton.nodePose, model.skeleton.bindPose)) {
        replaceNodePose(model, pose);
    } else if (model.format == FileFormat::Vrm) {
        replaceNodePose(model, mergeIntoNodePose(model.skeleton, pose));
    }
    model = humanoid::rebindModel(std::move(model), pose);
    moveRigidMeshesIntoModelSpace(model);
    return {};
}

}  // namespace rigtailor::editing
