#include "core/humanoid/matching/Explanations.h"

#include <format>

namespace rigtailor::humanoid {
namespace {

std::string checkBoneHierarchy(const RigFeatures& rig, const HumanoidMap& map, Role role, BoneIndex bone) {
    for (const Role other : getAllRoles()) {
        if (other != role && map[other] == bone) {
            return std::format("It is already the {}.", formatRole(other));
        }
    }
    for (auto upper = map.findMappedParent(role); upper; upper = map.findMappedParent(*upper)) {
        if (rig.isInSubtree(bone, map[*upper])) {
            return std::format("It is above the {} in the hierarchy.", formatRole(*upper));
        }
    }
    for (BoneIndex ancestor = rig[bone].parent; ancestor != noBone; ancestor = rig[ancestor].parent) {
        const auto assignedRole = map.findRole(ancestor);
        if (!assignedRole || assignedRole == role) {
            continue;
        }
        // Some rigs parent the thighs to the spine, or the clavicles to the neck.
        const bool isLimbOnTorso = getSide(role) != Side::Center && assignedRole < Role::Head;
        const bool isAllowed = isAncestorRole(*assignedRole, role) || isLimbOnTorso;
        return isAllowed ? "" : std::format("It is a descendant of the {}.", formatRole(*assignedRole));
    }
    return {};
}

std::string checkBonePosition(const RigFeatures& rig, const HumanoidMap& map, const BodyFrame& frame, Role role,
                              BoneIndex bone) {
    const Vector3f& leftHip = rig.getPosition(map[Role::LeftUpperLeg]);
    const Vector3f& rightHip = rig.getPosition(map[Role::RightUpperLeg]);
    const float leftOffset = (rig.getPosition(bone) - (leftHip + rightHip) / 2).dot(frame.getLeftAxis());
    const bool isOffCenter = std::abs(leftOffset) > 0.4F * (leftHip - rightHip).norm();
    const auto parent = map.findMappedParent(role);
    const bool isAttachedToLimb = parent && getSide(*parent) != Side::Center && rig.isInSubtree(map[*parent], bone);
    const bool isOpposite = isOffCenter && getSide(role) == (leftOffset > 0 ? Side::Right : Side::Left);
    const char* side = leftOffset > 0 ? "left" : "right";
    return isOpposite && !isAttachedToLimb ? std::format("It is on the character's {}.", side) : "";
}

std::string checkBoneLabel(const RigFeatures& rig, Role role, BoneIndex bone) {
    const NameFeatures& name = rig[bone].name;
    if (rig.isTip(bone)) {
        return name.isTip ? "It only marks the end of its parent." : "It is not a joint of the skeleton.";
    }
    if (name.isHelper()) {
        return std::format("It is named as {}.", name.isTwist     ? "a twist or helper bone"
                                                 : name.isControl ? "a control"
                                                                  : "a part that has no role, such as hair or cloth");
    }
    if (name.getMatchScore(getBodyPart(role)) < -0.25F && !(getFinger(role) && name.word->part > BodyPart::Little)) {
        return std::format("Its name suggests the {}.", formatBodyPart(name.word->part));
    }
    return rig[bone].isNonDeforming ? "It has no skin weights." : "";
}

}  // namespace

std::string getRejectionReason(const RigFeatures& rig, const HumanoidMap& map, const std::optional<BodyFrame>& frame,
                               Role role, BoneIndex bone) {
    std::string reason = checkBoneHierarchy(rig, map, role, bone);
    if (reason.empty() && frame) {
        reason = checkBonePosition(rig, map, *frame, role, bone);
    }
    if (reason.empty()) {
        reason = checkBoneLabel(rig, role, bone);
    }
    const auto parent = map.findMappedParent(role);
    if (reason.empty() && parent && !rig.isInSubtree(map[*parent], bone)) {
        reason = std::format("It is not a descendant of the {}.", formatRole(*parent));
    }
    return reason;
}

}  // namespace rigtailor::humanoid
