#include "tests/core/formats/exchange/FbxBuilder.h"
#include "tests/core/formats/exchange/ImportResult.h"

namespace rigtailor::test {

class FbxSceneTest : public QObject {
    Q_OBJECT
private slots:
    void hidesLowerLodsAndInvisibleMeshes() {
        const std::string invisible = formatFbxProperty("Visibility", "0");
        FbxBuilder builder;
        const int group = builder.addNode("Crate", 0, "", "LodGroup");
        builder.addSquare(builder.addNode("Near", group, invisible, "Mesh"));
        builder.addSquare(builder.addNode("Far", builder.addNode("Level", group, "", "Null"), "", "Mesh"));
        builder.addSquare(builder.addNode("Child", builder.addNode("Helpers", 0, invisible, "Null"), "", "Mesh"));
        const ImportResult file("a.fbx", builder.toAscii());
        const auto describeMesh = [&](size_t index) {
            const Mesh& mesh = file->meshes.at(index);
            return std::format("{} {} {}", mesh.lodGroup, mesh.lodLevel, mesh.isHidden);
        };
        RT_COMPARE_TEXT(describeMesh(0), "Crate 0 false");
        RT_COMPARE_TEXT(describeMesh(1), "Crate 1 true");
        RT_COMPARE_TEXT(describeMesh(2), " 0 true");
        const std::string fromBlender =
            replaceFirst(builder.toAscii(), "FBXVersion", "Creator: \"Blender\"\nFBXVersion");
        QVERIFY(!ImportResult("a.fbx", fromBlender)->meshes.at(2).isHidden);
    }

    void readsCamerasLightsAndEmpties() {
        FbxBuilder builder;
        const int hip = builder.addNode("Hip", 0, formatFbxProperty("Lcl Translation", "0,1,0"));
        builder.addObject("NodeAttribute", "", "Camera", formatFbxProperties(formatFbxProperty("FieldOfView", "90")),
                          builder.addNode("Eye", hip, formatFbxProperty("Lcl Translation", "0,0,2"), "Camera"));
        builder.addObject("NodeAttribute", "", "Light",
                          formatFbxProperties(formatFbxProperty("LightType", "2") +
                                              formatFbxProperty("OuterAngle", "60") +
                                              formatFbxProperty("Intensity", "250")),
                          builder.addNode("Lamp", 0, "", "Light"));
        builder.addNode("Marker", 0, "", "Null");
        const ImportResult file("a.fbx", builder.toAscii());
        QCOMPARE(file->sceneObjects.size(), 3);
        const SceneObject& eye = file->sceneObjects[0];
        QCOMPARE(eye.bone, 0);
        RT_COMPARE_NEAR(eye.camera.value().verticalFieldOfView, std::numbers::pi / 2, 1e-5);
        RT_COMPARE_POINT(eye.boneFromObject.matrix() * Vector3f(0, 0, -1), 1, 0, 2);
        const SceneObject& lamp = file->sceneObjects[1];
        QCOMPARE(lamp.light.value().type, LightType::Spot);
        QCOMPARE(lamp.light->intensity, 2.5F);
        RT_COMPARE_NEAR(lamp.light->outerConeAngle, std::numbers::pi / 6, 1e-5);
        RT_COMPARE_POINT(lamp.boneFromObject.matrix() * Vector3f(0, 0, -1), 0, -1, 0);
        RT_COMPARE_TEXT(file->sceneObjects[2].name, "Marker");
    }

    void countsObjectParentsAndLightSettings() {
        FbxBuilder builder;
        builder.addNode("Hip", 0);
        const int group = builder.addNode("Group", 0, "", "Null");
        for (const auto& [property, parent] : {std::pair("CastShadows", group), std::pair("DecayType", 0)}) {
            builder.addObject("NodeAttribute", "", "Light", formatFbxProperties(formatFbxProperty(property, "1")),
                              builder.addNode(property, parent, "", "Light"));
        }
        const ImportResult file("a.fbx", builder.toAscii());
        QCOMPARE(file->unreadFeatures, (FeatureCounts{{"light shadow or decay setting", 2}, {"object parent", 1}}));
    }

    void mirrorsTangentsAndObjectsOfLeftHandedFile() {
        FbxBuilder builder(formatFbxProperty("UnitScaleFactor", "100") + formatFbxProperty("CoordAxisSign", "-1"));
        builder.addSquare(builder.addNode("Body", 0, "", "Mesh"),
                          "LayerElementTangent: 0 {\nMappingInformationType: \"AllSame\"\n" +
                              formatFbxArray("Tangents", {1, 0, 0}) + "}\n");
        builder.addNode("Eye", 0, formatFbxProperty("Lcl Translation", "2,0,0"), "Camera");
        const ImportResult file("a.fbx", builder.toAscii());
        QCOMPARE(file->meshes.at(0).tangents.at(0), Vector4f(-1, 0, 0, -1));
        RT_COMPARE_POINT(file->sceneObjects.at(0).boneFromObject.matrix() * Vector3f(0, 0, -1), -3, 0, 0);
    }

    void readsMetadataAndCountsUnreadFeatures() {
        FbxBuilder builder = createSkinnedFbx();
        builder.addObject("Constraint", "", "Aim", "", 0);
        builder.addNode("Sheet", 0, "", "NurbsSurface");
        const int bone = builder.addNode("Prop", 0);
        builder.addCurve(bone, "Visibility", "Visibility", {0, 1}, {0, 1});
        builder.addCurve(bone, "Constant", "Constant", {0, 1}, {1, 1});
        const std::string info =
            "SceneInfo: {\nMetaData: {\nTitle: \"Hero\"\nAuthor: \"Ann\"\nComment: \"Draft\"\nRevision: \"2\"\n}\n}\n";
        const ImportResult file("a.fbx", replaceFirst(builder.toAscii(), "FBXVersion", info + "FBXVersion"));
        RT_COMPARE_TEXT(file->metadata.title, "Hero");
        RT_COMPARE_TEXT(file->metadata.authors.at(0), "Ann");
        RT_COMPARE_TEXT(file->metadata.comment, "Draft\nRevision: 2");
        QCOMPARE(file->unreadFeatures,
                 (FeatureCounts{{"NURBS surface", 1}, {"constraint", 1}, {"visibility animation", 1}}));
    }
};

RT_TEST_CLASS(FbxSceneTest);

}  // namespace rigtailor::test

#include "FbxSceneTest.moc"
