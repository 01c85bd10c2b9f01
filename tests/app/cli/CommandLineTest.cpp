#include "core/source/References.h"
#include "tests/app/cli/CliRun.h"
#include "tests/support/Test.h"
#include "tests/support_source/QcProject.h"

namespace rigtailor::test {

class CommandLineTest : public QObject {
    Q_OBJECT
private slots:
    void generatesTrickForSample() {
        const TemporaryDirectory directory;
        QCOMPARE(runCli(directory, "sample s").status, 0);
        const CliResult run = runCli(directory, "proportions s/mannequin.qc --patch --format json");
        QCOMPARE(run.status, 0);
        QCOMPARE(run["matched"].toArray().size(), 53);
        QVERIFY(run["diff"].toString().contains("+$sequence proportions a_proportions delta autoplay"));
        QCOMPARE_LT(measureTrickError(directory.getPath("s/mannequin.qc")), 0.01);
    }

    void printsDiffWithoutWritingInDryRun() {
        const TemporaryDirectory directory;
        QcProject().writeTo(directory);
        const auto before = directory.takeSnapshot();
        const CliResult run = runCli(directory, "proportions model.qc --patch --dry-run");
        QVERIFY(run.output.contains("+++ model.qc") && run.output.contains("Would write"));
        QCOMPARE(directory.takeSnapshot(), before);
    }

    void returnsStatus1ForIncompatibleSkeleton() {
        const TemporaryDirectory directory;
        QcProject{.bones = removeCoreBone(createBiped(), "Neck1")}.writeTo(directory);
        QCOMPARE(runCli(directory, "proportions model.qc").status, 1);
        QCOMPARE(runCli(directory, "check model.qc").status, 1);
    }

    void continuesBatchAfterErrorAndSeparatesOutputs() {
        const TemporaryDirectory directory;
        QcProject().writeTo(directory);
        directory.writeFile("broken.qc", "$scale 1,5\n");
        directory.writeFile("a wrapper.qc", "$include tall.qc\n");
        directory.writeFile("tall.qc", QcProject{.bones = createBiped("hl2_female", 1.2)}.toQcText());
        const CliResult run = runCli(directory, "proportions . --patch --format json");
        QCOMPARE(run.status, 1);
        QCOMPARE(run["summary"].toObject(), (QJsonObject{{"done", 3}, {"negative", 0}, {"refused", 1}}));
        for (const char* qc : {"model.qc", "tall.qc", "a wrapper.qc"}) {
            QCOMPARE_LT(measureTrickError(directory.getPath(qc)), 0.01);
        }
        const auto firstSnapshot = directory.takeSnapshot();
        runCli(directory, "proportions . --patch");
        QCOMPARE(directory.takeSnapshot(), firstSnapshot);
    }

    void acceptsAnyFormatAsReference() {
        const TemporaryDirectory directory;
        QcProject{.includedModel = "dances.mdl"}.writeTo(directory);
        // The spine is not a child of the pelvis, which matches Valve's animation files.
        studio::StudioSkeleton stock = source::loadStockSkeleton(*source::findStockSet("hl2_male"));
        const BoneIndex spine = getCoreBone(stock, "Spine");
        stock[spine] = {stock[spine].name, noBone, studio::toModelSpace(stock)[spine]};
        directory.writeFile("stock.smd", formatPoseSmd(stock));
        QCOMPARE(runCli(directory, "convert stock.smd stock.glb").status, 0);
        const CliResult run = runCli(directory, "proportions model.qc --patch --reference stock.glb --format json");
        QCOMPARE(run["reference"], "stock");
        QCOMPARE_LT(measureTrickError(directory.getPath("model.qc"), "hl2_male"), 0.01);
    }

    void reportsErrorsAsJsonWithoutWriting() {
        const TemporaryDirectory directory;
        QcProject().writeTo(directory);
        const auto before = directory.takeSnapshot();
        const std::vector<std::pair<QString, QString>> errorCases{
            {"", "usage.invalid"},
            {"proportion model.qc", "usage.invalid"},
            {"proportions model.qc --fast", "usage.invalid"},
            {"proportions gone.qc", "file.missing"},
            {"proportions body.smd", "proportions.not-a-qc"},
            {"proportions model.qc --out body.smd/x", "file.unwritable"},
            {"convert model.qc body.smd", "file.is-input"},
            {"convert model.qc out.obj", "convert.unknown-format"},
            {"convert idle.smd out.glb --clip run", "command.unknown-clip"},
            {"command model.open --json {", "json.invalid"},
            {"command edit.undo", "usage.invalid"},
            {"command model.close --project p", "command.missing-argument"}};
        for (const auto& [arguments, code] : errorCases) {
            const CliResult run = runCli(directory, arguments + " --format json");
            QCOMPARE(run.getLastCode(), code);
            QCOMPARE(run.status, 2);
        }
        QCOMPARE(directory.takeSnapshot(), before);
        QVERIFY(runCli(directory, "proportion model.qc").errorOutput.contains("the nearest is 'proportions'"));
    }

    void persistsStateInProjectFile() {
        const TemporaryDirectory directory;
        QcProject{.preamble = "$bodygroup hat {\nblank\nstudio hat\n}\n"}.writeTo(directory);
        directory.writeFile("hat.smd", formatMeshSmd({{"Hair"}}));
        const auto runProjectCommand = [&](const QString& name, const QString& json) {
            return runCli(directory, "command " + name + " --json " + json + " --project a/p.rigtailor --format json");
        };
        QCOMPARE(runProjectCommand("model.open", R"({"path":"model.qc"})")["asset_id"], 1);
        QCOMPARE(runProjectCommand("model.convert", R"({"asset_id":1,"out":"bare.glb"})").status, 0);
        QCOMPARE(runProjectCommand("model.set_body_choice", R"({"asset_id":1,"group":"hat","choice":1})").status, 0);
        QCOMPARE(runProjectCommand("model.convert", R"({"asset_id":1,"out":"hatted.glb"})").status, 0);
        QCOMPARE(runCli(directory, "inspect bare.glb --format json")["meshes"].toArray().size(), 1);
        QCOMPARE(runCli(directory, "inspect hatted.glb --format json")["meshes"].toArray().size(), 2);
    }

    void detectsFormatByContent() {
        const TemporaryDirectory directory;
        directory.writeFile("mesh.glb", formatMeshSmd(createBiped()));
        const CliResult run = runCli(directory, "inspect mesh.glb --format json");
        QCOMPARE(run["format"], "smd");
        QCOMPARE(run["bones"][1]["parent"], "ValveBiped.Bip01_Pelvis");
    }
};

RT_TEST_CLASS(CommandLineTest);

}  // namespace rigtailor::test

#include "CommandLineTest.moc"
