#include "core/base/TextEncoding.h"
#include "core/formats/studio/SmdWriter.h"
#include "tests/core/formats/studio/StudioReadResult.h"
#include "tests/support/Test.h"

#include <format>

namespace rigtailor::test {
namespace {

using namespace studio;

const std::string smdHeader = R"(version 1
nodes
0 "hip" -1
1 "left knee" 0
end
skeleton
time 0
0 0 0 40 0 0 1.570796
1 16.5 0 0 0 0 0
end
)";

const std::string smdSquare = smdHeader + R"(triangles
skin.bmp
0 0 0 0 0 0 1 0 0
0 1 0 0 0 0 1 1 0 2 0 0.25 1 0.75
1 1 1 0 0 0 1 1 1 0
SKIN
0 -0.0 0 0 0 0 1 0 0
1 1 1 0 0 0 1 1 1 0
0 0 1 0 0 0 1 0 1 1 1 1
end
)";

std::string roundTripSmd(const std::string& text) {
    return unwrap(writeSmd(unwrap(StudioReadResult(text).model)));
}

}  // namespace

class SmdReaderTest : public QObject {
    Q_OBJECT
private slots:
    void readsBonesAndWeldsTriangles() {
        const StudioReadResult result(smdSquare);
        const StudioModel model = unwrap(result.model);
        QVERIFY(result.diagnostics.empty());
        RT_COMPARE_TEXT(model.bones.at(1).name, "left knee");
        QVERIFY(toModelSpace(model.bones)[1].translation().isApprox(Vector3d(0, 16.5, 40), 1e-6));
        QCOMPARE(model.materials, std::vector<std::string>{"skin"});
        QVERIFY(model.clips.empty());
        const StudioMesh& mesh = model.meshes.at(0);
        RT_COMPARE_TEXT(mesh.name, "body");
        QCOMPARE(mesh.indices, (std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3}));
        QCOMPARE(mesh.uvs[1], Vector2f(1, 0));
        QCOMPARE(mesh.getInfluences(1)[1].weight, 0.75F);
        QCOMPARE(mesh.getInfluences(2)[0].bone, 1);
    }

    void assignsNoRemainingWeightToParentBone() {
        const std::string text = replaceAllOccurrences(smdSquare, "2 0 0.25 1 0.75", "3 1 0.25 0 0 1 0.25");
        const StudioModel model = unwrap(StudioReadResult(text).model);
        const std::span<const BoneWeight> influences = model.meshes.at(0).getInfluences(1);
        QCOMPARE(influences.size(), 1U);
        QCOMPARE(influences[0].bone, 1);
        QCOMPARE(influences[0].weight, 0.5F);
    }

    void marksUnweightedVertices() {
        const StudioModel model =
            unwrap(StudioReadResult(replaceAllOccurrences(smdSquare, "0 0.25 1 0.75", "1 0 0 0")).model);
        QCOMPARE(model.meshes.at(0).unweightedVertices, std::vector<std::uint32_t>{1});
        QCOMPARE(model.meshes[0].getInfluences(1)[0].bone, 1);
    }

    void sortsSparseNodeIdsTopologically() {
        const std::string nodes = "nodes\n2 \"toe\" 70\n70 foot 9\n9 \"leg\" -1\nend\n";
        const std::string skeleton = "skeleton\ntime 0\n2 1 0 0 0 0 0\n9 4 0 0 0 0 0\n70 2 0 0 0 0 0\nend";
        const StudioModel model = unwrap(StudioReadResult(nodes + skeleton).model);
        RT_COMPARE_TEXT(model.bones.at(1).name, "foot");
        QCOMPARE(toModelSpace(model.bones).at(2).translation(), Vector3d(7, 0, 0));
    }

    void repeatsBonesOmittedFromFrame() {
        const std::string text = replaceAllOccurrences(replaceAllOccurrences(smdHeader, "time 0", "time -3"),
                                                       "0 0 0\nend", "0 0 0\ntime -2\n0 5 0 0 0 0 0\nend");
        const StudioClip clip = unwrap(StudioReadResult(text, "Walk.smd").model).clips.at(0);
        RT_COMPARE_TEXT(clip.name, "Walk");
        QCOMPARE(clip.frames.size(), 2U);
        QCOMPARE(clip.frames[1][0].translation().x(), 5.0);
        QCOMPARE(clip.frames[1][1].translation().x(), 16.5);
        QCOMPARE(unwrap(StudioReadResult(smdHeader).model).clips.size(), 1U);
    }

    void readsAllTextVariants() {
        using Units = TextEncoding::Units;
        const std::string text = replaceAllOccurrences(smdSquare, "hip", "h\xC3\xBC\x66te");
        for (const std::string& variant :
             {replaceAllOccurrences(text, "\n", "\r\n"), replaceAllOccurrences(text, "\n", "\r"),
              replaceAllOccurrences(text, "\n", " \n\n\t"), replaceAllOccurrences(text, " 0 ", "\t0  "),
              replaceAllOccurrences(text, "end", "END"), "// note\n# note\n" + text + "\x1A",
              replaceAllOccurrences(text, "16.5", "1.65E+01"), replaceAllOccurrences(text, "0.75", "0.75 // note"),
              replaceAllOccurrences(text, "skin.bmp", "\"skin\""), text + "vertexanimation\ntime 0\n0 0 0 0 0 0 1\nend",
              encodeText(text, {Units::Bytes, true}), encodeText(text, {Units::Utf16LittleEndian, true}),
              encodeText(text, {Units::Utf16BigEndian, true})}) {
            QCOMPARE(roundTripSmd(variant), roundTripSmd(text));
        }
    }

    void warnsOfInputThatStudiomdlMisparses() {
        const std::string commas = replaceAllOccurrences(smdSquare, "16.5", "16,5");
        QCOMPARE(roundTripSmd(commas), roundTripSmd(smdSquare));
        QCOMPARE(StudioReadResult(commas).diagnostics.at(0).location.line, 9);
        QVERIFY(findByCode(
            StudioReadResult(replaceAllOccurrences(smdSquare, "0 0 1 1 0 2", "nan -1.#IND00 0 1 0 2")).diagnostics,
            "smd.bad-normal"));
        QVERIFY(findByCode(StudioReadResult(replaceAllOccurrences(smdSquare, "1 16.5 0 0 0 0 0\n", "")).diagnostics,
                           "smd.unposed-bone"));
    }

    void readsBlankLineAsNoMaterial() {
        const StudioMesh mesh =
            unwrap(StudioReadResult(replaceAllOccurrences(smdSquare, "SKIN", "")).model).meshes.at(0);
        QCOMPARE(mesh.indices.size(), 6U);
        QCOMPARE(mesh.parts.at(0).material, -1);
    }

    void reportsErrorLineNumber() {
        const std::vector<std::tuple<const char*, const char*, const char*, int>> errorCases{
            {"version 1", "version 7", "smd.version", 1},
            {"knee\" 0", "knee\" 71", "smd.unknown-parent", 4},
            {"hip\" -1", "hip\" 1", "smd.parent-cycle", 3},
            {"1 \"left", "0 \"left", "smd.duplicate-node", 4},
            {"16.5", "inf", "smd.bad-row", 9},
            {"16.5", "1e39", "smd.bad-row", 9},
            {"1 16.5", "5 16.5", "smd.unknown-bone", 9},
            {"1 16.5", "time 2000000000\n1 16.5", "smd.bad-time", 9},
            {"1 0.75", "9 0.75", "smd.unknown-bone", 14},
            {" 2 0 0.25", " 3 0 0.25", "smd.bad-row", 14},
            {" 2 0 0.25", " 2000000000 0 0.25", "input.limit", 14},
            {"SKIN\n", "", "smd.bad-triangle", 16},
            {"triangles", "triangels", "smd.block-order", 13}};
        for (const auto& [from, to, code, line] : errorCases) {
            const StudioReadResult result(replaceAllOccurrences(smdSquare, from, to));
            RT_COMPARE_TEXT(getErrorCode(result.model), code);
            QCOMPARE(result.model.error().location.line, line);
        }
    }

    void rejectsEveryTruncation() {
        for (size_t length = 0; length + 1 < smdSquare.size(); ++length) {
            // A file truncated right after the skeleton block is a valid animation.
            const bool isComplete = length == smdHeader.size() || length + 1 == smdHeader.size();
            QCOMPARE(StudioReadResult(smdSquare.substr(0, length)).model.has_value(), isComplete);
        }
    }

    void handlesSingleByteCorruption() {
        for (size_t offset = 0; offset < smdSquare.size(); ++offset) {
            for (const char byte : {'\0', '\n', '-', '9', '"', 'e'}) {
                QVERIFY(StudioReadResult(std::string(smdSquare).replace(offset, 1, 1, byte)).isErrorOrValid());
            }
        }
    }

    void readsOnlyTheFirstFrameForASkeleton() {
        for (const size_t padding : {0, 65'500, 200'000}) {
            const std::string text = "//" + std::string(padding, '-') + "\n" + smdHeader + "triangles\nnot read";
            const StudioModel model = unwrap(StudioReadResult(text, "body.smd", StudioDetail::Skeleton).model);
            QCOMPARE(model.bones.at(1).parentFromBone.translation().x(), 16.5);
            QVERIFY(model.meshes.empty() && model.clips.empty());
        }
    }

    void rejectsOversizedHierarchiesAndClips() {
        std::string deep = "nodes\n";
        std::string wide = "nodes\n";
        for (int bone = 0; bone < 2000; ++bone) {
            deep += std::format("{} \"b\" {}\n", bone, bone - 1);
            wide += std::format("{} \"b\" -1\n", bone);
        }
        wide += "end\nskeleton\n";
        for (int time = 0; time < 9000; ++time) {
            wide += std::format("time {}\n", time);
        }
        RT_COMPARE_TEXT(getErrorCode(StudioReadResult(deep + "end\n").model), "input.limit");
        RT_COMPARE_TEXT(getErrorCode(StudioReadResult(wide + "end\n").model), "input.limit");
    }

    void detectsFormatFromContent() {
        QVERIFY(StudioReadResult(smdSquare, "misnamed.dmx").model);
        RT_COMPARE_TEXT(getErrorCode(StudioReadResult("a note", "note.dmx").model), "studio.unknown-format");
    }
};

RT_TEST_CLASS(SmdReaderTest);

}  // namespace rigtailor::test

#include "SmdReaderTest.moc"
