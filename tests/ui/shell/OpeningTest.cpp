#include "core/base/FileSource.h"
#include "tests/support/RigBuilder.h"
#include "tests/ui/shell/LoadedWindow.h"
#include "ui/shell/UserFiles.h"

#include <QClipboard>
#include <QSplitter>
#include <QStatusBar>

#include <semaphore>

namespace rigtailor::test {

class OpeningTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryDirectory> m_directory;  ///< Recreated for each test.

    auto writeChain(const char* name) const { return writeAsGltf(*m_directory, name, createChainModel()); }

private slots:
    void init() {
        clearUserData();
        m_directory.emplace();
    }

    void listsRecentFilesOnStartPage() {
        WindowDriver().dropFiles({writeChain("a.glb"), writeChain("b.glb")});
        qApp->setStyleSheet({});
        QApplication::setStyle("Fusion");
        const WindowDriver driver;
        const auto& recent = driver.find<QTreeWidget>("recentFiles");
        QCOMPARE(recent.topLevelItemCount(), 2);
        QCOMPARE_LT(recent.visualItemRect(recent.topLevelItem(1)).bottom(), recent.viewport()->height());
    }

    void opensFromDialogAndRecentFiles() {
        WindowDriver driver;
        driver.queueFileSelection(writeChain("chain.glb"));
        driver.click("startOpen");
        QCOMPARE(driver.viewport().drawList().instances.size(), 1U);
        driver.click("closeModel");
        driver.clickRow("recentFiles", "chain.glb");
        QVERIFY(driver.context.selectedModel() != nullptr);
        QVERIFY(!driver.isVisible("startPage"));
    }

    void framesAnimatedSkeletonWithoutMesh() {
        Model model = createChainModel();
        model.meshes.clear();
        model.clips[0].bones.push_back({.bone = 0, .translation = {{0}, {Vector3f(40, 0, 0)}}});
        LoadedWindow driver(writeAsGltf(*m_directory, "motion.glb", model));
        const Vector3f middleJoint = driver.viewport().drawList().instances[0].modelFromBone[1].translation();
        QCOMPARE_LT((driver.viewport().camera().target - middleJoint).norm(), 1);
    }

    void handlesKeypadViewShortcuts() {
        LoadedWindow driver(writeChain("chain.glb"));
        const render::Camera& camera = driver.viewport().camera();
        driver.pressKeys(Qt::KeypadModifier | Qt::Key_7);
        QVERIFY(camera.worldFromView().col(2).isApprox(Vector3f::UnitY(), 1e-4F));
        driver.pressKeys(Qt::Key_5);
        QVERIFY(camera.isOrthographic);
        driver.pressKeys(Qt::Key_Home);
        QVERIFY(!camera.isOrthographic);
    }

    void reloadsClosedModelOnUndo() {
        LoadedWindow driver(writeChain("chain.glb"));
        driver.pressKeys(QKeySequence("Ctrl+W"));
        QVERIFY(driver.isVisible("startPage"));
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(driver.viewport().drawList().instances.size(), 1U);
    }

    void reportsUndoAndRedoInStatusBar() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        driver.click("generate");
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(driver.window.statusBar()->currentMessage(),
                 "Undone: Open mannequin.qc. Files that were written or patched stay as they are.");
        driver.pressKeys(QKeySequence("Ctrl+Y"));
        QCOMPARE(driver.window.statusBar()->currentMessage(), "Redone: Open mannequin.qc");
    }

    void activatesFocusedButtonOnReturn() {
        WindowDriver driver;
        driver.find("startSample").setFocus();
        driver.pressKeys(Qt::Key_Return);
        QVERIFY(driver.isVisible("generate"));
    }

    void preservesUserEditsToSample() {
        WindowDriver driver;
        driver.click("startSample");
        QVERIFY(driver.isVisible("generate"));
        const auto qc = driver.context.document.getModelPath(1);
        driver.click("closeModel");
        unwrap(commitFiles({{qc, unwrap(FileSource().read(qc)) + "// mine\n"}}));
        driver.click("startSample");
        QVERIFY(unwrap(FileSource().read(qc)).ends_with("// mine\n"));
    }

    void reportsInvalidFileAndKeepsProject() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        const Project before = driver.context.document.project();
        driver.dropFiles({m_directory->writeFile("loop.qc", "$modelname x.mdl\n\n$include loop.qc\n")});
        QCOMPARE(driver.getLabelText("heading"), "loop.qc could not be opened");
        QVERIFY(driver.getLabelText("text").startsWith("loop.qc:3: "));
        QCOMPARE_EQ(driver.context.document.project(), before);
        QVERIFY(driver.isVisible("generate"));
        driver.click("copyErrors");
        QVERIFY(qApp->clipboard()->text().startsWith(ui::toQtPath(m_directory->getPath("loop.qc")) + ":3: error"));
        driver.click("dismiss");
        QVERIFY(!driver.isVisible("problems"));
    }

    void discardsQueuedJobsOnCancel() {
        const auto file = writeChain("chain.glb");
        WindowDriver driver;
        const auto waitUntilStopped = [](const JobControl& job) {
            std::binary_semaphore stopped(0);
            const std::stop_callback onStop(job.stop, [&] { stopped.release(); });
            stopped.acquire();
        };
        driver.context.jobs.enqueueJob({"Waiting", {}, waitUntilStopped, [](bool) {}});
        driver.window.openPaths({ui::toQtPath(file)});
        QCoreApplication::processEvents();
        const QWidget& cancel = driver.find("cancelJobs");
        const int extraWidth = cancel.width() - cancel.sizeHint().width();
        driver.click("cancelJobs");
        QCOMPARE(extraWidth, 0);
        QVERIFY(driver.context.document.project().models.empty());
        QVERIFY(!driver.isVisible("problems"));
        QVERIFY(!driver.isVisible("cancelJobs"));
    }

    void reloadsAfterAtomicSaveAndKeepsView() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        driver.clickRow("outliner", "L_Calf");
        QTest::keyClick(&driver.find<QComboBox>("bodyGroup"), Qt::Key_Down);
        driver.pressKeys(Qt::Key_3);
        const render::Camera camera = driver.viewport().camera();
        const std::string qc = m_directory->readFile("model/mannequin.qc");
        for (const std::string name : {"First", "Second"}) {
            const std::string bone = "$definebone " + name + " \"\" 0 0 9 0 0 0 0 0 0 0 0 0\n";
            fs::rename(m_directory->writeFile("model/new.tmp", bone + qc), m_directory->getPath("model/mannequin.qc"));
            RT_WAIT_UNTIL(driver.context.selectedModel()->skeleton.find(name).has_value());
            driver.waitUntilIdle();
        }
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "ValveBiped.Bip01_L_Calf");
        QCOMPARE(driver.viewport().camera().yaw, camera.yaw);
        QCOMPARE(driver.viewport().camera().distance, camera.distance);
        QCOMPARE(driver.find<QComboBox>("bodyGroup").currentIndex(), 1);
    }

    void reloadsFileModifiedDuringLoad() {
        WindowDriver driver;
        // This slot runs on the GUI thread after the worker has read the file and before the job's result is applied.
        const auto overwriteFile = [&] { writeAsGltf(*m_directory, "chain.glb", createChainModel(5)); };
        connect(&driver.context.jobs, &ui::JobQueue::workFinished, this, overwriteFile, Qt::SingleShotConnection);
        driver.window.openPaths({ui::toQtPath(writeAsGltf(*m_directory, "chain.glb", createChainModel(3)))});
        driver.waitUntilIdle();
        RT_WAIT_UNTIL_EQUAL(driver.context.selectedModel()->skeleton.size(), 5);
    }

    void reloadsReferencedMesh() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        const size_t bodyTriangles = driver.context.selectedModel()->meshes[0].countTriangles();
        m_directory->writeFile("model/hat.smd", m_directory->readFile("model/mannequin.smd"));
        RT_WAIT_UNTIL_EQUAL(driver.context.selectedModel()->meshes[1].countTriangles(), bodyTriangles);
    }

    void keepsLastValidModelForTruncatedFile() {
        writeAsGltf(*m_directory, "longer.glb", createChainModel(5));
        const std::string longer = m_directory->readFile("longer.glb");
        LoadedWindow driver(writeAsGltf(*m_directory, "chain.glb", createChainModel(3)));
        m_directory->writeFile("chain.glb", longer.substr(0, longer.size() / 2));
        RT_WAIT_UNTIL(driver.isVisible("loadErrorNotice"));
        QCOMPARE(driver.context.selectedModel()->skeleton.size(), 3);
        m_directory->writeFile("chain.glb", longer);
        RT_WAIT_UNTIL_EQUAL(driver.context.selectedModel()->skeleton.size(), 5);
        QVERIFY(!driver.isVisible("loadErrorNotice"));
    }

    void persistsLayoutThemeAndViewOptions() {
        const auto qc = writeSampleQc(*m_directory);
        int panelWidth = 0;
        {
            LoadedWindow driver(qc);
            QVERIFY(driver.window.minimumSizeHint().width() <= 1024 && driver.window.minimumSizeHint().height() <= 640);
            const int before = driver.find("proportions").width();
            auto* handle = qobject_cast<QSplitter*>(driver.find("proportions").parent()->parent())->handle(2);
            QTest::mousePress(handle, Qt::LeftButton);
            QTest::mouseMove(handle, handle->rect().center() - QPoint(60, 0));
            QTest::mouseRelease(handle, Qt::LeftButton);
            panelWidth = driver.find("proportions").width();
            QCOMPARE_GT(panelWidth, before);
            for (QAction* action : driver.window.findChildren<QAction*>()) {
                if (action->text() == "&Light" || action->text() == "&Wireframe") {
                    action->trigger();
                }
            }
            QVERIFY(driver.window.close());
        }
        WindowDriver driver;
        driver.window.restoreSession();
        driver.window.resize(1366, 768);
        driver.dropFiles({qc});
        QCOMPARE(ui::widgets::getCurrentTheme(), ui::widgets::Theme::Light);
        QVERIFY(driver.viewport().options().showsWireframe);
        RT_WAIT_UNTIL_EQUAL(driver.find("proportions").width(), panelWidth);
    }
};

RT_TEST_CLASS(OpeningTest);

}  // namespace rigtailor::test

#include "OpeningTest.moc"
