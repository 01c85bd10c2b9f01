#include "core/base/Text.h"
#include "tests/core/port_materials/MaterialFixture.h"

#include <rapidcheck.h>

namespace rigtailor::test {

class MaterialLimitTest : public QObject {
    Q_OBJECT

    static Rgba getMaterialColor(size_t index) { return {static_cast<std::uint8_t>(4 * index), 255, 0, 255}; }

    static void addTexturedMaterials(MaterialFixture& port, size_t count) {
        for (size_t index = 0; index < count; ++index) {
            port.model.materials.push_back(
                {.name = std::format("m{}", index), .texture = port.addTexture(getMaterialColor(index))});
        }
    }

    /// Returns whether the center of `triangle` samples `expected` from the texture `parameter`.
    static bool samplesColor(const MaterialFixture& port, size_t triangle, Rgba expected,
                             const std::string& parameter = "$basetexture") {
        const studio::StudioMesh& mesh = port.meshes.front();
        const image::Image image =
            port.readTexture(port.result.materials.at(mesh.parts[triangle].material).name, parameter);
        const Vector2f uv = (mesh.uvs[3 * triangle] + mesh.uvs[3 * triangle + 1] + mesh.uvs[3 * triangle + 2]) / 3;
        const auto getTexel = [](float coordinate, int size) {
            return static_cast<size_t>(coordinate * static_cast<float>(size) + 1000.0F * static_cast<float>(size)) %
                   size;
        };
        return hasColor(image, expected,
                        getTexel(1 - uv.y(), image.height) * image.width + getTexel(uv.x(), image.width), 3);
    }

private slots:
    void keepsEveryColorWithinLimit() {
        QVERIFY(rc::check([] {
            MaterialFixture port;
            addTexturedMaterials(port, *rc::gen::resize(100, rc::gen::inRange(30, 60)));
            for (Material& material : port.model.materials) {
                material.isDoubleSided = *rc::gen::arbitrary<bool>();
                material.roughness = *rc::gen::element(0.3F, 0.5F, 1.0F);
            }
            port.uvScale = *rc::gen::element(1.0F, -1.0F, 4.0F);
            port.request.encoding = source::TextureEncoding::Preview;
            unwrap(port.convert());
            RC_ASSERT(port.result.materials.size() == std::min(port.model.materials.size(), source::maxPortMaterials));
            const size_t triangle = *rc::gen::resize(100, rc::gen::inRange(0UZ, port.model.materials.size()));
            const int index = port.meshes[0].parts[triangle].material;
            RC_ASSERT(samplesColor(port, triangle, getMaterialColor(triangle)));
            RC_ASSERT(port.result.indicesByInputMaterial.at(static_cast<int>(triangle)) == index);
            RC_ASSERT(port.result.materials[index].isDoubleSided == port.model.materials[triangle].isDoubleSided);
        }));
    }

    void keepsOrientationAndEmissionInAtlas() {
        MaterialFixture port;
        addTexturedMaterials(port, 34);
        image::Image split = createSolidImage({0, 0, 255, 255}, 64);
        std::fill_n(split.rgba.begin(), split.rgba.size() / 2, 255);
        port.model.textures[1].bytes = image::encodePng(split);
        for (size_t index = 0; index < 34; ++index) {
            port.model.materials[index].emissiveColor = {index == 1 ? 1.0F : 0.0F, 1, 0};
            port.request.unmergedMaterials.push_back(index < 3 ? 33 : static_cast<int>(index));
        }
        unwrap(port.convert());
        RT_COMPARE_TEXT(port.result.materials.at(port.meshes[0].parts[1].material).name, "atlas");
        QVERIFY(samplesColor(port, 1, {0, 0, 255, 255}));
        QVERIFY(samplesColor(port, 1, {255, 255, 0, 255}, "$detail") &&
                samplesColor(port, 2, {0, 255, 0, 255}, "$detail"));
    }

    void averagesSmallestTiledTextures() {
        MaterialFixture port;
        addTexturedMaterials(port, 33);
        port.uvScale = 4;
        unwrap(port.convert());
        QVERIFY(contains(port.report.dropped.at(0), "2 materials") && contains(port.report.dropped[0], "m0") &&
                contains(port.report.dropped[0], "m1"));
        QCOMPARE(port.meshes[0].uvs[7], Vector2f(4, 0));
    }

    void dropsLastSkinsOverLimit() {
        MaterialFixture port;
        addTexturedMaterials(port, 16);
        for (const std::string name : {"first", "second"}) {
            port.settings.skins.push_back({name});
            for (const Material& material : port.model.materials) {
                port.settings.skins.back().baseTextures[material.name] = port.writeImage(name + ".png", {9, 9, 9, 255});
            }
        }
        unwrap(port.convert());
        QVERIFY(port.result.skinFamilies.size() == 2 && port.result.materials.size() == 32);
        QVERIFY(contains(port.report.dropped.at(0), "second"));
    }
};

RT_TEST_CLASS(MaterialLimitTest);

}  // namespace rigtailor::test

#include "MaterialLimitTest.moc"
