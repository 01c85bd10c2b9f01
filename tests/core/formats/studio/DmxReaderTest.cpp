#include "core/base/TextEncoding.h"
#include "core/formats/studio/SmdWriter.h"
#include "tests/core/formats/studio/DmxBuilder.h"
#include "tests/core/formats/studio/StudioReadResult.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

Result<studio::StudioModel> readBuiltDmx(const DmxBuilder& builder, int version = 2,
                                         studio::StudioDetail detail = studio::StudioDetail::Full) {
    return StudioReadResult(builder.toBytes(version), "body.dmx", detail).model;
}

}  // namespace

class DmxReaderTest : public QObject {
    Q_OBJECT
private slots:
    void readsEveryEncoding() {
        for (int version = 0; version <= 5; ++version) {
            const auto model = unwrap(readBuiltDmx(createKneeDmx(version == 0 || version >= 3), version));
            QCOMPARE(model.bones.size(), 2U);
            RT_COMPARE_TEXT(model.bones[1].name, "knee");
            QCOMPARE(studio::toModelSpace(model.bones)[1].translation(), Vector3d(16, 0, 40));
            QCOMPARE(model.materials, std::vector<std::string>{"models\\cloth"});

            const studio::StudioMesh& mesh = model.meshes.at(0);
            QCOMPARE(mesh.indices, (std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3}));
            QCOMPARE(mesh.positions[2], Vector3f(1, 1, 5));
            QCOMPARE(mesh.uvs[0], Vector2f(0.5F, 0.25F));
            QCOMPARE(mesh.getInfluences(0)[0].bone, 1);
            QCOMPARE(mesh.getInfluences(1)[1].weight, 0.75F);

            const studio::StudioClip& clip = model.clips.at(0);
            QCOMPARE(clip.framesPerSecond, 10.0);
            QCOMPARE(clip.frames.size(), 3U);
            QVERIFY((clip.frames[1][1] * Vector3d(1, 0, 0)).isApprox(Vector3d(18, 1, 0)));
            QCOMPARE(clip.frames[2][0].translation().z(), 40.0);
        }
    }

    void readsAllTextVariants() {
        const std::string text = createKneeDmx(true).toBytes(0);
        const auto convertToSmd = [](const std::string& bytes) {
            return unwrap(studio::writeSmd(unwrap(StudioReadResult(bytes).model)));
        };
        for (const std::string& variant :
             {replaceAllOccurrences(text, "\n", "\r\n"), replaceAllOccurrences(text, "{\n", "{ // note\r"),
              replaceAllOccurrences(text, "\\", "\\\\"),
              replaceAllOccurrences(text, "-->", "-->\n\"$prefix_element$\" { \"id\" \"elementid\" \"0\" }"),
              encodeText(text, {TextEncoding::Units::Utf16LittleEndian, true})}) {
            QCOMPARE(convertToSmd(variant), convertToSmd(text));
        }
    }

    void readsNestedElements() {
        const studio::StudioModel model = unwrap(StudioReadResult(R"(<!-- dmx encoding keyvalues2 1 format model 1 -->
            "DmElement" { "skeleton" "DmeModel" { "upAxis" "string" "Y" "children" "element_array" [ "element" "",
                "DmeJoint" { "name" "string" "hip" "transform" "DmeTransform" { "position" "vector3" "1 2 3" } } ] } })")
                                                     .model);
        QCOMPARE(model.bones.at(0).parentFromBone.translation(), Vector3d(1, 2, 3));
        QVERIFY(model.isYUp);
    }

    void prefersBindStateLikeStudiomdl() {
        for (const auto& [stateName, kneeX] : {std::pair("bind", 9.0), {"base", 16.0}}) {
            DmxBuilder builder = createKneeDmx(false);
            const double bound =
                builder.addElement({"DmeTransform", "bound", {{"position", {TestValue::Vector3, {9, 0, 0}}}}});
            const double state = builder.addElement(
                {"DmeTransformList", stateName, {{"transforms", {TestValue::Element, {bound}, true}}}});
            builder.getAttributes("model")["baseStates"] = {TestValue::Element, {state}, true};
            QCOMPARE(unwrap(readBuiltDmx(builder)).bones.at(1).parentFromBone.translation().x(), kneeX);
        }
    }

    void bindsUnweightedMeshToItsNode() {
        DmxBuilder builder = createKneeDmx(false);
        builder.getAttributes("bind").erase("jointCount");
        builder.getAttributes("bind").erase("flipVCoordinates");
        const studio::StudioModel model = unwrap(readBuiltDmx(builder));
        RT_COMPARE_TEXT(model.bones.at(model.meshes.at(0).getInfluences(0)[0].bone).name, "skirt node");
        QCOMPARE(model.meshes[0].uvs[0].y(), 0.75F);
        QCOMPARE(unwrap(readBuiltDmx(builder, 2, studio::StudioDetail::Skeleton)).bones.size(), model.bones.size());
    }

    void rejectsInconsistentElements() {
        const std::vector<std::tuple<const char*, const char*, TestValue>> errorCases{
            {"knee", "children", {TestValue::Element, {4}, true}},
            {"knee", "transform", {TestValue::Element, {999}}},
            {"knee transform", "orientation", {TestValue::Quaternion, {0, 0, 0, 0}}},
            {"knee transform", "position", {TestValue::Vector3, {0, std::nan(""), 0}}},
            {"faces", "faces", {TestValue::Int, {0, 1, 4, -1}, true}},
            {"bind", "positionsIndices", {TestValue::Int, {0, 1, 2, 4}, true}},
            {"bind", "jointIndices", {TestValue::Int, {2, 0, 0, 0, 0, 0, 0, 0}, true}},
            {"bind", "jointCount", {TestValue::Int, {3}}},
            {"position", "times", {TestValue::Int, {0, 1, 2}, true}},
            {"position", "times", {TestValue::Int, {5, 1}, true}}};
        for (const auto& [element, attribute, value] : errorCases) {
            DmxBuilder builder = createKneeDmx(false);
            builder.getAttributes(element)[attribute] = value;
            RT_COMPARE_TEXT(getErrorCode(readBuiltDmx(builder, 0)), "dmx.damaged");
            RT_COMPARE_TEXT(getErrorCode(readBuiltDmx(builder, 2)), "dmx.damaged");
        }
    }

    void rejectsUnsupportedDocuments() {
        DmxBuilder builder = createKneeDmx(false);
        QVERIFY(contains(readBuiltDmx(builder, 9).error().message, "Source 2"));
        builder.getAttributes("kick")["frameRate"].numbers = {2e9};
        RT_COMPARE_TEXT(getErrorCode(readBuiltDmx(builder)), "input.limit");
        builder.getAttributes("root").clear();
        RT_COMPARE_TEXT(getErrorCode(readBuiltDmx(builder)), "dmx.not-a-model");
        std::string nested = "<!-- dmx encoding keyvalues2 1 format model 1 --> \"E\" {";
        for (int level = 0; level < 5000; ++level) {
            nested += "\"a\" \"E\" {";
        }
        RT_COMPARE_TEXT(getErrorCode(StudioReadResult(nested).model), "input.limit");
    }

    void rejectsEveryTruncation() {
        for (const int version : {0, 2, 5}) {
            const std::string bytes = createKneeDmx(version != 2).toBytes(version);
            for (size_t length = 0; length < bytes.size(); ++length) {
                QVERIFY(!StudioReadResult(bytes.substr(0, length), "body.dmx").model);
            }
        }
    }

    void handlesSingleByteCorruption() {
        const std::string bytes = createKneeDmx(true).toBytes(4);
        for (size_t offset = 0; offset < bytes.size(); ++offset) {
            for (const char byte : {'\x00', '\x03', '\x7F', '\xFF'}) {
                QVERIFY(StudioReadResult(std::string(bytes).replace(offset, 1, 1, byte), "body.dmx").isErrorOrValid());
            }
        }
    }
};

RT_TEST_CLASS(DmxReaderTest);

}  // namespace rigtailor::test

#include "DmxReaderTest.moc"
