#include "core/animation/Sampling.h"
#include "core/builtin/SampleModel.h"
#include "core/model/Skinning.h"
#include "tests/ui/render/RendererFixture.h"

#include <random>

namespace rigtailor::test {

class RendererTest : public RendererFixture {
    Q_OBJECT

private slots:
    void appliesMeshOverridesPerInstance() {
        const auto makeColors = [](const Vector3f& color) { return makeValues(std::vector<Vector3f>(4, color)); };
        ModelInstance red = createInstance(createQuadModel());
        ModelInstance blue = red;
        const ModelInstance unmodified = red;
        red.meshOverrides = {{.positions = makeQuadPositions(-2, 1), .colors = makeColors(Vector3f(1, 0, 0))}};
        blue.meshOverrides = {{.positions = makeQuadPositions(1, 1), .colors = makeColors(Vector3f(0, 0, 1))}};
        QImage image = draw({red, blue, unmodified});
        QCOMPARE(getLitChannels(image, 30, 30), "r");
        QCOMPARE(getLitChannels(image, 210, 30), "b");
        QCOMPARE(getLitChannels(image, 120, 120), "rgb");

        red.meshOverrides = {{.positions = makeQuadPositions(-2, -2), .colors = makeColors(Vector3f(0, 1, 0))}};
        blue.meshOverrides[0].positions = makeValues(std::vector(3, Vector3f(0, 0, 0)));
        image = draw({red, blue});
        QCOMPARE(getLitChannels(image, 30, 30), "");
        QCOMPARE(getLitChannels(image, 30, 210), "g");
        QCOMPARE(getLitChannels(image, 120, 120), "b");
    }

    void skinsOverriddenVerticesAndJoints() {
        Model model = createQuadModel();
        model.skeleton.bones = {{.name = "root"}};
        model.skeleton.bindPose = model.skeleton.nodePose = Pose(1);
        model.meshes[0].skin = {{{0}}, 1, {0, 0, 0, 0}, {1, 1, 1, 1}};
        ModelInstance instance = createInstance(model);
        instance.modelFromBone = {Affine3f(Eigen::Translation3f(1, 0, 0))};
        instance.meshOverrides = {
            {.positions = makeQuadPositions(0, 0), .boneFromMesh = {Affine3f(Eigen::Translation3f(0, 1, 0))}}};
        const QImage image = draw({instance});
        QCOMPARE(getLitChannels(image, 210, 30), "rgb");
        QCOMPARE(getLitChannels(image, 210, 90), "");
        QCOMPARE(getLitChannels(image, 150, 30), "");
    }

    void matchesSoftwareRendererOnPosedSample() {
        ModelInstance instance = createInstance(builtin::buildSampleModel());
        const Skeleton& skeleton = instance.model->skeleton;
        const Pose pose = animation::samplePose(skeleton, instance.model->clips.at(1), 0.1F);
        instance.modelFromBone = toModelSpace(skeleton, pose);
        m_camera = {.distance = 4, .yaw = 0.8F, .pitch = 0.2F};
        const QImage image = draw({instance});
        const int coveredPixelCount = countDifferingPixels(image, draw({}));
        QCOMPARE_GT(coveredPixelCount, 4000);
        QCOMPARE_LT(countDifferingPixels(image, renderInSoftware({instance})), coveredPixelCount / 50);
        QCOMPARE_GT(countDifferingPixels(image, draw({{.model = instance.model}})), coveredPixelCount / 4);

        m_options.multisampling = Multisampling::On;
        QCOMPARE_LT(countDifferingPixels(image, draw({instance})), coveredPixelCount / 4);
    }

    void matchesCpuSkinningAtMaxBoneCount() {
        constexpr int influences = 13;
        std::mt19937 random(7);
        const auto getRandom = [&] { return std::uniform_real_distribution(-1.0F, 1.0F)(random); };
        Model model = createQuadModel();
        Mesh& mesh = model.meshes[0];
        std::vector<Affine3f> modelFromBone;
        for (BoneIndex bone = 0; bone < static_cast<int>(limits::bones.maximum); ++bone) {
            model.skeleton.add({"bone"}, {});
            mesh.skin.joints.push_back({bone, Affine3f(Eigen::Translation3f(getRandom(), 0, 0))});
            modelFromBone.emplace_back(Eigen::Translation3f(2 * getRandom(), 2 * getRandom(), getRandom()) *
                                       Eigen::AngleAxisf(getRandom(), Vector3f::UnitZ()));
        }
        mesh.skin.influencesPerVertex = influences;
        for (int influence = 0; influence < 4 * influences; ++influence) {
            mesh.skin.jointIndices.push_back(limits::bones.maximum - 1 - 313 * influence);
            mesh.skin.weights.push_back(1.0F / influences);
        }
        mesh.morphs = {{"stretch", {{-1, 0, 0}, {0, 0, 0}, {0, 1, 0}, {0, 0, 0}}}};
        ModelInstance skinned = createInstance(model);
        skinned.modelFromBone = modelFromBone;

        for (const float weight : {0.0F, 0.7F}) {
            skinned.morphWeights = {{weight}};
            Model baked = createQuadModel();
            baked.meshes[0].positions = computePosedPositions(mesh, modelFromBone, skinned.morphWeights[0]);
            const QImage image = draw({skinned});
            QCOMPARE_GT(countDifferingPixels(image, draw({createInstance(createQuadModel())})), 1000);
            QCOMPARE_LT(countDifferingPixels(image, draw({createInstance(baked)})), 10);
        }
    }

    void appliesTextureOrientationAndAlphaMode() {
        for (const AlphaMode mode : {AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend}) {
            Model model = createQuadModel({.texture = 0, .alphaMode = mode});
            model.textures = {createQuadrantTexture()};
            const QImage image = draw({createInstance(model)});
            QCOMPARE(getLitChannels(image, 90, 90), "r");
            QCOMPARE(getLitChannels(image, 150, 90), "g");
            QCOMPARE(getLitChannels(image, 90, 150), "b");
            QCOMPARE(getLitChannels(image, 150, 150), mode == AlphaMode::Opaque ? "rgb" : "");
        }
    }

    void drawsGrayForInvalidOrDisabledTexture() {
        Model model = createQuadModel({.texture = 0});
        model.textures = {{"malformed", "not an image"}};
        QCOMPARE(getLitChannels(draw({createInstance(model)}), 90, 90), "rgb");
        model.textures = {createQuadrantTexture()};
        m_options.showsTextures = false;
        QCOMPARE(getLitChannels(draw({createInstance(model)}), 90, 90), "rgb");
    }

    void occludesOnlyBehindOpaqueSurfaces() {
        ModelInstance behind = createInstance(createQuadModel({.baseColor = {0, 0, 1, 1}}));
        behind.worldFromModel.translate(Vector3f(0, 0, -1));
        ModelInstance solid = createInstance(createQuadModel({.baseColor = {1, 0, 0, 0.5F}}));
        auto blended = createInstance(createQuadModel({.baseColor = {1, 0, 0, 0.5F}, .alphaMode = AlphaMode::Blend}));
        QCOMPARE(getLitChannels(draw({solid, behind}), 100, 110), "r");
        QCOMPARE(getLitChannels(draw({blended, behind}), 100, 110), "rb");
        solid.style = InstanceStyle::Ghost;
        solid.ghostColor = Qt::green;
        QCOMPARE(getLitChannels(draw({solid, behind}), 100, 110), "gb");
    }

    void cullsBackFacesAndKeepsMirroredFaces() {
        ModelInstance instance = createInstance(createQuadModel());
        instance.worldFromModel.scale(Vector3f(-1, 1, 1));
        QCOMPARE(getLitChannels(draw({instance}), 100, 110), "rgb");
        m_camera.yaw = 3;
        QCOMPARE(getLitChannels(draw({instance}), 100, 110), "");
        QCOMPARE(getLitChannels(draw({createInstance(createQuadModel({.isDoubleSided = true}))}), 100, 110), "rgb");
    }

    void clipsTriangleAtNearPlane() {
        ModelInstance ground = createInstance(createQuadModel());
        ground.worldFromModel = Eigen::Translation3f(0, -1, 0) * Eigen::AngleAxisf(-1.5708F, Vector3f::UnitX());
        ground.worldFromModel.scale(50);
        const QImage image = draw({ground});
        QCOMPARE(getLitChannels(image, 120, 230), "rgb");
        QCOMPARE(getLitChannels(image, 120, 100), "");
    }

    void drawsSelectedBoneWeights() {
        Model model = createQuadModel();
        model.skeleton.add({"low"}, {});
        model.skeleton.add({"high", 0}, {});
        model.meshes[0].skin = {{{0}, {1}}, 1, {0, 0, 1, 1}, {1, 1, 1, 1}};
        ModelInstance instance = createInstance(model);
        m_options.showsWeights = true;
        for (const BoneIndex bone : {0, 1}) {
            instance.selectedBone = bone;
            const QImage image = draw({instance});
            const QColor high = image.pixelColor(120, 62);
            const QColor low = image.pixelColor(120, 177);
            QCOMPARE(high.red() > high.blue(), bone == 1);
            QCOMPARE(low.red() > low.blue(), bone == 0);
        }
    }

    void omitsHiddenMeshByDefault() {
        Model model = createQuadModel();
        model.meshes[0].isHidden = true;
        ModelInstance instance = createInstance(model);
        QCOMPARE(getLitChannels(draw({instance}), 100, 110), "");
        instance.visibleMeshes = {true};
        QCOMPARE(getLitChannels(draw({instance}), 100, 110), "rgb");
    }

    void appliesVisibilityOptions() {
        ModelInstance instance = createInstance(createQuadModel());
        const QImage empty = draw({});
        m_options.showsMesh = false;
        QCOMPARE(countDifferingPixels(draw({instance}), empty), 0);
        m_options.showsWireframe = true;
        const int wirePixelCount = countDifferingPixels(draw({instance}), empty);
        QVERIFY(wirePixelCount > 400 && wirePixelCount < 1000);
        instance.visibleMeshes = {false};
        QCOMPARE(countDifferingPixels(draw({instance}), empty), 0);
        m_options.showsFloor = true;
        m_camera.pitch = 0.5F;
        QCOMPARE_GT(countDifferingPixels(draw({}), empty), 1000);
    }
};

RT_TEST_CLASS(RendererTest);

}  // namespace rigtailor::test

#include "RendererTest.moc"
