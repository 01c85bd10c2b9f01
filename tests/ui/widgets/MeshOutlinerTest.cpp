#include "core/builtin/SampleModel.h"
#include "tests/ui/driver/InspectDriver.h"

#include <QApplication>
#include <QStyleOption>

namespace rigtailor::test {
namespace {

/// Returns the sample's skeleton with one copy of its first mesh per entry of `names`.
Model createNamedMeshModel(const std::vector<std::string>& names) {
    Model model = builtin::buildSampleModel();
    const Mesh body = model.meshes.front();
    model.meshes.clear();
    model.bodyGroups.clear();
    for (const std::string& name : names) {
        model.meshes.emplace_back(body).name = name;
    }
    return model;
}

/// Returns an ASCII FBX file with the LOD group "hero", whose levels are the triangles "near" and "far".
std::string buildLodGroupFbx() {
    std::string objects = "Model: 1, \"Model::hero\", \"LodGroup\" {\n}\n"
                          "NodeAttribute: 2, \"NodeAttribute::hero\", \"LodGroup\" {\n}\n";
    std::string connections = "C: \"OO\",1,0\nC: \"OO\",2,1\n";
    for (const auto& [id, name] : {std::pair{10, "near"}, std::pair{20, "far"}}) {
        objects += std::format("Model: {0}, \"Model::{1}\", \"Mesh\" {{\n}}\n"
                               "Geometry: {2}, \"Geometry::{1}\", \"Mesh\" {{\n"
                               "Vertices: *9 {{\na: 0,0,0,100,0,0,0,100,0\n}}\n"
                               "PolygonVertexIndex: *3 {{\na: 0,1,-3\n}}\n}}\n",
                               id, name, id + 1);
        connections += std::format("C: \"OO\",{0},1\nC: \"OO\",{1},{0}\n", id, id + 1);
    }
    return "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n" + objects +
           "}\nConnections: {\n" + connections + "}\n";
}

QTreeWidgetItem& findMeshRow(const WindowDriver& driver, const QString& text) {
    const auto items = driver.find<QTreeWidget>("meshOutliner").findItems(text, Qt::MatchExactly | Qt::MatchRecursive);
    requireTrue(!items.isEmpty(), "No mesh row is named " + text);
    return *items.front();
}

void clickMeshCheckBox(WindowDriver& driver, const QString& text) {
    auto& tree = driver.find<QTreeWidget>("meshOutliner");
    const QTreeWidgetItem& item = findMeshRow(driver, text);
    tree.scrollToItem(&item);
    QStyleOptionViewItem option;
    option.initFrom(&tree);
    option.rect = tree.visualItemRect(&item);
    option.features = QStyleOptionViewItem::HasCheckIndicator;
    const QRect checkBox = tree.style()->subElementRect(QStyle::SE_ItemViewItemCheckIndicator, &option, &tree);
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, checkBox.center());
    driver.waitUntilIdle();
}

std::vector<bool> getDrawnMeshes(const WindowDriver& driver) {
    return driver.viewport().drawList().instances.at(0).visibleMeshes;
}

}  // namespace

class MeshOutlinerTest : public QObject {
    Q_OBJECT

private slots:
    void init() { clearUserData(); }

    void togglesMeshByMouseAndKeyboard() {
        InspectDriver driver(createNamedMeshModel({"body", "coat"}));
        const Project project = driver.context.document.project();
        clickMeshCheckBox(driver, "coat");
        QCOMPARE(getDrawnMeshes(driver), (std::vector{true, false}));
        driver.click("mapTab");
        QCOMPARE(getDrawnMeshes(driver), (std::vector{true, false}));
        driver.click("inspectTab");
        QVERIFY(driver.context.document.project() == project);

        driver.find("meshOutliner").setFocus();
        driver.pressKeys(Qt::Key_Space);
        QCOMPARE(getDrawnMeshes(driver), (std::vector{true, true}));
        QVERIFY(!driver.context.playback.isPlaying());
    }

    void matchesMeshesByNameAfterReload() {
        InspectDriver driver(createNamedMeshModel({"body", "coat"}));
        clickMeshCheckBox(driver, "coat");
        writeAsGltf(driver.directory, "model.glb", createNamedMeshModel({"coat", "hat", "body"}));
        driver.context.document.reloadModel(driver.context.selection.model());
        RT_WAIT_UNTIL(getDrawnMeshes(driver).size() == 3);
        QCOMPARE(getDrawnMeshes(driver), (std::vector{false, true, true}));
        QCOMPARE(findMeshRow(driver, "coat").checkState(0), Qt::Unchecked);
    }

    void showsLodThatFileHides() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles({directory.writeFile("hero.fbx", buildLodGroupFbx())});
        driver.click("inspectTab");
        QCOMPARE(findMeshRow(driver, "far").parent()->text(0), "LOD 1");
        QCOMPARE(findMeshRow(driver, "far").checkState(0), Qt::Unchecked);
        clickMeshCheckBox(driver, "LOD 1");
        clickMeshCheckBox(driver, "near");
        QCOMPARE(getDrawnMeshes(driver), (std::vector{false, true}));
        QCOMPARE(findMeshRow(driver, "LOD 0").checkState(0), Qt::Unchecked);
    }

    void disablesMeshOfUnselectedSubmodel() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles({writeSampleQc(directory)});
        const QTreeWidgetItem& hat = *driver.find<QTreeWidget>("meshOutliner").topLevelItem(0)->child(1);
        QCOMPARE(hat.checkState(0), Qt::Checked);
        QTest::keyClick(&driver.find<QComboBox>("bodyGroup"), Qt::Key_Down);
        QCOMPARE(hat.checkState(0), Qt::Unchecked);
        QVERIFY(hat.isDisabled());
    }

    void keepsBonesVisibleWithManyMeshes() {
        InspectDriver driver(createNamedMeshModel(std::vector<std::string>(40, "part")));
        QCOMPARE_GT(driver.find("outliner").height(), driver.find("meshOutliner").height());
        clickMeshCheckBox(driver, "part");
        const std::vector<bool> isDrawn = getDrawnMeshes(driver);
        QCOMPARE(std::count(isDrawn.begin(), isDrawn.end(), false), 1);
    }
};

RT_TEST_CLASS(MeshOutlinerTest);

}  // namespace rigtailor::test

#include "MeshOutlinerTest.moc"
