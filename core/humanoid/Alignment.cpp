#include "core/humanoid/Alignment.h"

#include "core/base/Numbers.h"

namespace rigtailor::humanoid {
namespace {

constexpr float minBendRadians = toRadians(15.0F);
constexpr float posedShinRadians = toRadians(30.0F);

/// Computes body-space directions between mapped joints.
struct BodyDirections {
    const JointPositions& joints;
    const HumanoidMap& map;
    Quaternionf bodyFromModel;

    Vector3f getDirection(Role from, Role to) const {
        if (!map.hasRole(from) || !map.hasRole(to)) {
            return Vector3f::Zero();
        }
        const Vector3f offset = joints[map[to]] - joints[map[from]];
        const bool isRoundingError = offset.norm() <= 1e-5F * joints[map[to]].norm();
        return isRoundingError ? Vector3f::Zero() : Vector3f(bodyFromModel * offset.normalized());
    }
};

void measureLimb(const BodyDirections& body, const LimbRoles& limb, const JointOrientation& tPose,
                 LimbOrientations& orientations) {
    const Vector3f upper = body.getDirection(limb[0], limb[1]);
    const Vector3f lower = body.getDirection(limb[1], limb[2]);
    const Vector3f hinge = computeAngle(upper, lower) > minBendRadians
                               ? upper.cross(lower).normalized()
                               : computeShortestArc(tPose.direction, upper) * tPose.rollAxis;
    orientations[limb[0]] = {upper, hinge};
    orientations[limb[1]] = {lower, hinge};
}

void measureHand(const BodyDirections& body, Side side, LimbOrientations& orientations) {
    std::vector<Role> knuckles;
    for (const Finger finger : allFingers) {
        for (int joint = 0; joint + 1 < jointsPerFinger; ++joint) {
            const Role role = getFingerRole(side, finger, joint);
            orientations[role].direction = body.getDirection(role, getFingerRole(side, finger, joint + 1));
        }
        if (finger != Finger::Thumb && body.map.hasRole(getFingerRole(side, finger, 0))) {
            knuckles.push_back(getFingerRole(side, finger, 0));
        }
    }
    // Require two knuckles, because a single one may be offset from the hand's axis.
    if (knuckles.size() >= 2) {
        const Role hand = toSide(Role::LeftHand, side);
        orientations[hand] = {body.getDirection(hand, knuckles[1]), body.getDirection(knuckles.back(), knuckles[0])};
    }
}

Quaternionf alignJoint(const JointOrientation& from, const JointOrientation& to, const Quaternionf& inherited) {
    if (from.direction.isZero() || to.direction.isZero()) {
        return inherited;
    }
    Quaternionf swung = computeShortestArc(inherited * from.direction, to.direction) * inherited;
    const Vector3f currentAxis = projectOntoPlane(swung * from.rollAxis, to.direction);
    const Vector3f targetAxis = projectOntoPlane(to.rollAxis, to.direction);
    if (currentAxis.norm() < 0.1F || targetAxis.norm() < 0.1F) {
        return swung;
    }
    const float roll = std::atan2(currentAxis.cross(targetAxis).dot(to.direction), currentAxis.dot(targetAxis));
    return (Eigen::AngleAxisf(roll, to.direction) * swung).normalized();
}

}  // namespace

LimbOrientations getTPoseOrientations() {
    LimbOrientations orientations;
    const Vector3f forward = Vector3f::UnitZ();
    for (const Side side : bothSides) {
        const Vector3f outward = Vector3f::UnitX() * (side == Side::Left ? 1.0F : -1.0F);
        const LimbRoles arm = getArmRoles(side);
        const LimbRoles leg = getLegRoles(side);
        orientations[arm[0]] = orientations[arm[1]] = {outward, outward.cross(forward)};
        orientations[arm[2]] = {outward, forward};
        orientations[leg[0]] = orientations[leg[1]] = {-Vector3f::UnitY(), Vector3f::UnitX()};
        for (const Finger finger : allFingers) {
            for (int joint = 0; joint < jointsPerFinger; ++joint) {
                orientations[getFingerRole(side, finger, joint)].direction =
                    finger == Finger::Thumb ? (outward + forward).normalized() : outward;
            }
        }
    }
    return orientations;
}

LimbOrientations measureOrientations(const JointPositions& joints, const HumanoidMap& map, const BodyFrame& frame) {
    const BodyDirections body{joints, map, frame.modelFromBody().conjugate()};
    const LimbOrientations tPose = getTPoseOrientations();
    LimbOrientations orientations;
    for (const Side side : bothSides) {
        for (const LimbRoles& limb : {getArmRoles(side), getLegRoles(side)}) {
            measureLimb(body, limb, tPose[limb[0]], orientations);
        }
        measureHand(body, side, orientations);
    }
    return orientations;
}

RoleRotations computeAlignment(const LimbOrientations& from, const LimbOrientations& to) {
    RoleRotations rotations;
    for (const Role role : getAllRoles()) {
        const auto parent = getParentRole(role);
        const bool isPlantedFoot = toSide(role, Side::Left) == Role::LeftFoot &&
                                   computeAngle(from[*parent].direction, to[*parent].direction) <= posedShinRadians;
        rotations[role] =
            !parent || isPlantedFoot ? Quaternionf::Identity() : alignJoint(from[role], to[role], rotations[*parent]);
    }
    return rotations;
}

Pose rotateRoles(const Skeleton& skeleton, Pose pose, const HumanoidMap& map, const BodyFrame& frame,
                 const RoleRotations& bodyRotations) {
    const std::vector<Affine3f> before = toModelSpace(skeleton, pose);
    const Quaternionf modelFromBody = frame.modelFromBody();
    PerRole<Affine3f> motions;  // The model-space delta transform of each role's bone.
    for (const Role role : getAllRoles()) {
        if (map.hasRole(role)) {
            const auto parent = map.findMappedParent(role);
            const Vector3f joint = before[map[role]].translation();
            const Quaternionf rotation = modelFromBody * bodyRotations[role] * modelFromBody.conjugate();
            motions[role] = Affine3f(rotation.normalized());
            motions[role].translation() = (parent ? motions[*parent] * joint : joint) - rotation * joint;
        }
    }
    std::vector<Affine3f> after(before.size());
    std::vector<std::optional<Role>> driverRoles(before.size());  // The bone's role or nearest ancestor role.
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        const Affine3f modelFromParent = parent == noBone ? Affine3f::Identity() : after[parent];
        const auto driverRole = parent == noBone ? std::nullopt : driverRoles[parent];
        const auto role = map.findRole(bone);
        if (role && std::isnormal(modelFromParent.linear().determinant())) {
            Affine3f parentFromBone = modelFromParent.inverse() * motions[*role] * before[bone];
            // Removing the scale signs first preserves the mirror axis of a mirrored bone.
            parentFromBone.scale(Vector3f(pose[bone].scale.cwiseSign()));
            pose[bone].rotation = Transform::fromMatrix(parentFromBone).rotation;
            if (driverRole != map.findMappedParent(*role)) {
                pose[bone].translation = parentFromBone.translation();
            }
        }
        driverRoles[bone] = role ? role : driverRole;
        after[bone] = modelFromParent * pose[bone].matrix();
    }
    return pose;
}

}  // namespace rigtailor::humanoid
