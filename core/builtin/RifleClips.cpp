#include "core/builtin/RifleClips.h"

#include "core/animation/ClipBuilding.h"
#include "core/animation/Sampling.h"
#include "core/builtin/Props.h"
#include "core/pose/HandLayer.h"
#include "core/pose/PoseBaking.h"

namespace rigtailor::builtin {
namespace {

using namespace humanoid;
using namespace pose;

constexpr float acrossBodyDegrees = 25;
constexpr float muzzleDownDegrees = 20;

/// The pose parameters of one frame, in rifle space at adult scale.
struct RiflePose {
    Vector3f supportOffset = Vector3f::Zero();  ///< The left wrist's offset from the foregrip.
    float supportRelease = 0;                   ///< 1 rotates the left hand to grip a magazine.
    float tiltDegrees = 0;                      ///< Positive values raise the muzzle.
    float twistDegrees = 0;
    float headDownDegrees = 0;
};

RiflePose sampleAimPose(float fraction) {
    return {.tiltDegrees = muzzleDownDegrees + 1.2F * std::sin(2 * std::numbers::pi_v<float> * fraction),
            .twistDegrees = -acrossBodyDegrees};
}

RiflePose sampleReloadPose(float fraction) {
    const Vector3f magazine(-0.02F, -0.06F, -0.13F);
    const Vector3f pulled = magazine - 0.11F * Vector3f::UnitY();
    const Vector3f pouch(0.26F, -0.3F, -0.33F);
    const std::vector<float> times{0, 0.18F, magazineOutFraction, 0.46F, 0.52F, 0.66F, magazineInFraction, 0.8F, 1};
    const std::vector<Vector3f> path{{0, 0, 0}, magazine, pulled, pouch, pouch, pulled, magazine, magazine, {0, 0, 0}};
    Vector3f offset = Vector3f::Zero();
    for (size_t key = 1; key < times.size(); ++key) {
        offset += smoothStep(times[key - 1], times[key], fraction) * (path[key] - path[key - 1]);
    }
    const float reloadWeight = smoothStep(0, 0.18F, fraction) - smoothStep(0.8F, 1, fraction);
    return {offset, reloadWeight, 8 * reloadWeight, -acrossBodyDegrees * (1 - 0.5F * reloadWeight), 18 * reloadWeight};
}

void solveGripArm(WorkingPose& pose, const LimbChain& arm, Side side, const Affine3f& goal) {
    const PoseRig& rig = pose.rig();
    const float outward = side == Side::Left ? 1 : -1;
    const Vector3f pole = rig.frame.modelFromBody() * Vector3f(0.3F * outward, -0.4F, -0.15F);
    arm.solveIk(pose, {goal.translation(), pose.getPosition(arm.root) + rig.size * pole});
    pose.rotateBone(arm.tip, extractRotation(goal) *
                                 extractRotation(pose.getAnchorTransform(rig.getGripFrame(arm.tip))).conjugate());
    const Quaternionf curl(Eigen::AngleAxisf(toRadians(-48 * outward), extractRotation(goal) * Vector3f::UnitY()));
    for (const Role role : getAllRoles()) {
        if (getSide(role) == side && getFinger(role) > Finger::Thumb && rig.map.hasRole(role)) {
            pose.rotateBone(rig.map[role], curl);
        }
    }
}

Result<LimbChain> createArmChain(const PoseRig& rig, Side side) {
    const auto [root, mid, tip] = getArmRoles(side);
    return LimbChain::create(rig, {getRoleName(root), getRoleName(mid), getRoleName(tip)}, "prop", rig.frame.forward);
}

Result<Clip> bakeRifleClip(const PoseRig& rig, std::string name, float duration, RiflePose (*sampleRiflePose)(float)) {
    RT_TRY(const RifleGrip grip, computeRifleGrip(rig));
    RT_TRY(const LimbChain left, createArmChain(rig, Side::Left));
    RT_TRY(const LimbChain right, createArmChain(rig, Side::Right));
    RT_TRY(TorsoLayer torso, TorsoLayer::create(rig, {}));
    const Affine3f foreGrip = createBuiltInProp("rifle")->propFromNode.at("grip_left");
    const Quaternionf body = rig.frame.modelFromBody();
    Clip clip{std::move(name)};
    for (int frame = 0; frame < animation::countFrames(duration, clip.framesPerSecond); ++frame) {
        const float time = animation::getFrameTime(frame, duration, clip.framesPerSecond);
        const RiflePose state = sampleRiflePose(time / duration);
        WorkingPose pose(rig);
        pose.transformRoots(Quaternionf::Identity(), rig.computeFloorOffset() * Vector3f::UnitY());
        torso.twist = toRadians(state.twistDegrees);
        torso.lean = toRadians(3.0F);
        torso.apply(pose, body);
        if (const BoneIndex head = rig.map[Role::Head]; head != noBone) {
            const Quaternionf headRotation = body * eulerToQuaternion({state.headDownDegrees, 0, 0}) * body.conjugate();
            pose.rotateBone(head, headRotation * pose.getRotationFromRest(head).conjugate());
        }
        const Affine3f rifle = pose.getAnchorTransform(rig.getGripFrame(rig.map[grip.chest])) *
                               grip.chestFromHand.matrix() * eulerToQuaternion({-state.tiltDegrees, 0, 0});
        const Transform support{extractRotation(foreGrip).slerp(state.supportRelease, Quaternionf::Identity()),
                                rig.computeArmScale() * (foreGrip.translation() + state.supportOffset)};
        solveGripArm(pose, right, Side::Right, rifle);
        solveGripArm(pose, left, Side::Left, rifle * support.matrix());
        animation::appendPoseKey(clip, time, pose.local());
    }
    animation::removeConstantTracks(clip, rig.skeleton());
    return clip;
}

}  // namespace

Result<RifleGrip> computeRifleGrip(const PoseRig& rig) {
    for (const Role role : {Role::Spine, Role::LeftUpperArm, Role::LeftLowerArm, Role::LeftHand, Role::RightUpperArm,
                            Role::RightLowerArm, Role::RightHand}) {
        if (!rig.map.hasRole(role)) {
            return makeError("pose.unmapped-role", {},
                             "Holding a rifle requires a spine and two complete arms, and the " + formatRole(role) +
                                 " has no bone. Assign one in the humanoid map.");
        }
    }
    RT_TRY(const LimbChain left, createArmChain(rig, Side::Left));
    RT_TRY(const LimbChain right, createArmChain(rig, Side::Right));
    const Role chest = rig.map.findMappedParent(Role::LeftShoulder).value_or(Role::Spine);
    const Vector3f toShoulders =
        (rig.getRestPosition(left.root) + rig.getRestPosition(right.root)) / 2 - rig.getRestPosition(rig.map[chest]);
    const Vector3f offset =
        rig.frame.modelFromBody().conjugate() * toShoulders + rig.computeArmScale() * Vector3f(-0.1F, -0.14F, 0.25F);
    return RifleGrip{chest, {eulerToQuaternion({muzzleDownDegrees, acrossBodyDegrees, 0}), offset}};
}

Result<Clip> buildAimClip(const PoseRig& rig) {
    return bakeRifleClip(rig, "aim", 4, sampleAimPose);
}

Result<Clip> buildReloadClip(const PoseRig& rig) {
    return bakeRifleClip(rig, "reload", 2, sampleReloadPose);
}

}  // namespace rigtailor::builtin
