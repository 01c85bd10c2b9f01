#include "core/formats/fbx/FbxReader.h"
#include "core/formats/image/Image.h"
#include "tests/core/formats/exchange/FbxBuilder.h"
#include "tests/core/formats/exchange/ImportResult.h"
#include "tests/support/TemporaryDirectory.h"

#include <fstream>

namespace rigtailor::test {
namespace {

std::string formatPolygonLayer(const std::string& kind, const std::string& data) {
    return kind + ": 0 {\nMappingInformationType: \"ByPolygon\"\nReferenceInformationType: \"Direct\"\n" + data + "}\n";
}

FbxBuilder createTexturedSquare(const std::string& reference, const std::string& embedded = {}) {
    FbxBuilder file;
    const int body = file.addNode("Body", 0, "", "Mesh");
    file.addSquare(body);
    const std::string name = "RelativeFilename: \"" + reference + "\"\n";
    const int material = file.addObject("Material", "Skin", "", "", body);
    const int texture = file.addObject("Texture", "", "", name, material, "DiffuseColor");
    const std::string base64 = QByteArray::fromStdString(embedded).toBase64().toStdString();
    file.addObject("Video", "", "Clip", name + "Content: ,\n\"" + base64 + "\"\n", texture);
    return file;
}

}  // namespace

class FbxMeshTest : public QObject {
    Q_OBJECT
private slots:
    void readsWeightsShapesUvsAndColor() {
        const ImportResult file("a.fbx", createSkinnedFbx().toBinary());
        const Mesh& mesh = file->meshes.at(0);
        RT_COMPARE_TEXT(mesh.name, "Body");
        QCOMPARE(mesh.positions.size(), 4);
        QCOMPARE(mesh.skin.weights, (std::vector<float>{1, 0, 1, 0, 0.75F, 0.25F, 1, 0}));
        QCOMPARE(mesh.skin.joints[mesh.skin.jointIndices[4]].bone, 1);
        RT_COMPARE_TEXT(mesh.morphs.at(0).name, "Bulge");
        RT_COMPARE_POINT(mesh.morphs[0].positionDeltas[2], 0, 0, 0.5F);
        RT_COMPARE_POINT(mesh.normals[0], 0, 0, 1);
        QCOMPARE(mesh.uvs.at(2), Vector2f(0.5F, 0.75F));
        QCOMPARE(file->materials.at(0).baseColor, Vector4f(1, 0.5F, 0, 1));
    }

    void listsUnweightedVertices() {
        const ImportResult file("a.fbx", replaceFirst(createSkinnedFbx().toAscii(), "a: 3,1\n", "a: 3,0\n"));
        QCOMPARE(file->meshes.at(0).skin.unweightedVertices, std::vector<std::uint32_t>{3});
    }

    void splitsVerticesOnlyAtSeams() {
        FbxBuilder builder;
        const int body = builder.addNode("Body", 0, "", "Mesh");
        builder.addObject("Material", "First", "", "", body);
        builder.addObject("Material", "Second", "", "Properties70: {\n" + formatFbxProperty("Opacity", "0.5") + "}\n",
                          body);
        const int geometry = builder.addSquare(
            body, formatPolygonLayer("LayerElementMaterial", formatFbxArray("Materials", {1, 0})) +
                      formatPolygonLayer("LayerElementColor", formatFbxArray("Colors", {0.5, 0, 1, 1, 1, 1, 1, 1})));
        builder.addCluster(geometry, builder.addNode("Hip", 0), 0, {1}, {1});
        const ImportResult file("a.fbx", builder.toAscii());
        const Mesh& mesh = file->meshes.at(0);
        QCOMPARE(mesh.parts.size(), 2);
        QCOMPARE(mesh.positions.size(), 6);
        const Material& material = file->materials.at(mesh.parts[0].material);
        RT_COMPARE_TEXT(material.name, "Second");
        QCOMPARE(material.alphaMode, AlphaMode::Blend);
        RT_COMPARE_POINT(mesh.positions[mesh.indices[1]], 1, 0, 0);
        QCOMPARE(mesh.skin.unweightedVertices, (std::vector<std::uint32_t>{0, 1, 3, 4, 5}));
        RT_COMPARE_NEAR(mesh.attributes.at(0).values[4 * mesh.indices[1]], 0.214, 0.001);
    }

    void mergesSkinDeformers() {
        FbxBuilder file;
        const int first = file.addSquare(file.addNode("Body", 0, "", "Mesh"));
        file.addCluster(first, file.addNode("Hip", 0), 0, {0, 1}, {1, 1});
        // The second deformer is created for an unused geometry, and is then connected to the first.
        const int knee = file.addNode("Knee", 0);
        const int second = file.addSquare(0);
        file.addCluster(second, knee, 0, {2, 3}, {1, 1});
        file.connectObjects(second + 1, first);
        file.addCurve(knee, "Lcl Translation", "Z", {0, 1}, {0, 2});
        const ImportResult imported("a.fbx", file.toAscii());
        RT_COMPARE_POINT(imported.getVertex(1, 1), 1, 0, 0);
        RT_COMPARE_POINT(imported.getVertex(2, 1), 1, 1, 2);
    }

    void masksShapesAndStripsDeformerNames() {
        FbxBuilder builder;
        const int geometry = builder.addSquare(builder.addNode("Face", 0, "", "Mesh"));
        const int deformer = builder.addObject("Deformer", "blendShape1", "BlendShape", "", geometry);
        for (const char* name : {"blendShape1.jawOpen", "blink.L"}) {
            builder.addObject("Geometry", "", "Shape",
                              formatFbxArray("Indexes", {1, 2}) + formatFbxArray("Vertices", {0, 0, 2, 0, 0, 2}),
                              builder.addObject("Deformer", name, "BlendShapeChannel",
                                                formatFbxArray("FullWeights", {100, 25}), deformer));
        }
        const ImportResult file("a.fbx", builder.toAscii());
        const std::vector<Morph>& morphs = file->meshes.at(0).morphs;
        RT_COMPARE_TEXT(morphs.at(0).name, "jawOpen");
        RT_COMPARE_TEXT(morphs.at(1).name, "blink.L");
        RT_COMPARE_POINT(morphs[0].positionDeltas[1], 0, 0, 2);
        RT_COMPARE_POINT(morphs[0].positionDeltas[2], 0, 0, 0.5F);
    }

    void readsShapesNestedInGeometry() {
        FbxBuilder builder;
        const int geometry =
            builder.addSquare(builder.addNode("Face", 0, "", "Mesh"),
                              formatFbxProperties(formatFbxProperty("Smile", "25")) + "Shape: \"Smile\" {\n" +
                                  formatFbxArray("Indexes", {2}) + formatFbxArray("Vertices", {0, 0, 2}) + "}\n");
        builder.addCurve(geometry, "Smile", "Smile", {0, 1}, {0, 50});
        const ImportResult file("a.fbx", builder.toAscii());
        const Morph& morph = file->meshes.at(0).morphs.at(0);
        RT_COMPARE_TEXT(morph.name, "Smile");
        QCOMPARE(morph.defaultWeight, 0.25F);
        RT_COMPARE_POINT(morph.positionDeltas[2], 0, 0, 2);
        QCOMPARE(file->clips.at(0).morphs.at(0).weight.values.back(), 0.5F);
        QVERIFY(file->unreadFeatures.empty());
    }

    void reportsInstancedAndDualQuaternionSkins() {
        FbxBuilder builder;
        const int geometry = builder.addSquare(builder.addNode("Body", 0, "", "Mesh"));
        builder.addCluster(geometry, builder.addNode("Hip", 0), 0, {0, 1, 2, 3}, {1, 1, 1, 1});
        QVERIFY(ImportResult("a.fbx", builder.toAscii()).diagnostics.empty());
        builder.connectObjects(geometry, builder.addNode("Copy", 0, "", "Mesh"));
        const ImportResult file(
            "a.fbx", replaceFirst(builder.toAscii(), "\"Skin\" {", "\"Skin\" {\nSkinningType: \"DualQuaternion\""));
        QVERIFY(findByCode(file.diagnostics, "fbx.instanced-skin"));
        QVERIFY(findByCode(file.diagnostics, "fbx.dual-quaternion-skin"));
    }

    void readsLargeCompressedMesh() {
        constexpr int triangleCount = 30'000;
        std::vector<double> coordinates;
        std::vector<double> corners;
        for (int index = 0; index < triangleCount; ++index) {
            const double z = index;
            coordinates.insert(coordinates.end(), {0, 0, z, 1, 0, z, 0, 1, z});
            corners.insert(corners.end(), {3 * z, 3 * z + 1, -3 * z - 3});
        }
        FbxBuilder builder;
        builder.addObject("Geometry", "", "Mesh",
                          formatFbxArray("Vertices", coordinates) + formatFbxArray("PolygonVertexIndex", corners),
                          builder.addNode("Stack", 0, "", "Mesh"));
        const ImportResult file("a.fbx", convertFbxToBinary(builder.toAscii(), {.isCompressed = true}));
        const Mesh& mesh = file->meshes.at(0);
        QCOMPARE(mesh.indices.size(), 3 * triangleCount);
        RT_COMPARE_POINT(mesh.positions.at(mesh.indices.back()), 0, 1, triangleCount - 1);
    }

    void readsEveryLayer() {
        const auto formatLayer = [](const std::string& kind, const char* array, const std::vector<double>& values) {
            return formatPolygonLayer("LayerElement" + kind, formatFbxArray(array, values));
        };
        FbxBuilder builder;
        builder.addSquare(builder.addNode("Body", 0, "", "Mesh"),
                          formatLayer("UV", "UV", {0, 0, 0, 0}) + formatLayer("UV", "UV", {0.5, 0.25, 0.5, 0.25}) +
                              formatLayer("UV", "UV", {0, 0}) +
                              formatLayer("Color", "Colors", {0, 0, 0, 0, 0, 0, 0, 0}) +
                              formatLayer("Color", "Colors", {1, 0, 0, 1, 1, 0, 0, 1}) +
                              formatLayer("Tangent", "Tangents", {2, 0, 0, 2, 0, 0}) +
                              formatLayer("Binormal", "Binormals", {0, 1, 0, 0, -1, 0}));
        const ImportResult file("a.fbx", builder.toAscii());
        const Mesh& mesh = file->meshes.at(0);
        QCOMPARE(mesh.attributes.size(), 3);
        RT_COMPARE_TEXT(mesh.attributes[0].name + mesh.attributes[2].name, "TEXCOORD_1COLOR_1");
        QCOMPARE(mesh.attributes[0].values.at(1), 0.75F);
        QCOMPARE(mesh.attributes[2].values.at(0), 1.0F);
        QCOMPARE(mesh.tangents.at(mesh.indices[0]), Vector4f(1, 0, 0, 1));
        QCOMPARE(mesh.tangents.at(mesh.indices[3]), Vector4f(1, 0, 0, -1));
        QCOMPARE(file->unreadFeatures, (FeatureCounts{{"malformed vertex attribute", 1}}));
    }

    void convertsMaterialMaps() {
        FbxBuilder builder;
        const int body = builder.addNode("Body", 0, "", "Mesh");
        const std::string uvs = formatFbxArray("UV", {0, 0, 0, 0});
        builder.addSquare(body, formatPolygonLayer("LayerElementUV", uvs) +
                                    formatPolygonLayer("LayerElementUV", "Name: \"detail\"\n" + uvs));
        const int material = builder.addObject("Material", "Skin", "",
                                               formatFbxProperties(formatFbxProperty("EmissiveFactor", "2")), body);
        const std::string placement = formatFbxProperty("UVSet", "\"detail\"") + formatFbxProperty("Scaling", "2,3,1") +
                                      formatFbxProperty("Rotation", "0,0,90") +
                                      formatFbxProperty("Translation", "0.5,0,0") + formatFbxProperty("WrapModeU", "1");
        std::map<std::string, std::string> images;
        for (const std::string property :
             {"DiffuseColor", "TransparentColor", "NormalMap", "EmissiveColor", "SpecularColor"}) {
            const std::uint8_t red = property == "DiffuseColor" ? 10 : 100;
            images[property + ".png"] = image::encodePng({1, 1, {red, 100, 100, 255}});
            builder.addObject("Texture", "", "",
                              std::format("FileName: \"{}.png\"\n", property) +
                                  formatFbxProperties(property == "NormalMap" ? placement : ""),
                              material, property);
        }
        const ImportResult file("a.fbx", builder.toAscii(), images);
        const Material& result = file->materials.at(0);
        QCOMPARE(file->textures.size(), 3);
        QCOMPARE(unwrap(image::decodeImage(file->textures.at(result.texture).bytes)).rgba,
                 (std::vector<std::uint8_t>{10, 100, 100, 100}));
        QCOMPARE(result.alphaMode, AlphaMode::Blend);
        RT_COMPARE_TEXT(file->textures.at(result.emissiveTexture.texture).name, "EmissiveColor.png");
        RT_COMPARE_POINT(result.emissiveColor, 2, 2, 2);
        const TextureMapping& mapping = result.normalTexture.mapping;
        QVERIFY(mapping.uvSet == 1 && mapping.wrapU == TextureWrap::Clamp && mapping.wrapV == TextureWrap::Repeat);
        // The file's UV (1, 0) maps to (0.5, 2). Both are flipped vertically.
        QVERIFY((mapping.matrix() * Vector2f(1, 1)).isApprox(Vector2f(0.5F, -1), 1e-5F));
        QCOMPARE(result.formatData->features, (FeatureCounts{{"specular map", 1}}));
    }

    void selectsAlphaModeFromSharedColorAndOpacityImage() {
        FbxBuilder builder;
        const int body = builder.addNode("Body", 0, "", "Mesh");
        builder.addSquare(body);
        const int material = builder.addObject("Material", "Veil", "", "", body);
        builder.connectObjects(builder.addObject("Texture", "", "", "FileName: \"a.png\"\n", material, "DiffuseColor"),
                               material, "TransparentColor");
        for (const std::uint8_t alpha : {0, 128}) {
            const std::string png = image::encodePng({2, 1, {1, 2, 3, 255, 1, 2, 3, alpha}});
            const ImportResult file("a.fbx", builder.toAscii(), {{"a.png", png}});
            QCOMPARE(file->materials.at(0).alphaMode, alpha == 0 ? AlphaMode::Mask : AlphaMode::Blend);
            QCOMPARE(file->textures.at(0).bytes, png);
        }
    }

    void readsPbrFactorsOrReportsSpecularColor() {
        FbxBuilder builder;
        const int body = builder.addNode("Body", 0, "", "Mesh");
        builder.addSquare(body);
        builder.addObject("Material", "Steel", "",
                          formatFbxProperties(formatFbxProperty("Shininess", "56.25") +
                                              formatFbxProperty("ReflectionFactor", "0.5") +
                                              formatFbxProperty("SpecularColor", "0.5,0,0")),
                          body);
        const std::string text = builder.toAscii();
        for (const std::string creator : {"Blender", "RigTailor 1.0"}) {
            const ImportResult file("a.fbx",
                                    replaceFirst(text, "FBXVersion", "Creator: \"" + creator + "\"\nFBXVersion"));
            QCOMPARE(file->materials.at(0).roughness, 0.25F);
            QCOMPARE(file->materials.at(0).metallic, 0.5F);
            QVERIFY(file->materials[0].formatData->features.empty());
        }
        const ImportResult phong("a.fbx", text);
        QCOMPARE(phong->materials.at(0).metallic, 0.0F);
        QCOMPARE(phong->materials[0].formatData->features, (FeatureCounts{{"specular color", 1}}));
        QVERIFY(ImportResult("a.fbx", replaceFirst(text, "0.5,0,0", "0,0,0"))
                    ->materials.at(0)
                    .formatData->features.empty());
    }

    void usesGrayWithoutDiffuseColor() {
        QCOMPARE(ImportResult("a.fbx", createTexturedSquare("").toAscii())->materials.at(0).baseColor,
                 Vector4f(0.6F, 0.6F, 0.6F, 1));
    }

    void searchesTextureSubdirectoriesByStem() {
        const TemporaryDirectory directory;
        const auto countTextures = [&](const std::string& reference) {
            FileSource files;
            Diagnostics diagnostics;
            ReadContext context{files, diagnostics};
            return unwrap(fbx::readFbx(createTexturedSquare(reference).toAscii(),
                                       directory.getPath("hero/models/a.fbx"), context))
                .textures.size();
        };
        const auto writeImage = [&](const char* name) {
            fs::create_directories(directory.getPath(name).parent_path());
            std::ofstream(directory.getPath(name), std::ios::binary) << image::encodePng({1, 1, {1, 2, 3, 4}});
        };
        writeImage("hero/models/unrelated.png");
        writeImage("hero/private/skin.png");
        QCOMPARE(countTextures("C:/art/skin.dds"), 0);
        writeImage("Maps/body/Skin.tga");
        QCOMPARE(countTextures("C:/art/skin.dds"), 1);
        writeImage("Maps/head/skin.png");
        QCOMPARE(countTextures("C:/art/skin.dds"), 0);
        QCOMPARE(countTextures("C:/head/skin.dds"), 1);
    }

    void scalesColorsByTheirFactors() {
        FbxBuilder builder;
        const int body = builder.addNode("Body", 0, "", "Mesh");
        builder.addSquare(body);
        const auto color = formatFbxProperty("DiffuseColor", "1,0.5,4") + formatFbxProperty("DiffuseFactor", "0.5");
        const auto transparency =
            formatFbxProperty("TransparentColor", "1,1,1") + formatFbxProperty("TransparencyFactor", "0.25");
        builder.addObject("Material", "Glass", "", "Properties70: {\n" + color + transparency + "}\n", body);
        builder.addObject("Material", "Unused", "", "", body);
        const ImportResult file("a.fbx", builder.toAscii());
        QCOMPARE(file->materials.size(), 1);
        QCOMPARE(file->materials[0].baseColor, Vector4f(0.5F, 0.25F, 1, 0.75F));
    }

    void attachesMirroredPropWithGeometricOffset() {
        FbxBuilder builder;
        const int hand = builder.addNode("Hand", 0, formatFbxProperty("Lcl Translation", "0,2,0"));
        const auto properties =
            formatFbxProperty("Lcl Scaling", "-1,1,1") + formatFbxProperty("GeometricTranslation", "3,0,0");
        builder.addSquare(builder.addNode("Shield", hand, properties, "Mesh"));
        builder.addCurve(hand, "Lcl Translation", "Z", {0, 1}, {0, 1});
        const ImportResult file("a.fbx", builder.toAscii());
        const Mesh& mesh = file->meshes.at(0);
        QCOMPARE(file->skeleton.size(), 1);
        QVERIFY(mesh.skin.isRigid);
        RT_COMPARE_POINT(file.getVertex(1, 1), -4, 2, 1);
        const auto getCorner = [&](int index) { return mesh.positions[mesh.indices[index]]; };
        RT_COMPARE_POINT((getCorner(1) - getCorner(0)).cross(getCorner(2) - getCorner(0)), 0, 0, 1);
    }

    void collapsesZeroScaleMesh() {
        FbxBuilder file;
        file.addSquare(file.addNode("Hidden", 0, formatFbxProperty("Lcl Scaling", "0,0,0"), "Mesh"));
        RT_COMPARE_POINT(ImportResult("a.fbx", file.toAscii())->meshes.at(0).positions.at(2), 0, 0, 0);
    }

    void ignoresUnsupportedLayerMapping() {
        for (const std::string mapping : {"NoMappingInformation", "ByEdge"}) {
            FbxBuilder file;
            const std::string layer = "LayerElementNormal: 0 {\nMappingInformationType: \"" + mapping + "\"\n";
            file.addSquare(file.addNode("Pad", 0, "", "Mesh"), layer + formatFbxArray("Normals", {1, 0, 0}) + "}\n");
            RT_COMPARE_POINT(ImportResult("a.fbx", file.toAscii())->meshes.at(0).normals.at(2), 0, 0, 1);
        }
    }

    void keepsCustomProperties() {
        FbxBuilder builder;
        builder.addSquare(builder.addNode(
            "Hat", 0,
            formatFbxProperty("rigid", "0.5", "Number", "A+U") + formatFbxProperty("worn", "1", "Bool", "U") +
                formatFbxProperty("note", "\"a &quot;b&quot;\"", "KString", "U") +
                formatFbxProperty("up", "0,1,0", "Vector", "U") + formatFbxProperty("Visibility", "1") +
                formatFbxProperty("UDP3DSMAX", "\"lod = 2&cr;&lf;group = helmet\"", "KString", "U"),
            "Mesh"));
        const Properties expected{{"rigid", 0.5},      {"worn", true},
                                  {"note", "a \"b\""}, {"up", std::vector{0.0, 1.0, 0.0}},
                                  {"lod", 2.0},        {"group", "helmet"}};
        QCOMPARE_EQ(ImportResult("a.fbx", builder.toAscii())->meshes.at(0).properties, expected);
    }

    void findsEmbeddedAndExternalTextures() {
        const std::string png = image::encodePng({1, 1, {1, 2, 3, 4}});
        const FbxBuilder embedded = createTexturedSquare("skin.png", png);
        for (const std::string& bytes : {embedded.toAscii(), embedded.toBinary()}) {
            const ImportResult file("a.fbx", bytes);
            QCOMPARE(file->textures.at(file->materials.at(0).texture).bytes, png);
        }
        const std::string external = createTexturedSquare("C:\\Art\\Skin.psd").toAscii();
        for (const char* texturePath : {"skin.png", "Textures/SKIN.PNG", "a.fbm/Skin.png"}) {
            QCOMPARE(ImportResult("a.fbx", external, {{texturePath, png}})->textures.size(), 1);
        }
    }

    void discardsEmbeddedImageWithMalformedChunk() {
        const std::string text = createTexturedSquare("skin.png", image::encodePng({1, 1, {1, 2, 3, 255}})).toAscii();
        QCOMPARE(ImportResult("a.fbx", text)->textures.size(), size_t{1});
        const ImportResult file("a.fbx", replaceFirst(text, "Content: ,", "Content: ,\n\"#\","));
        QVERIFY(file->textures.empty());
        QVERIFY(findByCode(file.diagnostics, "import.missing-texture"));
    }

    void ignoresNonImageTextureFile() {
        const ImportResult file("a.fbx", createTexturedSquare("notes.txt").toAscii(), {{"notes.txt", "Private text."}});
        QVERIFY(file->textures.empty());
        QVERIFY(findByCode(file.diagnostics, "import.missing-texture"));
    }
};

RT_TEST_CLASS(FbxMeshTest);

}  // namespace rigtailor::test

#include "FbxMeshTest.moc"
