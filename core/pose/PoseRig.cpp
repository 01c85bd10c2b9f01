#include "core/pose/PoseRig.h"

#include "core/base/Text.h"
#include "core/humanoid/RestPose.h"

namespace rigtailor::pose {
namespace {

using namespace humanoid;

void findDetachedBones(PoseRig& rig) {
    for (const Role upper : getAllRoles()) {
        for (const Role lower : getAllRoles()) {
            const BoneIndex driver = rig.map[upper];
            const BoneIndex bone = rig.map[lower];
            if (driver == noBone || bone == noBone || !isAncestorRole(upper, lower) || rig.isDriverOf(driver, bone) ||
                rig.skeleton().isAncestor(bone, driver)) {
                continue;
            }
            std::erase_if(rig.detachedBones[driver],
                          [&](BoneIndex detached) { return rig.skeleton().isAncestor(bone, detached); });
            rig.detachedBones[driver].push_back(bone);
        }
    }
}

float computeCharacterScale(const PoseRig& rig) {
    constexpr float referenceAnkleToHead = 1.48F;
    Eigen::AlignedBox3f joints;
    for (const Affine3f& bone : rig.modelFromRest) {
        joints.extend(bone.translation());
    }
    float span = joints.isEmpty() ? 0 : joints.sizes().maxCoeff();
    if (rig.map.hasRole(Role::Head) && rig.map.hasRole(Role::LeftFoot)) {
        span = (rig.getRestPosition(rig.map[Role::Head]) - rig.getRestPosition(rig.map[Role::LeftFoot])).norm();
    }
    return span > 1e-6F ? span / referenceAnkleToHead : 1;
}

Quaternionf computeHandAxes(const PoseRig& rig, Side side) {
    const auto getDirection = [&](Role from, Role to) -> Vector3f {
        const BoneIndex start = rig.map[toSide(from, side)];
        const BoneIndex end = rig.map[toSide(to, side)];
        return start == noBone || end == noBone ? Vector3f::Zero().eval()
                                                : (rig.getRestPosition(end) - rig.getRestPosition(start)).normalized();
    };
    Vector3f fingerAxis = getDirection(Role::LeftHand, Role::LeftMiddleProximal);
    for (const Vector3f& other : {getDirection(Role::LeftLowerArm, Role::LeftHand), rig.frame.getLeftAxis()}) {
        fingerAxis = fingerAxis.isZero() ? other : fingerAxis;
    }
    Vector3f thumbAxis = projectOntoPlane(getDirection(Role::LeftLittleProximal, Role::LeftIndexProximal), fingerAxis);
    for (const Vector3f& other : {rig.frame.forward, rig.frame.up}) {
        thumbAxis = thumbAxis.norm() < 0.4F ? projectOntoPlane(other, fingerAxis) : thumbAxis;
    }
    Eigen::Matrix3f axes;
    axes << thumbAxis.normalized().cross(fingerAxis), thumbAxis.normalized(), fingerAxis;
    return Quaternionf(axes).normalized();
}

}  // namespace

PoseRig::PoseRig(std::shared_ptr<const Model> posedModel, const HumanoidMap& humanoidMap)
    : model(std::move(posedModel)), map(humanoidMap), rest(selectBodyPose(*model, map)),
      modelFromRest(toModelSpace(skeleton(), rest)), restBases(modelFromRest.begin(), modelFromRest.end()),
      frame(measureRestPose(skeleton(), rest, map).frame), detachedBones(rest.size()) {
    size = computeCharacterScale(*this);
    findDetachedBones(*this);
}

float PoseRig::computeArmScale() const {
    constexpr float referenceArmLength = 0.55F;
    const auto [upper, lower, hand] = getArmRoles(Side::Left);
    if (!map.hasRole(upper) || !map.hasRole(lower) || !map.hasRole(hand)) {
        return size;
    }
    const float length = (getRestPosition(map[lower]) - getRestPosition(map[upper])).norm() +
                         (getRestPosition(map[hand]) - getRestPosition(map[lower])).norm();
    return length > 1e-6F ? length / referenceArmLength : size;
}

float PoseRig::computeFloorOffset() const {
    if (!map.hasRole(Role::LeftFoot) || !map.hasRole(Role::LeftUpperLeg) || frame.up.y() < 0.9F) {
        return 0;
    }
    const float ankle = getRestPosition(map[Role::LeftFoot]).y();
    const float leg = getRestPosition(map[Role::LeftUpperLeg]).y() - ankle;
    return ankle < -0.2F * leg ? 0.1F * leg - ankle : 0;
}

std::optional<BoneIndex> PoseRig::findBone(std::string_view name) const {
    const std::optional<Role> role = parseRole(name);
    if (role && getRoleName(*role) == name && map.hasRole(*role)) {
        return map[*role];
    }
    const std::vector<Bone>& bones = skeleton().bones;
    const auto exactMatch = std::ranges::find(bones, name, [](const Bone& bone) { return toValidUtf8(bone.name); });
    if (exactMatch != bones.end()) {
        return static_cast<BoneIndex>(exactMatch - bones.begin());
    }
    const std::optional<BoneIndex> caseInsensitiveMatch = skeleton().find(name);
    return role && (map.hasRole(*role) || !caseInsensitiveMatch) ? map[*role] : caseInsensitiveMatch;
}

Result<BoneIndex> PoseRig::requireBone(std::string_view name, std::string_view key) const {
    const std::optional<BoneIndex> bone = findBone(name);
    if (bone == noBone) {
        return makeError("pose.unmapped-role", {},
                         "'{}' needs the role {}, which has no bone. Map it, or specify a bone name.", key, name);
    }
    if (bone) {
        return *bone;
    }
    std::vector<std::string> names(getAllRoleNames().begin(), getAllRoleNames().end());
    std::ranges::transform(skeleton().bones, std::back_inserter(names), &Bone::name);
    return makeError("pose.unknown-bone", {},
                     "'{}' names '{}', which is not a role or bone of this model. The nearest are {}.", key, name,
                     formatList(findNearestNames(name, names)));
}

bool PoseRig::isDriverOf(BoneIndex driver, BoneIndex bone) const {
    const auto isInSubtree = [&](BoneIndex upper) { return upper == bone || skeleton().isAncestor(upper, bone); };
    return driver != noBone && (isInSubtree(driver) || std::ranges::any_of(detachedBones[driver], isInSubtree));
}

BoneAnchor PoseRig::createAnchor(BoneIndex bone, const Quaternionf& axesInModel, const Vector3f& originInModel) const {
    const Affine3f boneFromAnchor = modelFromRest[bone].inverse() * Transform{axesInModel, originInModel}.matrix();
    return {bone, boneFromAnchor.matrix().allFinite() ? boneFromAnchor : Affine3f::Identity()};
}

BoneAnchor PoseRig::getBoneFrame(BoneIndex bone) const {
    return createAnchor(bone, extractRotation(modelFromRest[bone]), getRestPosition(bone));
}

BoneAnchor PoseRig::getGripFrame(BoneIndex bone) const {
    const std::optional<Role> role = map.findRole(bone);
    const bool isHand = role == Role::LeftHand || role == Role::RightHand;
    const Quaternionf axes = isHand ? computeHandAxes(*this, getSide(*role)) : frame.modelFromBody();
    return createAnchor(bone, axes, getRestPosition(bone));
}

std::optional<BoneAnchor> PoseRig::findNode(std::string_view name) const {
    if (const BoneIndex bone = findBone(name).value_or(noBone); bone != noBone) {
        return getBoneFrame(bone);
    }
    for (const Attachment& attachment : model->attachments) {
        if (equalsIgnoringCase(attachment.name, name)) {
            const Affine3f transform = modelFromRest[attachment.bone] * attachment.boneFromAttachment.matrix();
            return createAnchor(attachment.bone, extractRotation(transform), transform.translation());
        }
    }
    return std::nullopt;
}

}  // namespace rigtailor::pose
