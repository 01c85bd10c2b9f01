#include "core/formats/image/VtfPixels.h"
#include "core/formats/image/VtfWriter.h"
#include "core/source/port/materials/PortIcons.h"
#include "tests/core/port_materials/MaterialFixture.h"

#include <rapidcheck.h>

#include <random>

namespace rigtailor::test {

class TextureEncodingTest : public QObject {
    Q_OBJECT

private slots:
    void encodesOnlyChangedTextures() {
        MaterialFixture port;
        port.model.materials = {
            {.name = "a", .texture = port.addTexture({255, 0, 0, 9}), .alphaMode = AlphaMode::Blend},
            {.name = "b", .texture = port.addTexture({0, 255, 0, 255})}};
        unwrap(port.convert());
        QCOMPARE_EQ(port.progressSteps, (std::vector<std::string>{"Texture 1 of 2", "Texture 2 of 2"}));
        unwrap(commitFiles(port.result.files));
        const std::string original = port.readVtf("a", "$basetexture");
        for (const auto encoding : {source::TextureEncoding::Skipped, source::TextureEncoding::Final}) {
            port.request.encoding = encoding;
            unwrap(port.convert());
            QVERIFY(port.progressSteps.empty());
            QCOMPARE(std::ranges::count(unwrap(previewFiles(port.result.files)), FileChange::Unchanged,
                                        &WrittenFile::change),
                     5);
        }
        port.model.materials[1].baseColor.y() = 0.2158F;
        unwrap(port.convert());
        QVERIFY(port.progressSteps.size() == 1 && hasColor(port.readTexture("b"), {0, 128, 0, 255}));
        // An edited file is not reused, although its header is intact.
        port.directory.writeFile("out/materials/models/hero/a.vtf", original.substr(0, original.size() - 1) + "x");
        unwrap(port.convert());
        QVERIFY(port.readVtf("a", "$basetexture") == original);
    }

    void reportsMalformedTextureInEveryPort() {
        MaterialFixture port;
        port.model.textures = {{"cut.png", "RIFF"}};
        port.model.materials = {{.name = "a", .texture = 0}};
        for (const auto encoding :
             {source::TextureEncoding::Final, source::TextureEncoding::Final, source::TextureEncoding::Skipped}) {
            port.request.encoding = encoding;
            unwrap(port.convert());
            unwrap(commitFiles(port.result.files));
            QVERIFY(findByCode(port.diagnostics, "port.texture"));
        }
    }

    void limitsTextureSize() {
        MaterialFixture port;
        port.model.materials = {{.name = "a", .texture = port.addTexture({10, 200, 90, 255}, 300)}};
        unwrap(port.convert());
        QCOMPARE(port.readTexture("a").width, 512);
        port.settings.maxTextureSize = 100;
        unwrap(port.convert());
        QVERIFY(port.readTexture("a").width == 64 && hasColor(port.readTexture("a"), {10, 200, 90, 255}, 64 * 64 - 1));
    }

    void resizesWithoutSeamsBetweenTasks() {
        image::Image gradient{1, 200};
        for (std::uint8_t row = 0; row < 200; ++row) {
            gradient.rgba.insert(gradient.rgba.end(), 4, row);
        }
        const image::Image resized = image::resizeImage(gradient, 3, 600, image::ImageContent::Data);
        for (size_t row = 0; row < 600; ++row) {
            RT_COMPARE_NEAR(resized.rgba[12 * row], (static_cast<double>(row) + 0.5) / 3 - 0.5, 1);
        }
    }

    void excludesTransparentColorsFromMipLevels() {
        const image::Image image{2, 1, {255, 0, 0, 255, 0, 255, 0, 0}};
        QVERIFY(hasColor(image::resizeImage(image, 1, 1), {255, 0, 0, 128}, 0, 0));
        QVERIFY(hasColor(image::resizeImage(image, 1, 1, image::ImageContent::Data), {128, 128, 0, 128}, 0, 1));
    }

    void invertsGreenOfAnyBlock() {
        QVERIFY(rc::check([](std::uint32_t seed) {
            const int format = *rc::gen::element(0, 3, 12, 13, 14, 15, 17);
            std::string bytes(image::computeVtfImageBytes(format, 8, 8), '\0');
            std::ranges::generate(bytes, std::mt19937(seed));
            const image::Image before = image::unpackVtfPixels(format, 8, 8, bytes);
            image::invertVtfPixelsGreen(format, bytes);
            const image::Image after = image::unpackVtfPixels(format, 8, 8, bytes);
            for (size_t pixel = 0; pixel < 64; ++pixel) {
                const std::uint8_t* source = &before.rgba[4 * pixel];
                // DXT1's transparent texel is always black.
                const auto green = static_cast<std::uint8_t>(format == 13 && source[3] == 0 ? 0 : 255 - source[1]);
                RC_ASSERT(hasColor(after, {source[0], green, source[2], source[3]}, pixel, 1));
            }
        }));
    }

    void rendersIconsFromTheFront() {
        MaterialFixture port;
        port.model.materials = {{"front", {1, 0, 0, 1}}, {"back", {0, 1, 0, 1}}};
        unwrap(port.convert());
        const studio::StudioMesh mesh{
            .positions = {{-20, -1, 0}, {20, -1, 0}, {0, -1, 72}, {-20, 1, 0}, {20, 1, 0}, {0, 1, 72}},
            .normals = std::vector(6, Vector3f(0, -1, 0)),
            .uvs = std::vector(6, Vector2f(0, 0)),
            .indices = {0, 1, 2, 3, 4, 5},
            .parts = {{0, 3, 0}, {3, 3, 1}}};
        const source::PortIcons icons = source::renderPortIcons(std::array{&mesh}, port.result, {0, 0, 60});
        const image::Image icon = unwrap(image::decodeImage(icons.spawnIconVtf));
        const image::Image thumbnail = unwrap(image::decodeImage(icons.thumbnailJpeg));
        QVERIFY(icon.width == 256 && thumbnail.width == 512 && thumbnail.height == 512);
        for (const image::Image* image : {&icon, &thumbnail}) {
            QVERIFY(hasColor(*image, {235, 0, 0, 255}, image->width * image->height * 3 / 4 + image->width / 2, 20));
            QVERIFY(hasColor(*image, {150, 158, 170, 255}));
        }
        RT_COMPARE_TEXT(source::planSpawnIconFiles(icons, "out", "npc").at(1).path.generic_string(),
                        "out/materials/vgui/entities/npc.vtf");
    }
};

RT_TEST_CLASS(TextureEncodingTest);

}  // namespace rigtailor::test

#include "TextureEncodingTest.moc"
