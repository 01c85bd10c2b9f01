#include "core/source/audit/SourceAudit.h"
#include "tests/support/Test.h"
#include "tests/support_source/Generate.h"
#include "tests/support_source/QcProject.h"

#include <format>

namespace rigtailor::test {
namespace {

Diagnostics collectPredictions(const fs::path& qc) {
    FileSource files;
    Diagnostics diagnostics = unwrap(source::auditQc(qc, std::nullopt, files, {})).diagnostics;
    std::erase_if(diagnostics, [](const Diagnostic& diagnostic) {
        return !diagnostic.code.starts_with("qc.") && !diagnostic.code.starts_with("lock.");
    });
    return diagnostics;
}

/// Writes a valid QC that includes `text` as extra.qci. The mesh has the unweighted bones "Holster" and "HolsterTip",
/// and only the animation reload.smd has the bone "Magazine".
fs::path writeQcWithInclude(const TemporaryDirectory& directory, const std::string& text) {
    const fs::path qc =
        QcProject{.skeleton = "", .sequences = "$include extra.qci\n$sequence reload reload.smd\n"}.writeTo(directory);
    studio::StudioSkeleton bones = createBiped();
    const std::string mesh = formatMeshSmd(bones);
    bones.push_back({"Holster", 0});
    bones.push_back({"HolsterTip", static_cast<BoneIndex>(bones.size()) - 1});
    directory.writeFile("body.smd", formatPoseSmd(bones) + mesh.substr(mesh.find("triangles")));
    bones.push_back({"Magazine", 0});
    directory.writeFile("reload.smd", formatPoseSmd(bones));
    directory.writeFile("clips/bow.smd", formatPoseSmd(bones));
    directory.writeFile("faces.vta", "");
    directory.writeFile("extra.qci", text + "\n");
    return qc;
}

}  // namespace

class CompileErrorTest : public QObject {
    Q_OBJECT
private slots:
    void reportsTheLineAndTheNearestName_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("messagePart");
        const auto addRow = [](const char* text, const char* expected, const char* messagePart) {
            QTest::newRow(text) << QString(text) << QString(expected) << QString(messagePart);
        };
        addRow("$sequence nod idle.smd subtract idel 0", "error qc.unknown-animation:1", "'idle'");
        addRow("$hbox 1 ValveBiped.Bip01_Haed1 0 0 0 1 1 1", "error qc.unknown-bone:1", "'ValveBiped.Bip01_Head1'");
        addRow("$hbox 1 Holster 0 0 0 1 1 1", "error qc.unknown-bone:1", "no weights");
        addRow("$attachment a Holster 0 0 0 rigid\n$hbox 1 Holster 0 0 0 1 1 1", "error qc.unknown-bone:2",
               "no weights");
        addRow("$attachment grip Hiar 0 0 0", "error qc.unknown-bone:1", "'Hair'");
        addRow("$hierarchy Haire \"\"", "error qc.unknown-bone:1", "'Hair'");
        addRow("$heirarchy Hair Bip01_Neck1", "error qc.unknown-bone:1", "'ValveBiped.Bip01_Neck1'");
        addRow("$ikchain toe ValveBiped.Bip01_L_Too0", "error qc.unknown-bone:1", "'ValveBiped.Bip01_L_Toe0'");
        addRow("$ikchain hip ValveBiped.Bip01_L_Thigh", "error qc.short-ik-chain:1", "'hip'");
        addRow("$jigglebone Tail {\n}", "warning qc.unknown-bone:1", "'Tail'");
        addRow("$bonemerge Tail", "warning qc.unknown-bone:1", "'Tail'");
        addRow("$body cape cape.smd\n$hbox 1 Cape 0 0 0 1 1 1", "warning qc.unknown-bone:2", "'Cape'");
        addRow("$include bones.qci\n$hbox 1 Cape 0 0 0 1 1 1\n$macro x", "warning qc.unknown-bone:2", "'Cape'");
        addRow("$ikautoplaylock rhnad 1 0.1", "error lock.unknown-chain:1", "'rhand'");
        addRow("$sequence IDLE idle.smd", "error qc.duplicate-name:1", "of model.qc");
        addRow("$animation a idle\n$sequence A a", "error qc.duplicate-name:2", "animation at line 1");
        addRow("$sequence bow {\nidel.smd\n}\n$sequence nod idel.smd", "error qc.missing-animation:2", "'idle.smd'");
        addRow("$animation a_bow idle\n$sequence bow a_bwo", "error qc.missing-animation:2", "'a_bow'");
        addRow("$sequence bow idle newoption", "warning qc.missing-animation:1", "'newoption'");
        addRow("$include clips.qci\n$sequence bow a_bow", "warning qc.missing-animation:2", "'a_bow'");
        addRow("$collisionjoints physics.smd {\n$mass 60\n}", "error qc.missing-collision:1", "'physics.smd'");
        addRow("$lod 10 {\nreplacemodel body body_1\n}", "error qc.missing-lod:2", "'body_1'");
        addRow("$model face body {\nflexfile face {\n}\n}", "error qc.missing-vta:2", "'faces.vta'");
        addRow("$proceduralbones wrists.vrd", "error qc.missing-vrd:1", "'wrists.vrd'");
        addRow("$surfacprop flesh\n$SurfacProp flesh", "warning qc.unknown-command:1", "'$surfaceprop'");
        addRow("\n$collapsebones\n$bonemerge Hair", "error qc.collapsed-core-bones:2", "Spine");
    }

    void reportsTheLineAndTheNearestName() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QFETCH(QString, messagePart);
        const TemporaryDirectory directory;
        Diagnostics predictions = collectPredictions(writeQcWithInclude(directory, text.toStdString()));
        QCOMPARE(predictions.size(), 1U);
        const Diagnostic& prediction = predictions.front();
        RT_COMPARE_TEXT(
            std::format("{} {}:{}", getSeverityName(prediction.severity), prediction.code, prediction.location.line),
            expected.toStdString());
        QCOMPARE_EQ(prediction.location.file.filename(), "extra.qci");
        QVERIFY2(contains(prediction.message, messagePart.toStdString()), prediction.message.c_str());
    }

    void acceptsValidCommands() {
        for (const char* text :
             {"$HBox 1 valvebiped.bip01_HEAD1 0 0 0 1 1 1\n$ikautoplaylock RHand 0 1",
              "$declaresequence bow\n$sequence bow IDLE", "$hbox 1 Holster 0 0 0 1 1 1\n$bonemerge HolsterTip",
              "$attachment gun HolsterTip 0 0 0 rigid", "$bonemerge Magazine\n$hbox 1 Magazine 0 0 0 1 1 1",
              "$renamebone Hair Mane\n$attachment tip Mane 0 0 0", "$ikchain rhand Nothing",
              "$pushd clips\n$sequence bow bow\n$popd", "$addsearchdir clips\n$sequence bow bow",
              "$sequence bow idle looping framerange 0 0 addlayer wave local { event 5004 0 \"a.wav\" }",
              "$sequence bow idle if 0 { unused.smd }",
              "$lod 10 { replacemodel body body.smd\nreplacemodel blank gone }",
              "$definemacro gesture name \\\\\n$sequence $name$ idle\n\n$gesture bow\n$gesture nod",
              "$maxverts 65000\n$FileBufferSize 32\n$sectionframes 30 120\n$casttextureshadows"}) {
            const TemporaryDirectory directory;
            const Diagnostics predictions = collectPredictions(writeQcWithInclude(directory, text));
            QVERIFY2(predictions.empty(), predictions.empty() ? "" : formatDiagnostic(predictions.front()).c_str());
        }
    }

    void listsEveryErrorUpToALimit() {
        std::string text = "$sequence bow lost.smd\n";
        for (int index = 0; index < 60; ++index) {
            text += std::format("$hbox 1 Tail{} 0 0 0 1 1 1\n", index);
        }
        const TemporaryDirectory directory;
        const Diagnostics predictions = collectPredictions(writeQcWithInclude(directory, text));
        QCOMPARE(std::ranges::count(predictions, Severity::Error, &Diagnostic::severity), 51);
        QVERIFY(contains(predictions.back().message, "first 50 of 60 errors"));
    }

    void patchesDespiteCompileErrors() {
        const TemporaryDirectory directory;
        const auto qc = writeQcWithInclude(
            directory, "$hbox 1 Tail 0 0 0 1 1 1\n$sequence idle idle.smd\n$ikautoplaylock tail 1 0\n$collapsebones");
        const GeneratedTrick generated = unwrap(patchTrick(qc));
        QVERIFY(!hasErrors(generated.diagnostics));
        QVERIFY(findByCode(generated.diagnostics, "qc.collapsed-core-bones"));
        directory.writeFile("extra.qci", "");
        QCOMPARE_LT(measureTrickError(qc), 0.01);
    }

    void downgradesCollapseErrorForMissingAnimation() {
        const TemporaryDirectory directory;
        const Diagnostics predictions =
            collectPredictions(writeQcWithInclude(directory, "$collapsebones\n$sequence run run.smd"));
        QCOMPARE(findByCode(predictions, "qc.collapsed-core-bones")->severity, Severity::Warning);
    }

    void warnsOfAnUndefinedChildUnderAFixup() {
        studio::StudioSkeleton bones = createBiped();
        bones.pop_back();
        std::string lines = formatDefineBoneLines(bones);
        const TemporaryDirectory directory;
        QVERIFY(collectPredictions(QcProject{.skeleton = lines}.writeTo(directory)).empty());
        lines.insert(lines.find('\n', lines.find("$definebone \"ValveBiped.Bip01_Head1\"")), " 0 0 0 0 20 0");
        const Diagnostics predictions = collectPredictions(QcProject{.skeleton = lines}.writeTo(directory));
        QCOMPARE(predictions.size(), 1U);
        RT_COMPARE_TEXT(predictions[0].code, "qc.undefined-child");
        QVERIFY(contains(predictions[0].message, "'Hair'"));
    }

    void patchesADeltaProportionsTrickWithoutDuplicates() {
        const std::string trick = "$deltaproportions {\nreferencepose idle.smd 0\n}\n"
                                  "$sequence shape a_proportions subtract a_reference 0 delta autoplay hidden\n";
        for (const bool isReferenceUsed : {false, true}) {
            const TemporaryDirectory directory;
            const QcProject project{.sequences = trick + (isReferenceUsed ? "$sequence pose a_reference\n" : "")};
            const auto qc = project.writeTo(directory);
            const Diagnostics before = collectPredictions(qc);
            QCOMPARE(before.size(), 1U);
            RT_COMPARE_TEXT(before[0].code, "qc.not-modelled");
            unwrap(patchTrick(qc));
            QVERIFY(collectPredictions(qc).empty());
            QCOMPARE_LT(measureTrickError(qc), 0.01);
            QCOMPARE(contains(directory.readFile("model.qc"), "$deltaproportions"), isReferenceUsed);
        }
    }
};

RT_TEST_CLASS(CompileErrorTest);

}  // namespace rigtailor::test

#include "CompileErrorTest.moc"
