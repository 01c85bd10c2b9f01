#include "tests/core/pose/PoseFixture.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/HumanoidVariants.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

float measureDegrees(const Vector3f& a, const Vector3f& b) {
    return measureAngle(computeShortestArc(a, b), Quaternionf::Identity());
}

std::string formatLookAt(PoseFixture& character, float yaw, float pitch, const std::string& extraFields = {}) {
    const Vector3f offset = pose::eulerToQuaternion({-pitch, yaw, 0}) * Vector3f(0, 0, 20);
    return R"({"look_at": {)" + extraFields + R"("target": )" +
           formatJsonPoint(character.getRestJoint("head") + offset) + "}}";
}

std::string formatHandIk(const Vector3f& target, const std::string& extraFields = {}) {
    return R"({"hand_ik": {"left": {)" + extraFields + R"("target": )" + formatJsonPoint(target) + "}}}";
}

float getGazeYaw(PoseFixture& character) {
    return std::copysign(measureDegrees(character.getGaze(), Vector3f::UnitZ()), character.getGaze().x());
}

bool hasRestBoneLengths(PoseFixture& character) {
    const pose::PoseRig& rig = character.rig();
    pose::WorkingPose& pose = character.player->pose();
    for (BoneIndex bone = 0; bone < rig.skeleton().size(); ++bone) {
        const BoneIndex parent = rig.skeleton().bones[bone].parent;
        const BoneIndex from = parent == noBone || bone == character.getBone("hips") ? bone : parent;
        const float length = (pose.getPosition(bone) - pose.getPosition(from)).norm();
        const float restLength = (rig.getRestPosition(bone) - rig.getRestPosition(from)).norm();
        if (!pose.getModelTransform(bone).matrix().allFinite() || std::abs(length - restLength) > 1e-4F * rig.size) {
            return false;
        }
    }
    return true;
}

}  // namespace

class LayersTest : public QObject {
    Q_OBJECT

private slots:
    void aimsHeadAndDistributesRotation() {
        PoseFixture character;
        const Vector3f target(0.5F, 1.3F, 0.7F);
        character.configure(R"({"torso": {"twist": -20}, "look_at": {"target": )" + formatJsonPoint(target) + "}}");
        RT_COMPARE_NEAR(measureDegrees(character.getGaze(), target - character.getJoint("head")), 0, 1);
        character.configure(formatLookAt(character, 60, 0));
        RT_COMPARE_NEAR(character.getJointDegrees("neck"), 15, 0.2);
        RT_COMPARE_NEAR(character.getJointDegrees("head"), 21, 0.2);
    }

    void clampsLookAtAndFadesRearTargets() {
        PoseFixture character;
        RT_COMPARE_NEAR(getGazeYaw(character.configure(formatLookAt(character, 95, 0))), 35, 0.3);
        RT_COMPARE_NEAR(getGazeYaw(character.configure(formatLookAt(character, -150, 0))), 0, 0.01);
        character.configure(formatLookAt(character, 72, 0, R"("behind_falloff": 0, )"));
        RT_COMPARE_NEAR(getGazeYaw(character), 0, 0.01);
        RT_COMPARE_NEAR(getGazeYaw(character.configure(formatLookAt(character, 40, 0, R"("range": 19, )"))), 0, 0.01);
        RT_COMPARE_NEAR(character.configure(formatLookAt(character, 0, 80)).getGaze().y(), std::sqrt(0.5), 1e-3);
    }

    void smoothsIndependentlyOfFrameRate() {
        for (const int rate : {20, 120}) {
            PoseFixture character;
            character.configure("{}").player->overrideLook(
                pose::LookTarget{pose::LookTarget::Kind::Point, character.getRestJoint("head") + Vector3f(14, 0, 14)});
            character.advancePlayback(0.1, rate);
            RT_COMPARE_NEAR(getGazeYaw(character), 45 * (1 - std::exp(-0.8)), 0.1);
        }
    }

    void keepsLookAtContinuousAtExtremeAngles() {
        LabeledRig rig = createAnimatedRig();
        const auto createClip = [&](const char* name, const Vector3f& axis, float degrees) {
            const Track<Quaternionf> rotation{
                {0, 1, 2}, {makeRotation(axis, -degrees), Quaternionf::Identity(), makeRotation(axis, degrees)}};
            return Clip{name, 2, 30, {BoneTracks{.bone = rig.roles.at("head"), .rotation = rotation}}};
        };
        rig.model.clips = {createClip("nod", Vector3f::UnitX(), 130), createClip("shake", Vector3f::UnitY(), 20)};
        PoseFixture character(rig);
        for (const auto& [clip, twist] : {std::pair("nod", "0"), std::pair("shake", "175")}) {
            character.configure(
                std::string(R"({"look_at": {"target": [1, 1.6, 3]}, "torso": {"twist": )") + twist + "}}", clip);
            for (int frame = 0; frame < 118; ++frame) {
                const Quaternionf before = character.getRotation("neck");
                character.advancePlayback(1.0 / 60, 60);
                QVERIFY2(measureAngle(before, character.getRotation("neck")) < 10, clip);
            }
        }
    }

    void reportsMaxAdjustResidual() {
        PoseFixture character;
        character.configure(R"({"foot_ik": {"ground": {"point": [0, 1, 0]}}})");
        RT_COMPARE_NEAR(character.player->feet().results[0].positionError, 0.55, 1e-3);
    }

    void groundsRigWithHipsAtOrigin() {
        PoseFixture character(transformRig(buildFamilyRig(), {.translation = {0, -1, 0}}));
        RT_COMPARE_NEAR(character.configure(R"({"foot_ik": {}})").getJoint("leftFoot").y(), 0.085, 0.02);
    }

    void reportsArmResidualOrStretches() {
        PoseFixture character;
        const float reach = (character.getRestJoint("leftHand") - character.getRestJoint("leftUpperArm")).norm();
        const Vector3f target = character.getRestJoint("leftUpperArm") + Vector3f(0, 0, reach + 0.2F);
        RT_COMPARE_NEAR(character.configure(formatHandIk(target)).player->hands().results[0].positionError, 0.2, 2e-3);
        character.configure(formatHandIk(target, R"("stretch": true, )"));
        RT_COMPARE_NEAR((character.getJoint("leftHand") - target).norm(), 0, 2e-3);
    }

    void gripsEachBuiltInProp() {
        PoseFixture character;
        for (const std::string prop : {"rifle", "bat"}) {
            character.configure(R"({"prop": {"model": ")" + prop +
                                R"("}, "hand_ik": {"right": {"target": [0, 1.25, 0.2], "match_turn": 1}}})");
            pose::WorkingPose& solved = character.player->pose();
            const Affine3f grip = solved.getAnchorTransform(character.player->stack().findNode("grip_left").value());
            RT_COMPARE_NEAR((character.getJoint("leftHand") - grip.translation()).norm(), 0, 1e-3);
            const auto palm = solved.getAnchorTransform(character.rig().getGripFrame(character.getBone("leftHand")));
            RT_COMPARE_NEAR(measureAngle(pose::extractRotation(palm), pose::extractRotation(grip)), 0, 0.2);
        }
    }

    void offsetsSupportHandWithoutGripNode() {
        PoseFixture character;
        character.configure(R"({"hand_ik": {"right": {"target": [0, 1.25, 0.15], "match_turn": 1}}})");
        RT_COMPARE_NEAR((character.getJoint("leftHand") - Vector3f(0, 1.25F, 0.4F)).norm(), 0, 1e-3);
    }

    void plantsFeetOnSeparateSteps() {
        PoseFixture character;
        character.configure(
            R"({"foot_ik": {"ground": {"point": [0.15, 0, 0], "steps": {"rise": 0.2, "heading": 90}}}})");
        RT_COMPARE_NEAR(character.getJoint("leftFoot").y(), character.getRestJoint("leftFoot").y(), 1e-3);
        RT_COMPARE_NEAR(character.getJoint("rightFoot").y(), character.getRestJoint("rightFoot").y() - 0.2, 1e-3);
        QCOMPARE_GT(character.getJoint("leftLowerLeg").z(), character.getRestJoint("leftLowerLeg").z() + 0.1F);
    }

    void followsSlopeBeyondMaxAdjustWithRootMotion() {
        PoseFixture character;
        const std::string settings = R"({"root_motion": {"clips": ["stride"]},
            "foot_ik": {"smoothing": 100, "ground": {"normal": [0, 1, -0.5]}}})";
        character.configure(settings, "stride").advancePlayback(2);
        RT_COMPARE_NEAR(character.getJoint("leftFoot").y() - character.getJoint("leftFoot").z() / 2,
                        character.getRestJoint("leftFoot").y(), 0.02);
        QCOMPARE_GT(character.getJoint("hips").y(), 2.8F);
    }

    void solvesFootParentedToRoot() {
        PoseFixture character(buildHumanoid({"> Root~origin > Hips@hips > Spine@spine > Head@head\n"
                                             "Spine > %Arm@upperArm > %Elbow@lowerArm > %Hand@hand\n"
                                             "Hips > %Thigh@upperLeg > %Shin@lowerLeg\nRoot > %Foot@foot"}));
        character.configure(R"({"foot_ik": {"ground": {"normal": [0.5, 1, 0]}}})");
        for (const std::string side : {"left", "right"}) {
            const Vector3f ankle = character.getJoint(side + "Foot");
            const Vector3f restAnkle = character.getRestJoint(side + "Foot");
            RT_COMPARE_NEAR(ankle.dot(Vector3f(0.5F, 1, 0).normalized()), restAnkle.y(), 1e-3);
            RT_COMPARE_NEAR((ankle - character.getJoint(side + "LowerLeg")).norm(),
                            (restAnkle - character.getRestJoint(side + "LowerLeg")).norm(), 1e-4);
        }
    }

    void preservesLengthsAndReachesTarget() {
        QVERIFY(rc::check([] {
            const auto pickInt = [](int min, int max) {
                return static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(min, max + 1)));
            };
            const float scale = std::pow(10.0F, pickInt(-2, 1));
            const Transform placement{makeRotation(Vector3f::UnitY(), 90 * pickInt(0, 3)), Vector3f::Zero(),
                                      scale * Vector3f(pickInt(0, 3) == 0 ? -1 : 1, 1, 1)};
            const LabeledRig family = buildFamilyRig(*rc::gen::elementOf(getHumanoidFamilies()));
            PoseFixture character(
                transformRig(randomizeBoneAxes(family, static_cast<unsigned>(pickInt(0, 99))), placement));
            const auto pickPoint = [&] { return Vector3f(pickInt(-1, 1), pickInt(-1, 1), pickInt(-1, 1)); };
            const Vector3f shoulder = character.getRestJoint("leftUpperArm");
            const Vector3f offset = 0.25F * scale * pickPoint();
            character.configure(formatHandIk(shoulder + offset, R"("pole": )" + formatJsonPoint(pickPoint()) + ", "));
            RC_ASSERT(hasRestBoneLengths(character));
            RC_ASSERT(offset.isZero() || (character.getJoint("leftHand") - shoulder - offset).norm() < 2e-3F * scale);
            character.configure(R"({"torso": {"twist": 170, "lean": -90}, "prop": {}, "hand_ik": {"right": {}},
                            "foot_ik": {"ground": {"normal": [1, 1, 1]}}, "look_at": {"target": )" +
                                formatJsonPoint(character.getRestJoint("head") + scale * pickPoint()) + "}}");
            RC_ASSERT(std::ranges::all_of(character.player->pose().getModelTransforms(),
                                          [](const Affine3f& each) { return each.matrix().allFinite(); }));
        }));
    }

    void handlesZeroLengthBones() {
        LabeledRig degenerate = buildFamilyRig();
        for (const char* role : {"leftLowerArm", "leftHand", "leftLowerLeg", "neck", "head"}) {
            degenerate.model.skeleton.bindPose[degenerate.roles.at(role)].translation.setZero();
        }
        PoseFixture character(degenerate);
        character.configure(R"({"hand_ik": {"left": {"target": [1, 1, 1], "stretch": true}},
            "look_at": {"target": "head"}, "foot_ik": {"ground": {"normal": [-0.5, 1, 0]}}})");
        QVERIFY(hasRestBoneLengths(character));
    }

    void keepsElbowContinuousAtReachLimit() {
        PoseFixture character;
        std::optional<Quaternionf> previous;
        for (int step = 0; step <= 400; ++step) {
            const float fraction = static_cast<float>(step) / 400;
            const Vector3f offset = pose::yawPitchToQuaternion(1.6F - 2.4F * fraction, 0.5F * fraction) *
                                    Vector3f(0, 0, 0.5F + 0.25F * std::cos(9 * fraction));
            character.configure(formatHandIk(character.getRestJoint("leftUpperArm") + offset));
            const Quaternionf rotation = character.getRotation("leftUpperArm");
            QVERIFY2(measureAngle(rotation, previous.value_or(rotation)) < 12, qPrintable(QString::number(step)));
            previous = rotation;
        }
    }
};

RT_TEST_CLASS(LayersTest);

}  // namespace rigtailor::test

#include "LayersTest.moc"
