#include "core/base/Text.h"
#include "core/formats/image/VtfWriter.h"
#include "tests/core/port_materials/MaterialFixture.h"

namespace rigtailor::test {

class MaterialConversionTest : public QObject {
    Q_OBJECT

private slots:
    void invertsGreenOfNormalMap() {
        MaterialFixture port;
        port.model.materials = {{.name = "skin", .normalTexture = {port.addTexture({160, 200, 230, 255})}}};
        unwrap(port.convert());
        QVERIFY(hasColor(port.readTexture("skin", "$bumpmap"), {160, 55, 230, 255}));
        QVERIFY(!port.readVmt("skin").isEnabled("$phong"));
        port.model.materials[0].normalScale = 0.5F;
        unwrap(port.convert());
        QVERIFY(hasColor(port.readTexture("skin", "$bumpmap"), {144, 91, 230, 255}));
    }

    void derivesPhongFromRoughnessAndMetallic() {
        MaterialFixture port;
        port.model.materials = {
            {.name = "glossy", .roughness = 0.3F},
            {.name = "satin", .roughness = 0.6F},
            {.name = "matte", .roughness = 0.9F},
            {.name = "metal", .metallic = 1, .roughness = 0.6F},
            {.name = "mapped", .metallic = 1, .metallicRoughnessTexture = {port.addTexture({0, 77, 0, 255})}}};
        unwrap(port.convert());
        const auto getNumber = [&](const char* material, const char* name) {
            return port.readVmt(material).getNumber(name, 0);
        };
        QCOMPARE_GT(getNumber("glossy", "$phongexponent"), getNumber("satin", "$phongexponent"));
        QCOMPARE_GT(getNumber("metal", "$phongboost"), getNumber("satin", "$phongboost"));
        QVERIFY(getNumber("matte", "$phong") == 0 && getNumber("metal", "$phongalbedotint") == 1);
        QCOMPARE(port.readTexture("metal", "$phongexponenttexture").rgba[1], 255);
        QVERIFY(hasColor(port.readTexture("glossy", "$bumpmap"), {128, 128, 255, 255}));
        RT_COMPARE_NEAR(1 + 149.0 * port.readTexture("mapped", "$phongexponenttexture").rgba[0] / 255,
                        getNumber("glossy", "$phongexponent"), 3);
        RT_COMPARE_NEAR(getNumber("mapped", "$phongboost") * port.readTexture("mapped", "$bumpmap").rgba[3] / 255,
                        getNumber("glossy", "$phongboost"), 0.1);
    }

    void convertsEmissionUnlessBlack() {
        MaterialFixture port;
        port.model.materials = {
            {.name = "lamp",
             .emissiveColor = {1, 0.2158F, 0},
             .emissiveTexture = {port.addTexture({255, 255, 255, 0})}},
            {.name = "dark", .emissiveColor = {1, 1, 1}, .emissiveTexture = {port.addTexture({0, 0, 0, 255})}}};
        unwrap(port.convert());
        QVERIFY(hasColor(port.readTexture("lamp", "$detail"), {255, 128, 0, 255}));
        QCOMPARE(port.readVmt("lamp").getNumber("$detailblendmode", 0), 5.0);
        QVERIFY(!contains(port.getFileBytes("models/hero/dark.vmt"), "$detail"));
    }

    void convertsToonShadingToSharedLightWarp() {
        MaterialFixture port;
        const ToonShading toon{.shadeColor = {0.5F, 0.25F, 1}, .outlineWidth = 0.01F};
        port.model.textures = {{"ramp", image::encodePng({1, 2, {255, 255, 255, 255, 188, 0, 0, 255}})}};
        port.model.materials = {{.name = "face", .toon = toon},
                                {.name = "hair", .toon = toon},
                                {.name = "mmd", .toon = ToonShading{.rampTexture = {0}}}};
        unwrap(port.convert());
        const image::Image warp = port.readTexture("face", "$lightwarptexture");
        QVERIFY(hasColor(warp, {64, 32, 128, 255}) && hasColor(warp, {128, 128, 128, 255}, warp.width - 1));
        RT_COMPARE_TEXT(port.readVmt("hair").getString("$lightwarptexture"), "models/hero/face_lightwarp");
        QVERIFY(hasColor(port.readTexture("mmd", "$lightwarptexture"), {64, 0, 0, 255}));
        QVERIFY(contains(joinText(port.report.dropped, "\n"), "Outlines, of 2 materials: face"));
    }

    void reportsNormalMapOnOtherUvSet() {
        MaterialFixture port;
        port.model.materials = {{.name = "coat", .normalTexture = {port.addTexture({0, 0, 255, 255}), {.uvSet = 1}}}};
        unwrap(port.convert());
        QVERIFY(port.readVmt("coat").getString("$bumpmap").empty());
        QVERIFY(contains(port.report.dropped.at(0), "coat"));
    }

    void appliesSettings() {
        MaterialFixture port;
        port.model.materials = {{.name = "Shirt", .baseColor = {1, 0, 0, 1}}};
        port.settings.materials["Shirt"] = {.baseTexture = port.writeImage("blue.png", {0, 0, 255, 100}),
                                            .isToon = true,
                                            .isDoubleSided = true,
                                            .alphaMode = "blend",
                                            .usesPlayerColor = true};
        port.settings.materials["Trousers"] = {};
        unwrap(port.convert());
        const vmt::Vmt vmt = port.readVmt("shirt");
        QVERIFY(hasColor(port.readTexture("shirt"), {0, 0, 255, 100}));
        QVERIFY(vmt.isEnabled("$nocull") && vmt.isEnabled("$translucent") && port.result.hasTranslucentMaterial());
        QVERIFY(contains(vmt.proxies, "PlayerColor") && !vmt.getString("$lightwarptexture").empty());
        QVERIFY(contains(findByCode(port.diagnostics, "port.unknown-material")->message, "Trousers"));
        port.settings.materials["Shirt"].normalTexture = port.directory.writeFile("notes.txt", "Not an image.");
        RT_COMPARE_TEXT(getErrorCode(port.convert()), "port.texture-setting");
    }

    void listsInputSkinsBeforeAddedSkins() {
        MaterialFixture port;
        port.model.materials = {{"body", {1, 0, 0, 1}}, {"hat"}, {"boots"}, {"body_blue", {0, 0, 1, 1}}};
        port.usedMaterialCount = 3;
        port.request.inputSkins = {{{0, 3}}};
        port.settings.skins = {{"gold", {{"hat", port.writeImage("gold.png", {255, 200, 0, 255})}}}};
        unwrap(port.convert());
        const std::vector<std::vector<std::string>> expected{
            {"body", "hat"}, {"body_blue", "hat"}, {"body", "hat_gold"}};
        QCOMPARE_EQ(port.result.skinFamilies, expected);
        QVERIFY(hasColor(port.readTexture("body_blue"), {0, 0, 255, 255}) &&
                hasColor(port.readTexture("hat_gold"), {255, 200, 0, 255}));
    }

    void carriesOverSourceMaterials() {
        MaterialFixture port;
        const std::string iris = image::encodeVtf(createSolidImage({0, 200, 0, 255}));
        port.directory.writeFile("in/materials/old/iris.vtf", iris);
        port.directory.writeFile("in/materials/old/eye.vmt",
                                 "EyeRefract { $iris old/iris\n$color [1 0.5 0]\n$envmap engine/cube\n"
                                 "Proxies { Sine { resultVar $dilation } } }");
        port.model = port.loadMaterials({"eye"}, "in", "old");
        port.settings.materials["eye"].isDoubleSided = true;
        unwrap(port.convert());
        const vmt::Vmt vmt = port.readVmt("eye");
        RT_COMPARE_TEXT(vmt.shader, "eyerefract");
        RT_COMPARE_TEXT(vmt.getString("$color"), "[1 0.5 0]");
        QVERIFY(port.readVtf("eye", "$iris") == iris && vmt.isEnabled("$nocull") && contains(vmt.proxies, "$dilation"));
        QVERIFY(contains(findByCode(port.diagnostics, "port.texture")->message, "engine/cube"));
    }

    void readsConvertedMaterialsBack() {
        MaterialFixture port;
        port.model.materials = {{.name = "armor",
                                 .normalTexture = {port.addTexture({160, 200, 230, 255})},
                                 .emissiveColor = {0, 1, 0},
                                 .roughness = 0.4F},
                                {.name = "face", .toon = ToonShading{.shadeColor = {0.2158F, 1, 0}}}};
        unwrap(port.convert());
        unwrap(commitFiles(port.result.files));
        const Model loaded = port.loadMaterials({"armor", "face"}, "out", "models/hero");
        const auto decode = [&](const TextureSlot& slot) {
            return unwrap(image::decodeImage(loaded.textures.at(slot.texture).bytes));
        };
        const Material& armor = loaded.materials[0];
        QVERIFY(hasColor(decode(armor.normalTexture), {160, 200, 230, 255}));
        QVERIFY(hasColor(decode(armor.emissiveTexture), {0, 255, 0, 255}) &&
                !armor.emissiveTexture.mapping.hasTransform());
        RT_COMPARE_NEAR(armor.roughness, 0.4, 0.01);
        const image::Image ramp = decode(loaded.materials[1].toon.value().rampTexture);
        QVERIFY(hasColor(ramp, {255, 255, 255, 255}) && hasColor(ramp, {128, 255, 0, 255}, ramp.height - 1));
    }

    void readsSelfIllumination() {
        MaterialFixture port;
        port.directory.writeFile("in/materials/old/lamp.vtf", image::encodeVtf(createSolidImage({255, 0, 0, 128})));
        port.directory.writeFile("in/materials/old/lamp.vmt",
                                 "VertexLitGeneric { $basetexture old/lamp $selfillum 1 }");
        const Model loaded = port.loadMaterials({"lamp"}, "in", "old");
        QCOMPARE(loaded.materials[0].emissiveColor, Vector3f(1, 1, 1));
        QVERIFY(
            hasColor(unwrap(image::decodeImage(loaded.textures.at(loaded.materials[0].emissiveTexture.texture).bytes)),
                     {128, 0, 0, 255}));
    }
};

RT_TEST_CLASS(MaterialConversionTest);

}  // namespace rigtailor::test

#include "MaterialConversionTest.moc"
