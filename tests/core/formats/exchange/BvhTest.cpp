#include "tests/core/formats/exchange/ImportResult.h"
#include "tests/core/formats/exchange/TextSamples.h"

namespace rigtailor::test {
namespace {

ImportResult importSingleBoneBvh(const std::string& offset) {
    const std::string root = "ROOT A\n{\nOFFSET 0 0 0\nEnd Site\n{\nOFFSET " + offset + "\n}\n}\n";
    return {"a.bvh", "HIERARCHY\n" + root + "MOTION\nFrames: 0\nFrame Time: 0\n"};
}

ImportResult importEditedBvh(std::string_view from, std::string_view to) {
    return {"a.bvh", replaceFirst(sampleBvh, from, to)};
}

}  // namespace

class BvhTest : public QObject {
    Q_OBJECT
private slots:
    void readsAllTextEncodings() {
        for (const std::string& bytes : createEncodingVariants(sampleBvh)) {
            const ImportResult file("walk.txt", bytes);
            QCOMPARE(file->format, FileFormat::Bvh);
            RT_COMPARE_TEXT(file->clips.at(0).name, "walk");
            QCOMPARE(file->clips[0].duration, 0.5F);
            RT_COMPARE_POINT(file.getJoint("Upper Spine_end"), 0, 0.85F, 0);
            RT_COMPARE_POINT(file.getJoint("Foot", 0), 0, 0, 0);
            RT_COMPARE_POINT(file.getJoint("Upper Spine", 0.5F), 0.1F, 0.9F, 0.3F);
            QCOMPARE(file.diagnostics.size(), 1);
            QVERIFY(contains(file.diagnostics[0].message, "centimeters"));
        }
    }

    void detectsAbsoluteAndRelativePositions() {
        const std::string header = "HIERARCHY\nROOT A\n{\nOFFSET 0 0 0\nJOINT B\n{\nOFFSET 0 170 0\n"
                                   "CHANNELS 3 Xposition Yposition Zposition\n}\n}\nMOTION\nFrames: 2\nFrame Time: 1\n";
        for (const char* frames : {"0 170 0\n0 180 5\n", "0 0 0\n0 10 5\n"}) {
            const ImportResult file("a.bvh", header + frames);
            RT_COMPARE_POINT(file.getJoint("B", 0), 0, 1.7F, 0);
            RT_COMPARE_POINT(file.getJoint("B", 1), 0, 1.8F, 0.05F);
        }
    }

    void infersUnitFromHeight() {
        for (const char* offset : {"0 1.778 0", "0 17.78 0", "0 70 0", "0 177.8 0", "0 1778 0"}) {
            RT_COMPARE_POINT(importSingleBoneBvh(offset).getJoint("A_end"), 0, 1.778F, 0);
        }
        RT_COMPARE_POINT(importSingleBoneBvh("0 26 0").getJoint("A_end"), 0, 1.7F, 0);
    }

    void convertsZUpBipedButNotQuadruped() {
        const ImportResult zUp = importSingleBoneBvh("0 0.1 1.8");
        RT_COMPARE_POINT(zUp.getJoint("A_end"), 0, 1.8F, -0.1F);
        QVERIFY(findByCode(zUp.diagnostics, "bvh.z-up"));
        RT_COMPARE_POINT(importSingleBoneBvh("0 0.1 -1.8").getJoint("A_end"), 0, 0.1F, -1.8F);
    }

    void reportsErrorLineNumber() {
        for (const auto& [from, to] : {std::pair("0 90 0 0 0 0 0 0 0", "0 90,5 0 0 0 0 0 0 0"),
                                       {"0 90 0 0", "0 90 0 0 0"},
                                       {"0 90 0 0", "0 nan 0 0"}}) {
            const ImportResult file = importEditedBvh(from, to);
            RT_COMPARE_TEXT(file.getCode(), "bvh.damaged");
            QCOMPARE(file.result.error().location.line, 23);
        }
        RT_COMPARE_TEXT(importEditedBvh("Time: 0.5", "Time: 0").getCode(), "bvh.damaged");
        QVERIFY(findByCode(importEditedBvh("Frames: 2", "Frames: 1").diagnostics, "bvh.extra-frames"));
    }

    void rejectsExcessiveCountsAndDepth() {
        RT_COMPARE_TEXT(importEditedBvh("Frames: 2", "Frames: 2000000000").getCode(), "input.limit");
        RT_COMPARE_TEXT(importEditedBvh("Frames: 2", "Frames: 2000000").getCode(), "bvh.truncated");
        RT_COMPARE_TEXT(importEditedBvh("CHANNELS 0", "CHANNELS 2000000000").getCode(), "bvh.damaged");
        const std::string deep = QByteArray("JOINT A {\nOFFSET 0 1 0\n").repeated(5000).toStdString();
        RT_COMPARE_TEXT(importEditedBvh("CHANNELS 0", deep).getCode(), "input.limit");
    }
};

RT_TEST_CLASS(BvhTest);

}  // namespace rigtailor::test

#include "BvhTest.moc"
