#include "tests/core/pose/PoseFixture.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

class PlaybackTest : public QObject {
    Q_OBJECT

    static Vector3f getHipOffset(PoseFixture& character) {
        return character.getJoint("hips") - character.getRestJoint("hips");
    }

private slots:
    void accumulatesRootMotionOfListedClips() {
        PoseFixture character;
        character.configure("{}", "stride").advancePlayback(0.5);
        RT_COMPARE_NEAR(getHipOffset(character).norm(), 0, 1e-4);
        character.configure(R"({"root_motion": {"clips": ["stride"]}})", "stride").advancePlayback(2.5);
        RT_COMPARE_NEAR(getHipOffset(character).z(), 5, 1e-3);
        character.player->seek(1.25);
        character.player->solve(0);
        RT_COMPARE_NEAR(getHipOffset(character).z(), 2.5, 1e-3);
    }

    void accumulatesRootYawAcrossLoops() {
        PoseFixture character;
        character.configure(R"({"root_motion": {"clips": ["veer"], "turn": true}})", "veer").advancePlayback(2);
        RT_COMPARE_NEAR((getHipOffset(character) - Vector3f(1, 0, 1)).norm(), 0, 0.03);
        character.configure(R"({"root_motion": {"clips": ["veer"]}})", "veer").advancePlayback(2);
        RT_COMPARE_NEAR((getHipOffset(character) - Vector3f(0, 0, 2)).norm(), 0, 1e-3);
    }

    void blendsRootMotionByWeight() {
        PoseFixture character;
        const char* json = R"({"root_motion": {"clips": ["stride", "veer"]},
            "blend": {"clip": "veer", "weight": 0.25}})";
        character.configure(json, "stride").advancePlayback(1);
        RT_COMPARE_NEAR(getHipOffset(character).z(), 1.75, 1e-3);
    }

    void blendsMontageWithinMask() {
        PoseFixture character;
        character.configure(R"({"montages": [{"clip": "bend", "start": 0.5, "mask": "upper", "blend_in": 0.2}]})")
            .advancePlayback(0.6);
        RT_COMPARE_NEAR(character.getJointDegrees("leftLowerArm"), 45, 0.1);
        RT_COMPARE_NEAR(character.getJointDegrees("leftLowerLeg"), 0, 0.1);
        character.player->stop(0.4);
        QVERIFY(character.player->findActiveMontage() == nullptr);
        character.advancePlayback(0.2);
        RT_COMPARE_NEAR(character.getJointDegrees("leftLowerArm"), 22.5, 0.1);
    }

    void firesNotifiesOnceAtAnyFrameRate() {
        for (const int rate : {1, 7, 120}) {
            PoseFixture character;
            character.configure(R"({"montages": [{"clip": "bend", "start": 0.25, "speed": 2, "notifies":
                            [{"at": 1, "name": "c"}, {"at": 0, "name": "a"}, {"at": 0.5, "name": "b"}]}]})");
            RT_COMPARE_TEXT(character.advancePlayback(3, rate), "abc");
        }
    }

    void dropsNotifiesOfInterruptedMontage() {
        for (const std::string isInterruptible : {"true", "false"}) {
            PoseFixture character;
            character.configure(
                R"({"montages": [{"clip": "veer", "start": 0.5, "notifies": [{"at": 0, "name": "second"}]},
                {"clip": "bend", "start": 0, "notifies": [{"at": 0.6, "name": "first"}], "interruptible": )" +
                isInterruptible + "}]}");
            RT_COMPARE_TEXT(character.advancePlayback(2), isInterruptible == "true" ? "second" : "first");
        }
    }

    void keepsMontageRootMotion() {
        PoseFixture character;
        character.configure(R"({"montages": [{"clip": "stride", "start": 0.11, "root_motion": true,
            "blend_in": 0, "blend_out": 0}]})");
        character.advancePlayback(2);
        RT_COMPARE_NEAR(getHipOffset(character).z(), 2, 1e-3);
    }

    void keepsOnDemandRootMotionAfterSeek() {
        PoseFixture character;
        character.configure(
            R"({"montages": [{"clip": "stride", "root_motion": true, "blend_in": 0, "blend_out": 0}]})");
        character.player->play(character.player->stack().montages.front());
        character.advancePlayback(0.5);
        character.player->seek(0);
        character.advancePlayback(1);
        RT_COMPARE_NEAR(getHipOffset(character).z(), 2, 1e-3);
    }

    void releasesOnlySupportHand() {
        PoseFixture character;
        character.configure(R"({"prop": {}, "hand_ik": {"right": {"target": [0, 1.25, 0.2]}},
                        "montages": [{"clip": "bend", "start": 0, "speed": 0.5, "release_hands": true}]})");
        character.advancePlayback(1.5);
        RT_COMPARE_NEAR(character.getJointDegrees("leftUpperArm"), 0, 0.1);
        RT_COMPARE_NEAR((character.getJoint("rightHand") - Vector3f(0, 1.25F, 0.2F)).norm(), 0, 1e-3);
    }

    void playsOnDemandMontageWhilePaused() {
        PoseFixture character;
        character.configure(R"({"montages": [{"clip": "bend"}]})");
        QVERIFY(character.player->play(character.player->stack().montages.front()));
        character.player->advance(0, 0.5);
        character.player->seek(3);
        character.player->solve(0);
        RT_COMPARE_NEAR(character.getJointDegrees("leftLowerLeg"), 90, 0.1);
        character.player->advance(0, 0.5);
        QVERIFY(!character.player->hasMontageOnDemand());
    }
};

RT_TEST_CLASS(PlaybackTest);

}  // namespace rigtailor::test

#include "PlaybackTest.moc"
