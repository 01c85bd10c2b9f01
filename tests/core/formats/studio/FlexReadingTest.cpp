#include "core/formats/studio/StudioFlexes.h"
#include "core/formats/studio/VtaReader.h"
#include "tests/core/formats/studio/DmxBuilder.h"
#include "tests/core/formats/studio/StudioReadResult.h"
#include "tests/support/Test.h"

namespace rigtailor::test {
namespace {

DmxBuilder createFlexDmx() {
    DmxBuilder builder = createKneeDmx(false);
    addSmileFlex(builder);
    return builder;
}

studio::StudioMesh readBuiltMesh(const DmxBuilder& builder, int version = 2) {
    return unwrap(StudioReadResult(builder.toBytes(version), "face.dmx").model).meshes.at(0);
}

const std::string twoFrameVta =
    "version 1\nnodes\n0 \"head\" -1\nend\nskeleton\ntime 3\ntime 4\nend\nvertexanimation\n"
    "time 3 # basis\n7 0 0 0 0 0 1\n9 1 0 0 0 0 1\ntime 4\n9 1 2 0 0 0 1\n5 1 1 1 0 0 1\nend";

Result<studio::VtaFrames> readVtaText(const std::string& text) {
    FileSource files;
    files.addOverlay("face.vta", text);
    Diagnostics diagnostics;
    ReadContext context{files, diagnostics};
    return studio::readVta("face.vta", context);
}

}  // namespace

class FlexReadingTest : public QObject {
    Q_OBJECT
private slots:
    void splitsAStereoDeltaStateInEveryEncoding() {
        for (int version = 0; version <= 5; ++version) {
            const studio::StudioMesh mesh = readBuiltMesh(createFlexDmx(), version);
            QCOMPARE(mesh.flexes.size(), 2U);
            RT_COMPARE_TEXT(mesh.flexes[0].name, "smileL");
            RT_COMPARE_TEXT(mesh.flexes[1].name, "smileR");
            QCOMPARE(mesh.flexes[0].deltas.at(2).position, Vector3f(3, 0, 0));
            QCOMPARE(mesh.flexes[0].deltas[0].normal, Vector3f(0, 0.5F, 0));
            QCOMPARE(mesh.flexes[1].deltas.size(), 1U);
            QCOMPARE(mesh.flexes[1].deltas[0].vertex, 2U);
            QCOMPARE(mesh.flexes[1].deltas[0].position, Vector3f(1, 0, 0));
        }
    }

    void keepsMonoDeltaStateUnsplit() {
        DmxBuilder builder = createFlexDmx();
        builder.getAttributes("control")["stereo"].numbers = {0};
        const studio::StudioMesh mesh = readBuiltMesh(builder);
        QCOMPARE(mesh.flexes.size(), 1U);
        RT_COMPARE_TEXT(mesh.flexes[0].name, "smile");
        QCOMPARE(mesh.flexes[0].deltas.at(2).position, Vector3f(4, 0, 0));
    }

    void skipsWeldingVerticesWithDifferentDeltas() {
        DmxBuilder builder = createFlexDmx();
        builder.getAttributes("bind")["positions"].numbers = {0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 0};
        builder.getAttributes("faces")["faces"].numbers = {0, 1, 2, -1, 0, 3, 1, -1};
        QCOMPARE(readBuiltMesh(builder).positions.size(), 4U);
        builder.getAttributes("skirt").erase("deltaStates");
        QCOMPARE(readBuiltMesh(builder).positions.size(), 3U);
    }

    void keepsMeshWithMalformedDeltaState() {
        DmxBuilder builder = createFlexDmx();
        builder.getAttributes("smile")["positionsIndices"].numbers = {4};
        const StudioReadResult result(builder.toBytes(2), "face.dmx");
        QVERIFY(unwrap(result.model).meshes.at(0).flexes.empty());
        QVERIFY(findByCode(result.diagnostics, "dmx.unread-flexes"));
    }

    void handlesSingleByteDmxCorruption() {
        const std::string bytes = createFlexDmx().toBytes(2);
        for (size_t offset = 0; offset < bytes.size(); ++offset) {
            for (const char byte : {'\x01', '\x7F', '\xFF'}) {
                QVERIFY(StudioReadResult(std::string(bytes).replace(offset, 1, 1, byte), "face.dmx").isErrorOrValid());
            }
        }
    }

    void dropsFlexesOverLimit() {
        studio::StudioModel model{.meshes = {{.positions = std::vector<Vector3f>(10'000, Vector3f::Zero())}}};
        Diagnostics diagnostics;
        model.meshes[0].flexes.resize(4'000);
        studio::limitFlexes(model, {}, diagnostics);
        QVERIFY(diagnostics.empty());
        model.meshes[0].flexes.emplace_back();
        studio::limitFlexes(model, {}, diagnostics);
        QVERIFY(model.meshes[0].flexes.empty() && findByCode(diagnostics, "studio.too-many-flexes"));
    }

    void renumbersVtaFramesAndPoints() {
        for (const std::string& text :
             {twoFrameVta, "\xEF\xBB\xBF" + replaceAllOccurrences(twoFrameVta, "\n", " \r\n\r\n")}) {
            const studio::VtaFrames frames = unwrap(readVtaText(text));
            QCOMPARE(frames.at(0).size(), 2U);
            QCOMPARE(frames.at(1).size(), 1U);
            QCOMPARE(frames.at(1)[0].point, 1U);
            QCOMPARE(frames.at(1)[0].position, Vector3f(1, 2, 0));
        }
    }

    void rejectsEveryVtaTruncation() {
        for (size_t length = 0; length < twoFrameVta.size(); ++length) {
            QVERIFY(!readVtaText(twoFrameVta.substr(0, length)));
        }
    }

    void keepsVtaIndicesInRangeWhenFuzzed() {
        for (size_t offset = 0; offset < twoFrameVta.size(); ++offset) {
            for (const char byte : {'3', '7', '-', '\n', 'x'}) {
                const auto frames = readVtaText(std::string(twoFrameVta).replace(offset, 1, 1, byte));
                for (const auto& [number, rows] : frames ? *frames : studio::VtaFrames()) {
                    QVERIFY(std::ranges::all_of(rows, [&](auto& row) { return row.point < frames->at(0).size(); }));
                }
            }
        }
    }
};

RT_TEST_CLASS(FlexReadingTest);

}  // namespace rigtailor::test

#include "FlexReadingTest.moc"
