#include "core/base/TextEncoding.h"
#include "core/formats/vrd/Vrd.h"
#include "tests/core/game/GameFixture.h"

#include <QRandomGenerator>
#include <QtMath>

namespace rigtailor::test {

using namespace source;
using namespace studio;

class GameFrameTest : public QObject {
    Q_OBJECT

    static constexpr const char* hairVrd = "// Follows the neck.\n"
                                           "<helper> Hair Bip01_Head1 Bip01_Spine4 Bip01_Neck1\n"
                                           "<basepos> 1 2 3\n"
                                           "<trigger> 90 0 0 0  0 0 0  0 0 0\n"
                                           "<trigger> 90 90 0 0  0 0 40  4 0 0\n";

private slots:
    void preservesProportionsOnlyWithTrick() {
        const GameFixture fixture(createGroundedProject(0.6));
        const GameModel& model = fixture.model;
        const StudioPose& frame = fixture.clips.walk.frames[5];
        const StudioPose stretched = computeGamePose(model.rig, frame);
        const StudioPose corrected = computeGamePose(buildGeneratedRig(model, {}), frame);
        for (size_t bone = 1; bone < corrected.size(); ++bone) {
            const Vector3d bindOffset = model.rig.bones[bone].parentFromBone.translation();
            const BoneIndex stockBone = model.rig.referenceBones[bone];
            QVERIFY(corrected[bone].translation().isApprox(bindOffset, 1e-6));
            QVERIFY(stretched[bone].translation().isApprox(
                stockBone == noBone ? bindOffset : Vector3d(frame[stockBone].translation())));
        }
    }

    void interpolatesAnkleByLockWeight() {
        const GameFixture fixture(createGroundedProject(0.9));
        const StudioPose& frame = fixture.clips.crouch.frames[7];
        const Vector3d stock = fixture.getJoint(fixture.model.rig, frame, "L_Foot");
        const auto computeAnkle = [&](double weight) {
            return fixture.getJoint(buildGeneratedRig(fixture.model, {.footLocks = LockWeights{weight}}), frame,
                                    "L_Foot");
        };
        QCOMPARE_GT((computeAnkle(0) - stock).norm(), 0.5);
        RT_COMPARE_NEAR((computeAnkle(1) - stock).norm(), 0, 1e-3);
        RT_COMPARE_NEAR((computeAnkle(0.25) - (0.75 * computeAnkle(0) + 0.25 * stock)).norm(), 0, 1e-3);
    }

    void inheritsLocksByChainIndex() {
        QcProject project;
        project.chains = "$ikchain a ValveBiped.Bip01_R_Foot\n$ikchain b ValveBiped.Bip01_L_Foot\n"
                         "$ikchain c ValveBiped.Bip01_R_Hand\n";
        const GameFixture misordered(project);
        QCOMPARE(misordered.model.rig.locks.size(), 1U);
        QCOMPARE(misordered.model.rig.locks[0].chain.joints[2], getCoreBone(misordered.model.rig.bones, "R_Hand"));

        project.chains += "$ikautoplaylock B 0.5 0.2\n";
        const GameFixture explicitLock(project);
        QCOMPARE(explicitLock.model.rig.locks.size(), 2U);
        QCOMPARE_EQ(getCurrentTuning(explicitLock.model).footLocks, LockWeights({0.5, 0.2}));
        QVERIFY(GameFixture({.includedModel = "survivors/anim_teenangst.mdl"}).model.rig.locks.empty());
    }

    void mergesExplicitAndInheritedLocks() {
        const GameFixture fixture(
            {.chains = std::string(chainLines) + "$ikautoplaylock rhand 0 1\n$ikautoplaylock lfoot 0.3 0.2\n"});
        const auto findWeights = [&](const GameRig& rig, std::string_view endBone) {
            const auto lock = std::ranges::find(rig.locks, getCoreBone(rig.bones, endBone),
                                                [](const IkLock& candidate) { return candidate.chain.joints[2]; });
            return lock == rig.locks.end() ? std::nullopt : std::optional(lock->weights);
        };
        QCOMPARE(fixture.model.rig.locks.size(), 3U);
        QCOMPARE_EQ(findWeights(fixture.model.rig, "R_Hand"), LockWeights({0, 1}));
        QCOMPARE_EQ(findWeights(fixture.model.rig, "L_Foot"), LockWeights({0.3, 0.2}));
        QCOMPARE_EQ(findWeights(fixture.model.rig, "R_Foot"), LockWeights({1, 0.1}));

        const GameRig tuned = buildGeneratedRig(fixture.model, {.footLocks = LockWeights{0.5, 0.4}});
        QCOMPARE(tuned.locks.size(), 3U);
        QCOMPARE_EQ(findWeights(tuned, "R_Hand"), LockWeights({0, 1}));
        QCOMPARE_EQ(findWeights(tuned, "R_Foot"), LockWeights({0.5, 0.4}));
    }

    void inheritsAZeroKneeDirection() {
        std::string chains(chainLines);
        chains.erase(chains.rfind(" knee")).append("\n");
        QCOMPARE_EQ(GameFixture({.chains = chains}).model.chains.at(3).knee, Vector3d(0.707, -0.707, 0));
    }

    void solvesLockWithOffAxisKnee() {
        QcProject project = createGroundedProject(0.9);
        project.bones[getCoreBone(project.bones, "L_Calf")].parentFromBone.translation() += Vector3d(0, 0.2, 0.8);
        const GameFixture fixture(project);
        const StudioPose& frame = fixture.clips.crouch.frames[7];
        const GameRig rig = buildGeneratedRig(fixture.model, {});
        const Vector3d stockAnkle = fixture.getJoint(fixture.model.rig, frame, "L_Foot");
        RT_COMPARE_NEAR((fixture.getJoint(rig, frame, "L_Foot") - stockAnkle).norm(), 0, 1e-3);
        const BoneIndex calf = getCoreBone(rig.bones, "L_Calf");
        const double thighLength = rig.bones[calf].parentFromBone.translation().norm();
        QVERIFY(computeGamePose(rig, frame)[calf].translation().isApprox(Vector3d(thighLength, 0, 0), 1e-6));
    }

    void ignoresZeroToleranceTrigger() {
        const GameFixture fixture({.sequences = "$proceduralbones hair.vrd\n"},
                                  {{"hair.vrd", std::string(hairVrd) + "<trigger> 0 0 0 0  0 0 0  50 0 0\n"}});
        const GameRig& rig = fixture.model.rig;
        QCOMPARE(rig.helpers.at(0).triggers.size(), 3U);
        StudioPose frame = fixture.clips.idle.frames[0];
        frame[findBipedBone(fixture.model.reference.skeleton, "Neck1")].linear().setIdentity();
        const Isometry3d hair = computeGamePose(rig, frame)[*findBone(rig.bones, "Hair")];
        QVERIFY(hair.translation().isApprox(Vector3d(1, 2, 3), 1e-6));
    }

    void preservesLimbLengthsInLockSolver() {
        QRandomGenerator random(6);
        const auto drawCoordinate = [&] { return random.bounded(-2, 3) * 1.5; };
        const auto drawVector = [&] { return Vector3d::NullaryExpr(drawCoordinate).eval(); };
        for (int trial = 0; trial < 2000; ++trial) {
            StudioSkeleton bones;
            for (BoneIndex bone = 0; bone < 3; ++bone) {
                bones.push_back({"link", bone - 1, Isometry3d(eulerToRotation(drawVector()))});
                bones.back().parentFromBone.translation().x() = std::abs(drawVector().x());
            }
            StudioPose pose = computeUprightBindPose(bones, Matrix3d::Identity());
            const ChainSnapshot before{Isometry3d(Eigen::Translation3d(drawVector())), drawVector(), drawVector()};
            solveLock(bones, pose, {{{0, 1, 2}, drawVector()}, {}}, before);
            for (size_t bone = 0; bone < 3; ++bone) {
                QVERIFY(pose[bone].linear().isUnitary(1e-6));
                RT_COMPARE_NEAR((pose[bone].translation() - bones[bone].parentFromBone.translation()).norm(), 0, 1e-9);
            }
        }
    }

    void blendsProceduralBoneTriggers() {
        const GameFixture fixture({.sequences = "$proceduralbones hair.vrd\n"}, {{"hair.vrd", hairVrd}});
        const GameRig& rig = fixture.model.rig;
        const auto poseHair = [&](double degrees) {
            StudioPose frame = fixture.clips.idle.frames[0];
            frame[findBipedBone(fixture.model.reference.skeleton, "Neck1")].linear() =
                eulerToRotation({qDegreesToRadians(degrees), 0, 0});
            return computeGamePose(rig, frame)[*findBone(rig.bones, "Hair")];
        };
        QVERIFY(poseHair(45).translation().isApprox(Vector3d(3, 2, 3)));
        RT_COMPARE_NEAR(qRadiansToDegrees(rotationToEuler(poseHair(45).linear()).z()), 20, 1e-6);
        QVERIFY(poseHair(-120).translation().isApprox(Vector3d(1, 2, 3)));
    }

    void readsUtf16CrlfVrd() {
        std::string crlfText;
        for (const char byte : std::string_view(hairVrd)) {
            crlfText += byte == '\n' ? "\r\n\r\n" : std::string(1, byte);
        }
        const auto helpers =
            unwrap(vrd::parseVrd(encodeText(crlfText, {TextEncoding::Units::Utf16LittleEndian, true}), {}));
        QCOMPARE(helpers.at(0).triggers.size(), 2U);
        RT_COMPARE_TEXT(helpers[0].control, "Bip01_Neck1");
        QVERIFY(helpers[0].triggers[1].position.isApprox(Vector3d(5, 2, 3)));
    }

    void skipsMalformedVrdAndReportsLine() {
        const GameFixture fixture({.sequences = "$proceduralbones hair.vrd\n"},
                                  {{"hair.vrd", std::string(hairVrd) + "<trigger> 90 1,5\n"}});
        QCOMPARE(findByCode(fixture.diagnostics, "vrd.bad-line")->location.line, 6);
        RT_COMPARE_TEXT(fixture.model.unsimulated.back(), "the helper bones");
    }

    void generatesRagdollInBindPose() {
        const GameFixture fixture(createGroundedProject(0.6));
        QVERIFY(!computeRagdollPose(fixture.model.rig));
        const StudioPose ragdoll = computeRagdollPose(buildGeneratedRig(fixture.model, {})).value();
        const StudioPose bind = computeUprightBindPose(fixture.model.rig.bones, fixture.model.rig.rootRotation);
        for (size_t bone = 0; bone < bind.size(); ++bone) {
            QVERIFY(ragdoll[bone].isApprox(bind[bone], 1e-6));
        }
    }

    void readsFirstHitboxSetAndEyePosition() {
        const GameFixture fixture({.sequences = "$eyeposition 0 0 61\n$hboxset a\n$hbox 1 hair -1 -2 -3 1 2 3\n"
                                                "$hboxset b\n$hbox 1 hair -9 -9 -9 9 9 9\n"});
        QCOMPARE(fixture.model.hitboxes.size(), 1U);
        QCOMPARE_EQ(fixture.model.hitboxes[0].boxInBone.max(), Vector3d(1, 2, 3));
        QCOMPARE(fixture.model.eyeHeight.value(), 61.0);
    }

    void keepsStockSkeletonsGroundedInBuiltInClips() {
        for (const StockSet& set : getStockSets()) {
            const StudioSkeleton bones = loadStockSkeleton(set);
            const StockClips clips = builtin::createBuiltInClips(bones);
            for (const StudioClip* clip : clips.listClips()) {
                const auto offset =
                    measureGroundOffset(createBaseRig(bones, bones, QcState().getRootRotation()), clip->frames);
                QCOMPARE(offset.has_value(), set.id != "gmod_c_arms");
                const double extreme = offset.value_or(GroundOffset()).getExtremeOffset();
                QVERIFY2(std::abs(extreme) < 0.1, std::format("{} {} {}", set.id, clip->name, extreme).c_str());
                for (size_t frame = 1; frame < clip->frames.size(); ++frame) {
                    for (size_t bone = 0; bone < bones.size(); ++bone) {
                        const Matrix3d step =
                            clip->frames[frame][bone].linear() * clip->frames[frame - 1][bone].linear().transpose();
                        QCOMPARE_LT(qRadiansToDegrees(Eigen::AngleAxisd(step).angle()), 25);
                    }
                }
            }
        }
    }

    void appliesHeightOffsetToUnlockedFeet() {
        QcProject project = createGroundedProject(0.6);
        project.chains.clear();
        const GameFixture fixture(project);
        const auto measureOffset = [&](double height) {
            return measureGroundOffset(buildGeneratedRig(fixture.model, {height}), fixture.clips.walk.frames)->min;
        };
        RT_COMPARE_NEAR(measureOffset(2) - measureOffset(0), 2, 1e-9);
        QCOMPARE(buildGeneratedRig(fixture.model, {.footLocks = LockWeights()}).locks.size(), 2U);
    }

    void minimizesGroundOffsetAndKeepsFixedValues() {
        QcProject project = createGroundedProject(0.6);
        project.chains += "$ikautoplaylock rfoot 0.2 0.3\n$ikautoplaylock lfoot 0.2 0.3\n";
        const GameFixture fixture(project);
        const auto measureCrouch = [&](const TrickTuning& tuning) {
            return std::abs(measureGroundOffset(buildGeneratedRig(fixture.model, tuning), fixture.clips.crouch.frames)
                                ->getExtremeOffset());
        };
        const TrickTuning best = suggestTuning(fixture.model, fixture.clips);
        QCOMPARE_GT(measureCrouch({}), 2);
        QCOMPARE_LT(measureCrouch(best), 0.5);
        QCOMPARE(best.footLocks->rotation, 0.3);
        const TrickTuning unlocked = suggestTuning(fixture.model, fixture.clips, {.footLocks = LockWeights{0}});
        QCOMPARE(unlocked.footLocks->position, 0.0);
        QCOMPARE_GT(*unlocked.heightOffset, 0.5);
    }

    void findsBestTuningWithoutFixedLock() {
        QcProject project = createGroundedProject(1.1);
        project.bones.front().parentFromBone.translation().z() -= 0.8;
        const GameFixture fixture(project);
        const auto measureMaxError = [&](const TrickTuning& fixed) {
            const GameMetrics metrics =
                measureRig(buildGeneratedRig(fixture.model, suggestTuning(fixture.model, fixture.clips, fixed)),
                           fixture.model.reference.skeleton, fixture.clips);
            return std::max({std::abs(metrics.standing->getExtremeOffset()),
                             std::abs(metrics.walking->getExtremeOffset()),
                             std::abs(metrics.crouching->getExtremeOffset())});
        };
        for (const double weight : {0.0, 0.5, 0.8, 1.0}) {
            QCOMPARE_LT(measureMaxError({}), measureMaxError({.footLocks = LockWeights{weight}}) + 0.06);
        }
    }
};

RT_TEST_CLASS(GameFrameTest);

}  // namespace rigtailor::test

#include "GameFrameTest.moc"
