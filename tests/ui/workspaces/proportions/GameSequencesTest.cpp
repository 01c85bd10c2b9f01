#include "core/base/Paths.h"
#include "tests/support_source/QcProject.h"
#include "tests/support_source/StockGame.h"
#include "tests/ui/workspaces/proportions/SampleQcDriver.h"
#include "ui/session/GamePreferences.h"

#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QListWidget>

namespace rigtailor::test {

class GameSequencesTest : public QObject {
    Q_OBJECT

    static void selectStockGame(SampleQcDriver& driver) {
        ui::GamePreferences::instance().setSettings({.game = formatPath(writeStockGame(driver.directory))});
        driver.waitUntilIdle();
    }

    static Vector3f getJointPosition(const WindowDriver& driver, size_t index, const std::string& bone) {
        const render::ModelInstance& instance = driver.viewport().drawList().instances.at(index);
        const BoneIndex found = instance.model->skeleton.find("ValveBiped.Bip01_" + bone).value();
        return instance.worldFromModel * instance.modelFromBone[found].translation() / studio::metersPerSourceUnit;
    }

private slots:
    void init() { clearUserData(); }
    void cleanup() { ui::GamePreferences::instance().setSettings({.game = "none"}); }

    void filtersSequencesAndBlendsBySlider() {
        SampleQcDriver driver;
        QVERIFY(!driver.isVisible("sequences"));
        selectStockGame(driver);
        const auto& clips = driver.find<QComboBox>("clips");
        QCOMPARE(clips.currentText(), "walk_all");
        const float height = getJointPosition(driver, 0, "Pelvis").y();
        driver.dragSlider("poseParameter_move_x", 0);
        RT_COMPARE_NEAR(getJointPosition(driver, 0, "Pelvis").y(), height - 4, 0.1);
        QCOMPARE(driver.context.playback.frameCount(), 5);

        auto& list = driver.find<QListWidget>("sequences");
        QCOMPARE(list.count(), 3);
        QTest::keyClicks(&driver.find("sequenceFilter"), "idle all");
        QCOMPARE(list.count(), 1);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(0)).center());
        QCOMPARE(clips.currentText(), "idle_all_01");
    }

    void putsWeaponOfHoldTypeInHand() {
        SampleQcDriver driver;
        selectStockGame(driver);
        driver.selectItem("holdType", "ar2");
        QCOMPARE(driver.find<QComboBox>("clips").currentText(), "idle_ar2");
        QCOMPARE(driver.viewport().drawList().instances.size(), 5U);
        RT_COMPARE_NEAR((getJointPosition(driver, 4, "R_Hand") - getJointPosition(driver, 1, "R_Hand")).norm(), 0,
                        1e-3);
        QTest::keyClick(&driver.find("showWeapon"), Qt::Key_Select);
        QCOMPARE(driver.viewport().drawList().instances.size(), 3U);
    }

    void showsArmsFromPlayersCamera() {
        SampleQcDriver driver;
        selectStockGame(driver);
        const TemporaryDirectory directory;
        const auto arms = source::loadStockSkeleton(*source::findStockSet(source::firstPersonArmsId));
        driver.dropFiles(
            {QcProject{.bones = arms, .chains = "", .includedModel = "weapons/c_arms_animations.mdl"}.writeTo(
                directory)});
        QCOMPARE(driver.find<QComboBox>("clips").currentText(), "idle01");
        QVERIFY(!driver.isVisible("standingWith"));
        const Vector3f eye = driver.viewport().view().eyeInWorld() / studio::metersPerSourceUnit;
        RT_COMPARE_NEAR((eye - Vector3f(0, 64, 0)).norm(), 0, 1e-3);
        RT_COMPARE_NEAR(getJointPosition(driver, 0, "Spine4").y(), 59, 1e-3);
        QTest::keyClick(&driver.find("usePlayerCamera"), Qt::Key_Select);
        QCOMPARE_GT((driver.viewport().view().eyeInWorld() / studio::metersPerSourceUnit - eye).norm(), 1);
    }

    void selectsSkinFlexAndCollisionModel() {
        const TemporaryDirectory directory;
        const std::string nodes =
            "version 1\nnodes\n0 \"ValveBiped.Bip01_Pelvis\" -1\nend\nskeleton\ntime 0\n0 0 0 0 0 0 0\nend\n";
        directory.writeFile(
            "face.smd", nodes + "triangles\nface\n0 0 0 0 0 -1 0 0 0\n0 1 0 0 0 -1 0 0 0\n0 0 0 1 0 -1 0 0 0\nend\n");
        directory.writeFile("face.vta",
                            nodes + "vertexanimation\ntime 0\n0 0 0 0 0 -1 0\ntime 1\n0 0 1 0 0 -1 0\nend\n");
        WindowDriver driver;
        driver.dropFiles(
            {QcProject{.sequences = "$model face face.smd {\nflexfile face.vta { flex smile frame 1 }\nflexcontroller "
                                    "face joy\n%smile = joy / 2\n}\n"
                                    "$texturegroup skins { { face } { tanned } }\n$collisionjoints body.smd { }\n"}
                 .writeTo(directory)});
        const auto getInstance = [&] { return driver.viewport().drawList().instances.at(1); };
        driver.selectItem("skin", "Skin 1");
        const auto model = getInstance().model;
        RT_COMPARE_TEXT(model->materials.at(model->meshes.at(1).parts.at(0).material).name, "tanned");
        driver.dragSlider("flex_joy", 1);
        RT_COMPARE_NEAR(getInstance().morphWeights.at(1).at(0), 0.5, 0.02);
        QTest::keyClick(&driver.find("showCollision"), Qt::Key_Select);
        QVERIFY(driver.isVisible("jointLimits"));
        QCOMPARE(driver.viewport().drawList().instances.size(), 5U);
    }

    void inspectsInSourceUnitsAndAxes() {
        const TemporaryDirectory directory;
        const QcProject project;
        WindowDriver driver;
        driver.dropFiles({project.writeTo(directory)});
        emit driver.context.workspaceRequested("inspect");
        emit driver.viewport().bonePicked(0, 0);
        driver.waitUntilIdle();
        const double height = project.bones.front().parentFromBone.translation().z();
        RT_COMPARE_NEAR(driver.find<QDoubleSpinBox>("localPositionZ").value(), height, 1e-3);
        driver.typeText("modelPositionZ", "30");
        RT_COMPARE_NEAR(driver.context.selectedModel()->skeleton.bindPose[0].translation.y(),
                        30 * studio::metersPerSourceUnit, 1e-5);
    }
};

RT_TEST_CLASS(GameSequencesTest);

}  // namespace rigtailor::test

#include "GameSequencesTest.moc"
