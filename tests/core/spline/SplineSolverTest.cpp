#include "core/spline/ChainDrive.h"
#include "core/spline/SplineJumps.h"
#include "core/spline/SplineKeys.h"
#include "tests/core/spline/SplineHelpers.h"
#include "tests/support/RigBuilder.h"

namespace rigtailor::test {

using namespace spline;

class SplineSolverTest : public QObject {
    Q_OBJECT

    static SplinePose createPose(ControlKind kind, size_t index, const ControlPose& control, double stretch = 0) {
        SplinePose pose{stretch};
        pose.editControl(kind, index) = control;
        return pose;
    }

    static double sumRoll(const SplinePose& pose) {
        const std::vector<SplineFrame> joints = solveSpline(createTestRig({}), pose).joints;
        double roll = 0;
        for (size_t index = 1; index < joints.size(); ++index) {
            roll += measureRoll(joints[index - 1].rotation, joints[index].rotation);
        }
        return roll;
    }

private slots:
    void appliesEachJointSpacing() {
        const Skeleton chain = createPointChain({{0, 0, 0}, {0, 0.2, 0}, {0, 1, 0}});
        const auto getSecondJointY = [&](JointSpacing spacing) {
            return createTestRig({.spacing = spacing}, &chain).joints[1].frame.position.y();
        };
        RT_COMPARE_NEAR(getSecondJointY(JointSpacing::Parametric), 2 * 0.25 * 0.75 * 0.2 + 0.25 * 0.25, 1e-3);
        RT_COMPARE_NEAR(getSecondJointY(JointSpacing::Equal), 0.25, 1e-3);
        RT_COMPARE_NEAR(getSecondJointY(JointSpacing::Controls), 0.1, 1e-3);
    }

    void warnsOfTooFewIkControls() {
        const Skeleton zigzag = createPointChain({{0, 0, 0}, {1, 1, 0}, {-1, 2, 0}, {1, 3, 0}, {-1, 4, 0}, {0, 5, 0}});
        for (const int ikCount : {2, 3}) {
            Diagnostics diagnostics;
            unwrap(buildSplineRig({.chain = {"Bone0", "Bone5"}, .ikCount = ikCount}, &zigzag, {}, diagnostics));
            QCOMPARE(findByCode(diagnostics, "spline.coarse") != nullptr, ikCount == 2);
        }
    }

    void warnsOfMisalignedAxes() {
        Diagnostics diagnostics;
        unwrap(buildSplineRig(
            {.templateStep = {1, 0, 0}, .orientation = ControlOrientation::Copy, .upDirection = UpDirection::PositiveX},
            nullptr, {}, diagnostics));
        QVERIFY(findByCode(diagnostics, "spline.up-along-chain"));
        QVERIFY(findByCode(diagnostics, "spline.aim-across"));
    }

    void appliesPartialStretch() {
        SplinePose pose = createPose(ControlKind::Ik, 1, {{0, 1, 0}}, 0.5);
        pose.squash = 1;
        const SplineFrame tip = solveSpline(createTestRig({.ikCount = 2, .jointCount = 2}), pose).joints.back();
        QVERIFY(tip.position.isApprox(Vector3d(0, 1.5, 0), 1e-6));
        QVERIFY(tip.scale.isApprox(Vector3d(1 / std::sqrt(1.5), 1.5, 1 / std::sqrt(1.5)), 1e-6));
    }

    void slidesOnlyWithStretch() {
        const SplineRig rig = createTestRig({});
        RT_COMPARE_NEAR(solveSpline(rig, {.slide = 1}).joints[4].position.y(), 0.5, 1e-4);
        RT_COMPARE_NEAR(solveSpline(rig, {.stretch = 1, .slide = 1}).joints[4].position.y(), 0.6875, 5e-3);
    }

    void rollsRightHandedBeyond180Degrees() {
        RT_COMPARE_NEAR(sumRoll({.twistDegrees = 700}), 700, 1e-3);
        RT_COMPARE_NEAR(sumRoll({.baseTwistDegrees = 30, .tipTwistDegrees = -200}), -230, 1e-3);
        RT_COMPARE_NEAR(sumRoll(createPose(ControlKind::Ik, 2, {.degrees = {0, 400, 0}})), 400, 1e-3);
        RT_COMPARE_NEAR(sumRoll(createPose(ControlKind::Fk, 3, {.degrees = {0, -270, 0}})), -270, 1e-3);
    }

    void rotatesEndTangentWithEaseOut() {
        const SplinePose pose = createPose(ControlKind::Fk, 4, {.degrees = {0, 0, 30}});
        const auto getTangentX = [&](FkEasing easing) {
            return solveSpline(createTestRig({.easing = easing}), pose).fkCurve.evaluate(1).velocity.normalized().x();
        };
        RT_COMPARE_NEAR(getTangentX(FkEasing::In), 0, 1e-6);
        RT_COMPARE_NEAR(getTangentX(FkEasing::Out), -0.5, 1e-6);
    }

    void propagatesChainedTweakerTransform() {
        const SplinePose pose = createPose(ControlKind::Tweak, 4, {.degrees = {0, 0, 90}});
        const auto solveTip = [&](const SplineOptions& options) {
            return solveSpline(createTestRig(options), pose).joints.back().position;
        };
        QVERIFY(solveTip({.tweakers = Tweakers::Unchained}).isApprox(Vector3d(0, 1, 0), 1e-4));
        QVERIFY(solveTip({.tweakers = Tweakers::Chained}).isApprox(Vector3d(-0.5, 0.5, 0), 1e-4));
        QVERIFY(solveTip({.tweakers = Tweakers::Chained, .flipsControls = true}).isApprox(Vector3d(0.5, 0.5, 0), 1e-4));
    }

    /// The armature is in centimeters, the chain's bones have rotated axes, and one of them has a child "Arm".
    void drivesBonesWithoutScalingChildren() {
        Skeleton skeleton;
        skeleton.add({"Armature"}, {makeRotation({1, 0, 0}, 90), {0, 0, 0}, Vector3f::Constant(0.01F)});
        for (int bone = 0; bone < 4; ++bone) {
            skeleton.add({"Spine" + std::to_string(bone), bone}, {makeRotation({0, 0, 1}, 12), {25, 0, 0}});
        }
        const BoneIndex arm = skeleton.add({"Arm", 3}, {makeRotation({0, 1, 0}, 40), {0, 10, 0}});
        const SplineRig rig = createTestRig({.chain = {"Spine0", "Spine3"}}, &skeleton);
        SplinePose pose = createPose(ControlKind::Ik, 2, {{0.3, 0.2, 0}}, 1);
        pose.squash = 1;
        const SplineSolution solution = solveSpline(rig, pose);
        std::vector<Affine3f> posed = computeSkinTransforms(rig, skeleton, solution);
        QVERIFY(posed[4].translation().isApprox(solution.controls.ik[2].frame.position.cast<float>(), 1e-3F));
        QCOMPARE_GT(posed[3].linear().col(0).norm(), 0.011F);
        QCOMPARE_LT(posed[3].linear().col(1).norm(), 0.0095F);
        QVERIFY((posed[arm].linear() * 100).isUnitary(1e-4F));
        QVERIFY((posed[4].linear() * 100).isUnitary(1e-4F));

        pose.stretch = 0;
        posed = computeSkinTransforms(rig, skeleton, solveSpline(rig, pose));
        for (int bone = 1; bone < 4; ++bone) {
            QVERIFY((posed[bone] * Vector3f(25, 0, 0)).isApprox(posed[bone + 1].translation(), 1e-4F));
        }
    }

    void mergesCoincidentBones() {
        const Skeleton chain = createPointChain({{0, 0, 0}, {0, 1, 0}, {0, 1, 0}, {0, 2, 0}});
        const SplineRig rig = createTestRig({.mergesBones = true}, &chain);
        QCOMPARE(rig.fk.size(), size_t{3});
        const std::vector<Affine3f> posed =
            computeSkinTransforms(rig, chain, solveSpline(rig, createPose(ControlKind::Ik, 2, {{1, 1, 0}}, 1)));
        QVERIFY(posed[2].isApprox(posed[1], 1e-4F));
        QVERIFY(posed[3].translation().isApprox(Vector3f(1, 3, 0), 1e-3F));
    }

    void solvesSingleBoneUBend() {
        const Skeleton chain = createPointChain({{0, 0, 0}, {0, 1, 0}, {0.5, 1, 0}, {0.5, 0, 0}});
        const SplineRig rig = createTestRig({.jointCount = 2}, &chain);
        const SplineSolution perturbed = solveSpline(rig, createPose(ControlKind::Ik, 1, {{0, 1e-4, 0}}));
        QCOMPARE_LT((perturbed.joints.back().position - rig.joints.back().frame.position).norm(), 1e-3);
    }

    void distinguishesDiscontinuityFromFastRotation() {
        Diagnostics diagnostics;
        const SplineRig rig = createTestRig({});
        reportSplineJumps(rig, {.keys = {{0, {}}, {1, {.twistDegrees = 170}}}}, diagnostics);
        QCOMPARE(diagnostics.size(), size_t{0});
        reportSplineJumps(rig, {.keys = {{0, {}}, {30, createPose(ControlKind::Ik, 2, {{0, -0.9, 0}})}}}, diagnostics);
        QVERIFY(findByCode(diagnostics, "spline.jump"));
    }

    void interpolatesKeysWithoutOvershoot() {
        SplineAnimation animation{.keys = {{0, {}}, {10, {.twistDegrees = 100}}, {12, {.twistDegrees = 101}}}};
        QCOMPARE_LT(sampleSplinePose(animation, 1).twistDegrees, 5);
        for (int frame = 1; frame < 48; ++frame) {
            const double twist = sampleSplinePose(animation, frame / 4.0).twistDegrees;
            QCOMPARE_GT(twist, sampleSplinePose(animation, (frame - 1) / 4.0).twistDegrees);
            QCOMPARE_LT(twist, 101);
        }
        QCOMPARE(sampleSplinePose(animation, 99).twistDegrees, 101.0);
        animation.isSmooth = false;
        QCOMPARE(sampleSplinePose(animation, 1).twistDegrees, 10.0);
    }
};

RT_TEST_CLASS(SplineSolverTest);

}  // namespace rigtailor::test

#include "SplineSolverTest.moc"
