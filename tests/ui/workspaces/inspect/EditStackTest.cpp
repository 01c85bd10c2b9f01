#include "core/operations/ModelOperations.h"
#include "tests/support/RigBuilder.h"
#include "tests/ui/workspaces/inspect/RigDriver.h"

namespace rigtailor::test {

class EditStackTest : public QObject {
    Q_OBJECT

    static void renameBone(RigDriver& driver, const QString& oldName, const QString& newName) {
        driver.clickBoneRow(oldName);
        driver.triggerAction("renameBone");
        driver.typeText("name", newName);
    }

    static QStringList listStatuses(const RigDriver& driver) {
        QStringList statuses;
        for (QTreeWidgetItemIterator row(&driver.find<QTreeWidget>("editStack")); *row != nullptr; ++row) {
            statuses << (*row)->text(1);
        }
        return statuses;
    }

    static float measureHeight(const WindowDriver& driver) {
        return ui::computeModelBounds(*driver.context.selectedModel()).boundsInModel.sizes().y();
    }

    static Model transformSample(float scale, const Vector3f& rotationDegrees) {
        Diagnostics diagnostics;
        const editing::EditStack edits{{.scale = scale, .rotationDegrees = rotationDegrees}};
        return unwrap(editing::applyEdits(builtin::buildSampleModel(), edits, diagnostics));
    }

private slots:
    void init() { clearUserData(); }

    void addsEditFromEachMenuItem() {
        using enum editing::EditType;
        RigDriver driver;
        driver.clickBoneRow("L_Calf");
        const std::vector<std::pair<const char*, editing::EditType>> items{{"setHeight", Transform},
                                                                           {"ground", Transform},
                                                                           {"applyScale", ApplyScale},
                                                                           {"addRoot", AddRoot},
                                                                           {"addBone", AddBone},
                                                                           {"renameByScheme", Rename},
                                                                           {"deleteBones", Delete},
                                                                           {"reparent", Reparent},
                                                                           {"moveJoint", MoveJoint},
                                                                           {"orient", Orient},
                                                                           {"roll", Roll},
                                                                           {"symmetrize", Symmetrize},
                                                                           {"restTPose", SetRestPose},
                                                                           {"restClipPose", SetRestPose},
                                                                           {"limitWeights", LimitWeights},
                                                                           {"pruneWeights", PruneWeights},
                                                                           {"mirrorWeights", MirrorWeights},
                                                                           {"smoothWeights", SmoothWeights},
                                                                           {"repairWeights", RepairWeights},
                                                                           {"deleteMesh", DeleteMesh}};
        for (const auto& [name, type] : items) {
            driver.triggerAction(name);
            if (driver.isVisible("applyEdit")) {
                driver.click("applyEdit");
            }
            QVERIFY2(driver.getEdits().size() == 1 && driver.getEdits().front().type == type, name);
            driver.undo();
        }
    }

    void renamesByPatternWithEmptyReplacement() {
        RigDriver driver(createChainModel());
        driver.triggerAction("renameByPattern");
        driver.typeText("pattern", "one");
        RT_COMPARE_TEXT(driver.getModel()->skeleton.bones[1].name, "B1");
    }

    void disablesReordersAndRemovesEdits() {
        RigDriver driver(createChainModel());
        renameBone(driver, "Bone1", "Elbow");
        renameBone(driver, "Elbow", "Knee");
        QCOMPARE(listStatuses(driver), QStringList({"Applied", "Applied"}));

        driver.click("moveEditUp");
        QCOMPARE(listStatuses(driver), QStringList({"Not applicable", "Applied"}));
        QVERIFY(driver.getLabelText("editReason").contains("Elbow"));
        driver.click("moveEditDown");
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "Knee");

        auto& list = driver.find<QTreeWidget>("editStack");
        QTest::keyClick(&list, Qt::Key_Space);
        driver.waitUntilIdle();
        QCOMPARE(listStatuses(driver), QStringList({"Applied", "Disabled"}));
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "Elbow");

        list.setFocus();
        driver.pressKeys(Qt::Key_Delete);
        QCOMPARE(driver.getEdits().size(), 1U);
        QCOMPARE(driver.getModel()->skeleton.size(), 3);
    }

    void changesParametersOfEdit() {
        RigDriver driver;
        const float height = measureHeight(driver);
        driver.triggerAction("transform");
        driver.typeText("scale", "2");
        driver.click("changeEdit");
        driver.typeText("scale", "0.0254");
        QCOMPARE(driver.getEdits().size(), 1U);
        RT_COMPARE_NEAR(measureHeight(driver), height * 0.0254, 1e-5);
    }

    void savesAndLoadsStack() {
        RigDriver driver(createChainModel());
        renameBone(driver, "Bone1", "Elbow");
        const editing::EditStack saved = driver.getEdits();
        driver.queueFileSelection(driver.directory.getPath("edits.json"));
        driver.triggerAction("saveEdits");
        driver.click("removeEdit");
        QVERIFY(driver.getEdits().empty());
        driver.queueFileSelection(driver.directory.getPath("edits.json"));
        driver.triggerAction("loadEdits");
        QVERIFY(driver.getEdits() == saved);
    }

    void appliesStackToDirectory() {
        RigDriver driver(createChainModel());
        renameBone(driver, "Bone1", "Elbow");
        const TemporaryDirectory input;
        const TemporaryDirectory output;
        writeAsGltf(input, "a.glb", createChainModel());
        const fs::path inputFile = writeAsGltf(input, "b.glb", createChainModel(4));
        driver.queueFileSelection(inputFile.parent_path());
        driver.queueFileSelection(output.getPath("a.glb").parent_path());
        driver.triggerAction("editDirectory");
        for (const char* name : {"a.glb", "b.glb"}) {
            QVERIFY(unwrap(openAsset(output.getPath(name))).model->skeleton.find("Elbow").has_value());
        }
    }

    void fixesOversizedModelAndReframes() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles({writeAsGltf(directory, "giant.glb", transformSample(100, Vector3f::Zero()))});
        driver.click("fix");
        QCOMPARE(driver.window.workspaceId(), "inspect");
        QCOMPARE_LT(measureHeight(driver), 2.5F);
        RT_WAIT_UNTIL(driver.viewport().camera().target.y() < 2);
    }

    void exportsFixedFbxAsFbx() {
        RigDriver source(transformSample(100, Vector3f::Zero()));
        const fs::path giant = source.directory.getPath("giant.fbx");
        QVERIFY(!source.context.document.run(operations::convertModel, {.assetId = 1, .output = giant}).isError());
        source.window.hide();

        WindowDriver driver;
        driver.dropFiles({giant});
        driver.click("fix");
        QVERIFY(driver.find<QComboBox>("exportFormat").currentText().contains("FBX"));
        driver.queueFileSelection(source.directory.getPath("fixed.fbx"));
        driver.click("export");
        const Asset written = unwrap(openAsset(source.directory.getPath("fixed.fbx")));
        RT_COMPARE_NEAR(ui::computeModelBounds(*written.model).boundsInModel.sizes().y(), measureHeight(driver), 1e-3);
        QCOMPARE_LT(measureHeight(driver), 2.5F);
    }

    void fixesAllInOneUndoStep() {
        RigDriver driver(transformSample(100, {-90, 0, 0}));
        driver.click("fixAll");
        QCOMPARE_GE(driver.getEdits().size(), 2U);
        RT_COMPARE_NEAR(measureHeight(driver),
                        ui::computeModelBounds(builtin::buildSampleModel()).boundsInModel.sizes().y(), 1e-3);
        const Diagnostics remaining = driver.context.diagnostics.getDiagnostics(1);
        QVERIFY(findByCode(remaining, "rig.odd-size") == nullptr && findByCode(remaining, "rig.lying-down") == nullptr);
        driver.undo();
        QVERIFY(driver.getEdits().empty());
    }
};

RT_TEST_CLASS(EditStackTest);

}  // namespace rigtailor::test

#include "EditStackTest.moc"
