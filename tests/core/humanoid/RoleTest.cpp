#include "core/humanoid/HumanoidMap.h"
#include "core/humanoid/matching/NameFeatures.h"
#include "tests/support/Test.h"

namespace rigtailor::test {

using namespace humanoid;

class RoleTest : public QObject {
    Q_OBJECT
private slots:
    void roundTripsNamesAndMirrorRoles() {
        QCOMPARE(getAllRoles().back(), Role::RightLittleDistal);
        for (const Role role : getAllRoles()) {
            QCOMPARE(parseRole(getRoleName(role)), role);
            QCOMPARE(getMirrorRole(getMirrorRole(role)), role);
            QCOMPARE(getSide(getMirrorRole(role)), getOppositeSide(getSide(role)));
            QVERIFY(role == Role::Hips || (getParentRole(role) < role && isAncestorRole(Role::Hips, role)));
        }
        QVERIFY(!parseRole("leftTentacle"));
        RT_COMPARE_TEXT(getRoleName(Role::RightRingIntermediate), "rightRingIntermediate");
        RT_COMPARE_TEXT(getRoleLabel(Role::LeftUpperArm), "Left upper arm");
    }

    void matchesVrmHierarchy() {
        QCOMPARE(getParentRole(Role::RightShoulder), Role::UpperChest);
        QCOMPARE(getParentRole(Role::RightUpperLeg), Role::Hips);
        QCOMPARE(getParentRole(Role::RightEye), Role::Head);
        QCOMPARE(getParentRole(Role::RightRingProximal), Role::RightHand);
        QCOMPARE(getParentRole(Role::LeftThumbDistal), Role::LeftThumbProximal);
        QVERIFY(!isAncestorRole(Role::LeftHand, Role::RightThumbDistal));
    }

    void countsRequiredRolesPerProfile() {
        QCOMPARE(HumanoidMap().findMissingRoles(MapProfile::Vrm).size(), 15U);
        QCOMPARE(HumanoidMap().findMissingRoles(*parseProfile("Strict")).size(), 16U);
        QVERIFY(!parseProfile("unity"));
    }

    void parsesPartAndSideFromName() {
        const std::vector<std::tuple<const char*, BodyPart, Side>> names{
            {"mixamorig7:LeftForeArm", BodyPart::LowerArm, Side::Left},
            {"mixamorig_RightUpLeg", BodyPart::UpperLeg, Side::Right},
            {"mixamoriglefthandindex1", BodyPart::Index, Side::Left},
            {"lShldr", BodyPart::Shoulder, Side::Left},
            {"RTHIGH", BodyPart::UpperLeg, Side::Right},
            {"arm_L_upper", BodyPart::UpperArm, Side::Left},
            {"LeftFootThumb1", BodyPart::Toes, Side::Left},
            {"spine middle", BodyPart::Spine, Side::Center},
            {"CC_Base_JawRoot", BodyPart::Jaw, Side::Center},
            {"右足首", BodyPart::Foot, Side::Right},
            {"親指１.L", BodyPart::Thumb, Side::Left},
        };
        for (const auto& [name, part, side] : names) {
            const NameFeatures features = parseBoneName(name);
            QVERIFY2(features.word != nullptr && features.word->part == part && !features.isHelper(), name);
            QVERIFY2(features.side == side, name);
        }
        for (const char* helper :
             {"EyeBrow_L", "eyelid.r", "左足ＩＫ", "左腕捩", "MCH-shin.L", "__Eye_L", "ShoulderPad_L"}) {
            QVERIFY2(parseBoneName(helper).isHelper(), helper);
        }
    }
};

RT_TEST_CLASS(RoleTest);

}  // namespace rigtailor::test

#include "RoleTest.moc"
