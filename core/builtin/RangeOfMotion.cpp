#include "core/builtin/RangeOfMotion.h"

#include "core/animation/ClipBuilding.h"
#include "core/humanoid/RestPose.h"
#include "core/math/EulerAngles.h"

namespace rigtailor::builtin {
namespace {

/// Euler angles about the body's X, Y and Z axes in that order, from a T-pose and relative to the parent role. `role`
/// is a center or left role; the right role gets the mirrored rotation.
struct RangeBend {
    humanoid::Role role;
    Vector3d degrees;
};

struct RangeKeyPose {
    std::vector<RangeBend> bends;
    float fingerCurlDegrees = 0;
};

std::vector<RangeKeyPose> listRangeKeyPoses() {
    using enum humanoid::Role;
    const auto bend = [](humanoid::Role role, double x, double y, double z) { return RangeBend{role, {x, y, z}}; };
    return {{{bend(LeftShoulder, 0, 0, 20), bend(LeftUpperArm, 0, 0, 55), bend(Head, -25, 0, 0)}},
            {{bend(LeftUpperArm, 0, -40, 0), bend(LeftLowerArm, 0, -120, 0), bend(Neck, 15, 0, 0)}},
            {{bend(LeftUpperArm, 0, 0, -70), bend(LeftLowerArm, 0, -90, 0), bend(LeftHand, 0, 0, -55)}, 70},
            {{bend(LeftUpperArm, -45, 0, 0), bend(LeftLowerArm, -60, 0, 0), bend(LeftHand, 0, 0, 55)}},
            {{bend(LeftUpperLeg, -90, 0, 8), bend(LeftLowerLeg, 120, 0, 0), bend(LeftFoot, -25, 0, 0),
              bend(LeftToes, -35, 0, 0)}},
            {{bend(LeftUpperLeg, 20, 0, 35), bend(LeftFoot, 40, 0, 0), bend(LeftToes, 20, 0, 0)}},
            {{bend(Spine, 30, 0, 0), bend(Chest, 15, 0, 0), bend(UpperChest, 10, 0, 0), bend(Head, 20, 0, 0),
              bend(Jaw, 20, 0, 0)}},
            {{bend(Spine, 0, 20, 15), bend(Chest, 0, 15, 10), bend(Neck, 0, 25, 0), bend(Head, 0, 35, 0)}},
            {{bend(Spine, 0, -20, -15), bend(Chest, 0, -15, -10), bend(Neck, 0, -25, 0), bend(Head, 0, -35, 0)}}};
}

Quaternionf computeRangeBend(const RangeKeyPose& keyPose, humanoid::Role role,
                             const humanoid::LimbOrientations& tPose) {
    using namespace humanoid;
    if (const auto finger = getFinger(role)) {
        const float degrees = keyPose.fingerCurlDegrees * (finger == Finger::Thumb ? 0.45F : 1);
        return makeAxisRotation(degrees, Vector3f::UnitY().cross(tPose[role].direction).normalized());
    }
    const auto found = std::ranges::find(keyPose.bends, toSide(role, Side::Left), &RangeBend::role);
    if (found == keyPose.bends.end()) {
        return Quaternionf::Identity();
    }
    const double sign = getSide(role) == Side::Right ? -1 : 1;
    return eulerToQuaternion(found->degrees.cwiseProduct(Vector3d(1, sign, sign)), {0, 1, 2}).cast<float>();
}

/// Returns each key pose as rotations from `rest`, relative to the parent role. The first and the last are `rest`.
std::vector<humanoid::RoleRotations> computeRangeKeys(const humanoid::RestPose& rest,
                                                      const humanoid::HumanoidMap& map) {
    using namespace humanoid;
    const LimbOrientations tPose = getTPoseOrientations();
    const RoleRotations tPoseFromRest = computeAlignment(rest.orientations, tPose);
    RoleRotations identity;
    identity.values.fill(Quaternionf::Identity());
    std::vector<RoleRotations> keys{identity};
    for (const RangeKeyPose& keyPose : listRangeKeyPoses()) {
        RoleRotations& key = keys.emplace_back(identity);
        for (const Role role : getAllRoles()) {
            if (const auto parent = getParentRole(role)) {
                const Quaternionf bend =
                    map.hasRole(role) ? computeRangeBend(keyPose, role, tPose) : Quaternionf::Identity();
                key[role] = tPoseFromRest[*parent].conjugate() * bend * tPoseFromRest[role];
            }
        }
    }
    keys.push_back(identity);
    return keys;
}

}  // namespace

Clip buildRangeOfMotionClip(const Model& model, const humanoid::HumanoidMap& map) {
    using namespace humanoid;
    constexpr size_t stepsPerKey = 6;  // Each key pose takes one second.
    const RestPose rest = measureRestPose(model.skeleton, selectBodyPose(model, map), map);
    const std::vector<RoleRotations> keys = computeRangeKeys(rest, map);
    Clip clip{.name = "Range of motion"};
    for (size_t step = 0; step <= (keys.size() - 1) * stepsPerKey; ++step) {
        const RoleRotations& from = keys[step / stepsPerKey];
        const RoleRotations& to = keys[std::min(step / stepsPerKey + 1, keys.size() - 1)];
        const float fraction = static_cast<float>(step % stepsPerKey) / stepsPerKey;
        const float weight = (1 - std::cos(fraction * std::numbers::pi_v<float>)) / 2;
        RoleRotations rotations;
        for (const Role role : getAllRoles()) {
            const auto parent = getParentRole(role);
            const Quaternionf local = from[role].slerp(weight, to[role]);
            rotations[role] = parent ? rotations[*parent] * local : local;
        }
        clip.duration = static_cast<float>(step) / stepsPerKey;
        animation::appendPoseKey(clip, clip.duration,
                                 rotateRoles(model.skeleton, rest.pose, map, rest.frame, rotations));
    }
    animation::removeConstantTracks(clip, model.skeleton);
    return clip;
}

}  // namespace rigtailor::builtin
