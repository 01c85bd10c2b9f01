#include "core/builtin/RetargetSample.h"
#include "tests/ui/shell/LoadedWindow.h"

namespace rigtailor::test {

class ExportDialogTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryDirectory> m_directory;  ///< Recreated for each test.

    void exportAs(WindowDriver& driver, const char* selector, const char* entry, const char* name) const {
        driver.pressKeys(QKeySequence("Ctrl+Shift+E"));
        driver.selectItem(selector, entry);
        driver.queueFileSelection(m_directory->getPath(name));
        driver.click("confirmExport");
    }

    Model readModel(const char* name) const { return *unwrap(openAsset(m_directory->getPath(name))).model; }

private slots:
    void init() {
        clearUserData();
        m_directory.emplace();
    }

    void exportsWithPreset() {
        const Model model = builtin::buildSampleSource();
        LoadedWindow driver(writeAsGltf(*m_directory, "tall.glb", model));
        exportAs(driver, "exportPreset", "Unity", "result");
        QVERIFY(!driver.isVisible("exportLossPrompt"));
        QCOMPARE(readModel("result.fbx").clips.size(), model.clips.size());
    }

    void listsDroppedFeaturesBeforeWriting() {
        LoadedWindow driver(writeAsGltf(*m_directory, "tall.glb", builtin::buildSampleSource()));
        exportAs(driver, "exportDialogFormat", "BVH", "result");
        auto& prompt = driver.find<QMessageBox>("exportLossPrompt");
        QVERIFY2(prompt.informativeText().contains("clip (4)"), qPrintable(prompt.informativeText()));
        driver.answerLossPrompt(QMessageBox::Cancel);
        QVERIFY(!fs::exists(m_directory->getPath("result.bvh")));

        exportAs(driver, "exportDialogFormat", "BVH", "result");
        driver.answerLossPrompt();
        QCOMPARE(readModel("result.bvh").clips.size(), 1U);
    }

    void includesOmittedMeshesOnRequest() {
        LoadedWindow driver(writeSampleQc(*m_directory));
        QTest::keyClick(&driver.find<QComboBox>("bodyGroup"), Qt::Key_Down);
        exportAs(driver, "exportDialogFormat", "GLB", "result");
        driver.answerLossPrompt(QMessageBox::SaveAll);
        driver.answerLossPrompt();  // The attachments are still dropped.
        QCOMPARE(readModel("result.glb").meshes.size(), driver.context.selectedModel()->meshes.size());
    }
};

RT_TEST_CLASS(ExportDialogTest);

}  // namespace rigtailor::test

#include "ExportDialogTest.moc"
