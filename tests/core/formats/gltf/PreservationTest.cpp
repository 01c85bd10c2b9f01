#include "core/editing/Edit.h"
#include "core/formats/gltf/document/SourceFile.h"
#include "core/formats/image/Image.h"
#include "core/model/EditedFormatData.h"
#include "core/model/Reindexing.h"
#include "tests/core/formats/gltf/ExportedGltf.h"

#include <format>

namespace rigtailor::test {

class PreservationTest : public QObject {
    Q_OBJECT

    /// Adds an image and a texture with the index `index`.
    void addTexture(int index, const std::string& bytes) {
        m_file.setJson(std::format("/images/{}/bufferView", index), m_file.addView(bytes));
        m_file.setJson(std::format("/textures/{0}", index), std::format(R"({{"source": {0}, "name": "t{0}"}})", index));
    }

    void addSheenMaterial() {
        for (int index = 0; index < 3; ++index) {
            addTexture(index, image::encodePng({1, 1, {static_cast<std::uint8_t>(index), 0, 0, 255}}));
        }
        m_file.setJson("/samplers", R"([{"magFilter": 9728, "wrapS": 33071}])");
        m_file.setJson("/textures/1/sampler", 0);
        m_file.setJson("/materials/0", R"({"name": "cloth", "normalTexture": {"index": 1, "scale": 0.5},
            "extensions": {"KHR_materials_sheen": {"sheenColorTexture": {"index": 2, "texCoord": 1}}}})");
        m_file.setJson(getPrimitivePointer("material"), 0);
    }

    GltfBuilder m_file;

private slots:
    void init() { m_file = GltfBuilder::createSkinnedStrip(); }

    void keepsMaterialExtensionsAndSamplers() {
        addSheenMaterial();
        const Model model = m_file.readModel();
        QCOMPARE_EQ(model.materials[0].formatData->features, FeatureCounts({{"KHR_materials_sheen", 1}}));
        const ExportedGltf result(model);
        QVERIFY(result.report.dropped.empty());
        RT_COMPARE_TEXT(
            result.getReferencedName("textures", "/materials/0/extensions/KHR_materials_sheen/sheenColorTexture/index"),
            R"("t2")");
        RT_COMPARE_TEXT(result.getJson("/samplers"), m_file.getJson("/samplers"));
        RT_COMPARE_TEXT(result.getJson("/extensionsUsed"), R"(["KHR_materials_sheen"])");
        QCOMPARE(result.model.materials[0].normalScale, 0.5F);
        QCOMPARE(result.model.textures.at(0).bytes.view(), model.textures.at(0).bytes.view());
        RT_COMPARE_TEXT(result.model.meshes[0].attributes.at(0).name, "TEXCOORD_1");
    }

    void prefersTypedValuesOverRetainedJson() {
        addSheenMaterial();
        Model model = m_file.readModel();
        Material& material = model.materials[0];
        material.emissiveTexture = std::exchange(material.normalTexture, {});
        material.emissiveColor = {4, 2, 0};
        const ExportedGltf result(model);
        RT_COMPARE_TEXT(result.getJson("/materials/0/normalTexture"), "");
        RT_COMPARE_POINT(result.model.materials[0].emissiveColor, 4, 2, 0);
        QCOMPARE(result.model.materials[0].emissiveTexture.mapping.wrapU, TextureWrap::Clamp);
        RT_COMPARE_TEXT(result.getJson("/extensionsUsed"),
                        R"(["KHR_materials_emissive_strength","KHR_materials_sheen"])");
    }

    void restoresVariantMaterialThatModelLacks() {
        m_file.setJson("/materials", R"([{"name": "red"}, {"name": "blue"}])");
        m_file.setJson("/extensions/KHR_materials_variants/variants", R"([{"name": "Red"}])");
        m_file.setJson(getPrimitivePointer("material"), 1);
        const std::string mappings = getPrimitivePointer("extensions/KHR_materials_variants/mappings");
        m_file.setJson(mappings, R"([{"material": 0, "variants": [0]}])");
        Model model = m_file.readModel();
        removeUnusedMaterials(model);
        model.formatData = nullptr;
        const ExportedGltf result(model);
        RT_COMPARE_TEXT(result.getReferencedName("materials", mappings + "/0/material"), R"("red")");
        RT_COMPARE_TEXT(result.getJson("/extensions"), m_file.getJson("/extensions"));
    }

    void copiesUnknownExtensionsUnlessTheyMayHoldIndices() {
        m_file.setJson("/nodes/1/extensions", R"({"ACME_note": {"gain": 0.5, "bias": -1}, "ACME_aim": {"node": 2}})");
        m_file.setJson("/nodes/1/extras", R"({"limits": {"x": [1, null]}})");
        const Model model = m_file.readModel();
        QCOMPARE_EQ(model.unreadFeatures, FeatureCounts({{"ACME_aim", 1}}));
        const ExportedGltf result(model);
        RT_COMPARE_TEXT(result.getJson("/nodes/1/extensions"), R"({"ACME_note":{"bias":-1,"gain":0.5}})");
        RT_COMPARE_TEXT(result.getJson("/nodes/1/extras"), m_file.getJson("/nodes/1/extras"));
    }

    void keepsHierarchyAndAnimationOfCamera() {
        m_file.setJson("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}])");
        m_file.setJson("/nodes/4", R"({"name": "eye", "camera": 0, "translation": [0, 0, 2]})");
        m_file.setJson("/nodes/5", R"({"name": "boom", "children": [4], "translation": [3, 0, 0]})");
        m_file.addChannel(4, "translation", {0, 1}, {0, 0, 2, 0, 0, 5});
        m_file.setJson("/animations/0/channels/-", R"({"sampler": 2, "target": {"path": "pointer",
            "extensions": {"KHR_animation_pointer": {"pointer": "/cameras/0/perspective/yfov"}}}})");
        m_file.setJson("/animations/0/samplers/2/input", m_file.addAccessor(1, {0.0F, 1.0F}));
        m_file.setJson("/animations/0/samplers/2/output", m_file.addAccessor(1, {0.5F, 0.7F}));
        Model model = m_file.readModel();
        RT_COMPARE_POINT(model.sceneObjects.at(1).boneFromObject.translation, 3, 0, 2);
        const ExportedGltf result(model);
        QVERIFY(result.report.dropped.empty());
        RT_COMPARE_TEXT(result.getReferencedName("nodes", "/nodes/4/children/0"), R"("eye")");
        RT_COMPARE_TEXT(result.getReferencedName("nodes", "/animations/0/channels/1/target/node"), R"("eye")");
        RT_COMPARE_TEXT(result.getJson("/animations/0/channels/2/target"),
                        m_file.getJson("/animations/0/channels/2/target"));
        model.sceneObjects.clear();
        QCOMPARE_EQ(ExportedGltf(model).report.dropped,
                    FeatureCounts({{"KHR_animation_pointer", 1}, {"node animation", 1}}));
    }

    void keepsLinesAndOtherScenes() {
        m_file.setJson("/meshes/1", R"({"primitives": [{"mode": 1, "attributes": {"POSITION": 0}}]})");
        m_file.setJson("/nodes/4", R"({"name": "wire", "mesh": 1})");
        m_file.setJson("/nodes/5", R"({"name": "spare", "mesh": 0})");
        m_file.setJson("/scenes", R"([{"nodes": [0, 3, 4]}, {"name": "Other", "nodes": [5]}])");
        const ExportedGltf result(m_file.readModel());
        QVERIFY(result.report.dropped.empty());
        RT_COMPARE_TEXT(result.getJson("/meshes/" + result.getJson("/nodes/4/mesh") + "/primitives/0/mode"), "1");
        RT_COMPARE_TEXT(result.getReferencedName("nodes", "/scenes/1/nodes/0"), R"("spare")");
        RT_COMPARE_TEXT(result.getJson("/nodes/5/mesh"), "2");
    }

    void keepsObjectsThatNothingRefersTo() {
        addSheenMaterial();
        m_file.setJson("/images/3/bufferView", m_file.addView(image::encodePng({1, 1, {3, 0, 0, 255}})));
        m_file.setJson("/samplers/1", R"({"wrapT": 33648})");
        m_file.setJson("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}}])");
        m_file.setJson("/extensions/KHR_lights_punctual/lights", R"([{"type": "point"}])");
        Model model = m_file.readModel();
        QCOMPARE(model.formatData->features.at("unused image"), size_t{1});
        const ExportedGltf result(model);
        QVERIFY(result.report.dropped.empty());
        QVERIFY(!result.getJson("/images/3").empty());
        for (const char* pointer : {"/samplers", "/cameras", "/extensions"}) {
            RT_COMPARE_TEXT(result.getJson(pointer), m_file.getJson(pointer));
        }

        model.meshes[0].parts[0].material = -1;
        removeUnusedMaterials(model);
        const ExportedGltf reduced(model);
        RT_COMPARE_TEXT(reduced.getJson("/textures/0/name") + reduced.getJson("/textures/1"), R"("t0")");
        QVERIFY(!reduced.getJson("/images/1").empty() && reduced.getJson("/images/2").empty());

        detachRecordedEdits(model.formatData)->omitsUnusedObjects = true;
        const ExportedGltf minimal(model);
        RT_COMPARE_TEXT(minimal.getJson("/images") + minimal.getJson("/cameras"), "");
    }

    void keepsReferenceToMissingImageInsideDirectory() {
        m_file.setJson("/textures/0/source", 0);
        m_file.setJson("/materials/0/normalTexture/index", 0);
        for (const auto& [uri, expected] :
             {std::pair{"maps/a%20b.png", "maps/a%20b.png"}, std::pair{"../../missing/normal.png", "normal.png"},
              std::pair{"C:/missing/normal.png", "normal.png"}}) {
            m_file.setJson("/images/0/uri", std::format(R"("{}")", uri));
            const ExportedGltf result(m_file.readModel());
            QVERIFY(result.report.dropped.empty());
            RT_COMPARE_TEXT(result.getJson("/materials/0/normalTexture/index"), "0");
            RT_COMPARE_TEXT(result.getJson("/images/0/uri"), std::format(R"("{}")", expected));
        }
    }

    void keepsLegacyXmpPackets() {
        m_file.setJson("/extensions/KHR_xmp/packets", R"([{"dc:title": "Strip"}])");
        m_file.setJson("/asset/extensions/KHR_xmp/packet", 0);
        const ExportedGltf result(m_file.readModel());
        for (const char* pointer : {"/extensions", "/asset/extensions"}) {
            RT_COMPARE_TEXT(result.getJson(pointer), m_file.getJson(pointer));
        }
    }

    void keepsLinesWithNonFiniteNormals() {
        m_file.setJson("/meshes/1", R"({"primitives": [{"mode": 1, "attributes": {"POSITION": 0}}]})");
        m_file.setJson("/meshes/1/primitives/0/attributes/NORMAL",
                       m_file.addAccessor(3, std::vector<float>(18, std::numeric_limits<float>::quiet_NaN())));
        m_file.setJson("/nodes/4", R"({"name": "wire", "mesh": 1})");
        const ExportedGltf result(m_file.readModel());
        QVERIFY(result.report.dropped.empty());
        RT_COMPARE_TEXT(result.getJson("/meshes/1/primitives/0/mode"), "1");
        const gltf::SourceFile& file = *gltf::findSource(result.model.formatData)->file;
        const std::vector<float>& normals = file.retainedPrimitives.at(1).at(0).value().attributes.at("NORMAL").values;
        QCOMPARE(normals.size(), size_t{18});
        for (size_t offset = 0; offset < normals.size(); offset += 3) {
            RT_COMPARE_NEAR(Vector3f(normals[offset], normals[offset + 1], normals[offset + 2]).norm(), 1, 1e-5);
        }
    }

    void allocatesNoSpareIndices() {
        const Model model = m_file.readModel();
        QCOMPARE(model.meshes[0].indices.capacity(), model.meshes[0].indices.size());
    }

    void transformsLinesOtherScenesAndObjectAnimation() {
        m_file.setJson("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}}])");
        m_file.setJson("/meshes/1", R"({"primitives": [{"mode": 1}]})");
        m_file.setJson("/meshes/1/primitives/0/attributes/POSITION", m_file.addAccessor(3, {0, 0, 0, 1, 2, 3}));
        m_file.setJson("/nodes/4", R"({"name": "wire", "mesh": 1})");
        m_file.setJson("/nodes/5", R"({"name": "eye", "camera": 0, "translation": [0, 0, 2]})");
        m_file.setJson("/nodes/6", R"({"name": "spare", "mesh": 0, "translation": [0, 0, 1]})");
        m_file.setJson("/scenes", R"([{"nodes": [0, 3, 4, 5]}, {"nodes": [6]}])");
        m_file.addChannel(5, "translation", {0, 1}, {0, 0, 2, 0, 0, 5});
        Model model = m_file.readModel();
        Diagnostics diagnostics;
        unwrap(editing::applyEdit(model, {.scale = 2.0F, .rotationDegrees = Vector3f(0, 90, 0)}, diagnostics));
        QVERIFY(diagnostics.empty());
        const ExportedGltf result(model);
        QVERIFY(result.report.dropped.empty());
        QVERIFY(!contains(result.getJson("/nodes"), "scale"));
        RT_COMPARE_TEXT(result.getJson("/cameras/0/perspective/znear"), "0.5");
        const gltf::SourceFile& file = *gltf::findSource(result.model.formatData)->file;
        const std::vector<float>& line = file.retainedPrimitives.at(1).at(0).value().attributes.at("POSITION").values;
        RT_COMPARE_POINT(file.tree.modelFromNode.at(4) * Vector3f(line.at(3), line.at(4), line.at(5)), 6, 4, -2);
        RT_COMPARE_POINT(file.tree.parentFromNode.at(6).translation, 2, 0, 0);
        const std::vector<float>& keys =
            gltf::findSource<gltf::SourceClip>(result.model.clips.at(0).formatData)->channels.at(0).keys.values;
        RT_COMPARE_POINT(Vector3f(keys.at(3), keys.at(4), keys.at(5)), 10, 0, 0);
    }

    void expandsInstancesAndSharesTheirMesh() {
        m_file.setJson("/nodes/3", R"({"name": "crate", "mesh": 0, "translation": [0, 1, 0]})");
        m_file.setJson("/nodes/3/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION",
                       m_file.addAccessor(3, {0, 0, 0, 5, 0, 0}));
        Model model = m_file.readModel();
        const ExportedGltf result(model);
        RT_COMPARE_POINT(result.model.meshes.at(1).positions[0], 5, 1, 0);
        RT_COMPARE_TEXT(result.getJson("/meshes/1"), "");
        model.meshes[1].positions[0].z() = 1;
        RT_COMPARE_POINT(ExportedGltf(model).model.meshes.at(1).positions[0], 5, 1, 1);
    }

    void inheritsVisibilityUnlessMeshOverridesIt() {
        m_file.setJson("/nodes/4", R"({"children": [3], "extensions": {"KHR_node_visibility": {"visible": false}}})");
        Model model = m_file.readModel();
        const ExportedGltf result(model);
        QVERIFY(result.model.meshes[0].isHidden);
        RT_COMPARE_TEXT(result.getJson("/nodes/3/extensions") + result.getJson("/extensionsRequired"), "");
        model.meshes[0].isHidden = false;
        QVERIFY(!ExportedGltf(model).model.meshes[0].isHidden);
    }

    void keepsNodePoseOfStaticModelUntilBindPoseIsEdited() {
        m_file.setJson("/nodes/1/rotation", "[0, 0, 0.6, 0.8]");
        Model model = m_file.readModel();
        QCOMPARE_EQ(ExportedGltf(model).report.dropped, FeatureCounts({{"node pose", 1}}));
        model.clips.clear();
        const Skeleton skeleton = ExportedGltf(model).model.skeleton;
        RT_COMPARE_NEAR(skeleton.nodePose[1].rotation.z(), 0.6, 1e-6);
        RT_COMPARE_NEAR(skeleton.bindPose[1].rotation.z(), 0, 1e-6);
        model.skeleton.bindPose[2].translation.x() = 1;
        RT_COMPARE_TEXT(ExportedGltf(model).getJson("/nodes/1/rotation"), "");
    }

    void copiesKtx2WithWarning() {
        addTexture(0, "\xABKTX 20\xBB\r\n\x1A\n");
        m_file.setJson("/textures/0", R"({"extensions": {"KHR_texture_basisu": {"source": 0}}})");
        m_file.setJson("/materials/0/emissiveTexture/index", 0);
        Diagnostics diagnostics;
        const Model model = m_file.readModel(&diagnostics);
        QVERIFY(findByCode(diagnostics, "gltf.ktx2-texture"));
        const ExportedGltf result(model, "out.gltf");
        QCOMPARE(result.model.textures.at(0).bytes.view(), model.textures.at(0).bytes.view());
        RT_COMPARE_TEXT(result.getJson("/extensionsRequired"), R"(["KHR_texture_basisu"])");
    }

    void keepsTangentsAndOmitsFlatNormals() {
        RT_COMPARE_TEXT(ExportedGltf(m_file.readModel()).getJson(getPrimitivePointer("attributes/NORMAL")), "");
        m_file.setAttribute("NORMAL", 0);
        m_file.setAttribute("TANGENT", m_file.addAccessor(4, std::vector<float>(24, -1)));
        const Vector4f tangent = ExportedGltf(m_file.readModel()).model.meshes[0].tangents.at(5);
        RT_COMPARE_POINT(Vector3f(tangent.head<3>() * std::sqrt(3.0F)), -1, -1, -1);
        QCOMPARE(tangent.w(), -1.0F);
    }
};

RT_TEST_CLASS(PreservationTest);

}  // namespace rigtailor::test

#include "PreservationTest.moc"
