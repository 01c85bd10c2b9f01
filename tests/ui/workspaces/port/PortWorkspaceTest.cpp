#include "core/base/Paths.h"
#include "core/builtin/RetargetSample.h"
#include "core/formats/image/Image.h"
#include "core/formats/studio/StudioSkeleton.h"
#include "core/model/Skinning.h"
#include "core/source/port/PortSettings.h"
#include "tests/support/RigBuilder.h"
#include "tests/ui/driver/WindowDriver.h"
#include "ui/session/GamePreferences.h"

#include <QDoubleSpinBox>
#include <QJsonObject>
#include <QLineEdit>

namespace rigtailor::test {

class PortWorkspaceTest : public QObject {
    Q_OBJECT

    /// Returns the sample with a mesh "tail" on a chain of three bones, which has the material "fur" and a morph.
    static Model buildTailedModel() {
        Model model = builtin::buildSampleTarget();
        Mesh tail{.name = "tail", .morphs = {{"fluffy"}}};
        BoneIndex bone = model.skeleton.find("hips").value();
        for (std::uint16_t index = 0; index < 3; ++index) {
            bone = model.skeleton.add({std::format("Tail{}", index + 1), bone}, {.translation = {0, 0, -0.15F}});
            const Affine3f modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose)[bone];
            tail.skin.joints.push_back({bone, modelFromBone.inverse()});
            for (const Vector3f& corner : {Vector3f(0, 0, 0), Vector3f(0, 0.05F, 0), Vector3f(0, 0, -0.1F)}) {
                tail.indices.push_back(tail.positions.size());
                tail.positions.emplace_back(modelFromBone.translation() + corner);
                tail.normals.emplace_back(-1, 0, 0);
                tail.uvs.emplace_back(0.5F, 0.5F);
                tail.morphs[0].positionDeltas.emplace_back(0.03F, 0, 0);
                tail.skin.jointIndices.push_back(index);
                tail.skin.weights.push_back(1);
            }
        }
        tail.skin.influencesPerVertex = 1;
        tail.parts = {{0, 9, static_cast<int>(model.materials.size())}};
        model.materials.push_back({"fur", {1, 0, 0, 1}});
        model.meshes.push_back(std::move(tail));
        return model;
    }

    /// Opens `model` as a GLB and activates the Port workspace.
    struct PortDriver : WindowDriver {
        explicit PortDriver(const Model& model = builtin::buildSampleTarget()) {
            dropFiles({writeAsGltf(directory, "hero.glb", model)});
            click("mapToPort");
            context.playback.setPlaying(false);
        }

        /// Replaces the text of `field` without pressing Return.
        void startTyping(const char* field, const QString& text) {
            QWidget& widget = find(field);
            widget.setFocus();
            QTest::keyClick(&widget, Qt::Key_A, Qt::ControlModifier);
            QTest::keyClicks(&widget, text);
        }

        double getDisplayedHeight(size_t index) const {
            const render::ModelInstance& instance = viewport().drawList().instances.at(index);
            const Skeleton& skeleton = instance.model->skeleton;
            const auto bounds = computePosedBounds(*instance.model, toModelSpace(skeleton, skeleton.bindPose));
            return bounds.transformed(instance.worldFromModel).max().y() / studio::metersPerSourceUnit;
        }

        const Model& getPreviewModel() const { return *viewport().drawList().instances.at(0).model; }

        /// Returns the channel with the highest value in the previewed texture of the material `name`.
        std::ptrdiff_t getDominantChannel(std::string_view name) const {
            const Model& model = getPreviewModel();
            const auto material = std::ranges::find(model.materials, name, &Material::name);
            requireTrue(material != model.materials.end(), "The preview has no such material");
            const image::Image image = unwrap(image::decodeImage(model.textures.at(material->texture).bytes));
            return std::max_element(image.rgba.begin(), image.rgba.begin() + 3) - image.rgba.begin();
        }

        source::PortSettings getSettings() const { return unwrap(context.document.project().find(1)->port.get()); }
        std::string readOutput(const std::string& name) const { return directory.readFile("hero_playermodel/" + name); }
        std::string getStateText() const { return getLabelText("portState").toStdString(); }

        TemporaryDirectory directory;
    };

private slots:
    void init() {
        clearUserData();
        ui::GamePreferences::instance().setSettings({.game = "none"});
    }

    void commitsPendingInputOnSave() {
        PortDriver driver;
        driver.queueFileSelection(driver.directory.getPath("work"));
        driver.pressKeys(QKeySequence::Save);
        driver.startTyping("portName", "Heroine");
        driver.pressKeys(QKeySequence::Save);
        QVERIFY(contains(driver.directory.readFile("work.rigtailor"), "Heroine"));
        QCOMPARE_EQ(driver.window.focusWidget(), &driver.find("portName"));
    }

    void previewsHeightBesideReferenceSkeleton() {
        PortDriver driver;
        driver.selectItem("portView", "Size, beside the stock skeleton");
        driver.selectItem("portAnimations", "Female (f_anm.mdl)");
        const double originalHeight = driver.find<QDoubleSpinBox>("portHeight").value();
        RT_COMPARE_NEAR(driver.getDisplayedHeight(0), originalHeight, 0.1);
        driver.typeText("portHeight", "30");
        RT_COMPARE_NEAR(driver.getDisplayedHeight(0), 30, 0.1);
        QVERIFY(contains(driver.getStateText(), "Stock Size"));
        driver.click("portStockHeight");
        RT_COMPARE_NEAR(driver.getDisplayedHeight(0), driver.getDisplayedHeight(1), 0.6);
        driver.find("portHeight").setFocus();
        driver.pressKeys(QKeySequence::Undo);
        RT_COMPARE_NEAR(driver.getDisplayedHeight(0), 30, 0.1);
        driver.click("portOriginalHeight");
        RT_COMPARE_NEAR(driver.getDisplayedHeight(0), originalHeight, 0.1);
    }

    void normalizesAnImplausibleHeight() {
        Model model = builtin::buildSampleTarget();
        for (Pose* pose : {&model.skeleton.bindPose, &model.skeleton.nodePose}) {
            pose->front().scale *= 10;
            pose->front().translation *= 10;
        }
        PortDriver driver(model);
        driver.selectItem("portView", "Size, beside the stock skeleton");
        QCOMPARE(driver.find<QDoubleSpinBox>("portHeight").value(), 72.0);
        RT_COMPARE_NEAR(driver.getDisplayedHeight(0), 72, 0.1);
        QVERIFY(contains(driver.getStateText(), "scaled to 72 units"));
        driver.click("portOriginalHeight");
        QCOMPARE_GT(driver.find<QDoubleSpinBox>("portHeight").value(), 200);
    }

    void previewsConvertedMaterialsWithoutWriting() {
        PortDriver driver(buildTailedModel());
        QVERIFY(driver.getPreviewModel().skeleton.find("ValveBiped.Bip01_Pelvis"));
        QCOMPARE(driver.getDominantChannel("fur"), 0);
        driver.directory.writeFile("blue.png", image::encodePng({1, 1, {0, 0, 255, 255}}));
        driver.click("portMaterialPage");
        driver.clickRow("portMaterials", "fur");
        driver.typeText("base_texture", "blue.png");
        QCOMPARE(driver.getDominantChannel("fur"), 2);
        QCOMPARE_EQ(driver.getSettings().materials.at("fur"),
                    source::PortMaterialSettings{driver.directory.getPath("blue.png")});
        driver.typeText("base_texture", "missing.png");
        QVERIFY(contains(driver.getStateText(), "missing.png"));
        driver.click("portMaterialsReset");
        QCOMPARE(driver.getDominantChannel("fur"), 0);
        QVERIFY(driver.getSettings().materials.empty());
        QVERIFY(!fs::exists(driver.directory.getPath("hero_playermodel")));
    }

    void previewsFirstPersonArms() {
        PortDriver driver;
        driver.selectItem("portView", "First person");
        QVERIFY(!driver.getPreviewModel().skeleton.find("ValveBiped.Bip01_Pelvis"));
        driver.click("portArms");
        QCOMPARE(driver.find<QComboBox>("portView").currentText(), "Player model");
        QVERIFY(driver.getPreviewModel().skeleton.find("ValveBiped.Bip01_Pelvis"));
    }

    void writesEditsOfEveryPage() {
        PortDriver driver(buildTailedModel());
        driver.click("portJigglePage");
        driver.clickRow("portJiggleChains", "Tail1");
        driver.selectItem("preset", "Stiff");
        driver.typeText("stiffness", "321");
        QCOMPARE_EQ(driver.getSettings().jiggleChains.at("Tail1").damping, std::nullopt);
        driver.click("portSkinPage");
        driver.click("portSkinAdd");
        driver.clickRow("portSkinTextures", "fur");
        driver.queueFileSelection(driver.directory.writeFile("green.png", image::encodePng({1, 1, {0, 255, 0, 255}})));
        driver.click("portSkinAssign");
        driver.click("startPort");
        const std::string qc = driver.readOutput("hero.qc");
        for (const char* expected : {"yaw_stiffness 321", "fur_skin1", "fluffy"}) {
            QVERIFY2(contains(qc, expected), expected);
        }
        driver.click("portFlexPage");
        driver.clickRow("portMorphs", "fluffy");
        driver.selectItem("role", "Omitted");
        QVERIFY(!driver.isVisible("compile"));
        driver.click("startPort");
        QVERIFY(!contains(driver.readOutput("hero.qc"), "fluffy") && !contains(qc, "$bodygroup"));
        driver.click("portMeshPage");
        driver.clickRow("portMeshes", "tail");
        driver.selectItem("role", "Toggle");
        driver.click("startPort");
        QVERIFY(contains(driver.readOutput("hero.qc"), "$bodygroup"));
    }

    void keepsRoleOfMorphThatIsBakedByDefault() {
        Model model = buildTailedModel();
        model.meshes.back().morphs[0].defaultWeight = 1;
        PortDriver driver(model);
        driver.click("portFlexPage");
        driver.typeText("weight", "0.5");
        QCOMPARE_EQ(driver.getSettings().morphs.at("fluffy"),
                    (source::PortMorphSettings{source::MorphRole::Baked, 0.5}));
    }

    void resetsSettingThatPreventsTheFirstPlan() {
        TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles({writeAsGltf(directory, "hero.glb", builtin::buildSampleTarget())});
        const QJsonObject meshes{{"mannequin", QJsonObject{{"role", "omitted"}}}};
        runCommand(driver.context.document, "port.set", {{"asset_id", 1}, {"meshes", meshes}});
        driver.click("portTab");
        driver.click("portMeshPage");
        QVERIFY(!driver.isVisible("role"));
        driver.click("portMeshesReset");
        QVERIFY(driver.isVisible("role"));
    }

    void reportsMissingGameForSurvivor() {
        PortDriver driver;
        driver.selectItem("portTarget", "Left 4 Dead 2: Zoey");
        QCOMPARE_EQ(driver.getSettings().survivor, "zoey");
        QVERIFY(contains(driver.getStateText(), "Left 4 Dead 2"));
        QVERIFY(!driver.find("portAnimations").isEnabled() && !driver.find("portNpcs").isEnabled());
        driver.selectItem("portTarget", "Garry's Mod");
        QCOMPARE_EQ(driver.getSettings(), source::PortSettings());
    }

    void portsModelAndShowsReport() {
        PortDriver driver;
        driver.selectItem("portAnimations", "Male (m_anm.mdl)");
        driver.typeText("portName", "Big Ben");
        driver.startTyping("portDirectory", "sources");
        QVERIFY(!driver.isVisible("compile"));
        driver.click("startPort");
        QVERIFY(contains(driver.directory.readFile("sources/big_ben.qc"), "m_anm.mdl"));
        QVERIFY(driver.getLabelText("portGenerated").contains("Spine1"));
        QVERIFY(driver.find("compile").isEnabled() && !driver.find("install").isEnabled());
        driver.click("portOpenQc");
        runCommand(driver.context.document, "proportions.set_tuning", {{"asset_id", 2}, {"height_offset", 3}});
        driver.directory.writeFile("sources/big_ben.qc", driver.directory.readFile("sources/big_ben.qc") + "// mine\n");
        driver.clickRow("outliner", "hero.glb");
        driver.click("portTab");
        driver.click("startPort");
        QVERIFY(driver.getLabelText("portKeptFiles").contains("big_ben.qc"));
        QVERIFY(driver.directory.readFile("sources/big_ben.qc").ends_with("// mine\n"));
        QCOMPARE_EQ(driver.context.document.project().find(2)->tuning.heightOffset, 3);
        driver.click("portReplaceEdited");
        QVERIFY(!driver.isVisible("portKeptFiles") && !driver.isVisible("portReplaceEdited"));
        QVERIFY(!contains(driver.directory.readFile("sources/big_ben.qc"), "// mine"));
        QVERIFY(driver.directory.readFile("sources/big_ben.qc.bak").ends_with("// mine\n"));
        QVERIFY(driver.getLabelText("portWarnings").contains("big_ben.qc.bak"));
        QCOMPARE_EQ(driver.context.document.project().find(2)->tuning, source::TrickTuning());
    }

    void blocksCompileUntilOutdatedQcIsReplaced() {
        PortDriver driver;
        driver.pressKeys(QKeySequence("Ctrl+G"));
        RT_WAIT_UNTIL(driver.isVisible("compile"));
        driver.directory.writeFile("hero_playermodel/hero.qc", driver.readOutput("hero.qc") + "// Edited.\n");
        runCommand(driver.context.document, "port.set", {{"asset_id", 1}, {"height", 65}});
        driver.click("startPort");
        QVERIFY(contains(driver.getStateText(), "Do not compile") && !driver.isVisible("compile"));
        driver.click("portReplaceEdited");
        QVERIFY(driver.isVisible("compile"));
    }

    void portsValveBipedModel() {
        TemporaryDirectory directory;
        WindowDriver driver;
        driver.dropFiles({writeSampleQc(directory)});
        driver.click("portTab");
        driver.click("startPort");
        QVERIFY(driver.isVisible("portGenerated"));
    }

    void reportsUnmappedRoles() {
        PortDriver driver;
        QVERIFY(!driver.isVisible("portOpenMap"));
        runCommand(driver.context.document, "animation.retarget_map_set",
                   {{"asset_id", 1}, {"overrides", QJsonObject{{"leftHand", ""}, {"head", ""}}}});
        driver.waitUntilIdle();
        QVERIFY(contains(driver.getStateText(), "head, left hand"));
        QVERIFY(!driver.find("startPort").isEnabled());
        driver.click("portOpenMap");
        QVERIFY(driver.isVisible("autoMatch"));
    }

    void rejectsNonHumanoid() {
        const PortDriver driver(createChainModel());
        QVERIFY(contains(driver.getStateText(), "not a humanoid"));
        QVERIFY(!driver.find("startPort").isEnabled());
    }
};

RT_TEST_CLASS(PortWorkspaceTest);

}  // namespace rigtailor::test

#include "PortWorkspaceTest.moc"
