#include "ui/workspaces/pose/PoseWorkspace.h"

#include "core/animation/Sampling.h"
#include "core/base/Numbers.h"
#include "core/builtin/PoseSample.h"
#include "tests/support/HumanoidFamilies.h"
#include "tests/support/RigBuilder.h"
#include "tests/ui/driver/CommandReply.h"
#include "tests/ui/driver/WindowDriver.h"

#include <QClipboard>
#include <QJsonArray>
#include <QSignalSpy>

namespace rigtailor::test {

enum PosePage { FeetPage, HandsPage, LookPage, BodyPage, MontagesPage, SocketsPage };

class PoseDriver : public WindowDriver {
public:
    /// Opens the sample model.
    PoseDriver() {
        click("poseTab");
        click("emptySample");
        setFrontCamera();
    }

    explicit PoseDriver(const Model& model) {
        dropFiles({writeAsGltf(directory, "character.glb", model)});
        click("poseTab");
        setFrontCamera();
    }

    ui::workspaces::PoseWorkspace& workspace() const { return *window.findChild<ui::workspaces::PoseWorkspace*>(); }
    ui::workspaces::PosedModel& posedModel() const {
        return *window.findChild<ui::workspaces::PosePreview*>()->getSelectedModel();
    }
    const render::DrawList& drawList() const { return viewport().drawList(); }
    const Affine3f& getBoneTransform(std::string_view name) const {
        return drawList().instances.at(0).modelFromBone.at(posedModel().rig().findBone(name).value());
    }
    Vector3f getJointPosition(std::string_view name) const { return getBoneTransform(name).translation(); }

    Vector3f getHandlePosition(const QString& id) const {
        const auto found = std::ranges::find(drawList().handles, id, &render::Handle::id);
        requireTrue(found != drawList().handles.end(), "No handle has the ID " + id);
        return found->worldFromHandle.translation();
    }

    float computeGazeErrorDegrees(const Vector3f& point) const {
        const pose::PoseRig& rig = posedModel().rig();
        const auto rotation = rig.restBases[rig.map[humanoid::Role::Head]].computeRotation(getBoneTransform("head"));
        return toDegrees(humanoid::computeAngle(rotation * Vector3f::UnitZ(), point - getJointPosition("head")));
    }

    CommandReply sendCommand(const char* name, const QJsonObject& arguments = {}) {
        return test::runCommand(context.document, name, arguments);
    }
    QString getPlayingMontage() { return sendCommand("montage_playing", {{"id", 1}}).fields["montage"].toString(); }

    TemporaryDirectory directory;

private:
    void setFrontCamera() {
        viewport().setCamera({.target = {0, 1, 0}, .distance = 5, .isOrthographic = true});
        waitUntilIdle();
    }
};

class PoseWorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void init() { clearUserData(); }

    void posesSampleWithRifleOnSlope() {
        PoseDriver driver;
        QCOMPARE(driver.find<QComboBox>("clips").currentText(), "aim");
        QCOMPARE(driver.drawList().instances.size(), 4U);
        QCOMPARE(driver.drawList().labels.size(), 0U);
        QCOMPARE_GT(driver.getJointPosition("rightFoot").y(), driver.getJointPosition("leftFoot").y() + 0.04F);
        RT_COMPARE_NEAR((driver.getJointPosition("leftHand") - driver.getHandlePosition("leftHand")).norm(), 0, 2e-3);
        QCOMPARE(driver.window.size(), QSize(1366, 768));
        QCOMPARE_EQ(driver.find("export").visibleRegion().boundingRect(), driver.find("export").rect());
    }

    void matchesMappingPanelWidth() {
        WindowDriver driver;
        const TemporaryDirectory directory;
        driver.dropFiles({writeAsGltf(directory, "character.glb", builtin::buildPoseSampleModel())});
        const int width = driver.viewport().width();
        driver.click("poseTab");
        QCOMPARE(driver.viewport().width(), width);
    }

    void opensSampleInOneUndoStep() {
        PoseDriver driver;
        driver.pressKeys(QKeySequence::Undo);
        QVERIFY(driver.context.document.project().models.empty());
    }

    void persistsClipWithLayers() {
        PoseDriver driver(builtin::buildPoseSampleModel());
        const auto getClipName = [&] { return driver.find<QComboBox>("clips").currentText(); };
        driver.selectItem("clips", "walk");
        QVERIFY(!driver.context.document.hasUnsavedWork());
        driver.click("foot_ik");
        driver.selectItem("clips", "crouch");
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(getClipName(), "walk");
        const fs::path project = driver.directory.getPath("posed.rigtailor");
        driver.sendCommand("project.save", {{"path", ui::toQtPath(project)}});
        driver.pressKeys(QKeySequence::Undo);
        QVERIFY(driver.context.document.project().models.at(0).pose.isEmpty());
        QVERIFY(driver.context.document.project().models.at(0).poseTimeline.isEmpty());
        driver.selectItem("clips", "throw");
        driver.sendCommand("project.new");
        driver.dropFiles({project});
        QCOMPARE(getClipName(), "walk");
        QVERIFY(!driver.context.document.hasUnsavedWork());
    }

    void playsOnSpaceAfterCheckBoxClick() {
        PoseDriver driver;
        driver.viewport().setFocus();
        QTest::mouseClick(driver.window.windowHandle(), Qt::LeftButton, {},
                          driver.find("showGizmos").mapTo(&driver.window, QPoint(8, 8)));
        driver.pressKeys(Qt::Key_Space);
        QVERIFY(driver.drawList().handles.empty());
        QVERIFY(driver.context.playback.isPlaying());
    }

    void playsOnSpaceAfterTabChange() {
        PoseDriver driver;
        driver.clickTab("posePages", SocketsPage);
        driver.find("socketList").setFocus();
        driver.clickTab("posePages", BodyPage);
        driver.pressKeys(Qt::Key_Space);
        QVERIFY(driver.context.playback.isPlaying());
        driver.click("mapTab");
        driver.find("autoMatch").setFocus();
        driver.pressKeys(Qt::ALT | Qt::Key_5);
        RT_WAIT_UNTIL_EQUAL(driver.window.workspaceId(), "pose");
        QCOMPARE(driver.window.focusWidget(), &driver.viewport());
    }

    void dragsLookAtTargetInOneUndoStep() {
        PoseDriver driver;
        const Vector3f start = driver.getHandlePosition("look");
        const Vector3f translation(0.9F, -0.4F, 0);
        driver.dragHandle("look", translation, DragEnd::Hold);
        driver.context.document.reloadModel(1);
        driver.waitUntilIdle();
        RT_COMPARE_NEAR(driver.computeGazeErrorDegrees(start + translation), 0, 1.5);
        driver.endDrag(DragEnd::Escape);
        RT_COMPARE_NEAR(driver.computeGazeErrorDegrees(start), 0, 1.5);
        driver.dragHandle("look", translation);
        RT_COMPARE_NEAR(driver.computeGazeErrorDegrees(start + translation), 0, 1.5);
        driver.pressKeys(QKeySequence::Undo);
        RT_COMPARE_NEAR(driver.computeGazeErrorDegrees(start), 0, 1.5);
    }

    void dragsHandGoalAndShowsPositionError() {
        PoseDriver driver;
        driver.dragHandle("leftHand", {0.9F, 0, 0});
        const float positionError = (driver.getJointPosition("leftHand") - driver.getHandlePosition("leftHand")).norm();
        QCOMPARE_GT(positionError, 0.1F);
        QCOMPARE(driver.drawList().labels.at(0).text, ui::formatQNumber(100 * positionError, 1) + " cm out of reach");
        const Vector3f start = driver.getJointPosition("rightHand");
        driver.dragHandle("rightHand", {0, 0.1F, 0});
        RT_COMPARE_NEAR((driver.getJointPosition("rightHand") - start - Vector3f(0, 0.1F, 0)).norm(), 0, 0.01);
    }

    void appliesPoleAndHandRotationDrags() {
        PoseDriver driver;
        const float elbow = driver.getJointPosition("rightLowerArm").y();
        driver.dragHandle("rightPole", {0, 0.5F, 0});
        QCOMPARE_GT(driver.getJointPosition("rightLowerArm").y(), elbow + 0.1F);
        const Quaternionf before = pose::extractRotation(driver.getBoneTransform("rightHand"));
        driver.click("rotateHandles");
        driver.clickHandle("rightHand");
        driver.dragGizmo("rightHand", 2, 30);
        RT_COMPARE_NEAR(measureAngle(before, pose::extractRotation(driver.getBoneTransform("rightHand"))), 30, 3);
    }

    void tiltsGroundDuringPlayback() {
        PoseDriver driver;
        driver.click("play");
        const float edge = driver.getHandlePosition("groundSide").y();
        driver.dragHandle("groundSide", {0, 0.5F, 0});
        RT_COMPARE_NEAR(driver.getHandlePosition("groundSide").y(), edge + 0.5, 0.02);
        QVERIFY(driver.context.playback.isPlaying());
        RT_WAIT_UNTIL(driver.getJointPosition("leftFoot").y() > driver.getJointPosition("rightFoot").y() + 0.05F);
    }

    void appliesPresetsToRigWithoutClips() {
        PoseDriver driver(buildFamilyRig("unreal").model);
        for (const char* button : {"rifle_hands", "look_at", "foot_ik", "reload_montage"}) {
            driver.click(button);
        }
        QCOMPARE(driver.workspace().getDiagnostics().size(), 0U);
        QCOMPARE(driver.drawList().labels.size(), 0U);
        QVERIFY(driver.isVisible("poseHint"));
        const Vector3f gripPosition = driver.getJointPosition("leftHand");
        driver.context.playback.seekSeconds(1.5F);
        QCOMPARE_LT(driver.getJointPosition("leftHand").y(), gripPosition.y() - 0.15F);
        const ui::TimelineAnnotations annotations = driver.workspace().getTimelineAnnotations();
        RT_COMPARE_NEAR(annotations.spans.at(0).endSeconds, 2.5, 1e-4);
        driver.clickTimelineAnnotation("mag_in");
        RT_COMPARE_NEAR(driver.context.playback.getSeconds(), 2, 0.02);
    }

    void editsEveryLayerThroughForms() {
        PoseDriver driver(buildFamilyRig().model);
        driver.click("groundSteps");
        QCOMPARE_GT(driver.getJointPosition("leftFoot").y(), driver.getJointPosition("rightFoot").y() + 0.1F);
        driver.clickTab("posePages", BodyPage);
        driver.click("torsoOn");
        driver.typeText("torso.lean", "40");
        QCOMPARE_GT(driver.getJointPosition("head").z(), 0.15F);
        driver.clickTab("posePages", LookPage);
        driver.click("look_atOn");
        RT_COMPARE_NEAR(driver.computeGazeErrorDegrees(driver.getHandlePosition("look")), 0, 2);
        driver.selectItem("lookTarget", "The camera");
        RT_COMPARE_NEAR(driver.computeGazeErrorDegrees(driver.workspace().viewpoint().eyeInWorld), 0, 2);
    }

    void resolvesPathRelativeToModel() {
        PoseDriver driver(buildFamilyRig().model);
        driver.directory.writeFile("floor.obj", "v -2 0.2 -2\nv 2 0.2 -2\nv 0 0.2 2\nf 3 2 1\n");
        const float ankle = driver.getJointPosition("leftFoot").y();
        driver.click("groundFlat");
        driver.typeText("foot_ik.ground.mesh", "floor.obj");
        RT_COMPARE_NEAR(driver.getJointPosition("leftFoot").y(), ankle + 0.2, 1e-3);
        fs::remove(driver.directory.getPath("floor.obj"));
        driver.click("look_at");
        QVERIFY(contains(driver.workspace().getDiagnostics().at(0).message, "The ground's mesh"));
    }

    void reloadsPropOnFileChange() {
        PoseDriver driver(buildFamilyRig().model);
        const auto countPropIndices = [&driver] {
            const std::vector<render::ModelInstance>& instances = driver.drawList().instances;
            return instances.size() < 2 ? 0 : std::ssize(instances[1].model->meshes.at(0).indices);
        };
        const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n";
        driver.clickTab("posePages", SocketsPage);
        driver.typeText("model", "hat.obj");
        QCOMPARE(driver.workspace().getDiagnostics().size(), 1U);
        driver.directory.writeFile("hat.obj", triangle);
        RT_WAIT_UNTIL_EQUAL(countPropIndices(), 3);
        QCOMPARE(driver.workspace().getDiagnostics().size(), 0U);
        driver.directory.writeFile("hat.obj", triangle + "f 1 2 4\n");
        RT_WAIT_UNTIL_EQUAL(countPropIndices(), 6);
        driver.directory.writeFile("cap.obj", triangle);
        fs::last_write_time(driver.directory.getPath("cap.obj"),
                            fs::file_time_type::clock::now() + std::chrono::hours(1));
        driver.typeText("model", "cap.obj");
        const std::shared_ptr<const Model> prop = driver.drawList().instances.at(1).model;
        QTest::qWait(1000);  // A modification time in the future must not cause reloads.
        QCOMPARE(driver.drawList().instances.at(1).model, prop);
        fs::remove(driver.directory.getPath("cap.obj"));
        RT_WAIT_UNTIL_EQUAL(countPropIndices(), 0);
    }

    void commitsNameOnSaveWithCompleterOpen() {
        PoseDriver driver(buildFamilyRig().model);
        driver.clickTab("posePages", SocketsPage);
        driver.selectItem("socketList", "eyes");
        QWidget& field = driver.find("bone");
        field.setFocus();
        driver.pressKeys(QKeySequence::SelectAll);
        QTest::keyClicks(&field, "neck");
        QVERIFY(QApplication::activePopupWidget());
        driver.queueFileSelection(driver.directory.getPath("posed.rigtailor"));
        QTest::keySequence(&field, QKeySequence::Save);
        driver.waitUntilIdle();
        QCOMPARE(getSocketEntry(driver.posedModel().storedSettings(), "eyes").bone, "neck");
        QVERIFY(!driver.context.document.hasUnsavedWork());
    }

    void restoresWorkspaceFromProject() {
        PoseDriver driver(buildFamilyRig().model);
        driver.click("foot_ik");
        const fs::path project = driver.directory.getPath("posed.rigtailor");
        QVERIFY(!driver.sendCommand("project.save", {{"path", ui::toQtPath(project)}}).isError());
        driver.sendCommand("project.new");
        driver.dropFiles({project});
        QVERIFY(driver.isVisible("export"));
    }

    void keepsLayerWithUnmappedRoles() {
        PoseDriver driver(createChainModel(4));
        driver.click("foot_ikOn");
        QVERIFY(findByCode(driver.workspace().getDiagnostics(), "pose.unmapped-role") != nullptr);
        QVERIFY(driver.isVisible("foot_ik.pelvis"));
    }

    void aimsHeadAtPointer() {
        PoseDriver driver;
        driver.clickTab("posePages", LookPage);
        driver.click("followMouse");
        render::Viewpoint viewpoint = driver.workspace().viewpoint();
        viewpoint.pointerInWorld = render::Ray{{0.6F, 1.6F, 5}, -Vector3f::UnitZ()};
        driver.workspace().setViewpoint(viewpoint);
        RT_WAIT_UNTIL(driver.computeGazeErrorDegrees({0.6F, 1.6F, 0.85F}) < 5);
    }

    void runsScriptCommandsWhileInactive() {
        PoseDriver driver;
        driver.click("mapTab");
        QSignalSpy notifySpy(&driver.context, &ui::EditorContext::notifyFired);
        driver.sendCommand("play_montage", {{"id", 1}, {"clip", "reload"}, {"speed", 10}});
        QCOMPARE(driver.getPlayingMontage(), "reload");
        RT_WAIT_UNTIL_EQUAL(driver.getPlayingMontage(), "");
        QCOMPARE(notifySpy.size(), 2);
        QCOMPARE(notifySpy[1][1].toString(), "mag_in");
        driver.sendCommand("look_at", {{"id", 1}, {"target", QJsonArray{2, 1.5, 2}}});
        driver.click("poseTab");
        RT_WAIT_UNTIL(driver.computeGazeErrorDegrees({2, 1.5F, 2}) < 2);
        driver.sendCommand("clear_look", {{"id", 1}});
        RT_WAIT_UNTIL(driver.computeGazeErrorDegrees(driver.getHandlePosition("look")) < 2);
        driver.sendCommand("set_ik_weight", {{"id", 1}, {"chain", "feet"}, {"weight", 0}});
        RT_WAIT_UNTIL(std::abs(driver.getJointPosition("leftFoot").y() - driver.getJointPosition("rightFoot").y()) <
                      1e-3F);
    }

    void firesNotifiesOnlyDuringPlayback() {
        PoseDriver driver;
        QSignalSpy notifySpy(&driver.context, &ui::EditorContext::notifyFired);
        driver.context.playback.seekSeconds(1.9F);
        QCOMPARE(notifySpy.size(), 0);
        driver.click("play");
        RT_WAIT_UNTIL(!notifySpy.isEmpty());
        QCOMPARE(notifySpy[0][1].toString(), "mag_in");
    }

    void playsNotifySoundWithSystemPlayer() {
#ifdef Q_OS_WIN
        QSKIP("Windows plays sounds without an external player that a test could mock.");
#endif
        PoseDriver driver;
        const auto player = driver.directory.writeFile("bin/pw-play", "#!/bin/sh\necho \"$1\" > \"$1.played\"\n");
        QFile::setPermissions(ui::toQtPath(player), QFile::ReadOwner | QFile::ExeOwner);
        const QString sound = ui::toQtPath(driver.directory.writeFile("click.wav", "RIFF....WAVE"));
        const QByteArray originalPath = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", originalPath); });
        qputenv("PATH", QFile::encodeName(ui::toQtPath(driver.directory.getPath("bin"))));
        const QJsonArray notifies{QJsonObject{{"at", 0}, {"name", "click"}, {"sound", sound}}};
        const QJsonObject montage{{"clip", "throw"}, {"notifies", notifies}};
        driver.sendCommand("animation.upsert", {{"asset_id", 1}, {"montages", QJsonArray{montage}}});
        driver.clickTab("posePages", MontagesPage);
        driver.click("playMontage");
        RT_WAIT_UNTIL(QFile::exists(sound + ".played"));
    }

    void editsAndCopiesSocket() {
        PoseDriver driver;
        driver.clickTab("posePages", SocketsPage);
        const Vector3f measured = driver.getHandlePosition("socket:headTop");
        driver.dragHandle("socket:headTop", {0, 0.1F, 0});
        RT_COMPARE_NEAR(driver.drawList().instances.at(2).modelFromBone.at(0).translation().y(), measured.y() + 0.1,
                        0.01);
        QCOMPARE(driver.getLabelText("socketOrigin"), "Set manually.");
        driver.selectItem("socketList", "eyes");
        driver.selectItem("model", "Top hat");
        QTest::keyClick(&driver.find("model"), Qt::Key_Return);
        QCOMPARE(getSocketEntry(driver.posedModel().storedSettings(), "eyes").model, "top_hat");
        QCOMPARE(driver.drawList().instances.size(), 5U);
        driver.click("addSocket");
        driver.click("copyAttachments");
        QVERIFY(QApplication::clipboard()->text().contains("$attachment \"socket1\" \"Hips\""));
    }

    void bakesPreviewedPose() {
        PoseDriver driver;
        driver.selectItem("clips", "walk");
        driver.queueFileSelection(driver.directory.getPath("baked.glb"));
        driver.click("export");
        const Asset asset = unwrap(openAsset(driver.directory.getPath("baked.glb")));
        const Skeleton& skeleton = asset.model->skeleton;
        RT_COMPARE_NEAR(asset.model->clips.at(0).duration, driver.context.playback.duration(), 1e-3);
        const auto baked = toModelSpace(skeleton, animation::samplePose(skeleton, asset.model->clips[0], 0));
        for (const char* name : {"LeftHand", "RightFoot", "Head"}) {
            QVERIFY2(baked[skeleton.find(name).value()].isApprox(driver.getBoneTransform(name), 1e-3F), name);
        }
    }
};

RT_TEST_CLASS(PoseWorkspaceTest);

}  // namespace rigtailor::test

#include "PoseWorkspaceTest.moc"
