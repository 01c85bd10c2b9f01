#include "tests/support/RigBuilder.h"
#include "tests/ui/workspaces/inspect/RigDriver.h"
#include "ui/render/PosedMesh.h"

#include <QDoubleSpinBox>
#include <QMenu>
#include <QMouseEvent>

namespace rigtailor::test {

class BoneEditingTest : public QObject {
    Q_OBJECT

    static float measureMaxDistance(const std::vector<Vector3f>& a, const std::vector<Vector3f>& b) {
        float maxDistance = 0;
        for (size_t index = 0; index < a.size(); ++index) {
            maxDistance = std::max(maxDistance, (a[index] - b.at(index)).norm());
        }
        return maxDistance;
    }

    static std::vector<Vector3f> getDrawnVertices(const RigDriver& driver) {
        return render::computeWorldMesh(driver.getInstance(), 0).positions;
    }

    static void dragRow(RigDriver& driver, const QString& source, const QString& target, bool isCancelled = false) {
        auto& tree = driver.find<QTreeWidget>("outliner");
        QTest::mousePress(tree.viewport(), Qt::LeftButton, {}, driver.findRowCenter(source));
        const QPoint end = driver.findRowCenter(target);
        QMouseEvent move(QEvent::MouseMove, end, tree.viewport()->mapToGlobal(end), Qt::NoButton, Qt::LeftButton, {});
        QCoreApplication::sendEvent(tree.viewport(), &move);
        if (isCancelled) {
            QTest::keyClick(&tree, Qt::Key_Escape);
        }
        QTest::mouseRelease(tree.viewport(), Qt::LeftButton, {}, end);
        driver.waitUntilIdle();
    }

private slots:
    void init() { clearUserData(); }

    void isFirstTabAndFitsSmallWindow() {
        RigDriver driver;
        QCOMPARE(driver.window.getWorkspaceIds().front(), "inspect");
        driver.clickBoneRow("L_Calf");
        driver.triggerAction("applyScale");
        driver.click("rigPaint");
        QCOMPARE_LE(driver.window.minimumSizeHint().height(), 730);
        QCOMPARE_LE(driver.window.minimumSizeHint().width(), 1366);
    }

    void movesJointAndMirrorInOneUndoStep() {
        RigDriver driver;
        driver.clickBoneRow("L_Calf");
        driver.click("xMirror");
        const Vector3f start = driver.getBindPosition("L_Calf");
        const auto original = driver.getModel();
        const std::vector<Vector3f> vertices = getDrawnVertices(driver);
        const render::Camera camera = driver.viewport().camera();

        driver.dragGizmo("joint", 1, 0.05F, DragEnd::Hold);
        QVERIFY(driver.getInstance().model == original);
        QVERIFY(driver.getEdits().empty());
        QCOMPARE_LT(measureMaxDistance(vertices, getDrawnVertices(driver)), 1e-4F);
        driver.endDrag(DragEnd::Release);

        QCOMPARE(driver.getEdits().size(), 1U);
        RT_COMPARE_NEAR(driver.getBindPosition("L_Calf").y(), start.y() + 0.05F, 2e-3);
        RT_COMPARE_NEAR(driver.getBindPosition("R_Calf").y(), start.y() + 0.05F, 2e-3);
        QVERIFY(driver.viewport().camera().target == camera.target);
        QCOMPARE(driver.viewport().camera().yaw, camera.yaw);
        driver.undo();
        QVERIFY(driver.getBindPosition("L_Calf").isApprox(start));
        QCOMPARE(driver.context.selection.bone(), driver.findBone("L_Calf"));
    }

    void cancelsDragWithEscape() {
        RigDriver driver;
        driver.clickBoneRow("L_Calf");
        driver.dragGizmo("joint", 1, 0.1F, DragEnd::Escape);
        QVERIFY(driver.getEdits().empty());
        QVERIFY(driver.getInstance().modelFromBone[driver.findBone("L_Calf")].isApprox(driver.getBindFrame("L_Calf")));
    }

    void commitsPreviewedResultInPausedPose() {
        RigDriver driver(createChainModel());
        driver.clickBoneRow("Bone2");
        driver.selectItem("clips", "Bend");
        driver.click("previousFrame");
        driver.viewport().frameSelection();
        // Bone1 is rotated by 90 degrees about Z, so the posed Y axis is the bind pose's X axis.
        driver.dragGizmo("joint", 1, 0.1F, DragEnd::Hold);
        const std::vector<Vector3f> previewed = getDrawnVertices(driver);
        driver.endDrag(DragEnd::Release);
        QCOMPARE_LT((driver.getBindPosition("Bone2") - Vector3f(0.1F, 2, 0)).norm(), 5e-3F);
        QCOMPARE_LT(measureMaxDistance(previewed, getDrawnVertices(driver)), 1e-4F);
    }

    void movesAllSelectedJoints() {
        RigDriver driver;
        driver.clickBoneRow("L_Foot");
        driver.clickBoneRow("L_Calf", Qt::ControlModifier);
        const float footHeight = driver.getBindPosition("L_Foot").y();
        driver.dragGizmo("joint", 1, 0.04F);
        RT_COMPARE_NEAR(driver.getBindPosition("L_Foot").y(), footHeight + 0.04F, 2e-3);
        QCOMPARE(driver.getEdits().size(), 2U);
        driver.undo();
        QVERIFY(driver.getEdits().empty());
        QCOMPARE(driver.context.selection.bones().size(), 2U);
    }

    void snapsJointToCrossSectionCenter() {
        RigDriver driver;
        driver.clickBoneRow("L_Calf");
        const Vector3f start = driver.getBindPosition("L_Calf");
        driver.click("snapToCenter");
        driver.dragGizmo("joint", 0, 0.2F);
        QCOMPARE_LT((driver.getBindPosition("L_Calf") - start).norm(), 0.04F);

        driver.typeText("modelPositionX", QString::number(start.x() + 0.08, 'f', 3));
        driver.triggerAction("centerJoint");
        RT_COMPARE_NEAR(driver.getBindPosition("L_Calf").x(), start.x(), 0.02);
    }

    void rollsAxesAndRotatesRestPose() {
        RigDriver driver;
        driver.clickBoneRow("L_Calf");
        driver.pressKeys(Qt::Key_R);
        const Eigen::Matrix3f axes = driver.getBindFrame("L_Calf").linear();
        const std::vector<Vector3f> vertices = getDrawnVertices(driver);
        driver.dragGizmo("joint", 1, 40);
        RT_COMPARE_NEAR(driver.getEdits().at(0).angleDegrees.value(), 40, 2);
        QVERIFY(!driver.getBindFrame("L_Calf").linear().isApprox(axes, 0.1F));
        QCOMPARE_LT(measureMaxDistance(vertices, getDrawnVertices(driver)), 1e-4F);

        driver.dragGizmo("joint", 0, 30, DragEnd::Hold);
        const Vector3f previewedFoot = driver.getInstance().modelFromBone[driver.findBone("L_Foot")].translation();
        driver.endDrag(DragEnd::Release);
        QVERIFY(driver.getEdits().at(1).type == editing::EditType::SetRestPose);
        QCOMPARE_LT((driver.getBindPosition("L_Foot") - previewedFoot).norm(), 1e-4F);
        QCOMPARE_GT(measureMaxDistance(vertices, getDrawnVertices(driver)), 0.05F);

        driver.pressKeys(Qt::Key_G);
        QVERIFY(driver.viewport().drawList().handles.at(0).gizmo == render::Gizmo::Move);
    }

    void editsLocalAndModelSpaceFields() {
        RigDriver driver(createChainModel());
        driver.clickBoneRow("Bone2");
        driver.typeText("localPositionY", "1.5");
        QCOMPARE(driver.find<QDoubleSpinBox>("modelPositionY").value(), 2.5);
        driver.clickBoneRow("Bone1");
        driver.typeText("modelRotationZ", "90");
        QCOMPARE_LT((driver.getBindPosition("Bone2") - Vector3f(-1.5F, 1, 0)).norm(), 1e-4F);
        QCOMPARE(driver.getEdits().size(), 2U);
    }

    void renamesWithF2AndKeepsSelection() {
        RigDriver driver(createChainModel());
        driver.clickBoneRow("Bone1");
        driver.pressKeys(Qt::Key_F2);
        driver.typeText("name", "Bone2");
        QVERIFY(driver.getLabelText("editError").contains("Bone2"));
        QVERIFY(driver.getEdits().empty());
        driver.typeText("name", "Elbow");
        QVERIFY(!driver.isVisible("editDialog"));
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "Elbow");
        driver.context.document.reloadModel(1);
        driver.waitUntilIdle();
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "Elbow");
        driver.undo();
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "Bone1");
    }

    void deletesRangeAndRestoresSelectionOnUndo() {
        RigDriver driver(createChainModel(5));
        driver.clickBoneRow("Bone1");
        driver.clickBoneRow("Bone3", Qt::ShiftModifier);
        driver.pressKeys(Qt::Key_Delete);
        QCOMPARE(driver.getModel()->skeleton.size(), 2);
        QVERIFY(driver.context.selection.bones().empty());
        driver.undo();
        QCOMPARE(driver.context.selection.bones().size(), 3U);
        QCOMPARE(driver.find<QTreeWidget>("outliner").selectedItems().size(), 3);
    }

    void reparentsByDragOnlyInRigWorkspace() {
        RigDriver driver(createChainModel(4));
        dragRow(driver, "Bone1", "Bone3");  // A descendant is not a valid parent.
        dragRow(driver, "Bone3", "Bone0", true);
        driver.click("mapTab");
        dragRow(driver, "Bone3", "Bone0");
        QVERIFY(driver.getEdits().empty());

        driver.click("inspectTab");
        driver.clickBoneRow("Bone3");  // The previous drag selected a range.
        dragRow(driver, "Bone3", "Bone0");
        QCOMPARE(driver.getModel()->skeleton.bones[driver.findBone("Bone3")].parent, driver.findBone("Bone0"));
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "Bone3");
    }

    void extendsSelectionAndOpensMenuInViewport() {
        RigDriver driver;
        const auto findShinPixel = [&](const std::string& side) {
            const Vector3f shin = (driver.getBindPosition(side + "_Calf") + driver.getBindPosition(side + "_Foot")) / 2;
            return driver.viewport().projectToPixel(shin)->toPoint();
        };
        driver.clickBoneRow("Head1");
        QTest::mouseClick(&driver.viewport(), Qt::LeftButton, Qt::ShiftModifier, findShinPixel("L"));
        QCOMPARE(driver.context.selection.bones(), std::vector({driver.findBone("Head1"), driver.findBone("L_Calf")}));

        driver.clickBoneRow("Head1");
        QTest::mouseClick(&driver.viewport(), Qt::RightButton, {}, findShinPixel("R"));
        QCOMPARE(driver.context.selection.bones(), std::vector({driver.findBone("R_Calf")}));
        auto& menu = driver.find<QMenu>("viewportMenu");
        auto* remove = driver.window.findChild<QAction*>("deleteBones");
        QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(remove).center());
        driver.waitUntilIdle();
        QVERIFY(!driver.getModel()->skeleton.find("ValveBiped.Bip01_R_Calf"));
    }

    void playsRangeOfMotionWhileEditing() {
        RigDriver driver;
        driver.clickBoneRow("L_Calf");
        driver.click("rangeOfMotion");
        QVERIFY(driver.context.playback.isPlaying());
        const Vector3f start = driver.getBindPosition("L_Calf");
        driver.typeText("modelPositionY", "0.4");
        QVERIFY(driver.context.playback.isPlaying());
        QCOMPARE_LT((driver.getBindPosition("L_Calf") - Vector3f(start.x(), 0.4F, start.z())).norm(), 1e-4F);

        driver.context.playback.seekSeconds(5);  // The knees are raised.
        QCOMPARE_GT(driver.getInstance().modelFromBone[driver.findBone("L_Calf")].translation().y(), 0.55F);
        QCOMPARE(driver.getModel()->clips.size(), 2U);
        driver.click("rangeOfMotion");
        QVERIFY(driver.getInstance().modelFromBone[driver.findBone("L_Calf")].isApprox(driver.getBindFrame("L_Calf")));
    }

    void disablesRangeOfMotionForOtherRigs() {
        const RigDriver driver(createChainModel());
        QVERIFY(!driver.find("rangeOfMotion").isEnabled());
    }
};

RT_TEST_CLASS(BoneEditingTest);

}  // namespace rigtailor::test

#include "BoneEditingTest.moc"
