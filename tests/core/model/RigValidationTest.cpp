#include "core/editing/validation/RigValidation.h"

#include "core/model/BoneSide.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

enum ArmsBone { Root, Chest, LeftArm, LeftHand, RightArm, RightHand, Tip };

/// Returns a valid rig whose chest coincides with its root. The tip bone is unweighted.
Model buildArmsModel() {
    Model model{.format = FileFormat::Glb};
    model.skeleton = buildTestSkeleton({{"Root"},
                                        {"Chest", "Root"},
                                        {"Arm.L", "Chest", {0.2F, 1, 0}},
                                        {"Hand.L", "Arm.L", {0.5F, 0, 0}},
                                        {"Arm.R", "Chest", {-0.2F, 1, 0}},
                                        {"Hand.R", "Arm.R", {-0.5F, 0, 0}}});
    model.meshes.push_back(createBoneTriangles(model.skeleton));
    model.skeleton.add({"Tip", RightHand}, {});
    return model;
}

/// Omits "rig.stray-weights", because the tests assign weights regardless of the distance to a bone.
Diagnostics validateArmsModel(const Model& model) {
    Diagnostics results = editing::validateRig(model, {"a.glb"});
    std::erase_if(results, [](const Diagnostic& each) { return each.code == "rig.stray-weights"; });
    return results;
}

Diagnostic getOnlyDiagnostic(const Model& model) {
    const Diagnostics results = validateArmsModel(model);
    return results.size() == 1 ? results[0] : Diagnostic{.code = std::format("{} diagnostics", results.size())};
}

}  // namespace

class RigValidationTest : public QObject {
    Q_OBJECT
private slots:
    void acceptsValidRigs() {
        Model model = buildArmsModel();
        model.skeleton.bindPose[Root].scale = {10, 10, 10};
        model.skeleton.bindPose[LeftArm].rotation = makeRotation({0, 0, 1}, 40);
        model.skeleton.bindPose[Tip].scale = {-1, 1, 3};
        QVERIFY(editing::validateRig(model, {}).empty());
        QVERIFY(editing::validateRig({}, {}).empty());
    }

    void countsTrianglesWithInvertedNormals() {
        Model model = buildArmsModel();
        std::swap(model.meshes[0].indices[0], model.meshes[0].indices[1]);
        RT_COMPARE_TEXT(getOnlyDiagnostic(model).code, "rig.backward-normals");
        QVERIFY(contains(getOnlyDiagnostic(model).message, "1 of 6 in 'Body'"));
    }

    void countsUnweightedVertices() {
        Model model = buildArmsModel();
        model.meshes[0].skin.unweightedVertices = {3, 4};
        const Diagnostic diagnostic = getOnlyDiagnostic(model);
        RT_COMPARE_TEXT(diagnostic.code, "rig.unweighted-vertices");
        RT_COMPARE_TEXT(diagnostic.bone, "Chest");
        QVERIFY(contains(diagnostic.message, "2 of 18 in 'Body'"));
    }

    void allowsFourInfluencesAndThreeInSource() {
        Model model = buildArmsModel();
        model.meshes[0].positions.resize(1);
        model.meshes[0].normals.resize(1);
        model.meshes[0].indices.clear();
        Skin& skin = model.meshes[0].skin;
        skin = {skin.joints, 5, {3, 2, 1, 0, 4}, {0.4F, 0.3F, 0.2F, 0.1F, 0}};
        QVERIFY(validateArmsModel(model).empty());
        model.format = FileFormat::Smd;
        const Diagnostic diagnostic = getOnlyDiagnostic(model);
        RT_COMPARE_TEXT(diagnostic.code, "rig.too-many-influences");
        RT_COMPARE_TEXT(diagnostic.bone, "Hand.L");
        QCOMPARE(diagnostic.severity, Severity::Warning);
        QVERIFY(contains(diagnostic.message, "10.0%"));
        model.format = FileFormat::Fbx;
        skin.weights = {0.4F, 0.3F, 0.2F, 0.09F, 0.01F};
        QCOMPARE(getOnlyDiagnostic(model).severity, Severity::Info);
    }

    void groupsRepeatedIssuesInOneDiagnostic() {
        Model model{.skeleton = createBoneChain(200)};
        for (BoneIndex bone = 0; bone < 200; ++bone) {
            model.skeleton.bones[bone].name = "Bone" + std::to_string(bone / 2);
        }
        const Diagnostic diagnostic = getOnlyDiagnostic(model);
        RT_COMPARE_TEXT(diagnostic.code, "rig.duplicate-names");
        QVERIFY(contains(diagnostic.message, "'Bone0' (2 times)"));
        QVERIFY(contains(diagnostic.message, "96 more"));
    }

    void reportsZeroLengthWeightedBone() {
        Model model = createChainModel(4);
        model.skeleton.bindPose[2].translation.setZero();
        RT_COMPARE_TEXT(getOnlyDiagnostic(model).code, "rig.zero-length");
        RT_COMPARE_TEXT(getOnlyDiagnostic(model).bone, "Bone1");
    }

    void reportsBoneThatIntroducesInvalidScale() {
        Model model = createChainModel(4);
        model.skeleton.bindPose[1].scale = {1, 1.5F, 1};
        RT_COMPARE_TEXT(getOnlyDiagnostic(model).code, "rig.uneven-scale");
        QVERIFY(contains(getOnlyDiagnostic(model).message, ": 'Bone1' (1, 1.5, 1)."));
        model.skeleton.bindPose[1].scale = {-1, 1, 1};
        RT_COMPARE_TEXT(getOnlyDiagnostic(model).code, "rig.mirrored");
        QVERIFY(contains(getOnlyDiagnostic(model).message, ": 'Bone1' (-1, 1, 1)."));
        model.skeleton.bindPose[1].scale = {-1, -1, 1};
        QVERIFY(editing::validateRig(model, {}).empty());
    }

    void reportsAsymmetricBoneLengths() {
        Model model = buildArmsModel();
        model.skeleton.bindPose[RightHand].translation.x() = -0.35F;
        const Diagnostic diagnostic = getOnlyDiagnostic(model);
        RT_COMPARE_TEXT(diagnostic.code, "rig.asymmetric");
        QCOMPARE(diagnostic.severity, Severity::Info);  // The skin has moved with the joint.
        QVERIFY(contains(diagnostic.message, "'Hand.L' is 50.0 cm from its parent where 'Hand.R' is 35.0 cm"));
        model.skeleton.bindPose[RightHand].translation.x() = -0.475F;
        QCOMPARE(getOnlyDiagnostic(model).severity, Severity::Info);
    }

    void parsesBoneSides() {
        const std::map<std::string, std::string> pairs{{"mixamorig:LeftHand", "mixamorig:RightHand"},
                                                       {"hand_l", "hand_r"},
                                                       {"DEF-hand.L.001", "DEF-hand.R.001"},
                                                       {"ValveBiped.Bip01_L_UpperArm", "ValveBiped.Bip01_R_UpperArm"},
                                                       {"Bip01 L Calf", "Bip01 R Calf"},
                                                       {"Bip01LFinger0", "Bip01RFinger0"},
                                                       {"lHip", "rHip"},
                                                       {"LHipJoint", "RHipJoint"},
                                                       {"UpperLegL", "UpperLegR"},
                                                       {"Lf_arm", "Rt_arm"},
                                                       {"lefthand", "righthand"},
                                                       {"LEFT_ARM", "RIGHT_ARM"},
                                                       {"mHipLeft", "mHipRight"},
                                                       {"LEye_L", "LEye_R"},
                                                       {"左腕", "右腕"}};
        for (const auto& [left, right] : pairs) {
            QVERIFY2(parseBoneSide(left) && parseBoneSide(right), left.c_str());
            RT_COMPARE_TEXT(parseBoneSide(left)->mirrorName, right);
            RT_COMPARE_TEXT(parseBoneSide(right)->mirrorName, left);
            QVERIFY(parseBoneSide(left)->isLeft && !parseBoneSide(right)->isLeft);
        }
        for (const char* name : {"", "Leg", "Root", "ROOT", "CTRL", "Tail", "collar", "upright", "Left_Guard:Spine"}) {
            QVERIFY2(!parseBoneSide(name), name);
        }
        QCOMPARE(findMirrorBones(buildArmsModel().skeleton),
                 (std::vector<BoneIndex>{noBone, noBone, RightArm, RightHand, LeftArm, LeftHand, noBone}));
    }
};

RT_TEST_CLASS(RigValidationTest);

}  // namespace rigtailor::test

#include "RigValidationTest.moc"
