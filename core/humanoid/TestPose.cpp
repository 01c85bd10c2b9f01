#include "core/humanoid/TestPose.h"

#include "core/humanoid/RestPose.h"
#include "core/math/EulerAngles.h"
#include "core/math/RotationMath.h"

namespace rigtailor::humanoid {
namespace {

/// Euler angles about the body's X, Y and Z axes in that order, from a T-pose and relative to the parent role.
struct JointBend {
    Role role;
    float xDegrees;
    float yDegrees;
    float zDegrees;
};

constexpr std::array<JointBend, 24> bodyBends{{
    {Role::Spine, 6, 0, 5},          {Role::Chest, 4, 8, 0},           {Role::UpperChest, -4, 6, 0},
    {Role::Neck, 0, 12, -4},         {Role::Head, -8, 20, 0},          {Role::Jaw, 15, 0, 0},
    {Role::LeftEye, 0, 12, 0},       {Role::RightEye, 0, 12, 0},       {Role::LeftShoulder, 0, 0, 12},
    {Role::RightShoulder, 0, 0, 6},  {Role::LeftUpperArm, -80, 0, 10}, {Role::RightUpperArm, 0, 10, 55},
    {Role::LeftLowerArm, 0, -90, 0}, {Role::RightLowerArm, 0, 60, 0},  {Role::LeftHand, 0, 0, -25},
    {Role::RightHand, 0, 0, -20},    {Role::LeftUpperLeg, -65, 0, 5},  {Role::RightUpperLeg, 12, 0, -5},
    {Role::LeftLowerLeg, 85, 0, 0},  {Role::RightLowerLeg, 25, 0, 0},  {Role::LeftFoot, 20, 0, 0},
    {Role::RightFoot, -15, 0, 0},    {Role::LeftToes, 15, 0, 0},       {Role::RightToes, -25, 0, 0},
}};

Quaternionf getBendRotation(Role role, const LimbOrientations& tPose) {
    if (const auto finger = getFinger(role)) {
        // On the right hand, the curl increases with each finger, so that their order is visible.
        constexpr std::array<float, allFingers.size()> pointingDegrees{15, 5, 25, 45, 65};
        const float fistDegrees = finger == Finger::Thumb ? 30 : 65;
        const float degrees = getSide(role) == Side::Left ? fistDegrees : pointingDegrees[static_cast<size_t>(*finger)];
        return makeAxisRotation(degrees, Vector3f::UnitY().cross(tPose[role].direction));
    }
    const auto bend = std::ranges::find(bodyBends, role, &JointBend::role);
    if (bend == bodyBends.end()) {
        return Quaternionf::Identity();
    }
    return eulerToQuaternion(Vector3d(bend->xDegrees, bend->yDegrees, bend->zDegrees), {0, 1, 2}).cast<float>();
}

}  // namespace

Pose computeTestPose(const Model& model, const HumanoidMap& map, float amount) {
    const RestPose rest = measureRestPose(model.skeleton, selectBodyPose(model, map), map);
    const LimbOrientations tPose = getTPoseOrientations();
    const RoleRotations tPoseFromRest = computeAlignment(rest.orientations, tPose);
    RoleRotations rotations;
    for (const Role role : getAllRoles()) {
        const auto parent = getParentRole(role);
        if (!parent) {
            rotations[role] = Quaternionf::Identity();
            continue;
        }
        const Quaternionf bend = map.hasRole(role) ? getBendRotation(role, tPose) : Quaternionf::Identity();
        const Quaternionf local = tPoseFromRest[*parent].conjugate() * bend * tPoseFromRest[role];
        rotations[role] = rotations[*parent] * Quaternionf::Identity().slerp(std::clamp(amount, 0.0F, 1.0F), local);
    }
    return rotateRoles(model.skeleton, rest.pose, map, rest.frame, rotations);
}

}  // namespace rigtailor::humanoid
