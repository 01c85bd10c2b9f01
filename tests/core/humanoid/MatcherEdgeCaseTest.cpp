#include "core/humanoid/MapChecks.h"
#include "tests/core/humanoid/Expectations.h"

#include <format>

namespace rigtailor::test {
namespace {

using namespace humanoid;

const std::string defaultTorso = "> Root~origin > Hips@hips > Spine@spine > Chest@chest > Neck@neck > Head@head\n";
const std::string defaultArms = "Chest > UpperArm_%@upperArm > Forearm_%@lowerArm > Hand_%@hand\n";
const std::string defaultLegs = "Hips > Thigh_%@upperLeg > Shin_%@lowerLeg > Foot_%@foot > Toe_%@toes\n";
const std::string defaultBody = defaultTorso + defaultArms + defaultLegs;

const char* const dogWithHumanNames =
    "> Hips~0,0.6,-0.4 > Spine~0,0.62,-0.1 > Chest~0,0.62,0.25 > Neck~0,0.7,0.4 > Head~0,0.85,0.5\n"
    "Chest > UpperArm_%~0.1,0.55,0.3 > Forearm_%~0.1,0.3,0.27 > Hand_%~0.1,0.05,0.3\n"
    "Hips > Thigh_%~0.1,0.55,-0.4 > Shin_%~0.1,0.3,-0.33 > Foot_%~0.1,0.05,-0.42\nHips > Tail~0,0.65,-0.55 "
    "> Tail2~0,0.7,-0.75";

LabeledRig buildRigWithArms(const std::string& arms) {
    return buildHumanoid({defaultTorso + defaultLegs + arms});
}

LabeledRig buildRigWithLegs(const std::string& legs) {
    return buildHumanoid({defaultTorso + defaultArms + legs});
}

/// Returns the confidence of `role`, or 0 if it is unmapped.
float getConfidence(const LabeledRig& rig, Role role) {
    return matchHumanoid(rig.model).roles[role].selected.confidence;
}

LabeledRig applySeatedPose(LabeledRig rig) {
    for (const std::string side : {"left", "right"}) {
        rig = rotateJoint(rig, side + "UpperLeg", makeRotation(Vector3f::UnitX(), -90));
        rig = rotateJoint(rig, side + "LowerLeg", makeRotation(Vector3f::UnitX(), 90));
    }
    return rig;
}

}  // namespace

class MatcherEdgeCaseTest : public QObject {
    Q_OBJECT
private slots:
    void mapsFourBoneFingers() {
        for (const char* finger :
             {"Hand_% > $1_%@fingerProximal > $2_%@fingerIntermediate > $3_%@fingerDistal > $4_%~fingerTip",
              "Hand_% > $1_%~fingerMetacarpal > $2_%@fingerProximal > $3_%@fingerIntermediate > $4_%@fingerDistal"}) {
            RT_VERIFY_MATCH(buildHumanoid({defaultBody + finger}));
        }
    }

    void skipsTwistBones() {
        const LabeledRig rig =
            buildRigWithArms("Chest > Collar_%@shoulder > ArmTwist_%~upperArm\n"
                             "Collar_% > Arm_%@upperArm > Elbow_%@lowerArm > HandTwist_%~lowerArm/hand > Wrist_%@hand");
        RT_VERIFY_MATCH(rig);
        RT_VERIFY_MATCH(anonymizeBones(rig));
    }

    void resolvesAmbiguousNamesByPosition() {
        const std::string rest =
            "> hip@hips > spine@spine > head@head\nhip > hip_%@upperLeg > knee_%@lowerLeg > foot_%@foot\n";
        for (const char* arms : {"spine > Arm_%@upperArm > Forearm_%@lowerArm > Hand_%@hand",
                                 "spine > Shoulder_%@upperArm > Arm_%@lowerArm > Hand_%@hand"}) {
            RT_VERIFY_MATCH(buildHumanoid({rest + arms, {"left", "right"}}));
        }
    }

    void mapsClavicleAsUpperArmWithLowConfidence() {
        const LabeledRig rig = buildRigWithArms("Chest > %Clavicle@upperArm > %LowerArm@lowerArm > %Hand@hand");
        RT_VERIFY_MATCH(rig);
        const HumanoidMatch match = matchHumanoid(rig.model);
        QCOMPARE_LT(match.roles[Role::LeftUpperArm].selected.confidence, lowConfidenceThreshold);
        QCOMPARE_GT(match.roles[Role::LeftLowerArm].selected.confidence, 0.9F);
        QVERIFY(findByCode(match.diagnostics, "map.doubtful"));
    }

    void excludesBrowsAndLidsFromEyes() {
        const std::string face = defaultBody + "Head > EyeBrow_%~0.03,1.68,0.09\nHead > EyeLid_%~eye\n";
        RT_VERIFY_MATCH(buildHumanoid({face}));
        RT_VERIFY_MATCH(buildHumanoid({face + "Head > Eye_%@eye"}));
    }

    void prefersGeometryToNamedSides() {
        const LabeledRig swapped = buildHumanoid({defaultBody + "Head > Eye_%@eye", {"R", "L"}});
        RT_VERIFY_MATCH(swapped);
        QVERIFY(findByCode(matchHumanoid(swapped.model).diagnostics, "map.names-swapped"));

        const LabeledRig rotated = transformRig(buildHumanoid({defaultBody}), {makeRotation(Vector3f::UnitY(), 180)});
        RT_VERIFY_MATCH(rotated);
        QVERIFY(matchHumanoid(rotated.model).diagnostics.empty());
    }

    void reportsAssumedSides() {
        const LabeledRig rig =
            anonymizeBones(buildRigWithLegs("Hips > a%@upperLeg > b%@lowerLeg~0.09,0.5,0 > c%@foot~0.09,0.08,0"));
        RT_VERIFY_MATCH(rig);
        QVERIFY(findByCode(matchHumanoid(rig.model).diagnostics, "map.sides-assumed"));
    }

    void findsRootParentedFeet() {
        const LabeledRig rig = buildRigWithLegs("Hips > Thigh_%@upperLeg > Shin_%@lowerLeg\n"
                                                "Root > Foot_%@foot > Toe_%@toes\nRoot > Pole_%~0.09,0.5,0.6");
        RT_VERIFY_MATCH(rig);
        RT_VERIFY_MATCH(anonymizeBones(rig));
    }

    void matchesFlatHierarchyByName() {
        RT_VERIFY_MATCH(buildHumanoid({"> Hips@hips\n> Spine@spine\n> Neck@neck\n> Head@head\n"
                                       "> UpperArm_%@upperArm\n> Forearm_%@lowerArm\n> Hand_%@hand\n> "
                                       "Thigh_%@upperLeg\n> Shin_%@lowerLeg\n> Foot_%@foot"}));
    }

    void prefersWeightedBonesToNamedControls() {
        LabeledRig rig =
            buildHumanoid({"> a@hips > b@spine > c@chest > d@neck > e@head\n"
                           "c > g%@upperArm > h%@lowerArm > i%@hand\na > k%@upperLeg > n%@lowerLeg > o%@foot > p%@toes",
                           {"1", "2"}});
        Skeleton& skeleton = rig.model.skeleton;
        rig.model.meshes.push_back(createBoneTriangles(skeleton));
        const int offset = skeleton.size();
        const Skeleton controls = buildHumanoid({defaultBody}).model.skeleton;
        for (BoneIndex bone = 0; bone < controls.size(); ++bone) {
            const BoneIndex parent = controls.bones[bone].parent;
            skeleton.add({controls.bones[bone].name, parent == noBone ? noBone : parent + offset},
                         controls.bindPose[bone]);
        }
        RT_VERIFY_MATCH(rig);
    }

    void prefersUnweightedHandToWristHelper() {
        LabeledRig rig = buildFamilyRig("valve");
        const Skeleton& skeleton = rig.model.skeleton;
        Mesh mesh = createBoneTriangles(skeleton);
        for (std::uint16_t& joint : mesh.skin.jointIndices) {
            for (const BoneIndex hand : {rig.roles.at("leftHand"), rig.roles.at("rightHand")}) {
                joint = joint == hand || skeleton.isAncestor(hand, joint) ? 0 : joint;
            }
        }
        rig.model.meshes.push_back(mesh);
        RT_VERIFY_MATCH(rig);
    }

    void distinguishesUnnamedHeadFromNeck() {
        for (const char* top : {"Neck > Head@head~0,1.61,0.03\nNeck > Pendant~0,1.46,0.04",
                                "Neck > Neck2~0,1.555,-0.01 > Head@head~0,1.59,0", "Neck > Head@head > Top~headTop",
                                "Neck > Head@head > Marker~head"}) {
            const std::string torso = "> Hips@hips > Spine@spine > Chest@chest > Neck@neck~0,1.52,-0.02\n";
            RT_VERIFY_MATCH(
                anonymizeBones(buildHumanoid({std::format("{}{}{}{}", torso, defaultArms, defaultLegs, top)})));
        }
    }

    void usesClipIfBindPoseIsDegenerate() {
        LabeledRig rig = buildHumanoid({defaultBody});
        Skeleton& skeleton = rig.model.skeleton;
        Clip clip;
        for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
            Vector3f& offset = skeleton.bindPose[bone].translation;
            clip.bones.push_back({.bone = bone, .translation = {{0}, {offset}}});
            offset = offset.norm() * Vector3f::UnitX();
        }
        skeleton.nodePose = skeleton.bindPose;
        RT_VERIFY_MATCH(rig);
        QVERIFY(findByCode(matchHumanoid(rig.model).diagnostics, "map.names-only"));
        QVERIFY(!matchHumanoid(anonymizeBones(rig).model).isHumanoid);

        rig.model.clips.push_back(clip);
        RT_VERIFY_MATCH(anonymizeBones(rig));
        QVERIFY(matchHumanoid(rig.model).frame);
    }

    void skipsMissingRoles() {
        RT_VERIFY_MATCH(buildRigWithArms(
            "Chest > Shoulder_%@shoulder > UpperArm_%@upperArm > Forearm_%@lowerArm > Forearm_%_end~hand"));
        RT_VERIFY_MATCH(buildRigWithLegs("Hips > Thigh_%@upperLeg > Shin_%@lowerLeg\nRoot > Foot_IK_%~foot"));
        RT_VERIFY_MATCH(buildRigWithLegs("Hips > Tail1~0,0.7,0 > Tail2~0,0.4,0"));
        RT_VERIFY_MATCH(
            buildHumanoid({"> Hips@hips > Spine@spine > Chest@chest > Neck@neck\n" + defaultArms + defaultLegs}));

        LabeledRig oneArmed = buildRigWithArms("Chest > UpperArm_L~upperArm > Forearm_L~lowerArm > Hand_L~hand");
        for (const auto& [role, name] :
             {std::pair("leftUpperArm", "UpperArm_L"), {"leftLowerArm", "Forearm_L"}, {"leftHand", "Hand_L"}}) {
            oneArmed.roles[role] = *oneArmed.model.skeleton.find(name);
        }
        RT_VERIFY_MATCH(oneArmed);
    }

    void acceptsSeatedCharacter() {
        const LabeledRig rig = applySeatedPose(applyAPose(buildHumanoid({defaultBody})));
        RT_VERIFY_MATCH(rig);
        RT_VERIFY_MATCH(anonymizeBones(rig));
    }

    void acceptsHunchedOrSeatedNamedRigOnAnyAxis() {
        const LabeledRig rig = buildHumanoid({defaultBody});
        RT_VERIFY_MATCH(rotateJoint(rig, "spine", makeRotation(Vector3f::UnitX(), 62)));
        RT_VERIFY_MATCH(transformRig(applySeatedPose(rig), {makeRotation(Vector3f::UnitX(), 90)}));
    }

    void overridesNamedSidesOnlyWithToes() {
        for (const char* legs :
             {"Hips > Thigh_%@upperLeg > Shin_%@lowerLeg~0.09,0.5,-0.04 > Foot_%@foot~0.09,0.08,0",
              "Hips > Thigh_%@upperLeg > Shin_%@lowerLeg > Foot_%@foot~0.09,0.08,0 > Spur_%~0.09,0.02,-0.07",
              "Hips > Thigh_%@upperLeg > Shin_%@lowerLeg > Foot_%@foot~0.09,0.08,0 > Foot_%_end~0.09,0.08,-0.1"}) {
            const LabeledRig rig = buildRigWithLegs(legs);
            RT_VERIFY_MATCH(rig);
            QVERIFY(!findByCode(checkMap(rig.model, getExpectedMap(rig)), "map.side"));
        }
    }

    void rejectsClavicleOfMissingArmAsUpperArm() {
        const LabeledRig rig = buildRigWithArms("Chest > Shoulder_%@shoulder\n"
                                                "Shoulder_L > Arm_L~upperArm > Forearm_L~lowerArm > Hand_L~hand");
        const HumanoidMap map = matchHumanoid(rig.model).map;
        QCOMPARE(map[Role::LeftUpperArm], rig.model.skeleton.find("Arm_L").value());
        QVERIFY(!map.hasRole(Role::RightUpperArm));
    }

    void lowersConfidenceOfArmRootedAtClavicle() {
        const std::string collar = "Chest > Shoulder_%@shoulder > ";
        QCOMPARE_LT(getConfidence(buildRigWithArms(collar + "Arm_%@upperArm > Hand_%@hand"), Role::LeftUpperArm),
                    lowConfidenceThreshold);
        const LabeledRig rig = buildRigWithArms("Chest > Shoulder_%@upperArm > Arm_%@lowerArm > Hand_%@hand");
        QCOMPARE_GT(getConfidence(rig, Role::LeftUpperArm), lowConfidenceThreshold);
        RT_VERIFY_MATCH(buildRigWithArms(collar + "Bicep_%@upperArm > Ulna_%@lowerArm > Hand_%@hand"));
    }

    void lowersConfidenceOfUnnamedMarker() {
        const LabeledRig rig = buildHumanoid({"> Hips@hips > Spine@spine > Chest@chest > Neck@neck > Probe~head\n"
                                              "Chest > UpperArm_%@upperArm > Forearm_%@lowerArm > Dot_%~hand\n" +
                                              defaultLegs});
        for (const Role role : {Role::Head, Role::LeftHand}) {
            QCOMPARE_LT(getConfidence(rig, role), lowConfidenceThreshold);
            QCOMPARE_GT(getConfidence(anonymizeBones(rig), role), lowConfidenceThreshold);
        }
    }

    void excludesLongPropsWithWarning() {
        for (const char* prop : {"Hand_% > Bat_%~0.72,1.42,0.6", "Hand_% > Grip_%~0.8,1.42,0 > Tip_%~1.32,1.42,0",
                                 "Hand_% > A_%~0.8,1.42,0 > B_%~0.8,1.92,0 > C_%~0.8,2.42,0"}) {
            const LabeledRig rig = anonymizeBones(buildHumanoid({defaultBody + prop}));
            RT_VERIFY_MATCH(rig, RoleSet::Required);
            QVERIFY2(findByCode(matchHumanoid(rig.model).diagnostics, "map.doubtful"), prop);
        }
        const LabeledRig twisted = anonymizeBones(
            buildRigWithArms("Chest > Arm_%@upperArm > Twist_%~upperArm/lowerArm > Elbow_%@lowerArm > Wrist_%@hand"));
        QVERIFY(!findByCode(matchHumanoid(twisted.model).diagnostics, "map.doubtful"));
    }

    void excludesPropsOfAnyLength() {
        for (int tenths = 1; tenths <= 15; ++tenths) {
            const double length = tenths / 10.0;
            for (const auto& tip : {std::format("{},1.42,0", 0.72 + length), std::format("0.72,1.42,{}", length)}) {
                const std::string chains = std::format("{}Hand_% > Bat_%~{}", defaultBody, tip);
                const LabeledRig rig = anonymizeBones(buildHumanoid({chains}));
                QVERIFY2(findMismatches(rig, RoleSet::Required).empty(), tip.c_str());
            }
        }
    }

    void preservesLongArms() {
        for (const char* arm :
             {"Chest > Collar_%@shoulder > Arm_%@upperArm > Elbow_%@lowerArm~0.73,1.42,0 > Wrist_%@hand~1.25,1.42,0",
              "Chest > Arm_%@upperArm > Twist_%~0.39,1.42,0 > Elbow_%@lowerArm~0.6,1.42,0 > Wrist_%@hand~1,1.42,0"}) {
            RT_VERIFY_MATCH(anonymizeBones(buildRigWithArms(arm)), RoleSet::Required);
        }
    }

    void lowersConfidenceOfSameSideArmNames() {
        LabeledRig rig = buildHumanoid({defaultBody});
        for (const char* role : {"rightUpperArm", "rightLowerArm", "rightHand"}) {
            std::string& name = rig.model.skeleton.bones[rig.roles.at(role)].name;
            name = "Robot" + name.substr(0, name.size() - 1) + 'L';
        }
        QCOMPARE_LT(getConfidence(rig, Role::RightUpperArm), lowConfidenceThreshold);
        QCOMPARE_GT(getConfidence(rig, Role::LeftUpperLeg), lowConfidenceThreshold);
    }

    void rejectsQuadrupedWithVerticalSpine() {
        const LabeledRig dog = buildHumanoid({dogWithHumanNames});
        QVERIFY(!matchHumanoid(transformRig(dog, {makeRotation(Vector3f::UnitX(), -90)}).model).isHumanoid);
    }

    void rejectsAnimalsHandsAndProps_data() {
        QTest::addColumn<QString>("chains");
        QTest::newRow("dog with human names") << dogWithHumanNames;
        QTest::newRow("lizard") << "> Hips~0,0.1,-0.2 > Spine~0,0.1,0 > Chest~0,0.1,0.2 > Head~0,0.12,0.35\n"
                                   "Chest > UpperArm_%~0.06,0.1,0.2 > Forearm_%~0.2,0.12,0.18 > Hand_%~0.27,0,0.24\n"
                                   "Hips > Thigh_%~0.06,0.1,-0.2 > Shin_%~0.2,0.12,-0.2 > Foot_%~0.27,0,-0.3";
        QTest::newRow("stag")
            << "> Hips~0,1,-0.8 > Spine~0,1,-0.4 > Chest~0,1.05,0 > Neck~0,1.3,0.05 > Head~0,1.6,0.1 > "
               "Crest~0,1.8,0.12\n"
               "Head > Antler1_%~0.15,1.62,0.1 > Antler2_%~0.4,1.75,0.1 > Antler3_%~0.6,1.9,0.1\n"
               "Chest > Fore1_%~0.12,0.95,0 > Fore2_%~0.12,0.5,0.02 > Fore3_%~0.12,0.08,0 > Fore4_%~0.12,0,0.08\n"
               "Hips > Hind1_%~0.12,0.95,-0.8 > Hind2_%~0.12,0.55,-0.9 > Hind3_%~0.12,0.08,-0.82";
        QTest::newRow("spider") << "> Belly~0,0.2,-0.2 > Body~0,0.2,0 > Front~0,0.2,0.15 > Head~0,0.2,0.25\n"
                                   "Front > A1_%~0.08,0.2,0.15 > A2_%~0.25,0.35,0.35 > A3_%~0.35,0,0.5\n"
                                   "Body > B1_%~0.1,0.2,0 > B2_%~0.35,0.35,0.05 > B3_%~0.55,0,0.1\n"
                                   "Belly > C1_%~0.08,0.2,-0.15 > C2_%~0.25,0.35,-0.35 > C3_%~0.35,0,-0.55";
        QTest::newRow("hand")
            << "> Hand_L~hand > thumb1~thumbMetacarpal > thumb2~thumbProximal > thumb3~thumbDistal\n"
               "Hand_L > $0~fingerMetacarpal > $1~fingerProximal > $2~fingerIntermediate > $3~fingerDistal";
        QTest::newRow("table") << "> Top~0,0.8,0\nTop > Leg_Front_%~0.5,0.8,0.3 > Foot_Front_%~0.5,0,0.3\n"
                                  "Top > Leg_Rear_%~0.5,0.8,-0.3 > Foot_Rear_%~0.5,0,-0.3";
        QTest::newRow("lamp") << "> Foot~origin > Leg~0,0.3,0 > Body~0,0.6,0.1 > Neck~0,0.8,0.2 > Head~0,0.9,0.3";
        QTest::newRow("no bones") << "";
    }
    void rejectsAnimalsHandsAndProps() {
        QFETCH(QString, chains);
        const LabeledRig rig = buildHumanoid({chains.toStdString()});
        for (const LabeledRig& variant : {rig, anonymizeBones(rig)}) {
            const HumanoidMatch match = matchHumanoid(variant.model);
            QVERIFY(!match.isHumanoid && !match.failureReason.empty());
            QCOMPARE(match.map.countMappedRoles(), 0);
        }
    }
};

RT_TEST_CLASS(MatcherEdgeCaseTest);

}  // namespace rigtailor::test

#include "MatcherEdgeCaseTest.moc"
