#include "core/formats/studio/StudioSkeleton.h"
#include "tests/ui/workspaces/proportions/SampleQcDriver.h"

#include <QDoubleSpinBox>
#include <QSlider>
#include <QTableWidget>

namespace rigtailor::test {

class GamePreviewTest : public QObject {
    Q_OBJECT

    struct SampleDriver : SampleQcDriver {
        using SampleQcDriver::SampleQcDriver;

        const render::DrawList& drawList() const { return viewport().drawList(); }
        const source::TrickTuning& tuning() const { return context.document.project().models.at(0).tuning; }
        int frame() const { return context.playback.frame(); }

        Vector3f getJointPosition(size_t index, const std::string& bone) const {
            const render::ModelInstance& instance = drawList().instances.at(index);
            return instance.modelFromBone[*instance.model->skeleton.find("ValveBiped.Bip01_" + bone)].translation() /
                   studio::metersPerSourceUnit;
        }

        /// Drags the height slider's handle to the right and keeps the button pressed.
        QSlider& beginHeightDrag() const {
            auto& slider = find<QSlider>("heightOffset");
            const QPoint handle = slider.rect().center();
            QTest::mousePress(&slider, Qt::LeftButton, {}, handle);
            for (const int pixels : {10, 20, 30}) {
                QTest::mouseMove(&slider, handle + QPoint(pixels, 0));
            }
            return slider;
        }
    };

private slots:
    void init() { clearUserData(); }

    void playsClipWithAndWithoutTrick() {
        SampleDriver driver;
        QCOMPARE(driver.drawList().instances.at(0).caption, "Without the trick");
        QCOMPARE(driver.drawList().instances.at(1).caption, "With the trick");
        QCOMPARE(driver.find<QComboBox>("clips").currentText(), "walk");
        const auto computeShinLength = [&](size_t index) {
            return (driver.getJointPosition(index, "L_Foot") - driver.getJointPosition(index, "L_Calf")).norm();
        };
        RT_COMPARE_NEAR(computeShinLength(0), computeShinLength(2), 1e-3);
        RT_COMPARE_NEAR(computeShinLength(1), 0.66 * computeShinLength(2), 1e-3);
        QVERIFY(driver.getLabelText("notSimulated").contains("IK rules"));
        QVERIFY(driver.context.playback.isPlaying());

        driver.pressKeys(Qt::Key_Space);
        QVERIFY(!driver.context.playback.isPlaying());
        driver.context.playback.seekFrame(5);
        const Vector3f foot = driver.getJointPosition(1, "L_Foot");
        driver.pressKeys(Qt::Key_Right);
        QCOMPARE(driver.frame(), 6);
        QCOMPARE_NE(driver.getJointPosition(1, "L_Foot"), foot);
    }

    void previewsDragAsOneUndoStep() {
        SampleDriver driver;
        driver.click("play");
        const float height = driver.getJointPosition(1, "Pelvis").y();
        QSlider& slider = driver.beginHeightDrag();
        const float heightDelta = driver.getJointPosition(1, "Pelvis").y() - height;
        QCOMPARE_GT(heightDelta, 1);
        QVERIFY(driver.getLabelText("standingWith").startsWith("floats"));
        QVERIFY(!driver.tuning().heightOffset);
        QTest::mouseRelease(&slider, Qt::LeftButton);
        RT_COMPARE_NEAR(driver.tuning().heightOffset.value(), heightDelta, 1e-3);
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE_EQ(driver.tuning(), source::TrickTuning());
        QCOMPARE(driver.getJointPosition(1, "Pelvis").y(), height);
    }

    void cancelsDragOnEscape() {
        SampleDriver driver;
        QSlider& slider = driver.beginHeightDrag();
        QTest::keyClick(&slider, Qt::Key_Escape);
        QTest::mouseMove(&slider, slider.rect().center() + QPoint(50, 0));
        QTest::mouseRelease(&slider, Qt::LeftButton);
        QCOMPARE(slider.value(), 0);
        QCOMPARE_EQ(driver.tuning(), source::TrickTuning());

        slider.setFocus();
        driver.pressKeys(Qt::Key_Left);
        QCOMPARE(driver.tuning().heightOffset.value(), -0.1);
    }

    void commitsOrDiscardsTypedHeight() {
        SampleDriver driver;
        driver.typeText("heightOffsetNumber", "2.5");
        QCOMPARE(driver.tuning().heightOffset.value(), 2.5);
        for (const QKeySequence& keys : {QKeySequence(QKeySequence::Undo), QKeySequence(Qt::Key_Escape)}) {
            driver.pressKeys(QKeySequence::SelectAll);
            QTest::keyClicks(&driver.find("heightOffsetNumber"), "7");
            driver.pressKeys(keys);
            driver.pressKeys(Qt::Key_Tab);
            QCOMPARE(driver.tuning().heightOffset.value(), 2.5);
            driver.find("heightOffsetNumber").setFocus();
        }
        driver.pressKeys(QKeySequence::Undo);
        QVERIFY(!driver.tuning().heightOffset);
    }

    void blocksGenerateOnInvalidNumber() {
        SampleDriver driver;
        const auto before = driver.directory.takeSnapshot();
        driver.find("heightOffsetNumber").setFocus();
        driver.pressKeys(QKeySequence::SelectAll);
        driver.pressKeys(Qt::Key_Minus);
        driver.pressKeys(Qt::CTRL | Qt::Key_G);
        RT_WAIT_UNTIL(!driver.find<QPushButton>("generate").isDown());  // A shortcut clicks on release.
        driver.waitUntilIdle();
        QCOMPARE_EQ(driver.directory.takeSnapshot(), before);
        QCOMPARE(driver.find<QDoubleSpinBox>("heightOffsetNumber").text(), "0.00");
    }

    void writesSuggestedTuningToQc() {
        SampleDriver driver;
        QVERIFY(driver.getLabelText("crouchingWith").startsWith("sinks"));
        driver.click("suggest");
        const QString crouching = driver.getLabelText("crouchingWith");
        QCOMPARE(crouching, "on the floor");
        driver.click("generate");
        driver.click("patch");
        driver.click("confirmPatch");
        driver.clickTab("trickTabs", 0);
        driver.selectItem("trickSelector", "Show the trick that the QC has");
        QCOMPARE(driver.drawList().instances.at(1).caption, "With the QC's trick");
        QCOMPARE(driver.getLabelText("crouchingWith"), crouching);

        driver.selectItem("trickSelector", "Show the trick that Generate");
        QTest::keyClick(&driver.find("lockRotation"), Qt::Key_PageUp);
        driver.waitUntilIdle();
        driver.click("generate");
        QVERIFY(driver.find("patch").isEnabled());
    }

    void togglesOverlays() {
        SampleDriver driver("$hbox 1 ValveBiped.Bip01_Head1 0 -4 -4 9 4 4\n");
        QVERIFY(driver.drawList().lines.empty());
        const auto toggleOption = [&](const char* name) { QTest::keyClick(&driver.find(name), Qt::Key_Select); };
        toggleOption("showHull");
        QCOMPARE(driver.drawList().lines.size(), 1U);
        toggleOption("showHitboxes");
        QCOMPARE(driver.drawList().lines.size(), 3U);
        toggleOption("showEyeHeight");
        driver.selectItem("clips", "crouch");
        RT_COMPARE_NEAR(driver.drawList().lines.back().pointsInWorld[0].y() / studio::metersPerSourceUnit, 28, 1e-3);
        toggleOption("showAttachments");
        QCOMPARE(driver.drawList().markers.size(), 4U);
        toggleOption("showRagdoll");
        QCOMPARE(driver.drawList().instances[0].caption, "No ragdoll pose");
        RT_COMPARE_NEAR(driver.getJointPosition(1, "L_Foot").y(), driver.getJointPosition(2, "L_Foot").y(), 1e-2);
    }

    void loadsClipAndListsUnreadableClip() {
        SampleDriver driver;
        const auto& clips = driver.find<QComboBox>("clips");
        driver.queueFileSelection(driver.directory.writeFile("broken.smd", "version 1\nnodes\n0 \"a\" 7\n"));
        driver.click("loadClips");
        QCOMPARE(clips.itemText(4), "broken.smd (unreadable)");
        driver.queueFileSelection(driver.directory.writeFile("mine.smd", driver.directory.readFile("model/idle.smd")));
        driver.click("loadClips");
        QCOMPARE(clips.currentText(), "mine");
        QVERIFY(driver.getLabelText("clipDescription").startsWith("Ground offset in this clip: "));

        driver.click("unloadClips");
        QCOMPARE(clips.count(), 4);
        QVERIFY(!driver.isVisible("unloadClips"));
    }

    void unloadsClipsWithTheirModel() {
        SampleDriver driver;
        driver.queueFileSelection(driver.directory.getPath("model/idle.smd"));
        driver.click("loadClips");
        QCOMPARE(driver.find<QComboBox>("clips").count(), 5);
        driver.dropFiles({writeSampleQc(driver.directory, "other")});
        QCOMPARE(driver.find<QComboBox>("clips").count(), 4);
    }

    void showsSingleModel() {
        SampleDriver driver("$hbox 1 ValveBiped.Bip01_Head1 0 -4 -4 9 4 4\n");
        for (const char* name : {"showSingleModel", "showHitboxes", "showHull"}) {
            QTest::keyClick(&driver.find(name), Qt::Key_Select);
        }
        QCOMPARE(driver.drawList().instances.size(), 1U);
        QCOMPARE(driver.drawList().instances[0].caption, "With the trick");
        QCOMPARE(driver.drawList().lines.size(), 2U);
    }

    void confirmsCorrectTrick() {
        SampleDriver driver;
        QVERIFY(!driver.isVisible("trickCorrect"));
        driver.click("generate");
        driver.click("patch");
        driver.click("confirmPatch");
        driver.clickTab("trickTabs", 0);
        QVERIFY(driver.isVisible("trickCorrect"));
    }

    void previewsInvalidExistingTrick() {
        const TemporaryDirectory directory;
        const fs::path qc = writeSampleQc(directory);
        WindowDriver driver;
        runCommand(driver.context.document, "proportions.generate", {{"paths", ui::toQtPath(qc)}, {"patch", true}});
        directory.writeFile("model/mannequin.qc", directory.readFile("model/mannequin.qc") +
                                                      "$sequence again a_proportions delta autoplay\n");
        driver.dropFiles({qc});
        QCOMPARE(driver.viewport().drawList().instances.at(1).caption, "With the QC's trick");
        driver.selectItem("trickSelector", "Show the trick that Generate");
        QCOMPARE(driver.viewport().drawList().instances.at(1).caption, "With a new trick");
    }

    void showsDiffBeforeRepair_data() {
        QTest::addColumn<QString>("workspace");
        QTest::newRow("Proportions") << "proportions";
        QTest::newRow("Inspect") << "inspect";
    }

    void showsDiffBeforeRepair() {
        QFETCH(QString, workspace);
        SampleDriver driver;
        emit driver.context.workspaceRequested(workspace);
        const auto before = driver.directory.takeSnapshot();
        driver.click("fix");
        QVERIFY(driver.find<QPlainTextEdit>("diff").toPlainText().contains("\n+$sequence"));
        QCOMPARE_EQ(driver.directory.takeSnapshot(), before);
        driver.click("confirmPatch");
        QVERIFY(contains(driver.directory.readFile("model/mannequin.qc"), "$sequence ragdoll"));
    }

    void tabsFromDiagnosticsToFixButtons() {
        SampleDriver driver;
        const auto& table = driver.find<QTableWidget>("diagnostics");
        driver.find("diagnostics").setFocus();
        for (const int row : {0, 1}) {
            driver.pressKeys(Qt::Key_Tab);
            QCOMPARE_EQ(driver.window.focusWidget()->parentWidget(), table.cellWidget(row, 3));
        }
    }

    void explainsAndOmitsUnavailableRepair() {
        SampleDriver driver("$include gone.qci\n");
        const auto& table = driver.find<QTableWidget>("diagnostics");
        QCOMPARE(table.findItems("There is no proportion trick", Qt::MatchStartsWith).size(), 1);
        QCOMPARE(table.findItems("RigTailor cannot write the trick", Qt::MatchStartsWith).size(), 1);
        QVERIFY(table.findChild<QPushButton*>("fix") == nullptr);
    }

    void reportsRepairThatBecameUnsafe() {
        SampleDriver driver;
        driver.appendToQc("$include gone.qci\n");
        driver.click("fix");
        QCOMPARE(driver.getLabelText("heading"), "The fix failed");
        QVERIFY(driver.getLabelText("text").contains("RigTailor cannot write the trick"));
    }

    void fitsSmallScreen() {
        const SampleQcDriver driver;
        QCOMPARE_LE(driver.window.minimumSizeHint().width(), 1366);
        QCOMPARE_LE(driver.window.minimumSizeHint().height(), 700);
    }
};

RT_TEST_CLASS(GamePreviewTest);

}  // namespace rigtailor::test

#include "GamePreviewTest.moc"
