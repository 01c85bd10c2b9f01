#include "core/humanoid/RestPose.h"

#include "core/humanoid/TestPose.h"
#include "tests/core/humanoid/Expectations.h"

namespace rigtailor::test {
namespace {

using namespace humanoid;

float computeJointError(const Skeleton& skeleton, const Pose& a, const Pose& b) {
    const JointPositions one = computeJointPositions(skeleton, a);
    const JointPositions other = computeJointPositions(skeleton, b);
    float maxDistance = 0;
    for (size_t bone = 0; bone < one.size(); ++bone) {
        maxDistance = std::max(maxDistance, (one[bone] - other[bone]).norm());
    }
    return maxDistance;
}

/// Applies a different bend and roll to each of several limb joints.
LabeledRig bendAllLimbs(LabeledRig rig) {
    const std::vector<std::tuple<const char*, Vector3f, float>> rotations{
        {"leftIndexIntermediate", Vector3f::UnitZ(), -50},
        {"leftHand", Vector3f::UnitX(), 70},
        {"leftHand", Vector3f::UnitZ(), 20},
        {"leftLowerArm", Vector3f::UnitY(), -80},
        {"leftUpperArm", Vector3f::UnitX(), -60},
        {"leftUpperArm", Vector3f::UnitZ(), -70},
        {"rightUpperArm", Vector3f::UnitZ(), 85},
        {"leftLowerLeg", Vector3f::UnitX(), 80},
        {"leftUpperLeg", Vector3f::UnitY(), 25},
        {"leftUpperLeg", Vector3f::UnitX(), -20}};
    for (const auto& [role, axis, degrees] : rotations) {
        rig = rotateJoint(std::move(rig), role, makeRotation(axis, degrees));
    }
    return rig;
}

}  // namespace

class RestPoseTest : public QObject {
    Q_OBJECT
private slots:
    void straightensArmsAndLegsAndKeepsLengths_data() { addFamilyRows(); }
    void straightensArmsAndLegsAndKeepsLengths() {
        const LabeledRig rig = randomizeBoneAxes(applyAPose(fetchFamilyRig()), 4);
        const HumanoidMap map = getExpectedMap(rig);
        const Skeleton& skeleton = rig.model.skeleton;
        const Pose pose = unwrap(computeTPose(rig.model, map));
        const JointPositions joints = computeJointPositions(skeleton, pose);
        const auto getDirection = [&](Role a, Role b) { return (joints[map[b]] - joints[map[a]]).normalized(); };
        QVERIFY(getDirection(Role::LeftUpperArm, Role::LeftHand).isApprox(Vector3f::UnitX(), 1e-3F));
        QVERIFY(getDirection(Role::RightLowerArm, Role::RightHand).isApprox(-Vector3f::UnitX(), 1e-3F));
        QVERIFY(getDirection(Role::LeftUpperLeg, Role::LeftFoot).isApprox(-Vector3f::UnitY(), 1e-3F));
        for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
            QCOMPARE_LT((pose[bone].translation - skeleton.bindPose[bone].translation).norm(), 1e-5F);
        }
    }

    void undoesBendAndRollAtAnyFacingScaleAndAxes() {
        const LabeledRig baseRig = buildFamilyRig();
        for (const Transform& placement :
             {Transform{}, Transform{makeRotation(Vector3f::UnitY(), 140), {2, 0, 1}, Vector3f::Constant(0.01F)},
              Transform{makeRotation(Vector3f::UnitX(), 90), Vector3f::Zero(), Vector3f::Constant(100)}}) {
            const Model straight = transformRig(randomizeBoneAxes(baseRig, 5), placement).model;
            const Model bent = transformRig(randomizeBoneAxes(bendAllLimbs(baseRig), 5), placement).model;
            const Pose expected = unwrap(computeTPose(straight, getExpectedMap(baseRig)));
            const Pose actual = unwrap(computeTPose(bent, getExpectedMap(baseRig)));
            // The knees are bent by 4 degrees at rest, and a foot that inherits the shin's rotation keeps that offset.
            RT_COMPARE_NEAR(computeJointError(bent.skeleton, actual, expected) / placement.scale.x(), 0, 0.015);
            for (const char* role : {"leftUpperArm", "leftLowerArm", "leftHand", "rightUpperArm", "leftUpperLeg"}) {
                const BoneIndex bone = baseRig.roles.at(role);
                RT_COMPARE_NEAR(measureAngle(actual[bone].rotation, expected[bone].rotation), 0, 1);
            }
        }
    }

    void keepsMirroredBonesMirrored() {
        LabeledRig rig = applyAPose(buildFamilyRig());
        const HumanoidMap map = getExpectedMap(rig);
        Skeleton& skeleton = rig.model.skeleton;
        skeleton.bindPose[map[Role::RightUpperArm]].scale.y() = -1;
        const JointPositions joints = computeJointPositions(skeleton, unwrap(computeTPose(rig.model, map)));
        const Vector3f arm = joints[map[Role::RightHand]] - joints[map[Role::RightUpperArm]];
        QVERIFY(arm.isApprox(Vector3f(-0.54F, 0, 0), 1e-3F));
    }

    void movesRootParentedFootWithLeg() {
        const LabeledRig rig =
            buildHumanoid({"> r~origin > a@hips > b@spine > c@head\nb > d%@upperArm > e%@lowerArm > f%@hand\n"
                           "a > g%@upperLeg > h%@lowerLeg~0.19,0.52,0 > end%~0.29,0.12,0\nr > i%@foot~0.29,0.12,0"});
        const Skeleton& skeleton = rig.model.skeleton;
        for (const Pose& pose :
             {unwrap(computeTPose(rig.model, getExpectedMap(rig))), computeTestPose(rig.model, getExpectedMap(rig))}) {
            const JointPositions joints = computeJointPositions(skeleton, pose);
            QCOMPARE_LT((joints[*skeleton.find("iL")] - joints[*skeleton.find("endL")]).norm(), 1e-5F);
            QCOMPARE_LT(joints[*skeleton.find("iL")].x(), 0.2F);
        }
    }

    void rejectsEmptyMap() { RT_COMPARE_TEXT(getErrorCode(computeTPose(buildFamilyRig().model, {})), "map.no-body"); }

    void blendsTestPoseFromRestPose() {
        const LabeledRig rig = randomizeBoneAxes(applyAPose(buildFamilyRig("creator")), 6);
        const HumanoidMap map = getExpectedMap(rig);
        const Skeleton& skeleton = rig.model.skeleton;
        RT_COMPARE_NEAR(computeJointError(skeleton, computeTestPose(rig.model, map, 0), skeleton.bindPose), 0, 1e-5);
        const Pose half = computeTestPose(rig.model, map, 0.5F);
        const Pose full = computeTestPose(rig.model, map);
        for (const Role role : getAllRoles().subspan(1)) {
            const Quaternionf& rest = skeleton.bindPose[map[role]].rotation;
            const float degrees = measureAngle(full[map[role]].rotation, rest);
            QVERIFY2(degrees > 3, getRoleName(role).c_str());
            RT_COMPARE_NEAR(measureAngle(half[map[role]].rotation, rest), degrees / 2, 0.2);
        }
    }

    void raisesLeftHandAndKneeInTestPose() {
        const LabeledRig rig = buildFamilyRig();
        const HumanoidMap map = getExpectedMap(rig);
        const JointPositions joints = computeJointPositions(rig.model.skeleton, computeTestPose(rig.model, map));
        QCOMPARE_GT(joints[map[Role::LeftHand]].y(), joints[map[Role::Head]].y());
        QCOMPARE_LT(joints[map[Role::RightHand]].y(), joints[map[Role::Chest]].y());
        QVERIFY(joints[map[Role::LeftLowerLeg]].z() > 0.3F && joints[map[Role::RightFoot]].z() < -0.2F);
        const auto swapped = computeJointPositions(rig.model.skeleton, computeTestPose(rig.model, map.swapSides()));
        QCOMPARE_GT(swapped[map[Role::RightLowerLeg]].z(), 0.3F);
    }
};

RT_TEST_CLASS(RestPoseTest);

}  // namespace rigtailor::test

#include "RestPoseTest.moc"
