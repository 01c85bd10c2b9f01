#include "tests/ui/render/RendererFixture.h"

#include <QThreadPool>

namespace rigtailor::test {
namespace {

Texture createSolidTexture(const std::array<std::uint8_t, 4>& color) {
    image::Image image{1, 1};
    image.rgba.append_range(color);
    return {"solid", image::encodePng(image)};
}

/// Returns a gray quad whose normal map tilts the normal 45 degrees, to the image's right or, if `isUp`, to its top.
Model createNormalMappedModel(bool isUp) {
    Model model = createQuadModel({.isDoubleSided = true, .normalTexture = {0}});
    model.textures = {isUp ? createSolidTexture({128, 218, 218, 255}) : createSolidTexture({218, 128, 218, 255})};
    return model;
}

}  // namespace

class MaterialRenderingTest : public RendererFixture {
    Q_OBJECT

    /// Returns the difference in gray level between `instance` and a default quad with the normal `expectedNormal`.
    int computeShadingError(const ModelInstance& instance, const Vector3f& expectedNormal) {
        Model reference = createQuadModel();
        reference.meshes[0].normals.assign(4, expectedNormal.normalized());
        const int expected = qGray(draw({createInstance(reference)}).pixel(100, 110));
        return std::abs(qGray(draw({instance}).pixel(100, 110)) - expected);
    }

private slots:
    void appliesUvSetTransformAndWrapMode() {
        const auto drawMapping = [&](const TextureMapping& mapping) {
            Model model = createQuadModel({.texture = 0, .textureMapping = mapping});
            model.textures = {createQuadrantTexture()};
            model.meshes[0].attributes = {{"TEXCOORD_1", 2, {1, 1, 0, 1, 0, 0, 1, 0}}};
            const QImage image = draw({createInstance(model)});
            return getLitChannels(image, 90, 90) + ' ' + getLitChannels(image, 150, 90);
        };
        QCOMPARE(drawMapping({.uvSet = 1}), "g r");
        QCOMPARE(drawMapping({.offset = {1, 0}}), "r g");
        QCOMPARE(drawMapping({.offset = {1, 0}, .wrapU = TextureWrap::Clamp}), "g g");
        QCOMPARE(drawMapping({.offset = {1, 0}, .wrapU = TextureWrap::Mirror}), "g r");
        QCOMPARE(drawMapping({.scale = {0.5F, 1}}), "r r");
        QCOMPARE(drawMapping({.rotation = 1.5708F}), "b r");
        QCOMPARE(drawMapping({.uvSet = 2}), "rgb rgb");
    }

    void appliesNormalMapWithDerivedTangents() {
        Model model = createNormalMappedModel(false);
        QCOMPARE_LE(computeShadingError(createInstance(model), {1, 0, 1}), 3);
        for (Vector2f& uv : model.meshes[0].uvs) {
            uv.x() = 1 - uv.x();
        }
        QCOMPARE_LE(computeShadingError(createInstance(model), {-1, 0, 1}), 3);
        model.textures = createNormalMappedModel(true).textures;
        QCOMPARE_LE(computeShadingError(createInstance(model), {0, 1, 1}), 3);
        model.materials[0].normalScale = 0;
        QCOMPARE_LE(computeShadingError(createInstance(model), {0, 0, 1}), 3);
    }

    void skinsAndMirrorsMeshTangents() {
        Model model = createNormalMappedModel(true);
        model.skeleton.add({"root"}, {});
        model.meshes[0].skin = {{{0}}, 1, {0, 0, 0, 0}, {1, 1, 1, 1}};
        model.meshes[0].tangents.assign(4, Vector4f(1, 0, 0, -1));
        ModelInstance instance = createInstance(model);
        QCOMPARE_LE(computeShadingError(instance, {0, -1, 1}), 3);
        instance.modelFromBone = {Affine3f(Eigen::AngleAxisf(-1.5708F, Vector3f::UnitZ()))};
        QCOMPARE_LE(computeShadingError(instance, {-1, 0, 1}), 3);
        instance.modelFromBone = {Affine3f(Eigen::Scaling(-1.0F, 1.0F, 1.0F))};
        QCOMPARE_LE(computeShadingError(instance, {0, -1, 1}), 3);
    }

    void shadesFlatMeshWithFaceNormals() {
        Model model = createQuadModel();
        model.meshes[0].normals.assign(4, Vector3f::UnitX());
        QCOMPARE_GT(computeShadingError(createInstance(model), {0, 0, 1}), 10);
        model.meshes[0].hasFlatNormals = true;
        ModelInstance instance = createInstance(model);
        QCOMPARE_LE(computeShadingError(instance, {0, 0, 1}), 3);
        instance.worldFromModel.scale(Vector3f(-1, 1, 1));
        QCOMPARE_LE(computeShadingError(instance, {0, 0, 1}), 3);
    }

    void addsEmission() {
        Model model = createQuadModel({.baseColor = {0, 0, 0, 1}, .emissiveColor = {1, 1, 0}});
        QCOMPARE(getLitChannels(draw({createInstance(model)}), 90, 90), "rg");
        model.materials[0].emissiveTexture.texture = 0;
        model.textures = {createQuadrantTexture()};
        const QImage image = draw({createInstance(model)});
        QCOMPARE(getLitChannels(image, 90, 90), "r");
        QCOMPARE(getLitChannels(image, 90, 150), "");
        model.textures = {{"malformed", "not an image"}};
        QCOMPARE(getLitChannels(draw({createInstance(model)}), 90, 90), "");
    }

    void drawsUnlitColorWithoutLighting() {
        const QImage image = draw({createInstance(createQuadModel({.baseColor = {1, 0, 0, 1}, .isUnlit = true}))});
        QCOMPARE(image.pixelColor(100, 110), QColor(Qt::red));
    }

    void appliesToonShadeShiftAndSharpness() {
        const auto drawToon = [&](const ToonShading& toon) {
            Model model = createQuadModel({.baseColor = {1, 0, 0, 1}, .isUnlit = true, .toon = toon});
            model.textures = {createQuadrantTexture()};
            return getLitChannels(draw({createInstance(model)}), 150, 90);
        };
        QCOMPARE(drawToon({.shadeColor = {0, 1, 1}}), "r");
        QCOMPARE(drawToon({.shadeColor = {0, 1, 1}, .shadingShift = -0.9F}), "gb");
        QCOMPARE(drawToon({.shadeColor = {0, 1, 1}, .shadingShift = -0.9F, .toony = 0}), "rgb");
        QCOMPARE(drawToon({.shadeColor = {0, 1, 1}, .shadeTexture = {0}, .shadingShift = -0.9F}), "g");
    }

    void samplesRampAndSphereByNormal() {
        const auto drawToon = [&](const ToonShading& toon, const Vector4f& color, const Vector3f& normal) {
            Model model = createQuadModel({.baseColor = color, .toon = toon});
            model.textures = {createQuadrantTexture()};
            model.meshes[0].normals.assign(4, normal.normalized());
            return draw({createInstance(model)});
        };
        const Vector4f white = Vector4f::Ones();
        QCOMPARE(drawToon({.rampTexture = {0}}, white, {0, 0, 1}).pixelColor(100, 110).blue(), 0);
        QCOMPARE(drawToon({.rampTexture = {0}}, white, {1, -1, 0.2F}).pixelColor(100, 110).blue(), 255);
        QCOMPARE(getLitChannels(drawToon({.sphereTexture = {0}}, {0, 0, 1, 1}, {-1, 1, 1}), 100, 110), "rb");
        const ToonShading multiplied{.sphereTexture = {0}, .sphereBlend = SphereBlend::Multiply};
        QCOMPARE(getLitChannels(drawToon(multiplied, white, {1, 1, 1}), 100, 110), "g");
    }

    void drawsOutlineAroundSilhouette() {
        const ToonShading toon{.outlineWidth = 0.4F, .outlineColor = {0, 1, 0}};
        Model model = createQuadModel({.baseColor = {1, 0, 0, 1}, .toon = toon});
        Mesh& mesh = model.meshes[0];
        for (size_t vertex = 0; vertex < 4; ++vertex) {
            const Vector3f backPosition = mesh.positions[vertex] - 0.1F * Vector3f::UnitZ();
            mesh.positions.push_back(backPosition);
            mesh.normals.push_back(backPosition.normalized());
        }
        mesh.uvs.clear();
        mesh.indices.append_range(std::array<std::uint32_t, 6>{4, 6, 5, 4, 7, 6});
        mesh.parts[0].indexCount = 12;
        const QImage image = draw({createInstance(model)});
        QCOMPARE(getLitChannels(image, 100, 110), "r");
        QCOMPARE(getLitChannels(image, 52, 110), "g");
        QCOMPARE(getLitChannels(image, 30, 110), "");
    }

    void completesFrameAfterBackgroundDecoding() {
        const ModelInstance instance = createInstance(createNormalMappedModel(false));
        const QImage expected = draw({instance});
        m_software = SoftwareRenderer(TextureDecoding::Background);
        if (m_gl) {
            m_gl = std::make_unique<GlRenderer>(TextureDecoding::Background);
        }
        draw({instance});
        QThreadPool::globalInstance()->waitForDone();
        QCOMPARE(draw({instance}), expected);
        QVERIFY(!(m_gl ? m_gl->hasPendingTextures() : m_software.hasPendingTextures()));
    }
};

RT_TEST_CLASS(MaterialRenderingTest);

}  // namespace rigtailor::test

#include "MaterialRenderingTest.moc"
