#include "tests/ui/workspaces/inspect/RigDriver.h"
#include "ui/render/Batches.h"

namespace rigtailor::test {

class WeightPaintingTest : public QObject {
    Q_OBJECT

    static float sumWeights(const RigDriver& driver, const std::string& bone) {
        return std::ranges::fold_left(render::computeBoneWeights(driver.getModel()->meshes[0], driver.findBone(bone)),
                                      0.0F, std::plus());
    }

    static void selectBrush(RigDriver& driver, const QString& bone) {
        driver.clickBoneRow(bone);
        driver.click("rigPaint");
        driver.typeText("weightRadius", "10");
    }

    /// Returns two points inside the left thigh, in the displayed pose.
    static std::vector<Vector3f> getThighPoints(const RigDriver& driver) {
        const std::vector<Affine3f> frames = driver.getInstance().modelFromBone;
        const Vector3f hip = frames[driver.findBone("L_Thigh")].translation();
        const Vector3f knee = frames[driver.findBone("L_Calf")].translation();
        return {hip + 0.5F * (knee - hip), hip + 0.8F * (knee - hip)};
    }

private slots:
    void init() { clearUserData(); }

    void previewsStrokeAndCommitsOneUndoStep() {
        RigDriver driver;
        selectBrush(driver, "L_Calf");
        const auto original = driver.getModel();
        const float initialSum = sumWeights(driver, "L_Calf");
        const std::vector<Vector3f> initialColors = *driver.getInstance().meshOverrides[0].colors;

        driver.paintStroke(getThighPoints(driver), DragEnd::Hold);
        RT_WAIT_UNTIL(*driver.getInstance().meshOverrides[0].colors != initialColors);
        QVERIFY(driver.getInstance().model == original);
        driver.endDrag(DragEnd::Escape);
        QVERIFY(*driver.getInstance().meshOverrides[0].colors == initialColors);
        QVERIFY(driver.getEdits().empty());

        driver.paintStroke(getThighPoints(driver));
        QCOMPARE(driver.getEdits().size(), 1U);
        QCOMPARE_GT(sumWeights(driver, "L_Calf"), initialSum + 1);
        driver.undo();
        QCOMPARE(sumWeights(driver, "L_Calf"), initialSum);
        QVERIFY(*driver.getInstance().meshOverrides[0].colors == initialColors);
    }

    void subtractsAndSmoothsWithMirror() {
        RigDriver driver;
        selectBrush(driver, "L_Calf");
        driver.click("xMirror");
        const float initialSum = sumWeights(driver, "R_Calf");
        driver.paintStroke(getThighPoints(driver));
        const float paintedSum = sumWeights(driver, "R_Calf");
        QCOMPARE_GT(paintedSum, initialSum + 1);
        driver.paintStroke(getThighPoints(driver), DragEnd::Release, Qt::ControlModifier);
        QCOMPARE_LT(sumWeights(driver, "R_Calf"), paintedSum);
        driver.selectItem("weightMode", "Smooth");
        driver.paintStroke(getThighPoints(driver));
        QVERIFY(driver.getEdits().back().strokes.front().isSmoothing);
    }

    void storesPosedStrokeInBindPose() {
        RigDriver driver;
        selectBrush(driver, "L_Calf");
        const Vector3f bindPoint = getThighPoints(driver).front();
        driver.click("rangeOfMotion");
        driver.context.playback.seekSeconds(6);  // The legs are spread.
        const Vector3f posedPoint = getThighPoints(driver).front();
        QCOMPARE_GT((posedPoint - bindPoint).norm(), 0.08F);
        driver.paintStroke({posedPoint});
        const Vector3f stored = driver.getEdits().at(0).strokes.at(0).points.at(0);
        RT_COMPARE_NEAR(stored.x(), bindPoint.x(), 0.06);
    }
};

RT_TEST_CLASS(WeightPaintingTest);

}  // namespace rigtailor::test

#include "WeightPaintingTest.moc"
