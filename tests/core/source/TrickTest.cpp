#include "core/formats/studio/StudioFile.h"
#include "tests/support/Test.h"
#include "tests/support_source/Generate.h"
#include "tests/support_source/QcProject.h"

#include <rapidcheck.h>

#include <format>

namespace rigtailor::test {
namespace {

using namespace studio;

/// Generates the snippet, inserts it after the first sequence of `project`, and returns the trick error.
double measureSnippetError(QcProject project, std::string_view stockId = "hl2_female") {
    const TemporaryDirectory directory;
    project.sequences = unwrap(generateTrick(project.writeTo(directory))).plan.snippet + project.sequences;
    return measureTrickError(project.writeTo(directory), stockId);
}

Diagnostics collectDiagnostics(const QcProject& project) {
    const TemporaryDirectory directory;
    return unwrap(generateTrick(project.writeTo(directory))).diagnostics;
}

std::string listDiagnostics(const StudioSkeleton& bones) {
    std::string text;
    for (const Diagnostic& diagnostic : collectDiagnostics({.bones = bones})) {
        text += std::format("{} {};", getSeverityName(diagnostic.severity), diagnostic.code);
    }
    return text;
}

StudioSkeleton createTwistSkeleton() {
    StudioSkeleton bones = createBiped();
    const BoneIndex forearm = getCoreBone(bones, "L_Forearm");
    const Isometry3d half(Eigen::Translation3d(bones[forearm].parentFromBone.translation() / 2));
    for (StudioBone& bone : bones) {
        bone.parent += bone.parent >= forearm ? 1 : 0;
    }
    bones.insert(bones.begin() + forearm, {"\x95\x5C twist", bones[forearm].parent, half});
    bones[forearm + 1].parent = forearm;
    bones[forearm + 1].parentFromBone = half.inverse() * bones[forearm + 1].parentFromBone;
    return bones;
}

}  // namespace

class TrickTest : public QObject {
    Q_OBJECT
private slots:
    void writesBothPosesWithIdenticalRotations() {
        const TemporaryDirectory directory;
        const source::TrickPlan plan = unwrap(generateTrick(QcProject().writeTo(directory))).plan;
        FileSource files;
        Diagnostics diagnostics;
        ReadContext context{files, diagnostics};
        const auto readBones = [&](const char* name) {
            return unwrap(readStudioFile(directory.getPath(name), StudioDetail::Skeleton, context)).bones;
        };
        const StudioSkeleton custom = readBones("anims/proportions.smd");
        const StudioSkeleton stock = readBones("anims/hl2_female_reference.smd");
        QCOMPARE(custom.size(), 53);
        RT_COMPARE_NEAR(stock[getCoreBone(stock, "Spine1")].parentFromBone.translation().x(), 3.837408, 1e-6);
        RT_COMPARE_NEAR(custom[getCoreBone(custom, "Spine1")].parentFromBone.translation().x(), 3.837408 * 1.1, 1e-5);
        for (size_t bone = 0; bone < custom.size(); ++bone) {
            QVERIFY(custom[bone].parentFromBone.linear().isApprox(stock[bone].parentFromBone.linear()));
        }
        QCOMPARE(plan.custom, std::vector<std::string>{"Hair"});
        QVERIFY(contains(directory.readFile("corrective_qc_snippet.txt"),
                         "$sequence proportions a_proportions delta autoplay\n"));
    }

    void handlesAnyQcState() {
        for (const char* preamble : {"", "$scale 0.5\n", "$upaxis Y\n", "$origin 1 2 3 45\n",
                                     "$upaxis Y\n$origin 0 0 -4 -90\n", "$pushd parts\n$pushd deep\n", "$cd parts\n"}) {
            QVERIFY2(measureSnippetError({.preamble = preamble}) < 0.01, preamble);
        }
        QCOMPARE_LT(measureSnippetError({.preamble = "$scale 2\n", .skeleton = ""}), 0.01);
    }

    void handlesAnyLengthsAxesAndFixups() {
        QVERIFY(rc::check([] {
            const auto generateInt = [] { return *rc::gen::resize(100, rc::gen::inRange(-90, 91)); };
            QcProject project{.skeleton = ""};
            for (size_t index = 0; index < project.bones.size(); index += 7) {
                project.bones[index].parentFromBone.translate(Vector3d(generateInt(), generateInt(), generateInt()) /
                                                              30);
                project.bones = rotateBoneAxes(project.bones, static_cast<BoneIndex>(index),
                                               Vector3d(generateInt(), generateInt(), 0));
            }
            for (const QString& line :
                 QString::fromStdString(formatDefineBoneLines(project.bones)).trimmed().split('\n')) {
                *project.skeleton += std::format("{} {} 0 0 {} {} 0\n", line.toStdString(), generateInt() / 50.0,
                                                 generateInt(), generateInt());
            }
            RC_ASSERT(measureSnippetError(project) < 0.01);
        }));
    }

    void handlesIkJointRealignment() {
        const StudioSkeleton bones = createBiped();
        const StudioSkeleton rotated = rotateBoneAxes(bones, getCoreBone(bones, "L_Thigh"), {0, 0, 5});
        QCOMPARE_LT(measureSnippetError({.bones = rotated, .skeleton = ""}), 0.01);
    }

    void preservesIntermediateBoneNameBytes() {
        const QcProject project{.bones = createTwistSkeleton()};
        QCOMPARE_LT(measureSnippetError(project), 0.01);
        const TemporaryDirectory directory;
        unwrap(generateTrick(project.writeTo(directory)));
        QVERIFY(contains(directory.readFile("anims/hl2_female_reference.smd"), "\"\x95\x5C twist\""));
    }

    void usesFirstKnownAnimationSet() {
        const QcProject male{.bones = createBiped("hl2_male"),
                             .preamble = "$includemodel dances.mdl\n$includemodel m_anm.mdl\n"};
        QCOMPARE_LT(measureSnippetError(male, "hl2_male"), 0.01);
        QCOMPARE_GT(measureSnippetError(male, "hl2_female"), 1);
        QVERIFY(findByCode(collectDiagnostics({.includedModel = "dances.mdl"}), "anims.unknown"));
    }

    void reportsUncorrectableSkeletonErrors() {
        const StudioSkeleton bones = createBiped();
        RT_COMPARE_TEXT(listDiagnostics(bones), "");
        RT_COMPARE_TEXT(listDiagnostics(removeCoreBone(bones, "L_Toe0")), "warning bones.missing-core;");
        RT_COMPARE_TEXT(listDiagnostics(removeCoreBone(bones, "Spine4")), "error bones.missing-core;");
        RT_COMPARE_TEXT(listDiagnostics(rotateBoneAxes(bones, getCoreBone(bones, "R_Calf"), {0, 0, -90})),
                        "error bones.axes;");
        RT_COMPARE_TEXT(listDiagnostics(rotateBoneAxes(bones, getCoreBone(bones, "L_Forearm"), {90, 0, 0})),
                        "error bones.axes;");
        RT_COMPARE_TEXT(listDiagnostics(createTwistSkeleton()), "warning bones.parent;");
    }

    void warnsOfMissingFingersOnlyIfInMesh() {
        const StudioSkeleton fewer = removeCoreBone(createBiped(), "L_Finger42");
        RT_COMPARE_TEXT(listDiagnostics(fewer), "info bones.missing-core;");
        const Diagnostics dropped = collectDiagnostics(
            {.bones = fewer, .preamble = "$alwayscollapse ValveBiped.Bip01_L_Finger42\n", .mesh = createBiped()});
        QVERIFY(findByCode(dropped, "bones.missing-core") != nullptr);
        QCOMPARE(findByCode(dropped, "bones.missing-core")->severity, Severity::Warning);
    }

    void detectsWrongUpAxis() {
        StudioSkeleton bones = createBiped();
        bones[0].parentFromBone.prerotate(Eigen::AngleAxisd(-std::numbers::pi / 2, Vector3d::UnitX()));
        RT_COMPARE_TEXT(listDiagnostics(bones), "warning bones.not-upright;");
        QVERIFY(collectDiagnostics({.bones = bones, .preamble = "$upaxis Y\n"}).empty());
    }

    void warnsOfConflictingBonesAndRagdoll() {
        QVERIFY(findByCode(collectDiagnostics({.mesh = createBiped("hl2_female", 0.5)}), "qc.defined-bones-differ"));
        QVERIFY(findByCode(collectDiagnostics({.sequences = "$sequence limp body.smd ACT_DIERAGDOLL 1\n"}),
                           "ragdoll.double-delta"));
    }

    void handlesChainedRenames() {
        StudioSkeleton mesh = createBiped();
        mesh[getCoreBone(mesh, "Spine2")].name = "Chest";
        mesh[getCoreBone(mesh, "Spine1")].name = "ValveBiped.Bip01_Spine2";
        const char* renames = "$renamebone ValveBiped.Bip01_Spine2 ValveBiped.Bip01_Spine1\n"
                              "$renamebone Chest ValveBiped.Bip01_Spine2\n";
        QCOMPARE_LT(measureSnippetError({.preamble = renames, .skeleton = "", .mesh = mesh}), 0.01);
    }

    void preservesFilesOfUnpatchedTrick() {
        const TemporaryDirectory directory;
        const auto qc = QcProject{.sequences = "$sequence ref anims/female_reference.smd\n$sequence s "
                                               "anims/proportions.smd subtract ref 0 autoplay\n"}
                            .writeTo(directory);
        QCOMPARE(unwrap(generateTrick(qc)).plan.paths.proportions, directory.getPath("anims/model_proportions.smd"));
    }

    void rejectsNonValveBipedSkeleton() {
        const TemporaryDirectory directory;
        const auto qc = QcProject{.bones = {{"Hips"}}, .chains = ""}.writeTo(directory);
        const auto before = directory.takeSnapshot();
        RT_COMPARE_TEXT(getErrorCode(patchTrick(qc)), "bones.no-core");
        QCOMPARE(directory.takeSnapshot(), before);
    }

    void avoidsFilesUsedByAnyQc() {
        const TemporaryDirectory directory;
        const auto qc = QcProject().writeTo(directory);
        directory.writeFile("npc.qc", "$sequence s \"ANIMS\\Proportions\"\n");
        QCOMPARE(unwrap(generateTrick(qc)).plan.paths.reference,
                 directory.getPath("anims/model_hl2_female_reference.smd"));

        const TemporaryDirectory otherDirectory;
        const auto selfUsingQc =
            QcProject{.sequences = "$sequence pose anims/proportions.smd\n"}.writeTo(otherDirectory);
        QCOMPARE(unwrap(generateTrick(selfUsingQc)).plan.paths.proportions,
                 otherDirectory.getPath("anims/model_proportions.smd"));
    }

    void generatesDistinctStemsForNonAsciiNames() {
        const std::string first = source::sanitizeFileStem(u8"\u6A21\u578B.qc");
        QCOMPARE_NE(first, source::sanitizeFileStem(u8"\u89D2\u8272.qc"));
        QVERIFY(std::ranges::all_of(first, [](char byte) { return byte > ' '; }));
    }
};

RT_TEST_CLASS(TrickTest);

}  // namespace rigtailor::test

#include "TrickTest.moc"
