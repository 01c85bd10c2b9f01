#include "core/source/audit/SourceAudit.h"
#include "tests/support/Test.h"
#include "tests/support_source/Generate.h"
#include "tests/support_source/QcProject.h"

#include <format>

namespace rigtailor::test {
namespace {

constexpr std::string_view oldTrick = "$sequence ref \"idle.smd\" fps 1\n"
                                      "$animation a_old \"old.smd\" subtract ref 0\n"
                                      "$sequence old a_old predelta autoplay\n";

void writeExistingPoses(const TemporaryDirectory& directory) {
    for (const char* name : {"old.smd", "old2.smd"}) {
        directory.writeFile(name, formatPoseSmd(createBiped("hl2_female", 1.1)));
    }
}

/// Patches twice and returns the QC text. Throws if the patch is not idempotent or the trick error exceeds 0.01.
std::string patchAndVerifyQc(const TemporaryDirectory& directory, std::string_view stockId = "hl2_female") {
    const auto qc = directory.getPath("model.qc");
    writeExistingPoses(directory);
    unwrap(patchTrick(qc));
    const auto once = directory.takeSnapshot();
    const source::TrickPlan secondPlan = unwrap(patchTrick(qc)).plan;
    if (directory.takeSnapshot() != once || secondPlan.existing != source::TrickState::Current ||
        measureTrickError(qc, stockId) > 0.01) {
        throw std::runtime_error("The patch is incorrect or not idempotent:\n" + directory.readFile("model.qc"));
    }
    return directory.readFile("model.qc");
}

std::string patchAndVerifyQc(const QcProject& project, std::string_view stockId = "hl2_female") {
    const TemporaryDirectory directory;
    project.writeTo(directory);
    return patchAndVerifyQc(directory, stockId);
}

std::string listSequences(const TemporaryDirectory& directory) {
    std::string names;
    for (const CompiledQc compiled = unwrap(compileQc(directory.getPath("model.qc")));
         const source::QcClip& clip : compiled.qc.clips) {
        names += clip.isSequence ? clip.name + " " : "";
    }
    return names;
}

std::string patchExpectingError(const TemporaryDirectory& directory) {
    writeExistingPoses(directory);
    const auto before = directory.takeSnapshot();
    const std::string code = getErrorCode(patchTrick(directory.getPath("model.qc")));
    return directory.takeSnapshot() == before ? code : "files were changed";
}

}  // namespace

class PatchTest : public QObject {
    Q_OBJECT
private slots:
    void addsOnlyTheBlockInAnyEncoding() {
        using Units = TextEncoding::Units;
        for (const TextEncoding encoding : {TextEncoding{}, {Units::Bytes, true}, {Units::Utf16LittleEndian, true}}) {
            const TemporaryDirectory directory;
            QcProject().writeTo(directory);
            const auto before = QByteArray::fromStdString(QcProject().toQcText()).replace("\n", "\r\n").toStdString();
            directory.writeFile("model.qc", encodeText(before, encoding));
            DecodedText after = decodeText(patchAndVerifyQc(directory));
            QCOMPARE(after.encoding, encoding);
            RT_COMPARE_TEXT(directory.readFile("model.qc.bak"), encodeText(before, encoding));
            QCOMPARE(std::ranges::count(after.text, '\r'), std::ranges::count(after.text, '\n'));
            const size_t start = before.find("$sequence wave");
            RT_COMPARE_TEXT(after.text.erase(start, after.text.size() - before.size()), before);
        }
    }

    void restoresScaleAfterBlock() {
        const std::string text = patchAndVerifyQc({.preamble = "$scale 1.25\n"});
        QCOMPARE_LT(text.find("$scale 1\n"), text.find("$sequence hl2_ref"));
        QVERIFY(contains(text, "fps 30\n$scale 1.25\n"));
    }

    void replacesEverySyntaxVariant() {
        for (const std::string& variant : std::vector<std::string>{
                 std::string(oldTrick), "$sequence old old.smd delta subtract old 1 numframes 1 autoplay\n",
                 ("$animation b idle {\n}\n$animation a_old old.smd {\nsubtract b 0\n}\n"
                  "$sequence old {\na_old\nautoplay\n}\n"),
                 "$cmdlist c { subtract idle 0 }\n$sequence old old.smd cmdlist c\n$continue old autoplay\n",
                 "$sequence proportions { old.smd autoplay predelta hidden }\n",
                 std::format("{}$sequence twice a_old autoplay\n", oldTrick),
                 "$definemacro t \\\\\n$animation a old2.smd subtract idle 0 \\\\\n$sequence s a autoplay\n\n$t\n"}) {
            const std::string text = patchAndVerifyQc({.sequences = variant});
            QVERIFY2(!contains(text, "old.smd") && contains(text, "$sequence idle"), text.c_str());
        }
    }

    void keepsReferencedAnimations() {
        const std::string text =
            patchAndVerifyQc({.sequences = std::format("{}$sequence nod idle subtract ref 0 delta\n", oldTrick)});
        QVERIFY(contains(text, "$sequence ref ") && !contains(text, "a_old"));
    }

    void preservesOtherAutoplayLayers() {
        const TemporaryDirectory directory;
        QcProject{.sequences =
                      "$sequence breathe moving.smd subtract idle 0 delta autoplay loop\n"
                      "$sequence fist fist.smd subtract idle 0 delta autoplay\n"
                      "$sequence wings wings.smd subtract idle 0 delta autoplay\n"
                      "$animation l idle.smd subtract idle 0\n$sequence look l l blend yaw -1 1 delta autoplay\n"}
            .writeTo(directory);
        studio::StudioSkeleton fist = createBiped();
        fist[getCoreBone(fist, "L_Finger1")].parentFromBone.rotate(Eigen::AngleAxisd(1, Vector3d::UnitZ()));
        directory.writeFile("fist.smd", formatPoseSmd(fist));
        directory.writeFile("wings.smd", formatPoseSmd({{"Hair"}}));
        directory.writeFile("moving.smd",
                            "version 1\nnodes\n0 \"ValveBiped.Bip01_Spine\" -1\nend\nskeleton\ntime 0\n0 0 0 0 0 0 0\n"
                            "time 1\n0 0 0 0 0 0 0.1\ntime 2\n0 0 0 0 0 0 0\nend\n");
        patchAndVerifyQc(directory);
        RT_COMPARE_TEXT(listSequences(directory), "idle hl2_ref proportions ragdoll breathe fist wings look wave ");
    }

    void keepsExistingHeightOffset() {
        const TemporaryDirectory directory;
        const auto qc = QcProject{.preamble = "$origin 0 0 1\n",
                                  .sequences = "$sequence old old.smd subtract idle 0 origin 0 0 3.5 autoplay\n"}
                            .writeTo(directory);
        writeExistingPoses(directory);
        unwrap(patchTrick(qc));
        QVERIFY(contains(directory.readFile("model.qc"), "subtract hl2_ref 0 origin 0 0 3.5\n"));
        RT_COMPARE_NEAR(measureTrickError(qc), 2.5, 0.01);
    }

    void avoidsNameCollisionsAndKeepsRagdoll() {
        const TemporaryDirectory directory;
        QcProject{.sequences = "$declaresequence Proportions\n$sequence limp idle.smd ACT_DIERAGDOLL 1\n"}.writeTo(
            directory);
        patchAndVerifyQc(directory);
        RT_COMPARE_TEXT(listSequences(directory), "idle hl2_ref proportions_2 Proportions limp wave ");
    }

    void keepsSequenceIndicesForLeft4Dead() {
        const auto patchAndList = [](const std::string& sequences) {
            const TemporaryDirectory directory;
            QcProject{
                .bones = createBiped("l4d2_bill"), .sequences = sequences, .includedModel = "survivors/anim_NamVet.mdl"}
                .writeTo(directory);
            patchAndVerifyQc(directory, "l4d2_bill");
            return listSequences(directory);
        };
        RT_COMPARE_TEXT(patchAndList(""), "idle wave hl2_ref proportions ragdoll ");
        RT_COMPARE_TEXT(patchAndList(std::string(oldTrick)), "idle hl2_ref proportions wave ragdoll ");
        const std::string twoTricks =
            "$sequence a old.smd subtract idle 0 autoplay\n$sequence b old.smd subtract idle 0 autoplay\n";
        RT_COMPARE_TEXT(patchAndList(twoTricks), "idle proportions unused_b wave ragdoll ");
    }

    void updatesAfterAnimationSetOrScaleChange() {
        const TemporaryDirectory directory;
        QcProject().writeTo(directory);
        const QByteArray edited =
            "$scale 2\n" + QByteArray::fromStdString(patchAndVerifyQc(directory)).replace("f_anm", "m_anm");
        directory.writeFile("model.qc", edited.toStdString());
        const QByteArray text = QByteArray::fromStdString(patchAndVerifyQc(directory, "hl2_male"));
        QCOMPARE(text.count("hl2_male_reference.smd"), 2);
        QCOMPARE(text.count("hl2_female"), 0);
        QCOMPARE(text.count("// Proportion trick"), 1);
    }

    void insertsAfterIncludeWithFirstSequence() {
        const TemporaryDirectory directory;
        QcProject{.preamble = "$include shared.qci\n", .chains = ""}.writeTo(directory);
        directory.writeFile("shared.qci", "$sequence first idle.smd\n$scale 3\n");
        QVERIFY(contains(patchAndVerifyQc(directory), "$include shared.qci\n\n// Proportion trick"));
        RT_COMPARE_TEXT(directory.readFile("shared.qci"), "$sequence first idle.smd\n$scale 3\n");
    }

    void editsAnIncludeOnlyIfNoOtherQcSharesIt() {
        const TemporaryDirectory directory;
        QcProject{.sequences = "$include trick.qci\n"}.writeTo(directory);
        directory.writeFile("trick.qci", oldTrick);
        fs::copy_file(directory.getPath("model.qc"), directory.getPath("npc.qc"));
        RT_COMPARE_TEXT(patchExpectingError(directory), "patch.unsafe");
        fs::remove(directory.getPath("npc.qc"));
        patchAndVerifyQc(directory);
        RT_COMPARE_TEXT(directory.readFile("trick.qci.bak"), oldTrick);
    }

    void rejectsSharedFilesForDifferentSkeletons() {
        const TemporaryDirectory directory;
        const auto qc = QcProject().writeTo(directory);
        directory.writeFile("trick.qci", unwrap(generateTrick(qc)).plan.snippet);
        QcProject{.sequences = "$include trick.qci\n"}.writeTo(directory);
        const QcProject npc{.bones = createBiped("hl2_female", 1.2), .sequences = "$include trick.qci\n"};
        directory.writeFile("npc.qc", npc.toQcText());
        RT_COMPARE_TEXT(patchExpectingError(directory), "trick.shared");
    }

    void avoidsCollisionsInSharedOutputDirectory() {
        const TemporaryDirectory first;
        const TemporaryDirectory second;
        const source::TrickOptions options{.directory = first.getPath("out"), .patchesQc = true};
        unwrap(generateTrick(QcProject().writeTo(first), options));
        unwrap(generateTrick(QcProject{.bones = createBiped("hl2_female", 1.2)}.writeTo(second), options));
        QCOMPARE_LT(measureTrickError(first.getPath("model.qc")), 0.01);
        QCOMPARE_LT(measureTrickError(second.getPath("model.qc")), 0.01);
    }

    void insertsAfterLastIkChain() {
        const std::string text = patchAndVerifyQc({.chains = "", .sequences = std::string(chainLines)});
        QCOMPARE_LT(text.rfind("$ikchain lfoot"), text.find("$sequence hl2_ref"));
    }

    void rejectsUnsafeReplacement() {
        for (const std::string& sequences :
             {std::string("$definemacro t \\\\\n$sequence other idle.smd \\\\\n$sequence s old.smd subtract idle 0 "
                          "autoplay\n\n$t\n"),
              std::format("{}$sequence run idle.smd addlayer old\n", oldTrick),
              std::string("$sequence breathe gone.smd subtract idle 0 delta autoplay\n"),
              std::string("$sequence s old.smd subtract idle 0 delta\n$sequence all idle.smd autoplay addlayer s\n"),
              std::string("$sequence old old.smd {\n$if 1\nautoplay\n$endif\nsubtract idle 0\n}\n")}) {
            const TemporaryDirectory directory;
            QcProject{.sequences = sequences}.writeTo(directory);
            RT_COMPARE_TEXT(patchExpectingError(directory), "patch.unsafe");
        }
    }

    void rejectsUnterminatedComment() {
        const TemporaryDirectory directory;
        directory.writeFile("model.qc", formatDefineBoneLines(createBiped()) + "/* to do");
        RT_COMPARE_TEXT(patchExpectingError(directory), "patch.unsafe");
    }

    void requiresSubtractUnlessPoseIsDelta() {
        const auto auditPose = [](const studio::StudioSkeleton& pose,
                                  const char* sequences = "$sequence proportions pose.smd delta autoplay\n") {
            const TemporaryDirectory directory;
            directory.writeFile("pose.smd", formatPoseSmd(pose));
            const auto qc = QcProject{.sequences = sequences}.writeTo(directory);
            FileSource files;
            return unwrap(source::auditQc(qc, std::nullopt, files, {})).diagnostics;
        };
        studio::StudioSkeleton pose = createBiped();
        const Diagnostics absolute = auditPose(pose);
        QVERIFY(findByCode(absolute, "trick.no-subtract") && hasErrors(absolute));
        for (const char* weighted :
             {"$sequence proportions pose.smd delta autoplay weightlist hips\n",
              "$animation a pose.smd\n$sequence proportions a delta autoplay weightlist hips\n"}) {
            const Diagnostics diagnostics = auditPose(pose, weighted);
            QVERIFY2(findByCode(diagnostics, "qc.not-modelled") && !hasErrors(diagnostics), weighted);
        }
        for (studio::StudioBone& bone : pose) {
            bone.parentFromBone = Eigen::Translation3d(0.2, 0, 0);
        }
        const Diagnostics difference = auditPose(pose);
        QVERIFY(findByCode(difference, "trick.unreadable") && !hasErrors(difference));
    }
};

RT_TEST_CLASS(PatchTest);

}  // namespace rigtailor::test

#include "PatchTest.moc"
