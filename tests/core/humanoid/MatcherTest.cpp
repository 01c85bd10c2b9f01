#include "core/humanoid/MapChecks.h"
#include "core/humanoid/TestPose.h"
#include "tests/core/humanoid/Expectations.h"

#include <random>

namespace rigtailor::test {
namespace {

using namespace humanoid;

/// Returns a random family's rig with random bones renamed, translated, scaled or reparented.
Model createMutatedRig(std::mt19937& random) {
    const auto families = getHumanoidFamilies();
    Model model = buildFamilyRig(families[random() % families.size()]).model;
    Skeleton& skeleton = model.skeleton;
    const auto drawIndex = [&](int count) { return static_cast<int>(random() % count); };
    for (int edits = drawIndex(40); edits > 0; --edits) {
        const BoneIndex bone = drawIndex(skeleton.size());
        switch (drawIndex(5)) {
        case 0:
            skeleton.bones[bone].name = skeleton.bones[drawIndex(skeleton.size())].name;
            break;
        case 1:
            skeleton.bones[bone].parent = drawIndex(bone + 1) - 1;
            break;
        case 2:
            skeleton.bindPose[bone].translation *= static_cast<float>(drawIndex(5) - 2);
            break;
        case 3:
            skeleton.bindPose[bone].scale[drawIndex(3)] = static_cast<float>(drawIndex(4) - 1);
            break;
        default:
            skeleton.bones[bone].name.insert(drawIndex(2), 1, static_cast<char>(drawIndex(256)));
        }
    }
    return model;
}

}  // namespace

class MatcherTest : public QObject {
    Q_OBJECT
private slots:
    void usesDeclaredMap() {
        LabeledRig rig = buildFamilyRig("daz");
        rig.roles["leftUpperArm"] = *rig.model.skeleton.find("lShldrTwist");
        rig.roles.erase("jaw");
        rig.model.declaredRoles = rig.roles;
        const HumanoidMatch match = matchHumanoid(rig.model);
        QVERIFY(match.isHumanoid && match.isDeclared && match.map == getExpectedMap(rig));
        QCOMPARE(match.roles[Role::LeftUpperArm].alternatives.at(0).bone, *rig.model.skeleton.find("lShldrBend"));
        QCOMPARE(match.roles[Role::Jaw].alternatives.at(0).bone, *rig.model.skeleton.find("lowerJaw"));
    }

    void explainsRolesAndRanksAlternatives() {
        const LabeledRig rig = buildFamilyRig("valve");
        const HumanoidMatch match = matchHumanoid(rig.model);
        for (const Role role : getAllRoles()) {
            const RoleMatch& entry = match.roles[role];
            QCOMPARE(entry.selected.bone, match.map[role]);
            QVERIFY(entry.selected.reason.ends_with('.'));
            float maxConfidence = match.map.hasRole(role) ? entry.selected.confidence : lowConfidenceThreshold;
            for (const BoneCandidate& other : entry.alternatives) {
                QVERIFY(other.bone != entry.selected.bone && other.reason.ends_with('.'));
                QCOMPARE_LE(other.confidence, maxConfidence);
                maxConfidence = other.confidence;
            }
        }
        QCOMPARE(match.roles[Role::LeftHand].alternatives.at(0).bone,
                 *rig.model.skeleton.find("ValveBiped.Bip01_L_Wrist"));
        QCOMPARE_LT(matchHumanoid(anonymizeBones(rig).model).roles[Role::LeftHand].selected.confidence,
                    match.roles[Role::LeftHand].selected.confidence);
    }

    void reportsRejectionReasons() {
        const LabeledRig rig = buildFamilyRig("unreal");
        HumanoidMap map = getExpectedMap(rig);
        map[Role::RightUpperArm] = *rig.model.skeleton.find("upperarm_twist_01_r");
        const auto reasons = getRejectionReasons(rig.model, map, Role::LeftLowerArm);
        const auto getReason = [&](const char* name) { return reasons.at(*rig.model.skeleton.find(name)); };
        RT_COMPARE_TEXT(getReason("lowerarm_l"), "");
        RT_COMPARE_TEXT(getReason("hand_l"), "It is already the left hand.");
        RT_COMPARE_TEXT(getReason("spine_02"), "It is above the left upper arm in the hierarchy.");
        RT_COMPARE_TEXT(getReason("calf_twist_01_l"), "It is a descendant of the left lower leg.");
        RT_COMPARE_TEXT(getReason("lowerarm_twist_01_l"), "It is named as a twist or helper bone.");
        RT_COMPARE_TEXT(getReason("ik_hand_r"), "It is on the character's right.");
    }

    void findsMirrorBonesByNameOrPosition() {
        const LabeledRig rig = transformRig(buildFamilyRig("daz"), {makeRotation(Vector3f::UnitY(), 70), {3, 0, 1}});
        const HumanoidMap map = getExpectedMap(rig);
        const Model nameless = anonymizeBones(rig).model;
        for (const Role role : getAllRoles()) {
            const auto mirror = getSide(role) == Side::Center ? std::nullopt : std::optional(map[getMirrorRole(role)]);
            QCOMPARE(findMirrorBone(rig.model, map, map[role]), mirror);
            QCOMPARE(findMirrorBone(nameless, map, map[role]), mirror);
        }
    }

    void preservesInvariantsOnMutatedRigs() {
        std::mt19937 random(7);
        for (int iteration = 0; iteration < 200; ++iteration) {
            const Model model = createMutatedRig(random);
            const HumanoidMatch match = matchHumanoid(model);
            for (const Diagnostic& diagnostic : checkMap(model, match.map)) {
                const bool isViolation = diagnostic.code == "map.duplicate" ||
                                         (diagnostic.code == "map.order" && diagnostic.severity == Severity::Error);
                QVERIFY2(!isViolation, diagnostic.message.c_str());
            }
            for (const Transform& bone : computeTestPose(model, match.map)) {
                QVERIFY(bone.matrix().matrix().allFinite());
            }
        }
    }
};

RT_TEST_CLASS(MatcherTest);

}  // namespace rigtailor::test

#include "MatcherTest.moc"
