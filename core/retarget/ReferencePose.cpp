#include "core/retarget/ReferencePose.h"

#include "core/base/Text.h"
#include "core/humanoid/BodyFrame.h"

namespace rigtailor::retarget {
namespace {

using namespace humanoid;

float measureThighLength(const JointPositions& joints, const HumanoidMap& map) {
    const bool isMapped = map.hasRole(Role::LeftUpperLeg) && map.hasRole(Role::LeftLowerLeg);
    return isMapped ? (joints[map[Role::LeftLowerLeg]] - joints[map[Role::LeftUpperLeg]]).norm() : 0;
}

Result<HumanoidMap> mapBonesByName(const Skeleton& skeleton, const HumanoidMap& map, const Skeleton& other) {
    HumanoidMap otherMap;
    std::vector<std::string> missingNames;
    for (const Role role : getAllRoles()) {
        if (map.hasRole(role)) {
            const std::string& name = skeleton.bones[map[role]].name;
            otherMap[role] = other.find(name).value_or(noBone);
            if (!otherMap.hasRole(role) && isRequired(role, MapProfile::Vrm)) {
                missingNames.push_back("'" + name + "'");
            }
        }
    }
    if (!missingNames.empty()) {
        return makeError("retarget.reference-bones", {},
                         "The file with the reference pose is missing {}. Choose a file with the same skeleton.",
                         formatList(missingNames));
    }
    return otherMap;
}

}  // namespace

Result<Pose> transferBindPose(const Model& model, const HumanoidMap& map, const Model& other) {
    const Skeleton& skeleton = model.skeleton;
    RT_TRY(const HumanoidMap otherMap, mapBonesByName(skeleton, map, other.skeleton));
    const Pose otherPose = selectBodyPose(other, otherMap);
    const std::vector<Affine3f> frames = toModelSpace(other.skeleton, otherPose);
    const float ratio = measureThighLength(computeJointPositions(skeleton, skeleton.bindPose), map) /
                        measureThighLength(computeJointPositions(other.skeleton, otherPose), otherMap);
    Pose pose = skeleton.bindPose;
    std::vector<Affine3f> modelFromBone(pose.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        const Affine3f modelFromParent = parent == noBone ? Affine3f::Identity() : modelFromBone[parent];
        const auto match = skeleton.bones[bone].isJoint ? other.skeleton.find(skeleton.bones[bone].name) : std::nullopt;
        if (match && std::isnormal(modelFromParent.linear().determinant())) {
            Affine3f parentFromBone = modelFromParent.inverse() * frames[*match];
            parentFromBone.scale(Vector3f(pose[bone].scale.cwiseSign()));
            pose[bone].rotation = Transform::fromMatrix(parentFromBone).rotation;
            const auto role = map.findRole(bone);
            const auto parentRole = role ? map.findMappedParent(*role) : std::nullopt;
            if (role && std::isnormal(ratio) && !(parentRole && skeleton.isAncestor(map[*parentRole], bone))) {
                pose[bone].translation = modelFromParent.inverse() * Vector3f(ratio * frames[*match].translation());
            }
        }
        modelFromBone[bone] = modelFromParent * pose[bone].matrix();
    }
    return pose;
}

}  // namespace rigtailor::retarget
