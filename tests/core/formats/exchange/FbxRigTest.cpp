#include "core/animation/Sampling.h"
#include "core/formats/image/Image.h"
#include "tests/core/formats/exchange/FbxBuilder.h"
#include "tests/core/formats/exchange/ImportResult.h"
#include "tests/core/formats/exchange/TextSamples.h"

namespace rigtailor::test {
namespace {

std::string formatTranslation(std::string_view offset) {
    return formatFbxProperty("Lcl Translation", offset);
}

}  // namespace

class FbxRigTest : public QObject {
    Q_OBJECT
private slots:
    void convertsLeftHandedAxes() {
        const std::string text = createSkinnedFbx().toAscii();
        const std::string unit = formatFbxProperty("UnitScaleFactor", "100");
        const ImportResult rightHanded("a.fbx", text);
        const ImportResult mirrored("a.fbx", replaceFirst(text, unit, unit + formatFbxProperty("FrontAxisSign", "-1")));
        for (const std::optional<float> seconds : {std::optional<float>(), {0.5F}}) {
            for (size_t index = 0; index < rightHanded->meshes[0].positions.size(); ++index) {
                const Vector3f expected = rightHanded.getVertex(index, seconds);
                RT_COMPARE_POINT(mirrored.getVertex(index, seconds), expected.x(), expected.y(), -expected.z());
            }
        }
        RT_COMPARE_POINT(mirrored.getJoint("Knee", 1), -1, 0, 0);
        const auto getCorner = [&](int corner) { return mirrored.getVertex(mirrored->meshes[0].indices[corner]); };
        RT_COMPARE_POINT((getCorner(1) - getCorner(0)).cross(getCorner(2) - getCorner(0)).normalized(), 0, 0, -1);
    }

    void readsAsciiAndBinaryIdentically() {
        std::vector<std::string> files = createEncodingVariants(createSkinnedFbx().toAscii());
        for (const BinaryFbxOptions options : {BinaryFbxOptions{}, {true, false}, {false, true}, {true, true}}) {
            files.push_back(convertFbxToBinary(createSkinnedFbx().toAscii(), options));
        }
        for (const std::string& bytes : files) {
            const ImportResult file("misnamed.obj", bytes);
            QCOMPARE(file->format, FileFormat::Fbx);
            QVERIFY(file.diagnostics.empty());
            QCOMPARE(file->skeleton.size(), 2);
            RT_COMPARE_POINT(file.getJoint("Knee", 1), -1, 0, 0);
            RT_COMPARE_POINT(file.getVertex(2, 1), -1, 1, 0);
            RT_COMPARE_TEXT(file->clips.at(0).name, "Move");
            QCOMPARE(animation::sampleTrack(file->clips[0].morphs.at(0).weight, 0.5F), 0.5F);
        }
    }

    void convertsUnitsAndUpAxis() {
        FbxBuilder file(formatFbxProperty("UpAxis", "2") + formatFbxProperty("FrontAxis", "1") +
                        formatFbxProperty("FrontAxisSign", "-1"));
        const int hip = file.addNode("Hip", 0, formatTranslation("10,20,100"));
        file.addNode("Head", hip, formatTranslation("0,0,50"));
        file.addCurve(hip, "Lcl Translation", "Z", {2, 3}, {100, 200});
        const ImportResult imported("a.fbx", file.toBinary());
        RT_COMPARE_POINT(imported.getJoint("Head"), 0.1F, 1.5F, -0.2F);
        RT_COMPARE_POINT(imported.getJoint("Head", 1), 0.1F, 2.5F, -0.2F);
        QCOMPARE(imported->clips[0].duration, 1.0F);
        QVERIFY(imported->meshes.empty());
    }

    void cancelsArmatureScaleAgainstUnitScale() {
        FbxBuilder file("");
        file.addNode("Hip", file.addNode("Armature", 0, formatFbxProperty("Lcl Scaling", "100,100,100"), "Null"),
                     formatTranslation("0,1,0"));
        file.addNode("Camera", 0, "", "Camera");
        const ImportResult imported("a.fbx", file.toAscii());
        QCOMPARE(imported->skeleton.size(), 2);
        QVERIFY(!imported->skeleton.bones[0].isJoint && imported->skeleton.bones[1].isJoint);
        RT_COMPARE_POINT(imported->skeleton.bindPose[0].scale, 1, 1, 1);
        RT_COMPARE_POINT(imported.getJoint("Hip"), 0, 1, 0);
    }

    void rotatesAboutPivots() {
        FbxBuilder file;
        const int door =
            file.addNode("Door", 0,
                         formatFbxProperty("RotationPivot", "1,0,0") + formatFbxProperty("RotationOffset", "0,0,5") +
                             formatFbxProperty("ScalingPivot", "0,1,0") + formatFbxProperty("Lcl Scaling", "2,2,2"));
        file.addCurve(door, "Lcl Rotation", "Z", {0, 1}, {0, 360});
        const ImportResult imported("a.fbx", file.toAscii());
        RT_COMPARE_POINT(imported.getJoint("Door"), 0, -1, 5);
        RT_COMPARE_POINT(imported.getJoint("Door", 0.5F), 2, 1, 5);
    }

    void appliesPreAndPostRotationAndTheRotationOrder() {
        const auto computeTip = [](const std::string& properties) {
            FbxBuilder file;
            file.addNode("Tip", file.addNode("Hip", 0, properties), formatTranslation("1,0,0"));
            return ImportResult("a.fbx", file.toAscii()).getJoint("Tip");
        };
        const std::string rotation = formatFbxProperty("Lcl Rotation", "90,0,90");
        RT_COMPARE_POINT(computeTip(rotation), 0, 1, 0);
        RT_COMPARE_POINT(computeTip(rotation + formatFbxProperty("RotationOrder", "5")), 0, 0, 1);
        RT_COMPARE_POINT(computeTip(rotation + formatFbxProperty("PreRotation", "0,0,90")), -1, 0, 0);
        RT_COMPARE_POINT(computeTip(formatFbxProperty("PostRotation", "0,0,90")), 0, -1, 0);
        RT_COMPARE_POINT(
            computeTip(formatFbxProperty("PreRotation", "0,0,90") + formatFbxProperty("RotationActive", "0")), 1, 0, 0);
    }

    void compensatesParentScaleInClips() {
        FbxBuilder file;
        const int hip = file.addNode("Hip", 0, formatFbxProperty("Lcl Scaling", "2,2,2"));
        const int knee = file.addNode("Knee", hip,
                                      formatTranslation("1,0,0") + formatFbxProperty("InheritType", "2") +
                                          formatFbxProperty("Lcl Rotation", "0,0,45"));
        file.addNode("Foot", knee, formatTranslation("1,-1,0"));
        const float shin = std::sqrt(2.0F);
        RT_COMPARE_POINT(ImportResult("a.fbx", file.toAscii()).getJoint("Foot"), 2 + shin, 0, 0);
        RT_COMPARE_POINT(ImportResult("a.fbx", replaceFirst(file.toAscii(), "\"\",2\n", "\"\",1\n")).getJoint("Foot"),
                         2 + 2 * shin, 0, 0);

        file.addCurve(hip, "Lcl Scaling", "X", {0, 1}, {2, 4});
        const ImportResult stretched("a.fbx", file.toAscii());
        RT_COMPARE_POINT(stretched.getJoint("Foot", 1), 4 + shin, 0, 0);
        QVERIFY(findByCode(stretched.diagnostics, "fbx.uneven-scale"));
    }

    void readsBindPoseFromSkin() {
        const ImportResult file("a.fbx", replaceFirst(createSkinnedFbx().toAscii(), formatTranslation("0,1,0"),
                                                      formatTranslation("3,0,0")));
        RT_COMPARE_POINT(file.getJoint("Knee"), 0, 1, 0);
        RT_COMPARE_POINT(file->skeleton.nodePose[1].translation, 3, 0, 0);
        RT_COMPARE_POINT(file.getVertex(3), 0, 1, 0);
        RT_COMPARE_POINT(file.getVertex(3, 0), 3, 0, 0);
    }

    void distinguishesDuplicateBoneNames() {
        FbxBuilder file;
        const int first = file.addNode("Bone", 0);
        file.addCurve(file.addNode("Bone", first), "Lcl Translation", "X", {0, 1}, {0, 1});
        const ImportResult imported("a.fbx", file.toAscii());
        RT_COMPARE_POINT(imported.computePose(1)[0].translation(), 0, 0, 0);
        RT_COMPARE_POINT(imported.computePose(1)[1].translation(), 1, 0, 0);
    }

    void trimsTakeToTimeSpan() {
        FbxBuilder file(formatFbxProperty("UnitScaleFactor", "100") + formatFbxProperty("TimeMode", "11"));
        file.addCurve(file.addNode("Hip", 0), "Lcl Translation", "X", {0, 4}, {0, 4});
        const std::string span = "Move\", \"\" {\nProperties70: {\n" + formatFbxProperty("LocalStart", "46186158000") +
                                 formatFbxProperty("LocalStop", "138558474000") + "}";
        const ImportResult imported("a.fbx", replaceFirst(file.toAscii(), "Move\", \"\" {", span));
        QCOMPARE(imported->clips.at(0).duration, 2.0F);
        QCOMPARE(imported->clips[0].framesPerSecond, 24.0F);
        RT_COMPARE_POINT(imported.getJoint("Hip", 0), 1, 0, 0);
        RT_COMPARE_POINT(imported.getJoint("Hip", 2), 3, 0, 0);
    }

    void remapsKeysOutsideTakeSpan() {
        // The span is 0 to 2 seconds. The first key range is in milliseconds; the second is offset by 10 seconds.
        for (const auto& [first, last] : {std::pair(0.0, 2000.0), {10.0, 12.0}}) {
            FbxBuilder file(formatFbxProperty("UnitScaleFactor", "100"));
            file.addCurve(file.addNode("Hip", 0), "Lcl Translation", "X", {first, last}, {0, 4});
            const auto span = "Move\", \"\" {\nProperties70: {\n" + formatFbxProperty("LocalStop", "92372316000") + "}";
            const ImportResult imported("a.fbx", replaceFirst(file.toAscii(), "Move\", \"\" {", span));
            QCOMPARE(imported->clips.at(0).duration, 2.0F);
            RT_COMPARE_POINT(imported.getJoint("Hip", 1), 2, 0, 0);
            QVERIFY(findByCode(imported.diagnostics, "fbx.keys-outside-take"));
        }
    }

    void readsVersion6() {
        for (const std::string& bytes : {sampleFbx6, convertFbxToBinary(sampleFbx6)}) {
            const ImportResult file("a.fbx", bytes, {{"skin.png", image::encodePng({1, 1, {1, 2, 3, 4}})}});
            QCOMPARE(file->materials.at(0).texture, 0);
            QVERIFY(file->sceneObjects.empty());
            QCOMPARE(std::get<std::string>(file->skeleton.bones.at(0).properties.at("side")), std::string("left"));
            RT_COMPARE_POINT(file.getVertex(2), 1, 1, 0.5F);
            RT_COMPARE_POINT(file.getJoint("Tip", 0.2F), 0.104F, 1, 3);
            RT_COMPARE_POINT(file.getVertex(0, 1), 1, 0, 3);
            QCOMPARE(animation::sampleTrack(file->clips.at(0).morphs.at(0).weight, 0.5F), 0.625F);
        }
    }

    void usesBindPoseRecordOnlyIfItAgreesWithClusters() {
        for (const double recordedKneeHeight : {1.0, 1.5}) {
            FbxBuilder file = createSkinnedFbx();
            constexpr int knee = 2;
            const int foot = file.addNode("Foot", knee, formatTranslation("4,0,0"));
            const auto formatEntry = [](int node, double y) {
                return std::format("PoseNode: {{\nNode: {}\n{}}}\n", node,
                                   formatFbxArray("Matrix", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1}));
            };
            file.addObject("Pose", "", "BindPose", formatEntry(knee, recordedKneeHeight) + formatEntry(foot, 3), 0);
            const bool isConsistent = recordedKneeHeight == 1;
            RT_COMPARE_POINT(ImportResult("a.fbx", file.toAscii()).getJoint("Foot"), isConsistent ? 0 : 4,
                             isConsistent ? 3 : 1, 0);
        }
    }

    void keepsShapeOfMeshWithNearZeroScale() {
        FbxBuilder file;
        const int prop = file.addNode(
            "Prop", 0, formatTranslation("5,0,0") + formatFbxProperty("Lcl Scaling", "1e-12,1e-12,1e-12"), "Mesh");
        file.addSquare(prop);
        for (const char* axis : {"X", "Y", "Z"}) {
            file.addCurve(prop, "Lcl Scaling", axis, {0, 1}, {1e-12, 1});
        }
        const ImportResult imported("a.fbx", file.toAscii());
        RT_COMPARE_POINT(imported.getVertex(2), 5, 0, 0);
        RT_COMPARE_POINT(imported.getVertex(2, 1), 6, 1, 0);
    }

    void createsJointsForAnimatedMeshNodes() {
        FbxBuilder file;
        const int wheel = file.addNode("Wheel", 0, "", "Mesh");
        file.addSquare(wheel);
        file.addSquare(file.addNode("Ground", 0, formatTranslation("0,-1,0"), "Mesh"));
        file.addCurve(wheel, "Lcl Translation", "X", {0, 1}, {0, 5});
        const ImportResult imported("a.fbx", file.toAscii());
        QCOMPARE(imported->skeleton.size(), 1);
        QVERIFY(imported->skeleton.bones[0].isJoint);
        RT_COMPARE_POINT(imported.getVertex(1, 1), 6, 0, 0);
        QVERIFY(imported->meshes.at(1).skin.joints.empty());
        RT_COMPARE_POINT(imported->meshes[1].positions[0], 0, -1, 0);
    }
};

RT_TEST_CLASS(FbxRigTest);

}  // namespace rigtailor::test

#include "FbxRigTest.moc"
