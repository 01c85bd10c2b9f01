#include "core/animation/Sampling.h"
#include "tests/support/RigBuilder.h"
#include "tests/ui/driver/WindowDriver.h"
#include "ui/widgets/TimelineLanes.h"
#include "ui/workspaces/spline/SplineEditor.h"

#include <QTableWidget>

namespace rigtailor::test {
namespace {

class SplineDriver : public WindowDriver {
public:
    void startTemplate() {
        click("splineTab");
        click("startTemplate");
        setFrontCamera();
    }

    /// Opens a model with a zigzag tail chain that ends in a fin bone.
    void openChainModel() {
        Model animal;
        animal.skeleton = buildTestSkeleton({{"Body", "", {0, 1, 0}},
                                             {"Head", "Body", {-0.5F, 0.3F, 0}},
                                             {"Tail1", "Body", {0.3F, 0, 0}},
                                             {"Tail2", "Tail1", {0.3F, 0.3F, 0}},
                                             {"Tail3", "Tail2", {0.3F, -0.6F, 0}},
                                             {"Tail4", "Tail3", {0.3F, 0.6F, 0}},
                                             {"Tail5", "Tail4", {0.3F, -0.6F, 0}},
                                             {"Tail6", "Tail5", {0.3F, 0.3F, 0}},
                                             {"Fin", "Tail6", {0.1F, 0.1F, 0}}});
        animal.meshes = {createBoneTriangles(animal.skeleton)};
        dropFiles({writeAsGltf(directory, "animal.glb", animal)});
        click("splineTab");
        setFrontCamera();
    }

    void setFrontCamera() const {
        viewport().setViewSide(viewport::ViewSide::Front);
        viewport().toggleOrthographic();
    }

    const ui::workspaces::SplineEditor& editor() const { return *window.findChild<ui::workspaces::SplineEditor*>(); }
    const render::DrawList& drawList() const { return viewport().drawList(); }
    const std::vector<Affine3f>& getBoneTransforms() const { return drawList().instances.at(0).modelFromBone; }
    bool hasTipAt(const Vector3f& position) const {
        return (getBoneTransforms().back().translation() - position).norm() < 0.01F;
    }

    QString formatKeyFrames() const {
        QStringList frames;
        for (const spline::SparseKey& key : editor().getStoredSettings().keys) {
            frames << QString::number(key.frame);
        }
        return frames.join(' ');
    }

    /// Drags the marker of `key` halfway to that of `targetKey`.
    void dragKey(size_t key, size_t targetKey, bool isCancelled) {
        auto& lanes = find<ui::widgets::TimelineLanes>("timelineLanes");
        const QPoint from = lanes.getTargets().at(key).pixel.toPoint();
        const QPoint to = (from + lanes.getTargets().at(targetKey).pixel.toPoint()) / 2;
        QTest::mousePress(&lanes, Qt::LeftButton, {}, from);
        QTest::mouseMove(&lanes, (from + to) / 2);
        QTest::mouseMove(&lanes, to);
        if (isCancelled) {
            QTest::keyClick(&lanes, Qt::Key_Escape);
        }
        QTest::mouseRelease(&lanes, Qt::LeftButton, {}, to);
    }

    TemporaryDirectory directory;
};

}  // namespace

class SplineWorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void init() { clearUserData(); }

    void opensSampleFromEmptyState() {
        SplineDriver driver;
        driver.click("splineTab");
        driver.click("emptySample");
        QCOMPARE(driver.formatKeyFrames(), "0 20 40 60");
        QCOMPARE(driver.drawList().handles.size(), size_t{8});
        QCOMPARE(driver.drawList().instances.at(0).model->materials.size(), size_t{3});
        QCOMPARE(driver.window.size(), QSize(1366, 768));
        QCOMPARE_EQ(driver.find("export").visibleRegion().boundingRect(), driver.find("export").rect());
    }

    void movesJointsOnIkControlDrag() {
        SplineDriver driver;
        driver.startTemplate();
        driver.dragHandle("ik2", {0.3F, -0.2F, 0});
        const std::vector<Affine3f> unstretched = driver.getBoneTransforms();
        const std::vector<spline::RestJoint>& rest = driver.editor().spline()->rig.joints;
        QCOMPARE_GT(unstretched.back().translation().x(), 0.25F);
        for (size_t joint = 0; joint + 1 < unstretched.size(); ++joint) {
            const Vector3f next = unstretched[joint] * Vector3f(0, static_cast<float>(rest[joint].length), 0);
            QCOMPARE_LT((next - unstretched[joint + 1].translation()).norm(), 1e-4F);
        }
        driver.dragSlider("stretchSlider", 1);
        QVERIFY(driver.hasTipAt({0.3F, 0.8F, 0}));
        QVERIFY(driver.getBoneTransforms().front().translation().isZero(1e-5F));
        driver.pressKeys(QKeySequence::Undo);
        driver.pressKeys(QKeySequence::Undo);
        QVERIFY(driver.hasTipAt({0, 1, 0}));
    }

    void previewsDragAndCancelsOnEscape() {
        SplineDriver driver;
        driver.startTemplate();
        driver.dragHandle("fk0", {0.2F, 0, 0}, DragEnd::Hold);
        QVERIFY(driver.hasTipAt({0.2F, 1, 0}));
        driver.endDrag(DragEnd::Escape);
        QVERIFY(driver.hasTipAt({0, 1, 0}));
        QCOMPARE(driver.editor().getStoredSettings().pose.controls.fk.size(), size_t{0});
    }

    void translatesRotatesAndScalesWithGizmos() {
        SplineDriver driver;
        driver.startTemplate();
        driver.selectItem("splineControl", "FK 4");
        QVERIFY(driver.isVisible("controlHint"));
        driver.selectItem("splineControl", "FK 0");
        QVERIFY(!driver.isVisible("controlHint"));
        driver.pressKeys(Qt::Key_R);
        driver.dragGizmo("fk0", 2, -120);
        RT_COMPARE_NEAR(driver.editor().getStoredPose().controls.fk.at(0).degrees.z(), -120, 1);
        QVERIFY(driver.hasTipAt({0.866F, -0.5F, 0}));
        driver.click("resetControl");
        driver.click("splineScale");
        driver.dragGizmo("fk0", 0, 2);
        RT_COMPARE_NEAR(driver.getBoneTransforms().front().linear().col(0).norm(), 2, 0.05);
        driver.pressKeys(Qt::Key_G);
        driver.dragGizmo("fk0", 0, 0.1F);
        QVERIFY(driver.hasTipAt({0.1F, 1, 0}));
        driver.typeText("translate.x", "0.5");
        QVERIFY(driver.hasTipAt({0.5F, 1, 0}));
        driver.click("resetSplinePose");
        QVERIFY(driver.hasTipAt({0, 1, 0}));
    }

    void rebuildsRigOnOptionChange() {
        SplineDriver driver;
        driver.startTemplate();
        driver.clickTab("splinePages", 1);
        driver.dragSlider("iksSlider", 1, DragEnd::Hold);
        QCOMPARE(driver.drawList().handles.size(), size_t{5 + 64});
        driver.endDrag(DragEnd::Escape);
        QCOMPARE(driver.drawList().handles.size(), size_t{5 + 3});
        driver.typeText("bones", "12");
        driver.selectItem("tweakers", "Chained");
        QCOMPARE(driver.drawList().handles.size(), size_t{5 + 3 + 12});
        driver.typeText("bones", "1");
        QCOMPARE(driver.getBoneTransforms().size(), size_t{12});
        QVERIFY(driver.editor().errorMessage().contains("Skin joints ('bones')") && driver.isVisible("splineError"));
        driver.typeText("bones", "7");
        QVERIFY(!driver.isVisible("splineError"));
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(driver.getBoneTransforms().size(), size_t{12});
        driver.click("splineOrientation");
        driver.selectItem("aim", "Z");
        QCOMPARE(driver.editor().getStoredSettings().options.upAxis, spline::LocalY);
    }

    void displaysEnumLabelsAndStoresValues() {
        SplineDriver driver;
        driver.startTemplate();
        driver.clickTab("splinePages", 1);
        QCOMPARE(driver.find<QComboBox>("bone_length").currentText(), "Match FK controls");
        driver.selectItem("bone_length", "Uniform arc length");
        QCOMPARE(driver.editor().getStoredSettings().options.spacing, spline::JointSpacing::Equal);
    }

    void commitsPendingInputOnBakeShortcut() {
        SplineDriver driver;
        driver.startTemplate();
        driver.clickTab("splinePages", 1);
        QWidget& field = driver.find("bones");
        field.setFocus();
        driver.pressKeys(QKeySequence::SelectAll);
        QTest::keyClicks(&field, "12");
        driver.queueFileSelection(driver.directory.getPath("tail.glb"));
        driver.pressKeys(Qt::CTRL | Qt::Key_E);
        RT_WAIT_UNTIL(driver.isVisible("exportResult"));
        QCOMPARE(driver.editor().getStoredSettings().options.jointCount, 12);
        QCOMPARE(driver.window.focusWidget(), &field);
    }

    void setsMovesAndDeletesKeys() {
        SplineDriver driver;
        driver.startTemplate();
        driver.pressKeys(Qt::Key_K);
        driver.context.playback.seekFrame(40);
        driver.dragHandle("fk0", {0.2F, 0, 0});
        QCOMPARE(driver.formatKeyFrames(), "0 40");
        driver.context.playback.seekFrame(20);
        QVERIFY(driver.hasTipAt({0.1F, 1, 0}));
        driver.dragKey(1, 0, true);
        QCOMPARE(driver.formatKeyFrames(), "0 40");
        driver.dragKey(1, 0, false);
        QCOMPARE(driver.formatKeyFrames(), "0 20");
        driver.typeText("keyFrame", "90");
        QCOMPARE(driver.formatKeyFrames(), "0 90");
        QCOMPARE(driver.context.playback.frame(), 90);
        driver.clickTimelineAnnotation("0");
        driver.click("deleteKey");
        QCOMPARE(driver.formatKeyFrames(), "90");
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(driver.formatKeyFrames(), "0 90");
    }

    void drivesAndBakesModelChain() {
        SplineDriver driver;
        driver.openChainModel();
        driver.clickRow("outliner", "Tail6");
        driver.clickRow("outliner", "Tail1");
        driver.click("makeSpline");
        QCOMPARE(driver.editor().getStoredSettings().options.chain, (std::vector<std::string>{"Tail1", "Tail6"}));
        driver.clickTab("splinePages", 1);
        driver.clickRow("outliner", "Tail2");
        driver.viewport().setFocus();
        driver.pressKeys(Qt::Key_R);
        QCOMPARE(driver.drawList().handles.at(1).gizmo, render::Gizmo::Rotate);
        driver.typeText("iks", "2");
        QCOMPARE_EQ(driver.find<QTableWidget>("diagnostics").findItems("IK curve deviates", Qt::MatchContains).size(),
                    1);
        driver.typeText("iks", "3");
        QCOMPARE(driver.editor().diagnostics().size(), size_t{0});
        driver.click("default_stretch");
        driver.pressKeys(Qt::Key_G);
        driver.dragHandle("ik2", {0, 0.3F, 0});
        const std::vector<Affine3f> previewed = driver.getBoneTransforms();
        QCOMPARE_LT((previewed[7].translation() - Vector3f(1.8F, 1.3F, 0)).norm(), 0.01F);
        QVERIFY(previewed[1].translation().isApprox(Vector3f(-0.5F, 1.3F, 0)));

        driver.queueFileSelection(driver.directory.getPath("wag.glb"));
        driver.click("export");
        const Model baked = *unwrap(openAsset(driver.directory.getPath("wag.glb"))).model;
        const auto posed = toModelSpace(baked.skeleton, animation::samplePose(baked.skeleton, baked.clips.at(0), 0));
        QVERIFY(posed[baked.skeleton.find("Fin").value()].isApprox(previewed.back(), 1e-4F));
    }

    void restoresTemplateOnlyProject() {
        const TemporaryDirectory directory;
        {
            SplineDriver driver;
            driver.startTemplate();
            driver.dragHandle("fk0", {0.2F, 0, 0});
            driver.queueFileSelection(directory.getPath("tail.rigtailor"));
            driver.pressKeys(QKeySequence::Save);
        }
        SplineDriver driver;
        driver.dropFiles({directory.getPath("tail.rigtailor")});
        QVERIFY(driver.hasTipAt({0.2F, 1, 0}));
        driver.click("removeSpline");
        QVERIFY(driver.isVisible("startTemplate"));
    }
};

RT_TEST_CLASS(SplineWorkspaceTest);

}  // namespace rigtailor::test

#include "SplineWorkspaceTest.moc"
