#include "core/builtin/RetargetSample.h"
#include "tests/ui/driver/WindowDriver.h"
#include "ui/workspaces/Exporting.h"
#include "ui/workspaces/map/MapEditor.h"
#include "ui/workspaces/retarget/RetargetController.h"

#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QTableWidget>

namespace rigtailor::test {

using namespace humanoid;
using ui::workspaces::RetargetController;

class RetargetDriver : public WindowDriver {
public:
    RetargetDriver() {
        const FilePlan plan = unwrap(builtin::planRetargetSample(directory.getPath("pair")));
        unwrap(commitFiles(plan));
        dropFiles({plan[0].path, plan[1].path});
    }

    RetargetController& controller() const { return *window.findChild<RetargetController*>(); }
    const render::DrawList& drawList() const { return viewport().drawList(); }

    QString getTargetMetric(int row) {
        clickTab("retargetPages", 2);
        return find<QTreeWidget>("motion").topLevelItem(row)->text(2);
    }

    TemporaryDirectory directory;
};

class RetargetWorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void init() { clearUserData(); }

    void opensSampleFromEmptyState() {
        WindowDriver driver;
        driver.click("retargetTab");
        driver.click("emptySample");
        QCOMPARE(driver.find<QComboBox>("retargetSource").currentText(), "tall.glb");
        QCOMPARE(driver.find<QComboBox>("retargetTarget").currentText(), "stocky.glb");
        QCOMPARE(driver.find<QTreeWidget>("clipResults").topLevelItemCount(), 5);
        QCOMPARE(driver.window.size(), QSize(1366, 768));
        QCOMPARE_EQ(driver.find("export").visibleRegion().boundingRect(), driver.find("export").rect());
    }

    void addsSampleInOneUndoStep() {
        RetargetDriver driver;
        const std::vector<ProjectModel> before = driver.context.document.project().models;
        driver.window.openSample("retarget");
        driver.waitUntilIdle();
        QCOMPARE(driver.controller().sourceId(), 3);
        QCOMPARE(driver.controller().targetId(), 4);
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE_EQ(driver.context.document.project().models, before);
    }

    void suggestsExportPathOutsideSampleDirectory() {
        WindowDriver driver;
        driver.click("retargetTab");
        driver.click("emptySample");
        const fs::path sample = driver.context.document.getModelPath(1);
        const fs::path suggested = ui::toFsPath(ui::workspaces::suggestOutputPath(sample, "_out.glb"));
        QCOMPARE(ui::formatFileName(suggested), "tall_out.glb");
        QCOMPARE_NE(suggested.parent_path(), sample.parent_path());
        const TemporaryDirectory directory;
        QCOMPARE(ui::workspaces::suggestOutputPath(directory.getPath("hero.fbx"), "_out.glb"),
                 ui::toQtPath(directory.getPath("hero_out.glb")));
    }

    void closesSelectedModelInEveryWorkspace() {
        RetargetDriver driver;
        for (const char* tab : {"retargetTab", "poseTab", "garmentTab", "splineTab", "mapTab"}) {
            driver.click(tab);
            const AssetId closed = driver.context.selection.model();
            test::runCommand(driver.context.document, "model.close", {{"asset_id", closed}});
            driver.waitUntilIdle();
            QVERIFY2(!driver.context.document.findModel(closed) && !driver.drawList().instances.empty(), tab);
            driver.pressKeys(QKeySequence::Undo);
        }
    }

    void syncsBothModelsWithTimeline() {
        RetargetDriver driver;
        driver.clickRow("clipResults", "stroll");
        QCOMPARE(driver.controller().getSourceClip()->name, "stroll");
        driver.selectItem("metric", "Limb angle");
        const render::DrawList before = driver.drawList();
        QCOMPARE_GE(before.labels.size(), 8);
        QCOMPARE(before.lines.size(), 4U);
        driver.pressKeys(Qt::Key_Right);
        const retarget::Retargeter& retargeter = driver.controller().library()->retargeter;
        for (const int index : {0, 1}) {
            const BoneIndex hips = (index == 0 ? retargeter.source() : retargeter.target()).map[Role::Hips];
            QVERIFY(!driver.drawList().instances[index].modelFromBone[hips].isApprox(
                before.instances[index].modelFromBone[hips]));
        }
        driver.click("overlay");
        QCOMPARE_EQ(driver.drawList().instances[0].style, render::InstanceStyle::Ghost);
        driver.click("overlay");
        driver.click("footTrails");
        driver.click("limbValues");
        QVERIFY(driver.drawList().lines.empty() && driver.drawList().labels.empty());
    }

    void sortsTableOnHeaderClick() {
        RetargetDriver driver;
        auto& table = driver.find<QTreeWidget>("clipResults");
        QCOMPARE(table.topLevelItem(0)->text(0), "stroll");
        QTest::mouseClick(table.header()->viewport(), Qt::LeftButton, {}, {15, 8});
        QCOMPARE(table.topLevelItem(0)->text(0), "crouch");
        QCOMPARE(table.topLevelItem(4)->text(0), "walk");
    }

    void switchesClipsByKeyboard() {
        RetargetDriver driver;
        driver.context.playback.selectSourceClip(1);
        driver.viewport().setFocus();
        driver.pressKeys(Qt::CTRL | Qt::Key_Down);
        QCOMPARE(driver.controller().getClipIndex(), 2);
        driver.pressKeys(Qt::CTRL | Qt::Key_Up);
        QCOMPARE(driver.controller().getClipIndex(), 1);
    }

    void keepsExportEnabledDuringReevaluation() {
        RetargetDriver driver;
        driver.controller().startEvaluation();
        QCOMPARE_EQ(driver.controller().state(), RetargetController::State::Evaluating);
        QVERIFY(driver.find("export").isEnabled());
        driver.waitUntilIdle();
    }

    void navigatesFromPeakToFrameAndRole() {
        RetargetDriver driver;
        driver.clickRow("clipResults", "throw");
        driver.selectItem("metric", "End-effector error");
        const auto curve =
            *driver.controller().getTargetClip()->evaluation.findCurve(retarget::Metric::Reach, Role::RightHand);
        driver.clickTimelineAnnotation("rightHand");
        QCOMPARE(driver.controller().getFrameIndex(), curve.series.worstFrame);
        QCOMPARE(driver.getLabelText("retargetFocus"), "Target: right hand");
        driver.click("showInMap");
        QVERIFY(driver.isVisible("chartPages"));
        QCOMPARE(driver.window.findChild<ui::workspaces::MapEditor*>()->id(), driver.controller().targetId());
        QCOMPARE_EQ(driver.window.findChild<ui::workspaces::MapEditor*>()->role(), Role::RightHand);
    }

    void reevaluatesEditedMapAndSelectsDiagnosticBone() {
        RetargetDriver driver;
        QVERIFY(driver.getLabelText("retargetSummary").startsWith("5 clips: 5 passed"));
        driver.clickRow("clipResults", "throw");
        const retarget::RetargetRig& rig = driver.controller().library()->retargeter.target();
        QJsonObject otherArm;
        for (const Role role : getAllRoles()) {
            const Role left = toSide(role, Side::Left);
            if (rig.map.hasRole(role) && (left == Role::LeftShoulder || isAncestorRole(Role::LeftShoulder, left))) {
                otherArm[ui::toQString(getRoleName(getMirrorRole(role)))] =
                    ui::toQString(rig.skeleton().bones[rig.map[role]].name);
            }
        }
        test::runCommand(driver.context.document, "animation.retarget_map_set",
                         {{"asset_id", driver.controller().targetId()}, {"overrides", otherArm}});
        driver.waitUntilIdle();
        QVERIFY(!driver.getLabelText("retargetSummary").contains("passed"));
        QVERIFY(!driver.controller().getTargetClip()->evaluation.diagnostics.empty());
        QVERIFY(driver.find<QTreeWidget>("clipResults").currentItem()->toolTip(2).contains("Target: "));
        const auto diagnostic = driver.controller().getTargetClip()->evaluation.diagnostics.front();
        driver.clickRow("diagnostics", ui::toQString(diagnostic.diagnostic.message));
        QCOMPARE(driver.controller().getFrameIndex(), diagnostic.frame);
        QCOMPARE(driver.drawList().instances[1].selectedBone, diagnostic.bone);
        driver.pressKeys(QKeySequence::Undo);
        QVERIFY(driver.getLabelText("retargetSummary").startsWith("5 clips: 5 passed"));
    }

    void reportsUnmappedRole() {
        RetargetDriver driver;
        const QJsonObject overrides{{"leftHand", ""}};
        test::runCommand(driver.context.document, "animation.retarget_map_set",
                         {{"asset_id", driver.controller().targetId()}, {"overrides", overrides}});
        driver.waitUntilIdle();
        QVERIFY(driver.getLabelText("retargetSummary").remove(' ').contains("lefthand", Qt::CaseInsensitive));
        QVERIFY(!driver.getLabelText("retargetSummary").contains("--"));
        QVERIFY(!driver.find("export").isEnabled());
        driver.click("finishMap");
        QVERIFY(driver.getLabelText("mapSummary").startsWith("Missing: left hand"));
    }

    void appliesAndUndoesOptions() {
        RetargetDriver driver;
        driver.clickRow("clipResults", "stroll");
        const QString rootMotion = driver.getTargetMetric(1);
        driver.clickTab("retargetPages", 1);
        driver.click("retargetInPlace");
        QCOMPARE(driver.getTargetMetric(1), "0.00 m");
        QCOMPARE_NE(rootMotion, "0.00 m");
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(driver.getTargetMetric(1), rootMotion);

        driver.clickTab("retargetPages", 1);
        auto& rate = driver.find<QDoubleSpinBox>("retargetRate");
        rate.selectAll();
        QTest::keyClicks(&rate, "60");
        QTest::keyClick(&rate, Qt::Key_Return);
        driver.waitUntilIdle();
        const auto times = driver.controller().getTargetClip()->evaluation.times;
        QCOMPARE(times[1], 1.0F / 60);
        QCOMPARE(driver.context.playback.frameCount(), std::ssize(times));
        driver.selectItem("sourcePose", "timeline");
        QCOMPARE(driver.find<QComboBox>("sourcePose").currentText(), "stroll, frame 0");
    }

    void editsThrowTargetAndReleaseTime() {
        RetargetDriver driver;
        driver.clickRow("clipResults", "throw");
        driver.clickTab("retargetPages", 3);
        QCOMPARE(driver.drawList().instances.size(), 1U);
        QVERIFY(!driver.isVisible("worstFrame"));
        driver.click("aim_atOn");
        const auto getAim = [&] { return Vector3f(driver.drawList().handles.at(0).worldFromHandle.translation()); };
        const Vector3f start = getAim();
        driver.dragGizmo("aim_at", 0, 0.5F, DragEnd::Escape);
        QVERIFY(getAim().isApprox(start));
        driver.dragGizmo("aim_at", 0, 0.5F);
        RT_COMPARE_NEAR(getAim().x() - start.x(), 0.5, 0.03);
        const std::vector<Vector3f> line = driver.drawList().lines.at(1).pointsInWorld;
        RT_COMPARE_NEAR(computeSignedAngle(Vector3f::UnitY(), line[1] - line[0], getAim() - line[0]), 0, 1e-3);
        driver.pressKeys(QKeySequence::Undo);
        QVERIFY(getAim().isApprox(start));

        driver.click("release_atOn");
        driver.typeText("release_at", "3");
        driver.clickTimelineAnnotation("release");
        RT_COMPARE_NEAR(driver.context.playback.getSeconds(), 3, 0.02);
        driver.queueFileSelection(driver.directory.getPath("aimed.glb"));
        driver.click("export");
        QCOMPARE_GT(unwrap(openAsset(driver.directory.getPath("aimed.glb"))).model->clips.at(4).duration, 3);
    }

    void appliesHeadHeightAndArrivalPosition() {
        RetargetDriver driver;
        driver.clickRow("clipResults", "stroll");
        driver.clickTab("retargetPages", 3);
        const retarget::RetargetRig& rig = driver.controller().library()->retargeter.target();
        const auto getJointPosition = [&](Role role) {
            return Vector3f(driver.drawList().instances.at(0).modelFromBone[rig.map[role]].translation());
        };
        const float headHeight = getJointPosition(Role::Head).y();
        driver.click("head_heightOn");
        driver.typeText("head_height", "2");
        RT_COMPARE_NEAR(getJointPosition(Role::Head).y() / headHeight, 2 / rig.getHeadHeight(), 1e-3);
        driver.click("arrive_atOn");
        driver.typeText("arrive_at.x", "-2");
        driver.context.playback.seekFrame(driver.context.playback.frameCount() - 1);
        RT_COMPARE_NEAR(getJointPosition(Role::Hips).x(), -2, 1e-3);
    }

    void acceptsSameSourceAndTarget() {
        WindowDriver driver;
        const TemporaryDirectory directory;
        driver.dropFiles({writeAsGltf(directory, "tall.glb", builtin::buildSampleSource())});
        driver.click("retargetTab");
        driver.click("useOneModel");
        QCOMPARE(driver.getLabelText("retargetSummary"), "5 clips: 5 passed.");
    }

    void selectsFirstLibraryAsSource() {
        WindowDriver driver;
        const TemporaryDirectory directory;
        Model fewer = builtin::buildSampleSource();
        fewer.clips.pop_back();
        driver.dropFiles({writeAsGltf(directory, "fewer.glb", fewer),
                          writeAsGltf(directory, "more.glb", builtin::buildSampleSource())});
        QCOMPARE(driver.find<QComboBox>("retargetSource").currentText(), "fewer.glb");
    }

    void clearsResultsWhenEvaluationIsCanceled() {
        RetargetDriver driver;
        driver.clickTab("retargetPages", 1);
        QTest::mouseClick(&driver.find("plantFeet"), Qt::LeftButton, {}, {8, 8});
        driver.context.jobs.cancelAll();
        driver.waitUntilIdle();
        QVERIFY(!driver.controller().library());
        driver.click("checkClips");
        QVERIFY(driver.controller().library()->options.plantsFeet);
    }

    void exportsEachFormat() {
        RetargetDriver driver;
        fs::create_directory(driver.directory.getPath("smds"));
        for (const auto& [format, name] : {std::pair("GLB", "all.glb"), std::pair("HTML", "report.html"),
                                           std::pair("JSON", "report.json"), std::pair("SMD", "smds")}) {
            driver.selectItem("exportFormat", format);
            driver.queueFileSelection(driver.directory.getPath(name));
            driver.click("export");
            QVERIFY(driver.getLabelText("exportResult").contains(name));
            QVERIFY(fs::exists(driver.directory.getPath(name)));
        }
        QVERIFY(fs::exists(driver.directory.getPath("smds/throw.smd")));
    }
};

RT_TEST_CLASS(RetargetWorkspaceTest);

}  // namespace rigtailor::test

#include "RetargetWorkspaceTest.moc"
