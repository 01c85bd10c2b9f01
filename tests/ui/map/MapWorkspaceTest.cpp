#include "core/builtin/SampleModel.h"
#include "tests/support/RigBuilder.h"
#include "tests/ui/driver/WindowDriver.h"
#include "ui/workspaces/map/BodyChart.h"

#include <QMenu>

namespace rigtailor::test {
namespace {

using namespace humanoid;

constexpr std::string_view valvePrefix = "ValveBiped.Bip01_";

/// Writes a project for the sample that maps the left forearm to the left hand role.
fs::path writeProjectWithWrongHand(const TemporaryDirectory& directory) {
    writeAsGltf(directory, "rig.glb", builtin::buildSampleModel());
    return directory.writeFile("work.rigtailor",
                               R"({"format": "rigtailor-project", "version": 1, "next_id": 2, "models": [)"
                               R"({"id": 1, "path": "rig.glb", "map": {"profile": "vrm", "detected": {},)"
                               R"("overrides": {"leftHand": "ValveBiped.Bip01_L_Forearm"}}}]})");
}

class MapDriver : public WindowDriver {
public:
    explicit MapDriver(const fs::path& file) { dropFiles({file}); }

    const ui::workspaces::MapEditor& editor() const { return *window.findChild<ui::workspaces::MapEditor*>(); }
    const render::ModelInstance& instance() const { return viewport().drawList().instances.at(0); }

    std::string getMappedBoneName(Role role) const {
        const std::string name = editor().names().getDisplayName(editor().map()[role]);
        return name.substr(name.starts_with(valvePrefix) ? valvePrefix.size() : 0);
    }

    Vector3f getJointPosition(const char* boneName) const {
        const BoneIndex bone = editor().names().find(std::string(valvePrefix) + boneName).value();
        return instance().modelFromBone[bone].translation();
    }

    void clickRole(Role role) {
        clickTab("chartPages", static_cast<int>(ui::workspaces::findChartPage(role)));
        auto& chart = find<ui::workspaces::BodyChart>("chart");
        QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.getRolePosition(role).toPoint());
    }

    void clickInViewport(const Vector3f& point) const {
        QTest::mouseClick(&viewport(), Qt::LeftButton, {}, viewport().projectToPixel(point).value().toPoint());
    }

    void clickMenuItem(const char* button, const QString& text) {
        QMenu* menu = find<QPushButton>(button).menu();
        const QList<QAction*> actions = menu->actions();
        const auto action = std::ranges::find_if(
            actions, [&](const QAction* candidate) { return candidate->text().remove('&').contains(text); });
        QVERIFY(action != actions.end() && (*action)->isEnabled());
        menu->popup(window.geometry().center());
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
        waitUntilIdle();
    }
};

}  // namespace

class MapWorkspaceTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryDirectory> m_directory;  ///< Recreated for each test.

    fs::path writeSample(const char* name) const {
        return writeAsGltf(*m_directory, name, builtin::buildSampleModel());
    }

private slots:
    void init() {
        clearUserData();
        m_directory.emplace();
    }

    void editsUndoesAndPersistsRoleAssignment() {
        const fs::path project = writeProjectWithWrongHand(*m_directory);
        {
            MapDriver driver(project);
            QVERIFY(driver.getLabelText("mapSummary").startsWith("Invalid: left lower arm and left hand"));
            driver.click("restPose");
            driver.clickRole(Role::LeftHand);
            driver.clickInViewport(driver.viewport().drawList().labels.at(0).anchorInWorld);
            RT_COMPARE_TEXT(driver.getMappedBoneName(Role::LeftHand), "L_Hand");
            QCOMPARE(driver.getLabelText("mapSummary"), "Every required bone is mapped.");
            driver.pressKeys(QKeySequence::Undo);
            RT_COMPARE_TEXT(driver.getMappedBoneName(Role::LeftHand), "L_Forearm");
            driver.pressKeys(QKeySequence("Ctrl+Y"));
            RT_COMPARE_TEXT(driver.getMappedBoneName(Role::LeftHand), "L_Hand");
            driver.clickRole(Role::Chest);
            driver.clickRow("outliner", "Spine1");
            driver.pressKeys(QKeySequence::Save);
        }
        clearUserData();
        MapDriver driver(project);
        RT_COMPARE_TEXT(driver.getMappedBoneName(Role::LeftHand), "L_Hand");
        RT_COMPARE_TEXT(driver.getMappedBoneName(Role::Chest), "Spine1");
        driver.clickRole(Role::Chest);
        QCOMPARE(driver.getLabelText("roleState"), "manual");
    }

    void selectsBoneWithoutAssigningWhenNoRoleIsActive() {
        MapDriver driver(writeSample("rig.glb"));
        driver.clickRole(Role::Head);
        RT_COMPARE_TEXT(driver.getSelectedBoneName(), "ValveBiped.Bip01_Head1");
        driver.pressKeys(Qt::Key_Escape);
        driver.clickRow("outliner", "L_Finger1");
        QCOMPARE(driver.getLabelText("roleTitle"), "Left index proximal");
        QCOMPARE(driver.find<QTabWidget>("chartPages").tabText(2), "Left hand");
        QCOMPARE(driver.find<QTabWidget>("chartPages").currentIndex(), 2);
        QVERIFY(!driver.window.isWindowModified());
    }

    void mirrorsEditsAndRestoresDetectedBone() {
        MapDriver driver(writeSample("rig.glb"));
        driver.click("mirror");
        driver.clickRole(Role::LeftFoot);
        driver.click("clearRole");
        QCOMPARE(driver.getLabelText("mapSummary"), "Missing: left foot and right foot.");
        driver.click("autoMatch");
        driver.click("nextUnmapped");
        driver.pressKeys(Qt::Key_N);
        QCOMPARE(driver.getLabelText("roleTitle"), "Right foot");
        QCOMPARE(driver.window.focusWidget(), &driver.find("chart"));
        driver.click("candidate1");
        RT_COMPARE_TEXT(driver.getMappedBoneName(Role::LeftFoot), "L_Foot");
        driver.click("clearRole");
        driver.click("backToDetected");
        QCOMPARE(driver.editor().storedMap().overrides.size(), 0U);
    }

    void assignsBoneByKeyboard() {
        MapDriver driver(writeSample("rig.glb"));
        driver.find("chart").setFocus();
        driver.pressKeys(Qt::Key_Right);
        QCOMPARE(driver.getLabelText("roleTitle"), "Left upper leg");
        driver.pressKeys(Qt::Key_Return);
        const auto& list = driver.find<QTreeWidget>("pickerBones");
        QCOMPARE(list.topLevelItemCount(), driver.editor().model().skeleton.size());
        QTest::keyClicks(&driver.find("pickerFilter"), "_calf");
        QTest::keyClick(&driver.find("pickerFilter"), Qt::Key_Down);
        QVERIFY(list.currentItem()->text(1).contains("already the"));
        const QString selectedName = list.currentItem()->text(0);
        QTest::keyClick(&driver.find("pickerFilter"), Qt::Key_Return);
        QVERIFY(selectedName.endsWith(ui::toQString(driver.getMappedBoneName(Role::LeftUpperLeg))));
        QVERIFY(!driver.isVisible("pickerFilter"));
    }

    void updatesPoseAfterEachEdit() {
        MapDriver driver(writeSample("rig.glb"));
        QCOMPARE_GT(driver.getJointPosition("L_Hand").y(), driver.getJointPosition("L_UpperArm").y() + 0.1F);
        driver.clickMenuItem("mapTools", "Swap Sides");
        QCOMPARE_LT(driver.getJointPosition("L_Hand").y(), driver.getJointPosition("R_Hand").y());
        driver.clickMenuItem("mapTools", "Reset to Detected");
        driver.click("tPose");
        RT_COMPARE_NEAR(driver.getJointPosition("R_Hand").y(), driver.getJointPosition("R_UpperArm").y(), 1e-3);
        QCOMPARE(driver.editor().storedMap().overrides.size(), 0U);
    }

    void roundTripsMapAndProfile() {
        MapDriver driver(writeSample("rig.glb"));
        driver.clickRole(Role::Neck);
        driver.click("clearRole");
        driver.clickMenuItem("mapTools", "Strict");
        driver.queueFileSelection(m_directory->getPath("rig.json"));
        driver.clickMenuItem("mapExport", "RigTailor Map");
        driver.pressKeys(QKeySequence::Undo);
        driver.pressKeys(QKeySequence::Undo);
        QCOMPARE(driver.getLabelText("mapSummary"), "Every required bone is mapped.");
        driver.queueFileSelection(m_directory->getPath("rig.json"));
        driver.clickMenuItem("mapTools", "Load Map");
        QCOMPARE(driver.getLabelText("mapSummary"), "Missing: neck.");
    }

    void suggestsOverridesOnlyForSameSkeleton() {
        {
            MapDriver driver(writeSample("first.glb"));
            driver.clickRole(Role::Chest);
            driver.clickRow("outliner", "Spine1");
            driver.dropFiles({writeSample("second.glb")});
            QVERIFY(driver.getLabelText("offer").contains("first.glb"));
            driver.click("declineOverrides");
            QVERIFY(!driver.isVisible("offer"));
        }
        MapDriver secondDriver(writeAsGltf(*m_directory, "chain.glb", createChainModel()));
        QVERIFY(!secondDriver.isVisible("offer"));
        secondDriver.dropFiles({m_directory->getPath("second.glb")});
        secondDriver.click("acceptOverrides");
        RT_COMPARE_TEXT(secondDriver.getMappedBoneName(Role::Chest), "Spine1");
        QVERIFY(!secondDriver.isVisible("offer"));
    }

    void reportsNonHumanoidAndAllowsManualMapping() {
        MapDriver driver(writeAsGltf(*m_directory, "chain.glb", createChainModel()));
        QVERIFY(driver.getLabelText("mapSummary").contains("not a humanoid"));
        driver.clickRole(Role::Hips);
        driver.clickRow("outliner", "Bone1");
        QCOMPARE(driver.getLabelText("mappedCount"), "1 of 55 mapped");
    }

    void handlesReloadWithFewerBonesAndClose() {
        MapDriver driver(writeSample("rig.glb"));
        driver.clickRole(Role::RightFoot);
        writeAsGltf(*m_directory, "rig.glb", createChainModel());
        driver.pressKeys(Qt::Key_F5);
        QCOMPARE(driver.getLabelText("mappedCount"), "0 of 55 mapped");
        QCOMPARE(driver.instance().modelFromBone.size(), driver.editor().model().skeleton.bones.size());
        driver.click("closeModel");
        QVERIFY(driver.isVisible("startPage"));
    }

    void positionsChartRolesWithoutOverlap() {
        for (const Role role : getAllRoles()) {
            const ui::workspaces::ChartPage page = ui::workspaces::findChartPage(role);
            for (const Role other : getAllRoles()) {
                const auto position = ui::workspaces::findChartPosition(other, page);
                QVERIFY(other == role || !position ||
                        QLineF(*position, ui::workspaces::findChartPosition(role, page).value()).length() > 8);
            }
        }
    }
};

RT_TEST_CLASS(MapWorkspaceTest);

}  // namespace rigtailor::test

#include "MapWorkspaceTest.moc"
