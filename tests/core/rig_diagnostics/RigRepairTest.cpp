#include "core/editing/validation/AutomaticRepairs.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/humanoid/Matcher.h"
#include "tests/core/commands/SessionFixture.h"
#include "tests/core/weights/TubeCharacter.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

#include <rapidcheck.h>

namespace rigtailor::test {
namespace {

using namespace editing;
using humanoid::Role;

Model applyTestEdits(const Model& model, const EditStack& edits) {
    Diagnostics diagnostics;
    return unwrap(applyEdits(model, edits, diagnostics));
}

void applyFault(TubeCharacter& character, const Edit& edit) {
    character.model = applyTestEdits(character.model, {edit});
}

humanoid::HumanoidMap detectMap(const Model& model) {
    return humanoid::matchHumanoid(model).map;
}

std::string listCodes(const Model& model) {
    std::string codes;
    for (const Diagnostic& diagnostic : validateRig(model, {}, detectMap(model))) {
        codes += (codes.empty() ? "" : " ") + diagnostic.code;
    }
    return codes;
}

/// Throws if `model` has no diagnostic with `code`.
Diagnostic getDiagnostic(const Model& model, std::string_view code) {
    const Diagnostics diagnostics = validateRig(model, {}, detectMap(model));
    const Diagnostic* diagnostic = findByCode(diagnostics, code);
    if (diagnostic == nullptr) {
        throw std::runtime_error(std::format("Expected {}, got '{}'.", code, listCodes(model)));
    }
    return *diagnostic;
}

RigRepair getRepair(const Model& model, std::string_view code) {
    return std::any_cast<RigRepair>(getDiagnostic(model, code).repair.value().action);
}

void addStrayPatch(TubeCharacter& character) {
    for (const std::uint32_t vertex : character.selectPatch(Role::RightLowerLeg, 0.06F)) {
        character.setWeights(vertex, {{character.map[Role::LeftHand], 1}});
    }
}

template <class Value>
Value generateElement(std::vector<Value> values) {
    return values[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, values.size()))];
}

}  // namespace

class RigRepairTest : public QObject, SessionFixture {
    Q_OBJECT
private slots:
    void acceptsValidRigAndDeviationsWithinThresholds() {
        TubeCharacter character;
        RT_COMPARE_TEXT(listCodes(character.model), "");
        applyFault(character,
                   {.type = EditType::Roll, .bone = character.getName(Role::LeftLowerArm), .angleDegrees = 20});
        applyFault(character, {.type = EditType::Roll,
                               .bone = character.getName(Role::LeftLowerLeg),
                               .isMirrored = true,
                               .angleDegrees = 80});
        for (const float height : {0.4F, 4.5F}) {
            applyFault(character, {.type = EditType::Transform, .height = height});
            RT_COMPARE_TEXT(listCodes(character.model), "");
        }
    }

    void ignoresBindPoseOfModelThatIsSavedUpright() {
        Model model = TubeCharacter().model;
        model.skeleton.bindPose[0].rotation = makeRotation({1, 0, 0}, 90);
        QVERIFY(!contains(listCodes(model), "rig.lying-down"));
        model.skeleton.nodePose = model.skeleton.bindPose;
        QVERIFY(contains(listCodes(model), "rig.lying-down"));
    }

    void namesDistantBoneOfStrayWeights() {
        TubeCharacter character;
        addStrayPatch(character);
        RT_COMPARE_TEXT(getDiagnostic(character.model, "rig.stray-weights").bone, character.getName(Role::LeftHand));
    }

    void acceptsLongPartThatReachesItsBone() {
        TubeCharacter character;
        character.moveWeights(Role::Chest, Role::Head);
        character.moveWeights(Role::Hips, Role::Head);
        RT_COMPARE_TEXT(listCodes(character.model), "");
    }

    void warnsOfAsymmetryOnlyInSymmetricSkin() {
        TubeCharacter character;
        const Vector3f knee = character.getPosition(Role::RightLowerLeg);
        applyFault(character, {.type = EditType::MoveJoint,
                               .bone = character.getName(Role::RightLowerLeg),
                               .position = knee - 0.1F * Vector3f::UnitY()});
        QCOMPARE(getDiagnostic(character.model, "rig.asymmetric").severity, Severity::Warning);
        for (Vector3f& position : character.model.meshes[0].positions) {
            position.z() += position.x() * knee.x() > 0 ? 0.03F : 0;
        }
        QCOMPARE(getDiagnostic(character.model, "rig.asymmetric").severity, Severity::Info);
    }

    void offersMirroringForUnweightedLimb() {
        TubeCharacter character;
        character.moveWeights(Role::LeftLowerLeg, Role::LeftUpperLeg);
        RT_COMPARE_TEXT(getDiagnostic(character.model, "rig.unweighted-limb").bone,
                        character.getName(Role::LeftLowerLeg));
        const RigRepair repair = getRepair(character.model, "rig.unweighted-limb");
        QVERIFY(!repair.isAutomatic);
        RT_COMPARE_TEXT(listCodes(applyTestEdits(character.model, repair.edits)), "");
    }

    void centersJointInCrossSection() {
        TubeCharacter character;
        const Vector3f elbow = character.getPosition(Role::LeftLowerArm);
        applyFault(character, {.type = EditType::MoveJoint,
                               .bone = character.getName(Role::LeftLowerArm),
                               .position = Vector3f(elbow - 0.12F * Vector3f::UnitZ())});
        const RigRepair repair = getRepair(character.model, "rig.joint-outside-mesh");
        QVERIFY(!repair.isAutomatic);
        QCOMPARE(repair.edits.size(), 1U);
        QVERIFY((repair.edits[0].position.value() - elbow).norm() < 0.03F);
    }

    void offersDeletionOfUnusedRoot() {
        Model model = TubeCharacter().model;
        model.skeleton.add({"Leftover"}, {});
        QCOMPARE(getDiagnostic(model, "rig.unused-root").severity, Severity::Info);
        RT_COMPARE_TEXT(listCodes(applyTestEdits(model, getRepair(model, "rig.unused-root").edits)), "");
        model.clips.push_back(createRotationClip(model.skeleton.size() - 1, makeRotation({0, 1, 0}, 30)));
        RT_COMPARE_TEXT(listCodes(model), "");
    }

    void mergesOnlyCoincidentArmature() {
        const Model original = TubeCharacter().model;
        const int boneCount = original.skeleton.size();
        Model model = original;
        model.meshes.push_back(original.meshes[0]);
        for (BoneIndex bone = 0; bone < boneCount; ++bone) {
            Bone copy = original.skeleton.bones[bone];
            copy.parent += copy.parent == noBone ? 0 : boneCount;
            model.meshes[1].skin.joints[bone].bone = model.skeleton.add(copy, original.skeleton.bindPose[bone]);
        }
        const RepairedRig repaired = unwrap(applyAutomaticRepairs(model, {}, detectMap));
        QCOMPARE(repaired.model.skeleton.size(), boneCount);
        QCOMPARE(repaired.edits.size(), 1U);
        model.skeleton.bindPose[boneCount].translation.x() += 2;
        QVERIFY(!contains(listCodes(model), "rig.duplicate-armature"));
    }

    void renamesEveryDuplicate() {
        Model model = createChainModel(4);
        for (Bone& bone : model.skeleton.bones) {
            bone.name = "Bone";
        }
        model.skeleton.bones[0].name = "Bone_2";
        const RepairedRig repaired = unwrap(applyAutomaticRepairs(model, {}, detectMap));
        RT_COMPARE_TEXT(repaired.model.skeleton.bones[1].name, "Bone");
        RT_COMPARE_TEXT(repaired.model.skeleton.bones[2].name, "Bone_3");
        RT_COMPARE_TEXT(repaired.model.skeleton.bones[3].name, "Bone_4");
    }

    void repairsRandomFaultCombinations() {
        const TubeCharacter original;
        QVERIFY(rc::check([&] {
            TubeCharacter character = original;
            if (*rc::gen::arbitrary<bool>()) {
                addStrayPatch(character);
            }
            const Role role = generateElement<Role>({Role::LeftUpperArm, Role::RightLowerArm, Role::LeftLowerLeg});
            applyFault(character, {.type = EditType::Roll,
                                   .bone = character.getName(role),
                                   .angleDegrees = generateElement<float>({0, 45, -90, 180})});
            applyFault(character, {.type = EditType::Transform,
                                   .scale = generateElement<float>({1, 0.01F, 10, 39.37F, 1000}),
                                   .rotationDegrees =
                                       generateElement<Vector3f>({{0, 0, 0}, {-90, 0, 0}, {90, 90, 0}, {180, 0, 0}})});
            const RepairedRig repaired = unwrap(applyAutomaticRepairs(character.model, {}, detectMap));
            RC_ASSERT(listCodes(repaired.model).empty());
            RC_ASSERT(measureWeightDifference(original.model, repaired.model) < 0.05F);
            character.model = applyTestEdits(character.model, repaired.edits);
            RC_ASSERT((character.getPosition(Role::LeftHand) - original.getPosition(Role::LeftHand)).norm() < 1e-4F);
        }));
    }

    void checkWritesRepairedCopyAndStack() {
        TubeCharacter character;
        addStrayPatch(character);
        applyFault(character, {.type = EditType::Transform, .scale = 100});
        WriteReport report;
        unwrap(commitFiles(unwrap(gltf::writeGltf(character.model, m_directory.getPath("faulty.glb"), report))));
        const auto before = m_directory.takeSnapshot();
        const Json paths = Json::array({getPath("faulty.glb")});
        runCommand("model.check", {{"paths", paths}, {"out", getPath("fixed.glb")}});
        runCommand("model.check", {{"paths", paths}, {"fix", true}, {"out", getPath("faulty.glb")}});
        runCommand("model.check", {{"paths", paths}, {"fix", true}, {"save_edits", getPath("faulty.glb")}});
        QVERIFY(m_directory.takeSnapshot() == before);

        runCommand(
            "model.check",
            {{"paths", paths}, {"fix", true}, {"out", getPath("fixed.glb")}, {"save_edits", getPath("fixes.json")}});
        RT_COMPARE_TEXT(listCodes(*unwrap(openAsset(m_directory.getPath("fixed.glb"))).model), "");
        const Json edits = Json::parse(m_directory.readFile("fixes.json")).at("edits");
        QCOMPARE(edits.size(), 2U);
        RT_COMPARE_TEXT(edits[0]["op"].get<std::string>(), "transform");
        RT_COMPARE_TEXT(edits[1]["op"].get<std::string>(), "repair_weights");

        runCommand("model.open", {{"path", getPath("faulty.glb")}});
        runCommand("rig.add_repairs", {{"asset_id", 1}});
        QCOMPARE(m_session.project().find(1)->edits.size(), 2U);
    }
};

RT_TEST_CLASS(RigRepairTest);

}  // namespace rigtailor::test

#include "RigRepairTest.moc"
