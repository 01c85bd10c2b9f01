#include "core/editing/skeleton/AvatarRestPose.h"

#include "core/editing/skeleton/AttachedObjects.h"
#include "core/editing/skeleton/FrameChange.h"
#include "core/editing/skeleton/ModelTransform.h"
#include "core/editing/skeleton/NodePose.h"
#include "core/humanoid/export/Rebinding.h"
#include "core/model/EditedFormatData.h"
#include "core/model/MeshSpace.h"
#include "core/model/Skinning.h"

namespace rigtailor::editing {
namespace {

/// Returns the rotation by which edits have converted the coordinates of the model or the bone that has `data`.
Matrix3d getRecordedRotation(const FormatDataPointer& data) {
    return extractRotation(getRecordedEdits(data).currentFromSource.linear());
}

bool hasRecordedRotation(const FormatDataPointer& data) {
    return !getRecordedRotation(data).isIdentity(1e-4);
}

bool hasRecordedRestFrame(const Bone& bone) {
    return getRecordedEdits(bone.formatData).bindFromRest.has_value();
}

bool isVrm0Avatar(const Model& avatar) {
    return avatar.formatData->features.contains("VRM") && !avatar.formatData->features.contains("VRMC_vrm");
}

/// Counts the bones that an edit has added and that are rotated, both locally and in model space. They have no format
/// data in which to record a rotation.
size_t countRotatedAddedBones(const Skeleton& skeleton) {
    const std::vector<Affine3d> frames = computeBindFrames({skeleton.bones, skeleton.nodePose, {}});
    size_t rotatedCount = 0;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (skeleton.bones[bone].formatData == nullptr &&
            !skeleton.nodePose[bone].rotation.toRotationMatrix().isIdentity(1e-4F) &&
            !extractRotation(frames[bone].linear()).isIdentity(1e-4)) {
            ++rotatedCount;
        }
    }
    return rotatedCount;
}

/// Returns for each bone whether it is a humanoid bone or an ancestor of one.
std::vector<bool> findRestoredBones(const Skeleton& skeleton, const humanoid::HumanoidMap& map) {
    std::vector<bool> isRestored(skeleton.size());
    for (const humanoid::Role role : humanoid::getAllRoles()) {
        for (BoneIndex bone = map.hasRole(role) ? map[role] : noBone; bone != noBone && !isRestored[bone];
             bone = skeleton.bones[bone].parent) {
            isRestored[bone] = true;
        }
    }
    return isRestored;
}

/// Returns the bind pose with the bones that `isRestored` selects in their recorded T-pose frames.
Pose computeRecordedRestPose(const Skeleton& skeleton, const std::vector<bool>& isRestored) {
    Pose pose = skeleton.bindPose;
    std::vector<Affine3d> frames = computeBindFrames(skeleton);
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        const Affine3d modelFromParent = parent == noBone ? Affine3d::Identity() : frames[parent];
        const auto& bindFromRest = getRecordedEdits(skeleton.bones[bone].formatData).bindFromRest;
        if (isRestored[bone] && bindFromRest) {
            pose[bone] = decomposeNear(modelFromParent.inverse() * frames[bone] * *bindFromRest, pose[bone]);
        }
        frames[bone] = modelFromParent * toAffine3d(regularizeScale(pose[bone]));
    }
    return pose;
}

/// Inverts the skinning that took `mesh` from the pose `modelFromBone` to its bind pose. Skinning it back instead would
/// shrink the blended vertices a second time.
void unskinMesh(Mesh& mesh, std::span<const Affine3f> modelFromBone) {
    constexpr float minDeterminant = 1e-3F;
    const std::vector<Affine3f> restFromBind = computeJointMatrices(mesh.skin, modelFromBone);
    std::vector<Affine3f> bindFromRest;
    bindFromRest.reserve(restFromBind.size());
    for (const Affine3f& matrix : restFromBind) {
        bindFromRest.push_back(invertTransform(matrix).value_or(Affine3f::Identity()));
    }
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const Affine3f blend = humanoid::blendSkinMatrices(mesh.skin, bindFromRest, vertex);
        const std::optional<Affine3f> inverse =
            std::abs(blend.linear().determinant()) > minDeterminant ? invertTransform(blend) : std::nullopt;
        humanoid::transformVertex(mesh, vertex,
                                  inverse ? *inverse : humanoid::blendSkinMatrices(mesh.skin, restFromBind, vertex));
    }
    for (SkinJoint& joint : mesh.skin.joints) {
        joint.boneFromMesh = invertTransform(modelFromBone[joint.bone]).value_or(Affine3f::Identity());
    }
}

/// Returns the number of bones whose local transform changes.
size_t restoreTPose(Model& avatar, const humanoid::HumanoidMap& map) {
    if (std::ranges::none_of(avatar.skeleton.bones, hasRecordedRestFrame)) {
        return 0;
    }
    const std::vector<bool> isRestored = findRestoredBones(avatar.skeleton, map);
    const Pose pose = computeRecordedRestPose(avatar.skeleton, isRestored);
    Pose nodePose = avatar.skeleton.nodePose;
    size_t changedCount = 0;
    for (size_t bone = 0; bone < pose.size(); ++bone) {
        changedCount += isSameTransform(pose[bone].matrix(), avatar.skeleton.bindPose[bone].matrix(), 1e-4F) ? 0 : 1;
        if (isRestored[bone]) {
            nodePose[bone] = pose[bone];
        }
    }
    const std::vector<Affine3f> modelFromBone = toModelSpace(avatar.skeleton, pose);
    for (Mesh& mesh : avatar.meshes) {
        if (!mesh.skin.isRigid && !mesh.skin.joints.empty()) {
            unskinMesh(mesh, modelFromBone);
        }
    }
    avatar.skeleton.bindPose = pose;
    replaceNodePose(avatar, nodePose);
    moveRigidMeshesIntoModelSpace(avatar);
    return changedCount;
}

/// Undoes the rotation of the whole model, unless it corrected the file's orientation. Returns whether it was undone.
/// Fails unless that rotation is about Y, because the edit's height, grounding and position depend on any other.
Result<bool> restoreFacing(EditContext& context, const humanoid::HumanoidMap& map, bool isVrm0) {
    using humanoid::Role;
    const Model& avatar = context.model;
    if (!hasRecordedRotation(avatar.formatData)) {
        return false;
    }
    const std::vector<Affine3f> frames = toModelSpace(avatar.skeleton, avatar.skeleton.nodePose);
    const auto measureDirection = [&](Role from, Role to) -> Vector3d {
        const Vector3f offset = frames[map[to]].translation() - frames[map[from]].translation();
        return offset.cast<double>().normalized();
    };
    const auto hasRequiredFacing = [&](const Matrix3d& rotation) {
        constexpr double minCosine = 0.7;
        const Vector3d up = rotation * measureDirection(Role::Hips, Role::Head);
        const Vector3d left = rotation * measureDirection(Role::RightUpperArm, Role::LeftUpperArm);
        return up.y() > minCosine && (isVrm0 ? -left.x() : left.x()) > minCosine;
    };
    const Matrix3d inverseRotation = getRecordedRotation(avatar.formatData).transpose();
    if (hasRequiredFacing(Matrix3d::Identity()) && !hasRequiredFacing(inverseRotation)) {
        return false;
    }
    if (inverseRotation(1, 1) < 1 - 1e-6) {
        return makeError("export.vrm-tilted", {},
                         "A VRM must be upright and face {}, but the 'rotation_deg' of a 'transform' edit rotates this "
                         "avatar about X or Z. Disable or correct that edit, or export GLB or FBX.",
                         isVrm0 ? "-Z" : "+Z");
    }
    // The rotation is about the translated origin, which keeps the edit's position.
    const Vector3d origin = getRecordedEdits(avatar.formatData).currentFromSource.translation();
    applyModelTransform(context, 1, inverseRotation, origin - inverseRotation * origin);
    return true;
}

/// Removes the rotation and the scale of each bone in the node pose.
void normalizeBoneAxes(EditContext& context) {
    Skeleton& skeleton = context.model.skeleton;
    const std::vector<Affine3d> nodeFrames = computeBindFrames({skeleton.bones, skeleton.nodePose, {}});
    std::vector<Affine3d> frames = computeBindFrames(skeleton);
    for (size_t bone = 0; bone < frames.size(); ++bone) {
        frames[bone].linear() = Matrix3d(frames[bone].linear() * nodeFrames[bone].linear().inverse());
    }
    changeBindFrames(context, frames);
    for (Transform& transform : skeleton.nodePose) {
        // Only rounding error remains.
        transform.rotation.setIdentity();
        transform.scale = transform.scale.isOnes(1e-4F) ? Vector3f(1, 1, 1) : transform.scale;
    }
}

/// Whether `avatar` has node constraints or spring limits, which are defined in the axes that its file has.
bool dependsOnSourceAxes(const Model& avatar) {
    const auto hasAxisExtension = [](const auto& owner) {
        return owner.formatData != nullptr && (owner.formatData->features.contains("VRMC_node_constraint") ||
                                               owner.formatData->features.contains("VRMC_springBone_limit"));
    };
    return std::ranges::any_of(avatar.skeleton.bones, hasAxisExtension) ||
           std::ranges::any_of(avatar.sceneObjects, hasAxisExtension) ||
           std::ranges::any_of(avatar.meshes, hasAxisExtension) ||
           std::ranges::any_of(avatar.springRig.springBones, [&](const SpringBone& spring) {
               return std::ranges::any_of(spring.joints, hasAxisExtension);
           });
}

void restoreSourceAxes(EditContext& context) {
    const Skeleton& skeleton = context.model.skeleton;
    std::vector<Affine3d> frames = computeBindFrames(skeleton);
    for (size_t bone = 0; bone < frames.size(); ++bone) {
        frames[bone].linear() = Matrix3d(frames[bone].linear() * getRecordedRotation(skeleton.bones[bone].formatData));
    }
    changeBindFrames(context, frames);
}

}  // namespace

bool hasRestPoseEdits(const Model& avatar) {
    return hasRecordedRotation(avatar.formatData) || std::ranges::any_of(avatar.skeleton.bones, hasRecordedRestFrame) ||
           std::ranges::any_of(avatar.skeleton.bones, hasRecordedRotation, &Bone::formatData) ||
           (isVrm0Avatar(avatar) && countRotatedAddedBones(avatar.skeleton) > 0);
}

Result<FeatureCounts> restoreAvatarRestPose(Model& avatar, const humanoid::HumanoidMap& map, Diagnostics& diagnostics) {
    const bool isVrm0 = isVrm0Avatar(avatar);
    const Edit edit{};
    const JobControl job{};
    std::vector<BoneId> boneIds = createBoneIds(avatar.skeleton);
    EditContext context{avatar, edit, diagnostics, boneIds, job};
    FeatureCounts undone;
    if (const size_t posedCount = restoreTPose(avatar, map); posedCount > 0) {
        undone["edited bone rest pose"] = posedCount;
    }
    RT_TRY(const bool wasRotated, restoreFacing(context, map, isVrm0));
    if (wasRotated) {
        undone["edited model rotation"] = 1;
    }
    size_t orientedCount = std::ranges::count_if(avatar.skeleton.bones, hasRecordedRotation, &Bone::formatData);
    orientedCount += isVrm0 ? countRotatedAddedBones(avatar.skeleton) : 0;
    if (orientedCount > 0 && (isVrm0 || dependsOnSourceAxes(avatar))) {
        undone["edited bone orientation"] = orientedCount;
        restoreSourceAxes(context);
    }
    if (isVrm0) {
        normalizeBoneAxes(context);
    }
    return undone;
}

}  // namespace rigtailor::editing
