#include "core/assets/ExportLoss.h"
#include "core/formats/common/FbxFormatData.h"
#include "core/formats/fbx_writer/FbxWriter.h"
#include "core/formats/image/Image.h"
#include "core/model/MeshSpace.h"
#include "core/model/UnscaledFormatData.h"
#include "tests/core/formats/exchange/FbxBuilder.h"
#include "tests/core/formats/exchange/ImportResult.h"
#include "tests/core/formats/image/ImageSamples.h"

namespace rigtailor::test {
namespace {

struct FbxRoundTrip {
    Model model;
    FeatureCounts dropped;
};

FbxRoundTrip exportAndImportFbx(const Model& model) {
    WriteReport report;
    const FilePlan plan = unwrap(fbx::writeFbx(model, "copy.fbx", report));
    addFeatureCounts(report.dropped, countUnsupportedFeatures(model, FileFormat::Fbx));
    return {ImportResult("copy.fbx", plan.at(0).joinChunks()).getModel(), report.dropped};
}

Model importBuiltFbx(const FbxBuilder& builder) {
    return ImportResult("a.fbx", builder.toAscii()).getModel();
}

const fbx::MeshData& getFbxMeshData(const Mesh& mesh) {
    return dynamic_cast<const fbx::MeshData&>(*mesh.formatData);
}

/// Returns a quadrilateral, a concave pentagon and a triangle. The last point coincides with the first.
Model importMixedPolygons() {
    FbxBuilder builder;
    builder.addObject(
        "Geometry", "", "Mesh",
        formatFbxArray("Vertices", {0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 2, 0, 2, 1, 0, 3, 0, 0, 3, 2, 0, 0, 0, 0}) +
            formatFbxArray("PolygonVertexIndex", {0, 1, 2, -4, 1, 4, 5, 6, -3, 7, 5, -2}),
        builder.addNode("Body", 0, "", "Mesh"));
    return importBuiltFbx(builder);
}

/// Returns a square whose node has a translation, a rotation, a scale and a pivot, below a translated empty.
Model importTransformedSquare(bool isSkinned) {
    FbxBuilder builder;
    const int group = builder.addNode("Group", 0, formatFbxProperty("Lcl Translation", "0,0,5"), "Null");
    const int geometry = builder.addSquare(
        builder.addNode("Door", group,
                        formatFbxProperty("Lcl Translation", "1,2,3") + formatFbxProperty("Lcl Rotation", "0,90,0") +
                            formatFbxProperty("Lcl Scaling", "2,2,2") + formatFbxProperty("RotationPivot", "0,0.5,0"),
                        "Mesh"));
    if (isSkinned) {
        builder.addCluster(geometry, builder.addNode("Hip", 0, formatFbxProperty("Lcl Translation", "0,4,0")), 1,
                           {0, 1, 2, 3}, {1, 1, 1, 1});
    }
    return importBuiltFbx(builder);
}

/// Returns a square whose material has `properties`, and the texture `fileName` in the property `textureProperty`.
FbxBuilder createSquareWithMap(const char* textureProperty, const std::string& fileName,
                               const std::string& properties = {}) {
    FbxBuilder builder;
    const int body = builder.addNode("Body", 0, "", "Mesh");
    builder.addSquare(body);
    const int material = builder.addObject("Material", "Steel", "", formatFbxProperties(properties), body);
    builder.addObject("Texture", "", "", "FileName: \"" + fileName + "\"\n", material, textureProperty);
    return builder;
}

const fbx::MaterialData& getFbxMaterialData(const Model& model) {
    return dynamic_cast<const fbx::MaterialData&>(*model.materials.at(0).formatData);
}

bool haveSamePositions(const Mesh& mesh, const Mesh& other) {
    return std::ranges::equal(mesh.positions, other.positions,
                              [](const Vector3f& a, const Vector3f& b) { return (a - b).norm() < 1e-4F; });
}

}  // namespace

class FbxPreservationTest : public QObject {
    Q_OBJECT
private slots:
    void keepsPolygonsAndControlPoints() {
        Model model = importMixedPolygons();
        const FbxRoundTrip copy = exportAndImportFbx(model);
        const fbx::PolygonList polygons = fbx::listMeshPolygons(copy.model.meshes.at(0));
        QCOMPARE(polygons.firstCorners, (std::vector<std::uint32_t>{0, 4, 9, 12}));
        QCOMPARE(polygons.vertexOfCorner, (std::vector<std::uint32_t>{0, 1, 2, 3, 1, 4, 5, 6, 2, 7, 5, 1}));
        QVERIFY(copy.dropped.empty() && countUnsupportedFeatures(model, FileFormat::Gltf).empty());

        transformVertices(model.meshes[0], Affine3f(Eigen::Scaling(-1.0F, 1.0F, 1.0F)));
        QCOMPARE(fbx::listMeshPolygons(model.meshes[0]).vertexOfCorner,
                 (std::vector<std::uint32_t>{0, 3, 2, 1, 1, 2, 6, 5, 4, 7, 1, 5}));
        const Mesh mirrored = exportAndImportFbx(model).model.meshes.at(0);
        QVERIFY(haveSamePositions(mirrored, model.meshes[0]));
        QCOMPARE(fbx::listMeshPolygons(mirrored).vertexOfCorner, fbx::listMeshPolygons(model.meshes[0]).vertexOfCorner);
    }

    void reportsPolygonsOfChangedTriangles() {
        Model model = importMixedPolygons();
        model.meshes.at(0).indices[0] = 6;
        const FbxRoundTrip copy = exportAndImportFbx(model);
        QCOMPARE(copy.dropped, (FeatureCounts{{"polygon with more than three corners", 2}}));
        QCOMPARE(fbx::listMeshPolygons(copy.model.meshes.at(0)).firstCorners.size(), size_t{7});
    }

    void keepsSetNames() {
        const auto formatLayer = [](std::string_view type, std::string_view name, const std::string& values) {
            return std::format("{}: 0 {{\nName: \"{}\"\nMappingInformationType: \"AllSame\"\n{}}}\n", type, name,
                               values);
        };
        FbxBuilder builder;
        builder.addSquare(builder.addNode("Body", 0, "", "Mesh"),
                          formatLayer("LayerElementUV", "map1", formatFbxArray("UV", {0, 1})) +
                              formatLayer("LayerElementColor", "wear", formatFbxArray("Colors", {1, 0, 0, 1})));
        const Model copy = exportAndImportFbx(importBuiltFbx(builder)).model;
        const fbx::SourceGeometry& geometry = *getFbxMeshData(copy.meshes.at(0)).geometry;
        RT_COMPARE_TEXT(geometry.uvSetNames.at(0), "map1");
        RT_COMPARE_TEXT(geometry.colorSetNames.at(0), "wear");
    }

    void keepsNodeTransformPivotAndParent() {
        for (const bool isSkinned : {false, true}) {
            const Model model = importTransformedSquare(isSkinned);
            const FbxRoundTrip copy = exportAndImportFbx(model);
            const fbx::MeshData& data = getFbxMeshData(copy.model.meshes.at(0));
            QVERIFY(haveSamePositions(copy.model.meshes[0], model.meshes.at(0)));
            QVERIFY(isSameTransform(data.meshFromNode, getFbxMeshData(model.meshes[0]).meshFromNode, 1e-4F));
            RT_COMPARE_POINT(data.pivots.rotationPivot, 0, 0.5F, 0);
            RT_COMPARE_TEXT(data.parentName, "Group");
            QVERIFY(copy.dropped.empty());
        }
    }

    void movesNodeWithEditsAndKeepsItsScale() {
        Model model = importTransformedSquare(false);
        model.sceneObjects.clear();
        Mesh& mesh = model.meshes.at(0);
        moveIntoModelSpace(mesh, Affine3f(Eigen::Scaling(3.0F)));
        const FbxRoundTrip scaled = exportAndImportFbx(model);
        const fbx::MeshData& data = getFbxMeshData(scaled.model.meshes.at(0));
        QVERIFY(haveSamePositions(scaled.model.meshes[0], mesh));
        RT_COMPARE_POINT(data.meshFromNode.translation(), 3, 6, 24);
        RT_COMPARE_POINT(data.pivots.rotationPivot, 0, 1.5F, 0);
        RT_COMPARE_NEAR(data.nodeScale, 2, 1e-4);
        QCOMPARE(scaled.dropped, (FeatureCounts{{"mesh parent", 1}}));

        mesh.formatData = std::make_shared<const UnscaledFormatData>(mesh.formatData);
        const Mesh unscaled = exportAndImportFbx(model).model.meshes.at(0);
        QVERIFY(haveSamePositions(unscaled, mesh));
        RT_COMPARE_NEAR(getFbxMeshData(unscaled).nodeScale, 1, 1e-4);
    }

    void keepsLodDistances() {
        FbxBuilder builder;
        const int group = builder.addNode("Crate", 0, "", "LodGroup");
        builder.addObject("NodeAttribute", "", "LodGroup",
                          formatFbxProperties(formatFbxProperty("Thresholds|Level0", "4") +
                                              formatFbxProperty("Thresholds|Level1", "7")),
                          group);
        for (const char* name : {"Near", "Middle", "Far"}) {
            builder.addSquare(builder.addNode(name, group, "", "Mesh"));
        }
        Model model = importBuiltFbx(builder);
        QCOMPARE(countUnsupportedFeatures(model, FileFormat::Gltf).at("LOD distance"), size_t{2});
        const auto exportFirstThreshold = [&] {
            return getFbxMeshData(exportAndImportFbx(model).model.meshes.at(0)).lodSettings->thresholds.at(0);
        };
        RT_COMPARE_NEAR(exportFirstThreshold(), 4, 1e-4);
        model.meshes.erase(model.meshes.begin() + 1);
        RT_COMPARE_NEAR(exportFirstThreshold(), 7, 1e-4);
    }

    void keepsDualQuaternionBlendWeights() {
        const std::string method = "\"Skin\" {\nSkinningType: \"Blend\"\n" + formatFbxArray("Indexes", {1, 3}) +
                                   formatFbxArray("BlendWeights", {0.25, 1});
        const ImportResult file("a.fbx", replaceFirst(createSkinnedFbx().toAscii(), "\"Skin\" {", method));
        QCOMPARE(countUnsupportedFeatures(file.getModel(), FileFormat::Gltf).at("dual quaternion skin"), size_t{1});
        const FbxRoundTrip copy = exportAndImportFbx(file.getModel());
        const fbx::SourceGeometry& geometry = *getFbxMeshData(copy.model.meshes.at(0)).geometry;
        RT_COMPARE_TEXT(geometry.skinningType, "Blend");
        QCOMPARE(geometry.blendWeights, (std::vector<float>{0, 0.25F, 0, 1}));
        QVERIFY(!copy.dropped.contains("dual quaternion skin"));
    }

    void keepsPhongPropertiesAndTextureReferences() {
        FbxBuilder builder;
        const int body = builder.addNode("Body", 0, "", "Mesh");
        builder.addSquare(body);
        const int material = builder.addObject("Material", "Steel", "",
                                               formatFbxProperties(formatFbxProperty("SpecularColor", "0.5,0,0") +
                                                                   formatFbxProperty("ReflectionFactor", "0.5") +
                                                                   formatFbxProperty("friction", "3", "Number", "A+U")),
                                               body);
        builder.addObject("Texture", "", "", "FileName: \"shine.png\"\n", material, "SpecularColor");
        builder.addObject("Texture", "", "", "FileName: \"missing.png\"\n", material, "NormalMap");
        const std::string png = image::encodePng({1, 1, {1, 2, 3, 255}});
        const FbxRoundTrip copy =
            exportAndImportFbx(ImportResult("a.fbx", builder.toAscii(), {{"shine.png", png}}).getModel());
        QVERIFY(copy.dropped.empty());
        QCOMPARE(copy.model.materials.at(0).metallic, 0.0F);
        const auto& data = getFbxMaterialData(copy.model);
        RT_COMPARE_POINT(data.phongColors.at("SpecularColor"), 0.5F, 0, 0);
        QCOMPARE(data.phongFactors.at("ReflectionFactor"), 0.5);
        QCOMPARE(std::get<double>(data.customProperties.at("friction")), 3.0);
        QVERIFY(data.textures.at(0).bytes.view() == png);
        RT_COMPARE_TEXT(data.textures.at(1).fileName, "missing.png");
    }

    void embedsRetainedTextureInImportableFormat() {
        const std::string text = createSquareWithMap("SpecularColor", "shine.tga").toAscii();
        for (const std::string& bytes : {image::encodePng({1, 1, {1, 2, 3, 255}}), createWebp()}) {
            const Model copy = exportAndImportFbx(ImportResult("a.fbx", text, {{"shine.tga", bytes}}).getModel()).model;
            const fbx::RetainedTexture& texture = getFbxMaterialData(copy).textures.at(0);
            RT_COMPARE_TEXT(texture.fileName, "copy.fbm/shine.png");
            QVERIFY(texture.bytes.view().starts_with("\x89PNG"));
        }
    }

    void keepsMissingBumpMapAndItsFactor() {
        const Model model =
            importBuiltFbx(createSquareWithMap("Bump", "missing.png", formatFbxProperty("BumpFactor", "2")));
        QCOMPARE(countUnsupportedFeatures(model, FileFormat::Gltf).at("missing texture"), size_t{1});
        const FbxRoundTrip copy = exportAndImportFbx(model);
        QVERIFY(copy.dropped.empty());
        RT_COMPARE_TEXT(getFbxMaterialData(copy.model).textures.at(0).property, "Bump");
        QCOMPARE(copy.model.materials[0].normalScale, 2.0F);
    }

    void keepsFactorOfMissingEmissiveMap() {
        const FbxBuilder builder =
            createSquareWithMap("EmissiveColor", "missing.png", formatFbxProperty("EmissiveFactor", "0.25"));
        const Model copy = exportAndImportFbx(importBuiltFbx(builder)).model;
        QCOMPARE(getFbxMaterialData(copy).missingEmissiveMapFactor.value(), 0.25F);
        QVERIFY(copy.materials[0].emissiveColor.isZero());
    }

    void keepsCopyrightLicenseAndComment() {
        for (const char* comment : {"", "Draft"}) {
            Model model = importMixedPolygons();
            model.metadata = {.copyright = "2027 Example", .license = "CC0", .comment = comment};
            const FbxRoundTrip copy = exportAndImportFbx(model);
            QVERIFY(copy.dropped.empty());
            RT_COMPARE_TEXT(copy.model.metadata.copyright, "2027 Example");
            RT_COMPARE_TEXT(copy.model.metadata.license, "CC0");
            RT_COMPARE_TEXT(copy.model.metadata.comment, comment);
        }
    }

    void keepsObjectAnimationAndFrameRate() {
        FbxBuilder builder(formatFbxProperty("UnitScaleFactor", "100") + formatFbxProperty("TimeMode", "9"));
        builder.addCurve(builder.addNode("Hip", 0), "Lcl Translation", "X", {0, 1}, {0, 1});
        builder.addCurve(builder.addNode("Eye", 0, "", "Camera"), "Lcl Translation", "X", {0, 1}, {0, 2});
        Model model = importBuiltFbx(builder);
        const FbxRoundTrip copy = exportAndImportFbx(model);
        QVERIFY(copy.dropped.empty());
        RT_COMPARE_NEAR(copy.model.clips.at(0).framesPerSecond, 29.97, 1e-3);
        const auto* data = dynamic_cast<const fbx::ClipData*>(copy.model.clips[0].formatData.get());
        QVERIFY(data != nullptr);
        RT_COMPARE_POINT(data->objects.at(0).tracks.translation.values.back(), 2, 0, 0);

        model.skeleton.bindPose.at(0).translation.y() += 1;
        QCOMPARE(exportAndImportFbx(model).dropped, (FeatureCounts{{"object animation", 1}}));
    }

    void reportsCreasesAndAreaLights() {
        FbxBuilder builder;
        builder.addSquare(builder.addNode("Body", 0, "", "Mesh"),
                          "LayerElementEdgeCrease: 0 {\n" + formatFbxArray("EdgeCrease", {0, 1, 0, 0, 0}) + "}\n");
        builder.addObject("NodeAttribute", "", "Light", formatFbxProperties(formatFbxProperty("LightType", "3")),
                          builder.addNode("Lamp", 0, "", "Light"));
        QCOMPARE(exportAndImportFbx(importBuiltFbx(builder)).dropped,
                 (FeatureCounts{{"area or volume light shape", 1}, {"crease set", 1}}));
    }
};

RT_TEST_CLASS(FbxPreservationTest);

}  // namespace rigtailor::test

#include "FbxPreservationTest.moc"
