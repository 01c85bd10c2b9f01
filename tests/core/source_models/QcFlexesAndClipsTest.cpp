#include "core/model/Invariants.h"
#include "core/source/ModelConversion.h"
#include "core/source/compiler/QcModel.h"
#include "tests/support/Test.h"

#include <format>

namespace rigtailor::test {
namespace {

const std::string faceNodes = "version 1\nnodes\n0 \"head\" -1\nend\nskeleton\n";

/// Returns an SMD in which the head translates along X by 1 unit per frame.
std::string createMovingSmd(int frameCount) {
    std::string text = faceNodes;
    for (int frame = 0; frame < frameCount; ++frame) {
        text += std::format("time {0}\n0 {0} 0 0 0 0 0\n", frame);
    }
    return text + "end\n";
}

/// One triangle with vertices at X = -2, 0 and 2. VTA frame 1 offsets all of them by 1 along Z, and frame 2 offsets the
/// middle one by 3. VTA point 0 coincides with the middle vertex but has the opposite normal.
struct FaceProject {
    FaceProject() {
        files.addOverlay("/face/face.smd", faceNodes +
                                               "time 0\n0 0 0 0 0 0 0\nend\ntriangles\nskin\n0 -2 0 0 0 0 1 0 0\n"
                                               "0 0 -1 0 0 0 1 0 0\n0 2 0 0 0 0 1 0 0\nend\n");
        files.addOverlay("/face/Face.VTA", faceNodes + "time 0\nend\nvertexanimation\ntime 0\n0 0 -1 0 0 0 -1\n"
                                                       "1 2 0 0 0 0 1\n2 0 -1 0 0 0 1\n3 -2 0 0 0 0 1\ntime 1\n"
                                                       "1 2 0 1 0 0 1\n2 0 -1 1 0 0 1\n3 -2 0 1 0 0 1\ntime 2\n"
                                                       "0 9 9 9 0 0 -1\n2 0 -1 3 0 0 1\nend\n");
        files.addOverlay("/face/slide.smd", createMovingSmd(5));
    }

    studio::StudioModel readModel(const std::string& qc) {
        files.addOverlay("/face/a.qc", qc);
        diagnostics.clear();
        ReadContext context{files, diagnostics};
        studio::StudioModel model = unwrap(source::readQcModel("/face/a.qc", context));
        unwrap(checkInvariants(source::toModel(model, FileFormat::Qc), {}));
        return model;
    }

    /// Returns each flex's name and its per-vertex offsets along `axis`.
    std::string listFlexes(const std::string& lines, const std::string& preamble = "", int axis = 2) {
        const studio::StudioModel model = readModel(preamble + "\n$model face face.smd {\n" + lines + "\n}\n");
        std::string text;
        for (const studio::StudioFlex& flex : model.meshes.at(0).flexes) {
            std::array<float, 3> deltas{};
            for (const studio::FlexDelta& delta : flex.deltas) {
                deltas.at(delta.vertex) = std::round(delta.position[axis] * 100) / 100 + 0.0F;
            }
            text += std::format("{}: {} {} {}; ", flex.name, deltas[0], deltas[1], deltas[2]);
        }
        return text;
    }

    FileSource files;
    Diagnostics diagnostics;
};

}  // namespace

class QcFlexesAndClipsTest : public QObject {
    Q_OBJECT
private slots:
    void readsVtaFlexPairsStagesAndEyelids() {
        FaceProject project;
        RT_COMPARE_TEXT(project.listFlexes("flexfile face { flex up frame 1 }"), "up: 1 1 1; ");
        RT_COMPARE_TEXT(project.listFlexes("flexfile \"face.vta\"\n{\ndefaultflex frame 0\nflexpair up 1 frame 1\n}\n"
                                           "flexcontroller eyelid up\n%upR = up"),
                        "upR: 1 0.5 0; upL: 0 0.5 1; ");
        RT_COMPARE_TEXT(project.listFlexes("flexfile face {\nflex a frame 1 position 0.5\nflex a frame 2 decay 0\n}"),
                        "a (1): 1 1 1; a (2): 0 3 0; ");
        RT_COMPARE_TEXT(
            project.listFlexes("eyelid upper face lowerer 1 -0.2 neutral 0 0 raiser 2 0.3 split -1 eyeball e"),
            "upper (1): 0 0.5 1; upper (2): 0 1.5 0; ");
        QVERIFY(project.diagnostics.empty());
    }

    void readsInlineFlexes() {
        const auto model = FaceProject().readModel("$model flex face flex up face.vta frame 1 flex out face frame 2");
        QCOMPARE(model.meshes.at(0).flexes.size(), 2U);
        RT_COMPARE_TEXT(model.meshes[0].flexes[1].name, "out");
    }

    void subtractsDefaultFlex() {
        FaceProject project;
        const std::string lines = "flexfile face {\ndefaultflex frame 2\nflex up frame 1\n}";
        RT_COMPARE_TEXT(project.listFlexes(lines), "up: 1 -2 1; ");
        QCOMPARE(project.readModel("$model m face {\n" + lines + "\n}").meshes.at(0).positions.at(1).z(), 3.0F);
    }

    void transformsFlexesWithMesh() {
        const std::string lines = "flexfile face { flex up frame 1 }";
        RT_COMPARE_TEXT(FaceProject().listFlexes(lines, "$scale 3"), "up: 3 3 3; ");
        RT_COMPARE_TEXT(FaceProject().listFlexes(lines, "$definebone head \"\" 0 0 0 0 0 90 0 0 0 0 0 0", 1),
                        "up: -1 -1 -1; ");
    }

    void warnsOfInvalidFlexes() {
        FaceProject project;
        project.files.addOverlay("/face/cut.vta", faceNodes + "end\nvertexanimation\ntime 0\n0 1 2");
        project.files.addOverlay("/face/far.vta", "vertexanimation\ntime 0\n0 50 0 0 0 0 1\ntime 1\nend\n");
        for (const auto& [lines, cause] : {std::pair("flexfile gone { flex a frame 1 }", "gone.vta"),
                                           {"flexfile cut { flex a frame 1 }", "truncated"},
                                           {"flexfile far { flex a frame 1 }", "No point"},
                                           {"flexfile face { flex a frame 9 }", "'a' (frame 9)"},
                                           {"flexfile face { flex a frame one }", "one"}}) {
            RT_COMPARE_TEXT(project.listFlexes(lines), "");
            QCOMPARE(project.diagnostics.size(), 1U);
            QVERIFY2(contains(project.diagnostics[0].message, cause), project.diagnostics[0].message.c_str());
            QVERIFY(!hasErrors(project.diagnostics));
        }
    }

    void loadsAnimatedFilesAsClips() {
        FaceProject project;
        project.files.addOverlay("/face/pair.smd", createMovingSmd(2));
        const studio::StudioModel model =
            project.readModel("$scale 2\n$body b face\n$sequence reference face\n$sequence gone gone\n"
                              "$animation a_slide slide fps 12\n$sequence slide_on a_slide "
                              "loop\n$sequence part slide frames 1 3 rotate 90\n"
                              "$sequence held slide frame 2 2\n$sequence step pair\n"
                              "$sequence trick pair subtract trick 1 autoplay predelta\n");
        QVERIFY(project.diagnostics.empty());
        QCOMPARE(model.clips.size(), 3U);
        RT_COMPARE_TEXT(model.clips[0].name, "a_slide");
        QCOMPARE(model.clips[0].framesPerSecond, 12.0);
        QVERIFY(model.clips[0].frames.at(4)[0].isApprox(Isometry3d(Eigen::Translation3d(8, 0, 0))));
        QCOMPARE(model.clips[1].frames.size(), 3U);
        QVERIFY(model.clips[1].frames[0][0].translation().isApprox(Vector3d(0, 2, 0)));
        RT_COMPARE_TEXT(model.clips[2].name, "step");
    }

    void warnsOfMalformedClip() {
        FaceProject project;
        project.files.addOverlay("/face/cut.smd", faceNodes + "time 0\n0 1");
        QCOMPARE(project.readModel("$body b face\n$sequence cut cut\n$sequence slide slide\n").clips.size(), 1U);
        QVERIFY(findByCode(project.diagnostics, "qc.unread-clip") && !hasErrors(project.diagnostics));
    }
};

RT_TEST_CLASS(QcFlexesAndClipsTest);

}  // namespace rigtailor::test

#include "QcFlexesAndClipsTest.moc"
