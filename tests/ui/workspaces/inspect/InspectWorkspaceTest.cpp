#include "core/builtin/SampleModel.h"
#include "tests/support/RigBuilder.h"
#include "tests/support/TexturedObj.h"
#include "tests/ui/driver/InspectDriver.h"

#include <QDoubleSpinBox>
#include <QJsonArray>
#include <QJsonDocument>
#include <QSlider>

namespace rigtailor::test {

class InspectWorkspaceTest : public QObject {
    Q_OBJECT

    static void inspectFiles(WindowDriver& driver, const std::vector<fs::path>& paths) {
        driver.dropFiles(paths);
        driver.click("inspectTab");
    }

    static QString getPropertyText(const WindowDriver& driver, const char* list, const QString& name) {
        const auto found = driver.find<QTreeWidget>(list).findItems(name, Qt::MatchExactly);
        return found.isEmpty() ? QString() : found.front()->text(1);
    }

    /// Returns the first child of the model property `name` as "NAME: VALUE".
    static QString getFirstChildText(const WindowDriver& driver, const QString& name) {
        const QTreeWidgetItem* group =
            driver.find<QTreeWidget>("modelProperties").findItems(name, Qt::MatchExactly).value(0);
        requireTrue(group != nullptr && group->childCount() > 0, "The Model tab has no rows under " + name);
        return group->child(0)->text(0) + ": " + group->child(0)->text(1);
    }

    /// Returns the sample model with the humanoid roles that VRM requires.
    static Model buildSampleAvatar() {
        Model model = builtin::buildSampleModel();
        const auto declareRole = [&](const std::string& role, const std::string& bone) {
            model.declaredRoles[role] = model.skeleton.find("ValveBiped.Bip01_" + bone).value();
        };
        declareRole("hips", "Pelvis");
        declareRole("spine", "Spine");
        declareRole("head", "Head1");
        for (const auto& [role, bone] :
             {std::pair("UpperLeg", "Thigh"), std::pair("LowerLeg", "Calf"), std::pair("Foot", "Foot"),
              std::pair("UpperArm", "UpperArm"), std::pair("LowerArm", "Forearm"), std::pair("Hand", "Hand")}) {
            declareRole(std::string("left") + role, std::string("L_") + bone);
            declareRole(std::string("right") + role, std::string("R_") + bone);
        }
        return model;
    }

private slots:
    void init() { clearUserData(); }

    void showsModelAndPosedBoneProperties() {
        Model model = createChainModel();
        model.skeleton.bones[2].properties["stiffness"] = 0.5;
        InspectDriver driver(model);
        QCOMPARE(getPropertyText(driver, "modelProperties", "Format"), "GLB");
        QCOMPARE(getPropertyText(driver, "modelProperties", "Bones"), "3");

        driver.clickRow("outliner", "Bone2");
        QCOMPARE(driver.find<QDoubleSpinBox>("localPositionY").value(), 1.0);
        QCOMPARE(driver.find<QDoubleSpinBox>("modelPositionY").value(), 2.0);
        QCOMPARE(getPropertyText(driver, "boneProperties", "Length from parent"), "1.0000 m");
        QCOMPARE(getPropertyText(driver, "boneProperties", "Influences"), "3 vertices");
        QCOMPARE(getPropertyText(driver, "boneProperties", "stiffness"), "0.5");

        driver.selectItem("clips", "Bend");
        driver.click("previousFrame");
        QCOMPARE(driver.find<QDoubleSpinBox>("modelPositionY").value(), 2.0);
        QCOMPARE(getPropertyText(driver, "boneProperties", "Posed position (m)"), "-1.0000, 1.0000, 0.0000");
        QCOMPARE(getPropertyText(driver, "boneProperties", "Posed rotation (°)"), "0.00, 0.00, 90.00");
        QCOMPARE(getPropertyText(driver, "boneProperties", "X axis in model space"), "0.00, 1.00, 0.00");
        driver.click("showBoneWeights");
        QVERIFY(driver.viewport().options().showsWeights);
    }

    void listsMetadataCamerasAndLights() {
        Model model = createChainModel();
        model.metadata.copyright = "2027 Example";
        model.sceneObjects = {{.name = "Eye", .camera = CameraLens()}, {.name = "Lamp", .light = LightSource()}};
        InspectDriver driver(model);
        QCOMPARE(getPropertyText(driver, "modelProperties", "Copyright"), "2027 Example");
        QCOMPARE(getPropertyText(driver, "modelProperties", "Cameras"), "1");
        QCOMPARE(getPropertyText(driver, "modelProperties", "Lights"), "1");
    }

    void listsLicenseSpringsAndExpressions() {
        Model model = buildSampleAvatar();
        model.metadata.license = "https://vrm.dev/licenses/1.0/";
        model.metadata.forbidsRedistribution = true;
        const BoneIndex forearm = model.declaredRoles.at("leftLowerArm");
        model.springRig.springBones.push_back(
            {.name = "Sleeve", .joints = {{.bone = forearm}, {.bone = model.declaredRoles.at("leftHand")}}});
        model.springRig.colliders.push_back({.bone = model.declaredRoles.at("head"), .radius = 0.1F});
        Mesh& mesh = model.meshes.at(0);
        mesh.morphs.push_back({"Swell", std::vector(mesh.positions.size(), Vector3f(0, 0, 0.01F))});
        model.expressions.push_back({.name = "puff", .bindings = {MorphBinding()}});
        const TemporaryDirectory directory;
        WindowDriver driver;
        inspectFiles(driver, {writeAsGltf(directory, "avatar.vrm", model)});
        QCOMPARE(getPropertyText(driver, "modelProperties", "License"), "https://vrm.dev/licenses/1.0/");
        QCOMPARE(getPropertyText(driver, "modelProperties", "Redistribution"), "not permitted");
        QCOMPARE(getFirstChildText(driver, "Spring bones"), "Sleeve: 3 joints");  // The writer adds an end node.
        QCOMPARE(getFirstChildText(driver, "Spring colliders"), "ValveBiped.Bip01_Head1: sphere");
        QCOMPARE(getFirstChildText(driver, "Expressions"), "puff: 1 morph");
        QCOMPARE(getPropertyText(driver, "modelProperties", "Hidden meshes"), QString());
    }

    void listsHiddenMeshes() {
        Model model = createChainModel();
        Mesh spare = model.meshes.at(0);
        spare.name = "Spare";
        spare.isHidden = true;
        model.meshes.push_back(std::move(spare));
        InspectDriver driver(model);
        QCOMPARE(getPropertyText(driver, "modelProperties", "Hidden meshes"), "1");
        QCOMPARE(getFirstChildText(driver, "Hidden meshes"), "Spare: ");
        QCOMPARE(getPropertyText(driver, "modelProperties", "License"), QString());
    }

    void arrangesModelsAndSelectsClickedModel() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        inspectFiles(driver, {writeAsGltf(directory, "a.glb", builtin::buildSampleModel()),
                              writeAsGltf(directory, "b.glb", builtin::buildSampleModel())});
        const std::vector<render::ModelInstance> instances = driver.viewport().drawList().instances;
        QCOMPARE(instances.size(), 2U);
        const Eigen::AlignedBox3f box = driver.context.viewState.getBounds(1).boundsInModel;
        QVERIFY(!box.intersects(box.transformed(instances[1].worldFromModel)));

        QCOMPARE(driver.context.selection.model(), 2);
        const BoneIndex calf = *instances[0].model->skeleton.find("ValveBiped.Bip01_L_Calf");
        const BoneIndex foot = *instances[0].model->skeleton.find("ValveBiped.Bip01_L_Foot");
        const Vector3f shin =
            (instances[0].modelFromBone[calf].translation() + instances[0].modelFromBone[foot].translation()) / 2;
        QTest::mouseClick(&driver.viewport(), Qt::LeftButton, {}, driver.viewport().projectToPixel(shin)->toPoint());
        QCOMPARE(driver.context.selection.model(), 1);
        QCOMPARE(driver.getLabelText("boneName"), "ValveBiped.Bip01_L_Calf");
        QCOMPARE(driver.find<QTreeWidget>("outliner").currentItem()->text(0), "L_Calf");
    }

    void grantsATextureDirectoryFromTheDiagnostic() {
        const TemporaryDirectory directory;
        WindowDriver driver;
        inspectFiles(driver, {writeObjWithOutsideTexture(directory)});
        QVERIFY(driver.context.selectedModel()->textures.empty());
        driver.click("fix");
        QCOMPARE(driver.context.selectedModel()->textures.size(), 1U);
        QVERIFY(driver.getLabelText("textureDirectories").endsWith("art"));
        driver.click("clearTextureDirectories");
        QVERIFY(driver.context.selectedModel()->textures.empty());
        driver.queueFileSelection(directory.getPath("pack/art"));
        driver.click("addTextureDirectory");
        QCOMPARE(driver.context.selectedModel()->textures.size(), 1U);
        test::runCommand(driver.context.document, "project.save",
                         {{"path", ui::toQtPath(directory.getPath("work.rigtailor"))}});

        WindowDriver sameUser;
        sameUser.dropFiles({directory.getPath("work.rigtailor")});
        QCOMPARE(sameUser.context.document.findModel(1)->textures.size(), 1U);

        clearUserData();
        WindowDriver otherUser;
        inspectFiles(otherUser, {directory.getPath("work.rigtailor")});
        QVERIFY(otherUser.context.document.findModel(1)->textures.empty());
        QVERIFY(otherUser.getLabelText("textureDirectories").contains("add it to allow it"));
    }

    void setsMorphWeightBySlider() {
        Model model = createChainModel();
        model.meshes[0].morphs.push_back({"Swell", std::vector(model.meshes[0].positions.size(), Vector3f(0, 0, 1))});
        InspectDriver driver(model);
        driver.clickTab("inspectTabs", 2);
        QTest::keyClick(&driver.find<QSlider>("morph"), Qt::Key_End);
        QCOMPARE(driver.viewport().drawList().instances[0].morphWeights[0][0], 1.0F);
        driver.click("resetMorphs");
        QCOMPARE(driver.viewport().drawList().instances[0].morphWeights[0][0], 0.0F);
    }

    void switchesBetweenBindAndNodePose() {
        const TemporaryDirectory directory;
        Model model = createChainModel();
        model.clips.clear();
        writeAsGltf(directory, "chain.gltf", model);
        // The last joint's bind pose stays at y = 2, while its node moves to y = 4.
        auto gltf = QJsonDocument::fromJson(QByteArray::fromStdString(directory.readFile("chain.gltf"))).object();
        QJsonArray nodes = gltf["nodes"].toArray();
        QJsonObject tip = nodes[2].toObject();
        tip["translation"] = QJsonArray{0, 3, 0};
        nodes[2] = tip;
        gltf["nodes"] = nodes;
        const auto file = directory.writeFile("moved.gltf", QJsonDocument(gltf).toJson().toStdString());

        WindowDriver driver;
        inspectFiles(driver, {file});
        const BoneIndex joint = *driver.context.selectedModel()->skeleton.find("Bone2");
        const auto getHeight = [&] { return driver.viewport().drawList().instances[0].modelFromBone[joint](1, 3); };
        QVERIFY(driver.getLabelText("poseDifference").contains("differ at 1 bone"));
        QCOMPARE(getHeight(), 2.0F);
        driver.selectItem("restPose", "Default");
        QCOMPARE(getHeight(), 4.0F);
    }

    void roundTripsExportedModel() {
        InspectDriver driver;
        driver.queueFileSelection(driver.directory.getPath("out"));
        driver.click("export");
        driver.answerLossPrompt();  // GLB has no attachments or IK chains.
        QVERIFY(driver.getLabelText("exportResult").startsWith("Exported out.glb"));
        QCOMPARE(unwrap(openAsset(driver.directory.getPath("out.glb"))).model->meshes.size(), 2U);
    }

    void exportsSelectedClipAsSmd() {
        const Model model = builtin::buildSampleModel();
        InspectDriver driver(model);
        driver.selectItem("exportFormat", "Selected clip");
        QVERIFY(!driver.find("export").isEnabled());
        driver.selectItem("clips", "walk");
        driver.queueFileSelection(driver.directory.getPath("walk.smd"));
        driver.click("export");
        const Asset written = unwrap(openAsset(driver.directory.getPath("walk.smd")));
        RT_COMPARE_NEAR(written.model->clips.at(0).duration, model.clips[1].duration, 0.02);
    }

    void handlesExportShortcutInLineEdit() {
        InspectDriver driver;
        driver.typeText("boneFilter", "calf");
        driver.queueFileSelection(driver.directory.getPath("out.glb"));
        driver.pressKeys(QKeySequence("Ctrl+E"));
        RT_WAIT_UNTIL(driver.isVisible("exportLossPrompt"));
        driver.answerLossPrompt();
        QVERIFY(fs::exists(driver.directory.getPath("out.glb")));
    }
};

RT_TEST_CLASS(InspectWorkspaceTest);

}  // namespace rigtailor::test

#include "InspectWorkspaceTest.moc"
