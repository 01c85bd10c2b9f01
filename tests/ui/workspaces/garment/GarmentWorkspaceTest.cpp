#include "core/builtin/GarmentSample.h"
#include "tests/ui/driver/CommandReply.h"
#include "tests/ui/driver/WindowDriver.h"
#include "ui/workspaces/garment/GarmentColors.h"
#include "ui/workspaces/garment/GarmentController.h"

#include <QTreeWidget>

#include <cmath>

namespace rigtailor::test {

class GarmentDriver : public WindowDriver {
public:
    GarmentDriver() {
        static const FilePlan plan = unwrap(builtin::planGarmentSample("sample"));
        dropFiles({directory.writeFile("mannequin.glb", plan[0].joinChunks()),
                   directory.writeFile("outfit.glb", plan[1].joinChunks())});
    }

    const ui::workspaces::GarmentController& controller() const {
        return *window.findChild<ui::workspaces::GarmentController*>();
    }
    const garment::Rigidity& rigidity() const { return controller().preview()->rigidity(); }
    const render::DrawList& drawList() const { return viewport().drawList(); }
    QString getUndoLabel() const { return ui::toQString(context.document.session().history().undoLabel()); }

    /// `object` is 0 for the shirt, 1 for the knee pad and 2 for the helmet.
    std::vector<Vector3f> getRenderedPositions(int object, int instance = 1) const {
        return *drawList().instances.at(instance).meshOverrides.at(object).positions;
    }

    QString getPartCellText(int row, int column) {
        return find<QTreeWidget>("garmentParts").topLevelItem(row)->text(column);
    }

    TemporaryDirectory directory;
};

class GarmentWorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void init() { clearUserData(); }

    void opensSampleFromEmptyState() {
        WindowDriver driver;
        driver.click("garmentTab");
        driver.click("emptySample");
        QCOMPARE(driver.find<QComboBox>("garmentBody").currentText(), "mannequin.glb");
        QCOMPARE(driver.find<QTreeWidget>("garmentObjects").topLevelItem(0)->childCount(), 3);
        QCOMPARE(driver.viewport().drawList().instances.size(), size_t{4});
        QCOMPARE(driver.window.size(), QSize(1366, 768));
        QCOMPARE_EQ(driver.find("export").visibleRegion().boundingRect(), driver.find("export").rect());
        QCOMPARE(driver.window.findChild<ui::workspaces::GarmentController*>()->getDiagnostics().size(), size_t{0});
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(driver.context.document.project().models.size(), size_t{0});
    }

    void assignsDistinctGroupColors() {
        for (int first = -1; first < 16; ++first) {
            for (int second = first + 1; second < 16; ++second) {
                const QColor a = ui::workspaces::getGroupColor(first);
                const QColor b = ui::workspaces::getGroupColor(second);
                QCOMPARE_GT(std::hypot(a.red() - b.red(), a.green() - b.green(), a.blue() - b.blue()), 60);
            }
        }
    }

    void keepsWarningOnExportAndClearsResultOnEdit() {
        GarmentDriver driver;
        driver.dragSlider("heavySlider", 1);
        driver.queueFileSelection(driver.directory.getPath("fitted.glb"));
        driver.click("export");
        QVERIFY(driver.getLabelText("exportResult").startsWith("Exported fitted.glb."));
        QVERIFY(driver.getLabelText("garmentSummary").contains("penetrate"));
        QVERIFY(driver.isVisible("openExportDirectory"));
        QCOMPARE_EQ(driver.find("export").visibleRegion().boundingRect(), driver.find("export").rect());
        driver.pressKeys(QKeySequence::Undo);
        QVERIFY(!driver.isVisible("exportResult") && !driver.isVisible("openExportDirectory"));
    }

    void previewsShapeDragAsOneUndoStep() {
        GarmentDriver driver;
        const std::vector<Vector3f> before = driver.getRenderedPositions(1);
        const QString lastStep = driver.getUndoLabel();
        driver.dragSlider("heavySlider", 0.9, DragEnd::Hold);
        QCOMPARE_NE(driver.getRenderedPositions(1), before);
        QCOMPARE_NE(driver.getRenderedPositions(1), driver.getRenderedPositions(1, 3));
        QCOMPARE(driver.getUndoLabel(), lastStep);
        driver.endDrag(DragEnd::Escape);
        QCOMPARE_EQ(driver.getRenderedPositions(1), before);
        driver.dragSlider("childSlider", 0.9);
        QCOMPARE_LT(driver.getRenderedPositions(2).front().y(), 1.4F);
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE_EQ(driver.getRenderedPositions(1), before);
        QCOMPARE(driver.getUndoLabel(), lastStep);
    }

    void showsDistortionPerWeightMode() {
        GarmentDriver driver;
        driver.selectItem("garmentColoring", "Distortion");
        const auto getPadColor = [&] { return driver.drawList().instances.at(1).meshOverrides.at(1).colors->at(100); };
        const Vector3f atRest = getPadColor();
        driver.viewport().setFocus();
        driver.pressKeys(Qt::Key_Space);
        QVERIFY(driver.context.playback.isPlaying());
        driver.pressKeys(Qt::Key_Space);
        driver.context.playback.seekFrame(36);
        QVERIFY(!getPadColor().isApprox(atRest, 0.1F));
        QVERIFY(driver.drawList().legend.value().isGradient);
        driver.clickTab("garmentPages", 1);
        QCOMPARE_NE(driver.getPartCellText(0, 3), driver.getPartCellText(0, 4));
        driver.selectItem("rigidWeights", "Dominant bone");
        QVERIFY(getPadColor().isApprox(atRest, 0.01F));
    }

    void setsObjectRigidityAndDisablesFile() {
        GarmentDriver driver;
        driver.clickRow("garmentObjects", "knee pad");
        driver.selectItem("rigidKind", "Cloth");
        QCOMPARE(driver.rigidity().groups.size(), size_t{1});
        driver.selectItem("rigidKind", "Partly rigid");
        driver.typeText("rigidityValue", QLocale().toString(0.25));
        QCOMPARE(driver.find<QTreeWidget>("garmentObjects").currentItem()->text(1), "Rigidity 0.25");
        QCOMPARE(driver.rigidity().groups.at(0).rigidities.front(), 0.25F);
        driver.selectItem("rigidKind", "In a named group");
        driver.typeText("rigidGroup", "plate");
        QCOMPARE(driver.drawList().legend.value().entries.at(1).text, "plate");

        driver.clickRow("garmentObjects", "outfit.glb");
        QTest::keyClick(&driver.find("garmentObjects"), Qt::Key_Select);
        driver.waitUntilIdle();
        QCOMPARE(driver.drawList().instances.size(), size_t{1});
        QVERIFY(!driver.find("export").isEnabled());
    }

    void paintsRigidityInOneUndoStep() {
        GarmentDriver driver;
        driver.clickTab("garmentPages", 2);
        const float chest = driver.getRenderedPositions(0).front().y() + 0.25F;
        const std::vector<Vector3f> strokePoints{{-0.06F, chest, 0.15F}, {0.06F, chest, 0.15F}};
        driver.paintStroke(strokePoints, DragEnd::Hold);
        RT_WAIT_UNTIL_EQUAL(driver.rigidity().groups.size(), size_t{3});
        driver.endDrag(DragEnd::Escape);
        QCOMPARE(driver.rigidity().groups.size(), size_t{2});
        driver.paintStroke(strokePoints);
        QCOMPARE(driver.getUndoLabel(), "Paint shirt");
        const size_t paintedCount = driver.rigidity().groups.at(0).vertices.size();
        const auto countRigidVertices = [&] { return std::ranges::count(driver.rigidity().values, 1.0F); };
        const auto rigidCountBefore = countRigidVertices();
        driver.paintStroke(strokePoints, DragEnd::Release, Qt::ControlModifier);
        QCOMPARE_LT(countRigidVertices(), rigidCountBefore);
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(driver.rigidity().groups.at(0).vertices.size(), paintedCount);
        driver.clickTab("garmentPages", 0);
        driver.click("clearPaint");
        QCOMPARE(driver.rigidity().groups.size(), size_t{2});
    }

    void resolvesPenetration() {
        GarmentDriver driver;
        QVERIFY(!driver.isVisible("resolveAll"));
        driver.dragSlider("heavySlider", 1);
        driver.selectItem("garmentColoring", "Poke-through");
        driver.clickTab("garmentPages", 1);
        QVERIFY(driver.getLabelText("diagnosticCounts").contains("1 warning"));
        driver.click("resolveAll");
        QVERIFY(!driver.isVisible("resolveAll") && !driver.getLabelText("diagnosticCounts").contains("warning"));
        QCOMPARE(driver.controller().getMetrics()->groups.at(1).depth, 0.0F);
        driver.clickRow("garmentParts", "helmet");
        driver.click("resetPart");
        QVERIFY(driver.controller().getMetrics()->groups.at(1).isPenetrating());
        driver.click("resolvePart");
        QCOMPARE(driver.getUndoLabel(), "Resolve penetration of helmet");
    }

    void cancelsAndRetriesInpainting() {
        GarmentDriver driver;
        driver.clickTab("garmentPages", 3);
        driver.click("inpaint");
        QVERIFY(!driver.controller().getParameters().options.inpaints);
        const auto connection = connect(&driver.context.jobs, &ui::JobQueue::started, this, [&](const QString& title) {
            if (title.startsWith("Smoothing")) {
                driver.context.jobs.cancelAll();
            }
        });
        driver.click("inpaint");
        QCOMPARE(driver.drawList().instances.size(), size_t{4});
        disconnect(connection);
        driver.click("garmentRetry");
        QVERIFY(!driver.isVisible("garmentRetry") && driver.controller().getMetrics() != nullptr);
    }

    void promptsBeforeExportWithUnitMismatch() {
        GarmentDriver driver;
        Model garment = *driver.context.document.findModel(2);
        for (Mesh& mesh : garment.meshes) {
            for (Vector3f& position : mesh.positions) {
                position *= 100;
            }
        }
        driver.dropFiles({writeAsGltf(driver.directory, "centimeters.glb", garment)});
        const auto output = driver.directory.getPath("fitted.glb");
        for (const auto button : {QMessageBox::Cancel, QMessageBox::Save}) {
            driver.queueFileSelection(output);
            driver.queueDialogResponse(button);
            driver.click("export");
            RT_WAIT_UNTIL(!driver.hasPendingResponses());
            driver.waitUntilIdle();
            QCOMPARE(fs::exists(output), button == QMessageBox::Save);
        }
    }

    void previewsAdditionalUvSetsAndFlatShading() {
        const FilePlan plan = unwrap(builtin::planGarmentSample("sample"));
        const TemporaryDirectory directory;
        Model outfit = *unwrap(openAsset(directory.writeFile("original.glb", plan[1].joinChunks()))).model;
        Mesh& shirt = outfit.meshes.at(0);
        shirt.uvs.assign(shirt.positions.size(), Vector2f::Zero());
        shirt.attributes.push_back({"TEXCOORD_1", 2, std::vector(2 * shirt.positions.size(), 0.25F)});
        shirt.hasFlatNormals = true;
        WindowDriver driver;
        driver.dropFiles(
            {directory.writeFile("mannequin.glb", plan[0].joinChunks()), writeAsGltf(directory, "outfit.glb", outfit)});
        const Mesh& previewed = driver.viewport().drawList().instances.at(1).model->meshes.at(0);
        QVERIFY(previewed.hasFlatNormals);
        QCOMPARE(previewed.attributes.size(), size_t{1});
        QVERIFY(previewed.attributes[0].values == std::vector(2 * previewed.positions.size(), 0.25F));
    }

    void exportsPreviewedMesh() {
        GarmentDriver driver;
        driver.dragSlider("heavySlider", 0.7);
        driver.queueFileSelection(driver.directory.getPath("fitted.glb"));
        driver.click("export");
        const Asset exported = unwrap(openAsset(driver.directory.getPath("fitted.glb")));
        QVERIFY(exported.model->meshes.at(1).positions.at(7).isApprox(driver.getRenderedPositions(1).at(7), 1e-4F));
        QCOMPARE(exported.model->meshes[1].morphs.size(), size_t{2});
        driver.selectItem("exportFormat", "SMD");
        driver.queueFileSelection(driver.directory.getPath("fitted.smd"));
        driver.click("export");
        driver.answerLossPrompt();  // The materials are double-sided.
        QVERIFY(contains(driver.directory.readFile("fitted.smd"), "helmet"));
    }

    void restoresWorkspaceFromProject() {
        GarmentDriver driver;
        driver.dragSlider("heavySlider", 0.7);
        const std::vector<Vector3f> shaped = driver.getRenderedPositions(1);
        test::runCommand(driver.context.document, "project.save",
                         {{"path", ui::toQtPath(driver.directory.getPath("fit.rigtailor"))}});
        test::runCommand(driver.context.document, "project.new");
        driver.waitUntilIdle();
        driver.dropFiles({driver.directory.getPath("fit.rigtailor")});
        QVERIFY(driver.isVisible("export"));
        QCOMPARE_EQ(driver.getRenderedPositions(1), shaped);
    }

    void reportsTargetTopologyMismatch() {
        GarmentDriver driver;
        driver.dropFiles({driver.directory.writeFile("box.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")});
        QCOMPARE(driver.find<QComboBox>("garmentTarget").count(), 1);
        driver.clickRow("garmentObjects", "box.obj");
        QTest::keyClick(&driver.find("garmentObjects"), Qt::Key_Select);
        driver.waitUntilIdle();
        driver.selectItem("garmentTarget", "box.obj");
        RT_COMPARE_TEXT(driver.controller().getError().value().code, "garment.other-topology");
        driver.selectItem("garmentTarget", "The same body");
        QCOMPARE(driver.drawList().instances.size(), size_t{4});
    }
};

RT_TEST_CLASS(GarmentWorkspaceTest);

}  // namespace rigtailor::test

#include "GarmentWorkspaceTest.moc"
