#include "core/source/port/CanonicalPose.h"

#include "core/formats/studio/StudioSkeleton.h"
#include "core/humanoid/BodyFrame.h"
#include "core/model/Skinning.h"

#include <algorithm>

namespace rigtailor::source {

using namespace humanoid;

Pose CanonicalPose::computeStandingPose(const Skeleton& skeleton, double height) const {
    const auto scale = static_cast<float>(height / heightInUnits);
    Pose standing = pose;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (Transform& root = standing[bone]; skeleton.bones[bone].parent == noBone) {
            root.rotation = Quaternionf(uprightFromModel.linear()) * root.rotation;
            root.translation = scale * (uprightFromModel * root.translation);
            root.scale *= scale;
        }
    }
    return standing;
}

bool isDrivenBySkeleton(const Mesh& mesh, const Skeleton& skeleton) {
    return std::ranges::any_of(mesh.skin.joints, [&](const SkinJoint& joint) {
        BoneIndex bone = joint.bone;
        while (mesh.skin.isRigid && bone != noBone && !skeleton.bones[bone].isJoint) {
            bone = skeleton.bones[bone].parent;
        }
        return bone != noBone;
    });
}

Result<CanonicalPose> computeCanonicalPose(const Model& model, const HumanoidMap& map) {
    CanonicalPose canonical{.pose = selectBodyPose(model, map)};
    const JointPositions joints = computeJointPositions(model.skeleton, canonical.pose);
    const std::optional<BodyFrame> frame = findBodyFrame(model.skeleton, joints, map);
    if (!frame) {
        return makeError("map.no-body", {},
                         "Under this map, no pose of the model stands as a body with two arms and two legs. "
                         "Correct the upper arms and upper legs in Map.");
    }
    canonical.uprightFromModel = Affine3f(frame->modelFromBody().conjugate());
    canonical.uprightFromModel.translate(-(joints[map[Role::LeftUpperLeg]] + joints[map[Role::RightUpperLeg]]) / 2);

    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, canonical.pose);
    const std::vector<bool> isVisible = computeMeshVisibility(model);
    Eigen::AlignedBox3f skinned;
    Eigen::AlignedBox3f rigid;
    for (size_t index = 0; index < model.meshes.size(); ++index) {
        const Mesh& mesh = model.meshes[index];
        if (isVisible[index] && isDrivenBySkeleton(mesh, model.skeleton)) {
            const std::vector<Vector3f> positions = computePosedPositions(mesh, modelFromBone);
            for (const std::uint32_t vertex : mesh.indices) {
                (mesh.skin.isRigid ? rigid : skinned).extend(canonical.uprightFromModel * positions[vertex]);
            }
        }
    }
    const auto getHeight = [&](Role role) { return (canonical.uprightFromModel * joints[map[role]]).y(); };
    const Eigen::AlignedBox3f bounds = skinned.merged(rigid);
    const float ankle = getHeight(Role::LeftFoot);
    const float minHeight = (skinned.min().y() < ankle + 0.05F * std::abs(ankle) ? skinned : bounds).min().y();
    const float maxHeight = (skinned.max().y() > getHeight(Role::Head) ? skinned : bounds).max().y();
    if (bounds.isEmpty() || !std::isnormal(maxHeight - minHeight)) {
        return makeError("port.no-mesh", {},
                         "The file has a skeleton, but no mesh that is bound to it. Export the character again "
                         "with its skin.");
    }
    if (minHeight > std::max(getHeight(Role::LeftLowerLeg), getHeight(Role::RightLowerLeg))) {
        return makeError("port.no-legs", {},
                         "The mesh ends above the knees, so the ground level and the character's height are unknown. "
                         "Check for a missing or hidden mesh.");
    }
    canonical.uprightFromModel.pretranslate(Vector3f(0, -minHeight, 0));
    canonical.heightInUnits = (maxHeight - minHeight) / studio::metersPerSourceUnit;
    return canonical;
}

}  // namespace rigtailor::source
