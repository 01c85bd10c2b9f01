#include "core/retarget/Placement.h"
#include "core/retarget/Report.h"
#include "tests/core/retarget/SampleRigs.h"

namespace rigtailor::test {
namespace {

using namespace animation;
using namespace humanoid;
using namespace retarget;

ClipEvaluation evaluateWithMap(const HumanoidMap& map) {
    const Retargeter retargeter(getTallRig(), unwrap(prepareRig(getStockyRig()->model, map)));
    return unwrap(retargetClip(retargeter, getSampleClip("throw"), {.plantsFeet = true, .framesPerSecond = 5}))
        .evaluation;
}

RootMotion measureMotion(const Clip& clip) {
    const RetargetRig& rig = *getTallRig();
    return unwrap(measureRootMotion(rig.skeleton(), clip, rig.map[Role::Hips], rig.rest.pose, rig.rest.frame.forward));
}

Release findClipRelease(const Clip& clip) {
    return findRelease(getTallRig()->skeleton(), clip, measureMotion(clip).times, getTallRig()->map[Role::RightHand]);
}

Clip createSpinClip(const Vector3f& axis, float degrees) {
    Clip clip{"spin", 1};
    Track<Quaternionf>& track = clip.bones.emplace_back(BoneTracks{0}).rotation;
    for (int key = 0; key <= 10; ++key) {
        track.times.push_back(static_cast<float>(key) / 10);
        track.values.push_back(makeRotation(axis, degrees * track.times.back()));
    }
    return clip;
}

}  // namespace

class EvaluationTest : public QObject {
    Q_OBJECT
private slots:
    void flagsWrongBoneInRequiredRole() {
        const HumanoidMap& correct = getStockyRig()->map;
        QCOMPARE(evaluateWithMap(correct).rating, Rating::Pass);
        QCOMPARE(evaluateWithMap(correct.swapSides()).rating, Rating::Fail);
        std::string passed;
        for (const Role role : {Role::Head, Role::LeftUpperArm, Role::LeftLowerArm, Role::LeftHand, Role::LeftUpperLeg,
                                Role::LeftLowerLeg, Role::LeftFoot}) {
            for (BoneIndex bone = 0; bone < getStockyRig()->skeleton().size(); ++bone) {
                HumanoidMap map = correct;
                if (const auto previousRole = correct.findRole(bone)) {
                    map[*previousRole] = isRequired(*previousRole, MapProfile::Vrm) ? correct[role] : noBone;
                }
                map[role] = bone;
                if (map != correct && evaluateWithMap(map).rating == Rating::Pass) {
                    passed += getRoleName(role) + "=" + getStockyRig()->skeleton().bones[bone].name + " ";
                }
            }
        }
        RT_COMPARE_TEXT(passed, "");
    }

    void flagsSwappedFingers() {
        HumanoidMap map = getStockyRig()->map;
        for (int joint = 0; joint < jointsPerFinger; ++joint) {
            std::swap(map[getFingerRole(Side::Left, Finger::Index, joint)],
                      map[getFingerRole(Side::Left, Finger::Little, joint)]);
        }
        QCOMPARE(evaluateWithMap(map).rating, Rating::Warning);
    }

    void reportsWorstFrameAndBone() {
        const RetargetRig& rig = *getTallRig();
        const Clip raised = createRotationClip(rig.map[Role::LeftUpperArm], makeRotation(Vector3f::UnitZ(), 20));
        const ClipEvaluation evaluation = unwrap(compareClips(rig, {"<still>", 1}, rig, raised));
        QCOMPARE(evaluation.rating, Rating::Warning);
        RT_COMPARE_NEAR(evaluation.findCurve(Metric::LimbAngle, Role::LeftUpperArm)->series.mean, 10, 0.05);
        QCOMPARE(evaluation.diagnostics.front().frame, 30);
        QCOMPARE(evaluation.diagnostics.front().bone, rig.map[Role::LeftUpperArm]);
        QCOMPARE(unwrap(compareClips(rig, {"", 1}, rig, raised, {.limbLimitDegrees = 3})).rating, Rating::Fail);
        const std::string page = renderReportPage({"<a>", "b", {}, {evaluation}});
        QVERIFY(contains(page, "&#60;still&#62;") && contains(page, "<svg") && !contains(page, "<still>"));
        RT_COMPARE_TEXT(formatWorstMean(evaluation, Metric::FootSlide), "0.0 (0.0)");
    }

    void reportsHandTwistAsRoll() {
        const RetargetRig& rig = *getTallRig();
        const Clip rolled = createRotationClip(rig.map[Role::LeftHand], makeRotation(Vector3f::UnitX(), 90));
        const ClipEvaluation evaluation = unwrap(compareClips(rig, {"", 1}, rig, rolled));
        QCOMPARE(evaluation.diagnostics.size(), size_t{1});
        RT_COMPARE_TEXT(evaluation.diagnostics.front().diagnostic.code, "retarget.roll");
    }

    void flagsMissingRootMotionOrHeadRotation() {
        const RetargetRig& rig = *getTallRig();
        const Clip& stroll = getSampleClip("stroll");
        const Clip inPlace = unwrap(retargetClip({getTallRig(), getTallRig()}, stroll, {.isInPlace = true})).clip;
        const Clip nod = createRotationClip(rig.map[Role::Head], makeRotation(Vector3f::UnitX(), 60));
        for (const auto& [source, result, code] :
             {std::tuple(stroll, inPlace, "retarget.travel"), {nod, Clip{"", 1}, "retarget.trunk"}}) {
            const ClipEvaluation evaluation = unwrap(compareClips(rig, source, rig, result));
            QCOMPARE(evaluation.rating, Rating::Warning);
            RT_COMPARE_TEXT(evaluation.diagnostics.front().diagnostic.code, code);
        }
    }

    void reportsHeadBelowGround() {
        const RetargetRig& rig = *getTallRig();
        Model big = *getStockyRig()->model;
        for (Pose* pose : {&big.skeleton.bindPose, &big.skeleton.nodePose}) {
            (*pose)[getStockyRig()->map[Role::Head]].translation.y() += 0.5F;
        }
        const Clip bow = createRotationClip(rig.map[Role::Hips], makeRotation(Vector3f::UnitX(), 170));
        const ClipEvaluation evaluation =
            unwrap(retargetClip(Retargeter(getTallRig(), createRig(big, getStockyRig()->map)), bow)).evaluation;
        QCOMPARE_LT(evaluation.findCurve(Metric::Floor, Role::Head)->series.minimum, -0.5F);
        QCOMPARE(std::ranges::count(evaluation.diagnostics, Role::Head, &RetargetDiagnostic::role), 1);
    }

    void extractsOnlyYawAsRootRotation() {
        RT_COMPARE_NEAR(measureMotion(createSpinClip(Vector3f::UnitY(), 450)).computeYawDegrees(), 450, 0.1);
        RT_COMPARE_NEAR(measureMotion(createSpinClip(Vector3f::UnitX(), 360)).computeYawDegrees(), 0, 0.1);
        RT_COMPARE_NEAR(measureMotion(createSpinClip(Vector3f::UnitZ(), 360)).computeYawDegrees(), 0, 0.1);
    }

    void removesAndReappliesRootMotion() {
        const Clip& clip = getSampleClip("stroll");
        const RootMotion motion = measureMotion(clip);
        const Clip inPlace = removeRootMotion(getTallRig()->skeleton(), clip, motion);
        RT_COMPARE_NEAR(measureMotion(inPlace).computeDistance(), 0, 1e-4);
        const Clip restored = transformClip(getTallRig()->skeleton(), inPlace, motion.times,
                                            [&](float time) { return motion.sample(time).toMatrix(); });
        RT_COMPARE_NEAR(measureJointError(*getTallRig(), clip, *getTallRig(), restored), 0, 1e-4);
        const float third = clip.duration / 3;
        RT_COMPARE_NEAR(motion.computeDelta(2 * third, third).translation().norm(), motion.computeDistance() * 2 / 3,
                        0.01);
    }

    void alignsReleaseWithAimAndTime() {
        const Clip& clip = getSampleClip("throw");
        const MotionInput input = createMotionInput(*getTallRig());
        const Skeleton& skeleton = getTallRig()->skeleton();
        const ClipMotion motion = unwrap(measureClipMotion(skeleton, clip, input));
        const PlacementGoal goal{input.headHeight / 2, Vector3f(1, 0, 2), Vector3f(-3, 1, 1),
                                 findClipRelease(clip).seconds + 0.5F};
        const Clip aligned = unwrap(placeClip(skeleton, clip, unwrap(solvePlacement(input, motion, goal))));
        const Release release = findClipRelease(aligned);
        RT_COMPARE_NEAR(release.seconds, *goal.releaseSeconds, 1e-4);
        RT_COMPARE_NEAR(release.position.y(), findClipRelease(clip).position.y() / 2, 1e-3);
        RT_COMPARE_NEAR(computeSignedAngle({0, 1, 0}, release.direction, *goal.aim - release.position), 0, 1e-3);
        QVERIFY(measureMotion(aligned).poses.back().position.isApprox(*goal.endPosition, 1e-4F));
        RT_COMPARE_TEXT(getErrorCode(solvePlacement(input, motion, {.aim = Vector3f::Zero()})), "motion.cannot-aim");
    }
};

RT_TEST_CLASS(EvaluationTest);

}  // namespace rigtailor::test

#include "EvaluationTest.moc"
