#include "core/humanoid/Matcher.h"
#include "core/humanoid/matching/RigFeatures.h"

namespace rigtailor::humanoid {
namespace {

struct MirrorPlane {
    Vector3f point = Vector3f::Zero();
    Vector3f normal = Vector3f::UnitX();

    Vector3f reflectPoint(const Vector3f& other) const { return other - 2 * normal * normal.dot(other - point); }
};

/// Returns the plane bisecting the mapped upper arms or legs, or else X = 0.
MirrorPlane findSymmetryPlane(const RigFeatures& rig, const HumanoidMap& map) {
    for (const Role role : {Role::LeftUpperArm, Role::LeftUpperLeg}) {
        const BoneIndex left = map[role];
        const BoneIndex right = map[getMirrorRole(role)];
        if (left != noBone && right != noBone && rig.getDistance(left, right) > 0) {
            return {(rig.getPosition(left) + rig.getPosition(right)) / 2, rig.getOffset(right, left).normalized()};
        }
    }
    return {};
}

}  // namespace

std::optional<BoneIndex> findMirrorBone(const Model& model, const HumanoidMap& map, BoneIndex bone) {
    const RigFeatures rig(model, selectBodyPose(model, map));
    const MirrorPlane plane = findSymmetryPlane(rig, map);
    const NameFeatures& name = rig[bone].name;
    const float tolerance = 0.01F * rig.extent();
    const Vector3f mirroredJoint = plane.reflectPoint(rig.getPosition(bone));
    // A clavicle may start on the center line; its farthest descendant distinguishes it from its mirror and the spine.
    const Vector3f mirroredTip = plane.reflectPoint(rig.getPosition(rig[bone].farthest));
    BestBone best{.score = -1};
    for (BoneIndex other = 0; other < rig.size(); ++other) {
        if (rig.isInSubtree(bone, other) || rig.isInSubtree(other, bone)) {
            continue;
        }
        const float jointError = (rig.getPosition(other) - mirroredJoint).norm() / tolerance;
        const float tipError = (rig.getPosition(rig[other].farthest) - mirroredTip).norm() / tolerance;
        const bool isOffCenter =
            (mirroredJoint - rig.getPosition(bone)).norm() > tolerance ||
            (tipError < 1 && (mirroredTip - rig.getPosition(rig[bone].farthest)).norm() > tolerance);
        const bool hasMirroredName = name.side != Side::Center && rig[other].name.side == getOppositeSide(name.side) &&
                                     rig[other].name.stem == name.stem;
        if (hasMirroredName) {
            best.updateMaximum(other, 1 + 1 / (1 + jointError));
        } else if (isOffCenter && jointError < 1) {
            const float dissimilarity = jointError + tipError + std::abs(rig[other].depth - rig[bone].depth);
            best.updateMaximum(other, 1 / (1 + dissimilarity));
        }
    }
    return best.bone == noBone ? std::nullopt : std::optional(best.bone);
}

}  // namespace rigtailor::humanoid
