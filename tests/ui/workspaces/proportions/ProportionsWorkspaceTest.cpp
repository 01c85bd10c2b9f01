#include "core/builtin/SampleModel.h"
#include "core/formats/studio/StudioSkeleton.h"
#include "core/source/References.h"
#include "tests/ui/workspaces/proportions/SampleQcDriver.h"

#include <QClipboard>
#include <QDialog>
#include <QStatusBar>

namespace rigtailor::test {

class ProportionsWorkspaceTest : public QObject {
    Q_OBJECT

    static double getCalfLength(const studio::StudioSkeleton& skeleton) {
        return skeleton[*studio::findBone(skeleton, "ValveBiped.Bip01_L_Calf")].parentFromBone.translation().norm();
    }

    static QTreeWidgetItem& findCalfRow(const WindowDriver& driver) {
        return *driver.find<QTreeWidget>("boneTable").findItems("L_Calf", Qt::MatchExactly).at(0);
    }

private slots:
    void init() { clearUserData(); }

    void showsComparisonWithoutWriting() {
        const TemporaryDirectory directory;
        const auto qc = writeSampleQc(directory);
        const auto before = directory.takeSnapshot();
        WindowDriver driver;
        driver.dropFiles({qc});

        QVERIFY(driver.isVisible("proportions"));
        QVERIFY(driver.getLabelText("referenceReason").contains("f_anm"));
        driver.clickTab("trickTabs", 1);
        RT_COMPARE_NEAR(findCalfRow(driver).text(1).toDouble(),
                        getCalfLength(source::loadStockSkeleton(*source::findStockSet("hl2_female"))), 0.006);
        RT_COMPARE_NEAR(findCalfRow(driver).text(2).toDouble(), getCalfLength(builtin::buildSampleSkeleton()), 0.006);
        driver.clickRow("boneTable", "L_Calf");
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "ValveBiped.Bip01_L_Calf");
        QCOMPARE_EQ(directory.takeSnapshot(), before);
    }

    void positionsReferenceSkeleton() {
        SampleQcDriver driver;
        const auto& instances = driver.viewport().drawList().instances;
        QCOMPARE(instances.size(), 3U);
        QCOMPARE(instances[2].style, render::InstanceStyle::Ghost);
        const auto computeGhostDistance = [&] {
            return (instances[2].worldFromModel.translation() - instances[1].worldFromModel.translation()).norm();
        };
        QCOMPARE_GT(computeGhostDistance(), 0.5F);
        driver.selectItem("referenceMode", "Reference overlaid");
        QCOMPARE(computeGhostDistance(), 0.0F);
        driver.selectItem("referenceMode", "No reference");
        QCOMPARE(instances.size(), 2U);
    }

    void generatesFilesInOneClick() {
        const TemporaryDirectory directory;
        const auto qc = writeSampleQc(directory, "モデル");
        const std::string qcBefore = directory.readFile("モデル/mannequin.qc");
        WindowDriver driver;
        driver.dropFiles({qc});
        driver.click("generate");

        const auto& fileList = driver.find<QTreeWidget>("writtenFiles");
        QCOMPARE(fileList.topLevelItemCount(), 3);
        QCOMPARE(fileList.topLevelItem(0)->text(1), "written");
        const auto dryRunReply =
            runCommand(driver.context.document, "proportions.generate", {{"asset_id", 1}, {"dry_run", true}});
        for (const WrittenFile& file : dryRunReply.writtenFiles) {
            QCOMPARE(file.change, FileChange::Unchanged);
        }
        const QJsonObject files = dryRunReply.fields["files"].toObject();
        const auto readCalfLength = [&](const char* key) {
            const Skeleton bones = unwrap(openAsset(ui::toFsPath(files[key].toString()))).model->skeleton;
            const BoneIndex calf = *bones.find("ValveBiped.Bip01_L_Calf");
            return bones.bindPose[calf].translation.norm() / studio::metersPerSourceUnit;
        };
        RT_COMPARE_NEAR(readCalfLength("proportions"), getCalfLength(builtin::buildSampleSkeleton()), 1e-3);
        RT_COMPARE_NEAR(readCalfLength("reference"),
                        getCalfLength(source::loadStockSkeleton(*source::findStockSet("hl2_female"))), 1e-3);
        QCOMPARE(directory.readFile("モデル/mannequin.qc"), qcBefore);

        driver.click("copySnippet");
        QVERIFY(QGuiApplication::clipboard()->text().contains("a_proportions"));
        QVERIFY(driver.getLabelText("trickStatus").contains("Next, patch"));
    }

    void patchesOnlyAfterTheDiffIsConfirmed() {
        const TemporaryDirectory directory;
        const auto qc = writeSampleQc(directory);
        const std::string original = directory.readFile("model/mannequin.qc");
        WindowDriver driver;
        driver.dropFiles({qc});
        driver.click("generate");
        driver.click("patch");
        QVERIFY(driver.find<QPlainTextEdit>("diff").toPlainText().contains("\n+$sequence"));
        QTest::keyClick(&driver.find<QDialog>("patchDialog"), Qt::Key_Escape);
        driver.waitUntilIdle();
        QCOMPARE(directory.readFile("model/mannequin.qc"), original);

        driver.pressKeys(QKeySequence("Ctrl+P"));
        RT_WAIT_UNTIL(driver.isVisible("confirmPatch"));
        driver.click("confirmPatch");
        QVERIFY(driver.window.statusBar()->currentMessage().contains("mannequin.qc.bak"));
        QVERIFY(contains(directory.readFile("model/mannequin.qc"), "a_proportions"));
        QCOMPARE(directory.readFile("model/mannequin.qc.bak"), original);
        RT_WAIT_UNTIL(driver.getLabelText("trickStatus").contains("compile"));
        QCOMPARE(driver.find<QTreeWidget>("writtenFiles").topLevelItem(3)->text(1), "patched");
        QVERIFY(!driver.find("patch").isEnabled());
    }

    void marksNextStepAsPrimaryButton() {
        SampleQcDriver driver;
        const auto isPrimary = [&](const char* button) { return driver.find(button).font().bold(); };
        QVERIFY(isPrimary("generate") && !isPrimary("patch"));
        driver.click("generate");
        QVERIFY(!isPrimary("generate") && isPrimary("patch"));
        driver.click("patch");
        driver.click("confirmPatch");
        QVERIFY(!isPrimary("generate") && !isPrimary("patch"));
        driver.selectItem("reference", "Zoey");
        QVERIFY(isPrimary("generate") && !isPrimary("patch"));
    }

    void patchesByShortcutBeforeGenerate() {
        SampleQcDriver driver;
        QVERIFY(!driver.isVisible("snippet"));
        driver.pressKeys(QKeySequence("Ctrl+P"));
        RT_WAIT_UNTIL(driver.isVisible("confirmPatch"));
        driver.click("confirmPatch");
        RT_WAIT_UNTIL(driver.getLabelText("trickStatus").contains("up to date"));
        QVERIFY(contains(driver.directory.readFile("model/anims/proportions.smd"), "ValveBiped.Bip01_Pelvis"));
    }

    void promptsBeforeUnsafePatch() {
        const TemporaryDirectory directory;
        const auto qc = writeSampleQc(directory);
        directory.writeFile("model/mannequin.qc", directory.readFile("model/mannequin.qc") + "$include lost.qci\n");
        const auto before = directory.takeSnapshot();
        WindowDriver driver;
        driver.dropFiles({qc});
        QVERIFY(driver.getLabelText("trickStatus").contains("lost.qci"));
        driver.click("patch");
        QVERIFY(!driver.isVisible("confirmPatch"));
        QVERIFY(driver.isVisible("patchWarnings"));
        QTest::keyClick(&driver.find("patchDialog"), Qt::Key_Return);
        driver.waitUntilIdle();
        QVERIFY(!driver.isVisible("patchDialog"));
        QCOMPARE(directory.takeSnapshot(), before);
        driver.click("patch");
        driver.click("forcePatch");
        QVERIFY(contains(directory.readFile("model/mannequin.qc"), "autoplay"));
    }

    void suggestsCompileOnlyWithoutDiagnostics() {
        SampleQcDriver driver;
        driver.click("patch");
        driver.click("confirmPatch");
        driver.context.playback.setPlaying(false);
        // The QC must not be modified again until every job has read it.
        const auto waitForStatusText = [&driver](const char* expectedText) {
            return QTest::qWaitFor(
                [&] {
                    return !driver.context.jobs.isBusy() && driver.getLabelText("trickStatus").contains(expectedText);
                },
                hangTimeoutMs);
        };
        QVERIFY(waitForStatusText("Next, compile"));
        const std::string patched = driver.directory.readFile("model/mannequin.qc");
        driver.directory.writeFile("model/mannequin.qc", patched + "$bonemerge NoSuchBone\n");
        QVERIFY(waitForStatusText("warnings"));
        driver.directory.writeFile("model/mannequin.qc", patched + "$bodygroup open {\n");
        QVERIFY(waitForStatusText("errors"));
        driver.click("generate");
        QVERIFY(driver.isVisible("problems"));
        driver.directory.writeFile("model/mannequin.qc", patched);
        QVERIFY(waitForStatusText("Next, compile"));
        QVERIFY(!driver.isVisible("problems"));
    }

    void showsPatchWarningsAboveDiff() {
        SampleQcDriver driver("$include absent.qci\n");
        driver.click("patch");
        QVERIFY(driver.getLabelText("patchWarnings").contains("absent.qci"));
    }

    void closesPatchDialogWhenQcChanges() {
        SampleQcDriver driver;
        driver.click("generate");
        driver.click("patch");
        QVERIFY(driver.isVisible("patchDialog"));
        driver.appendToQc("// edited\n");
        RT_WAIT_UNTIL(!driver.isVisible("patchDialog"));
        QVERIFY(!contains(driver.directory.readFile("model/mannequin.qc"), "a_proportions"));
    }

    void changesTheReferenceAsAnUndoStep() {
        SampleQcDriver driver;
        driver.clickTab("trickTabs", 1);
        const QString female = findCalfRow(driver).text(1);
        const source::StockSet& male = *source::findStockSet("hl2_male");
        driver.click("generate");
        driver.selectItem("reference", ui::toQString(male.label));
        QVERIFY(!driver.getLabelText("trickStatus").contains("are written"));
        driver.clickTab("trickTabs", 1);
        RT_COMPARE_NEAR(findCalfRow(driver).text(1).toDouble(), getCalfLength(source::loadStockSkeleton(male)), 0.006);
        const Skeleton& ghost = driver.viewport().drawList().instances.at(2).model->skeleton;
        const float calfMeters = ghost.bindPose[*ghost.find("ValveBiped.Bip01_L_Calf")].translation.norm();
        RT_COMPARE_NEAR(calfMeters / studio::metersPerSourceUnit, getCalfLength(source::loadStockSkeleton(male)), 1e-3);
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(findCalfRow(driver).text(1), female);
        QVERIFY(driver.find<QComboBox>("reference").currentText().startsWith("Automatic"));
    }

    void acceptsFileAsReference() {
        SampleQcDriver driver;
        driver.queueFileSelection(driver.directory.getPath("model/mannequin.smd"));
        driver.selectItem("reference", "From a File");
        QCOMPARE(driver.find<QComboBox>("reference").currentText(), "mannequin.smd");
        driver.clickTab("trickTabs", 1);
        QCOMPARE(findCalfRow(driver).text(3), "0.00");
        QCOMPARE(driver.viewport().drawList().instances.size(), 3U);
    }

    void displaysIncompatibleModel() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles(
            {directory.writeFile("crate.qc", "$modelname crate.mdl\n$definebone lid \"\" 0 0 9 0 0 0 0 0 0 0 0 0\n")});
        QVERIFY(driver.getLabelText("trickStatus").startsWith("No trick can be made"));
        QVERIFY(!driver.find("generate").isEnabled());
        QCOMPARE(driver.viewport().drawList().instances.size(), 1U);
    }

    void showsEmptyStateForModelWithoutBones() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles({directory.writeFile("card.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")});
        driver.click("proportionsTab");
        QVERIFY(!driver.isVisible("generate"));
        driver.click("emptySample");
        QVERIFY(driver.isVisible("generate"));
    }

    void reportsExistingTrickErrorsInBatch() {
        const TemporaryDirectory directory;
        const fs::path qc = writeSampleQc(directory, "a");
        WindowDriver driver;
        runCommand(driver.context.document, "proportions.generate", {{"paths", ui::toQtPath(qc)}, {"patch", true}});
        directory.writeFile("a/mannequin.qc",
                            directory.readFile("a/mannequin.qc") + "$sequence again a_proportions delta autoplay\n");
        driver.dropFiles({directory.getPath()});
        QVERIFY(driver.getLabelText("batchSummary").startsWith("0 ready, 1 with errors"));
        QVERIFY(driver.find<QTreeWidget>("batchTable").topLevelItem(0)->text(3).contains("adds them up"));
    }

    void scansDirectoryAndGeneratesAll() {
        const TemporaryDirectory directory;
        writeSampleQc(directory, "a");
        writeSampleQc(directory, "b");
        directory.writeFile("c/broken.qc", "$modelname x.mdl\n$include broken.qc\n");
        const auto before = directory.takeSnapshot();
        WindowDriver driver;
        driver.dropFiles({directory.getPath()});
        QCOMPARE(driver.find<QTreeWidget>("batchTable").topLevelItemCount(), 3);
        QVERIFY(driver.getLabelText("batchSummary").startsWith("2 ready, 0 with errors, 1 failed"));
        QCOMPARE_EQ(directory.takeSnapshot(), before);

        driver.click("generateAll");
        QVERIFY(driver.getLabelText("batchSummary").startsWith("2 generated"));
        driver.clickRow("batchTable", QDir::toNativeSeparators("b/mannequin.qc"));
        driver.click("openFromBatch");
        QVERIFY(driver.getLabelText("trickStatus").contains("The files are written"));
        driver.click("backToBatch");
        QVERIFY(driver.isVisible("batchTable"));
    }
};

RT_TEST_CLASS(ProportionsWorkspaceTest);

}  // namespace rigtailor::test

#include "ProportionsWorkspaceTest.moc"
