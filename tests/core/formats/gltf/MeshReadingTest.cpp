#include "core/animation/Sampling.h"
#include "core/base/TextEncoding.h"
#include "core/model/SurfaceBaking.h"
#include "tests/core/formats/gltf/GltfBuilder.h"

namespace rigtailor::test {
namespace {

using Indices = std::vector<std::uint32_t>;

GltfBuilder createTexturedStrip(std::string_view image) {
    GltfBuilder file = GltfBuilder::createSkinnedStrip();
    file.setJson("/images/0", image);
    file.setJson("/textures/0/source", 0);
    file.setJson("/materials/0/pbrMetallicRoughness/baseColorTexture/index", 0);
    file.setJson(getPrimitivePointer("material"), 0);
    return file;
}

}  // namespace

class MeshReadingTest : public QObject {
    Q_OBJECT

    Mesh readMesh() const { return m_file.readModel().meshes.at(0); }

    GltfBuilder m_file;

private slots:
    void init() { m_file = GltfBuilder::createSkinnedStrip(); }

    void mergesPrimitivesAndSharesVertices() {
        m_file.setJson("/materials", "[{}, {}]");
        m_file.setJson("/meshes/0/primitives/1", m_file.getJson("/meshes/0/primitives/0"));
        m_file.setJson("/meshes/0/primitives/1/material", 1);
        m_file.setJson("/meshes/0/primitives/2/attributes/POSITION",
                       m_file.addAccessor(3, {7, 0, 0, 8, 0, 0, 7, 1, 0}));
        m_file.setJson("/meshes/0/primitives/2/attributes/COLOR_0", m_file.addAccessor(3, std::vector<float>(9, 0.5)));
        const Mesh mesh = readMesh();
        QCOMPARE(mesh.positions.size(), 9);
        RT_COMPARE_POINT(mesh.positions[7], 8, 0, 0);
        QCOMPARE(mesh.parts.size(), 3);
        QCOMPARE(mesh.parts[1].material, 1);
        QCOMPARE(Indices(mesh.indices.end() - 4, mesh.indices.end()), Indices({5, 6, 7, 8}));
        QCOMPARE(mesh.skin.unweightedVertices, Indices({6, 7, 8}));
        QCOMPARE(mesh.attributes.at(0).values.front(), 1.0F);
        QCOMPARE(mesh.attributes[0].values.back(), 0.5F);
    }

    void triangulatesStripsAndFansAndSkipsLines() {
        m_file.setJson(getPrimitivePointer("indices"), m_file.addAccessor<std::uint8_t>(1, {0, 1, 2, 3}));
        m_file.setJson(getPrimitivePointer("mode"), 5);
        QCOMPARE(readMesh().indices, Indices({0, 1, 2, 1, 3, 2}));
        m_file.setJson(getPrimitivePointer("mode"), 6);
        QCOMPARE(readMesh().indices, Indices({1, 2, 0, 2, 3, 0}));
        m_file.setJson(getPrimitivePointer("mode"), 1);
        Diagnostics diagnostics;
        QVERIFY(m_file.readModel(&diagnostics).meshes.empty());
        QVERIFY(findByCode(diagnostics, "gltf.not-triangles"));
    }

    void recomputesMissingOrInvalidNormals() {
        QVERIFY(readMesh().hasFlatNormals);
        RT_COMPARE_POINT(readMesh().normals[3], 0, 0, 1);
        std::vector<float> normals(18);
        normals[0] = 2;
        normals[3] = std::nanf("");
        m_file.setAttribute("NORMAL", m_file.addAccessor(3, normals));
        const Mesh mesh = readMesh();
        RT_COMPARE_POINT(mesh.normals[0], 1, 0, 0);
        RT_COMPARE_POINT(mesh.normals[1], 0, 0, 1);
        RT_COMPARE_POINT(mesh.normals[2], 0, 0, 1);
    }

    void decodesStridedNormalizedAndSparseAccessors() {
        m_file = GltfBuilder();
        m_file.setJson("/meshes/0/name", R"("loose")");
        m_file.setAttribute("POSITION",
                            m_file.addAccessor<std::int8_t>(3, {9, 127, 0, 0, 9, 0, -128, 0, 9, 9, 9, 9}, true));
        m_file.setJson("/bufferViews/0/byteStride", 4);
        m_file.setJson("/accessors/0/byteOffset", 1);
        m_file.setJson("/accessors/0/count", "3.0");
        m_file.setJson("/accessors/0/sparse", R"({"count": 1, "indices": {"componentType": 5121}})");
        m_file.setJson("/accessors/0/sparse/indices/bufferView", m_file.addView(std::vector<std::uint8_t>{2}));
        m_file.setJson("/accessors/0/sparse/values/bufferView", m_file.addView(std::vector<std::int8_t>{0, 0, 127}));
        const Mesh mesh = readMesh();
        RT_COMPARE_TEXT(mesh.name, "loose");
        RT_COMPARE_POINT(mesh.positions[0], 1, 0, 0);
        RT_COMPARE_POINT(mesh.positions[1], 0, -1, 0);
        RT_COMPARE_POINT(mesh.positions[2], 0, 0, 1);
    }

    void mergesSortsAndNormalizesAllWeightSets() {
        std::vector<std::uint16_t> joints(24, 999);
        std::vector<std::uint8_t> weights(24);
        std::ranges::copy(std::array{2, 1, 2}, joints.begin());
        std::ranges::copy(std::array{255, 51, 204}, weights.begin());
        m_file.setAttribute("JOINTS_1", m_file.addAccessor(4, joints));
        m_file.setAttribute("WEIGHTS_1", m_file.addAccessor(4, weights, true));
        const Skin skin = readMesh().skin;
        QCOMPARE(skin.influencesPerVertex, 3);
        QCOMPARE(Indices(skin.jointIndices.begin(), skin.jointIndices.begin() + 3), Indices({2, 0, 1}));
        RT_COMPARE_POINT(Vector3f(skin.weights.data()), 0.6, 1.0 / 3, 0.2 / 3);
        RT_COMPARE_POINT(Vector3f(&skin.weights[15]), 1, 0, 0);
        QCOMPARE(skin.jointIndices[15], 2);
    }

    void flipsWindingOfMirroredMesh() {
        m_file.setJson("/nodes/3", R"({"mesh": 0, "scale": [-1, 1, 1]})");
        const Mesh mesh = readMesh();
        QVERIFY(mesh.skin.joints.empty());
        const auto getCorner = [&](int index) { return mesh.positions[mesh.indices[index]]; };
        RT_COMPARE_POINT(mesh.positions[1], -1, 0, 0);
        RT_COMPARE_POINT((getCorner(1) - getCorner(0)).cross(getCorner(2) - getCorner(0)), 0, 0, 1);
        RT_COMPARE_POINT(mesh.normals[0], 0, 0, 1);
    }

    void readsMorphsWithTheirNamesAndTracks() {
        m_file.setJson(getPrimitivePointer("targets"), R"([{"POSITION": 0, "NORMAL": -1}, {"NORMAL": 0}])");
        m_file.setJson(getPrimitivePointer("extras/targetNames"), R"(["Grow"])");
        m_file.setJson("/meshes/0/weights", "[0.25, 0.5]");
        m_file.addChannel(3, "weights", {0, 1}, {0, 1, 0.5, 0});
        const Model model = m_file.readModel();
        const std::vector<Morph>& morphs = model.meshes[0].morphs;
        RT_COMPARE_TEXT(morphs.at(0).name + " " + morphs.at(1).name, "Grow morph_1");
        QCOMPARE(morphs[1].defaultWeight, 0.5F);
        RT_COMPARE_POINT(morphs[0].positionDeltas[5], 1, 2, 0);
        RT_COMPARE_POINT(morphs[1].positionDeltas[5], 0, 0, 0);
        std::vector<float> weights(2);
        animation::sampleMorphWeights(model.meshes[0], 0, model.clips[0], 0.5, weights);
        QCOMPARE(weights, std::vector<float>({0.25, 0.5}));
    }

    void prefersNodeExtrasOverMeshExtras() {
        m_file.setJson("/nodes/1/extras", R"({"limits": {"x": 1}})");
        m_file.setJson("/nodes/3/extras", R"({"rigid": 0.75, "tint": [1, 0.5]})");
        m_file.setJson("/meshes/0/extras", R"({"rigid": 0.25, "worn": true, "group": "helmet", "targetNames": []})");
        const Model model = m_file.readModel();
        QCOMPARE_EQ(model.skeleton.bones[1].properties, Properties({{"limits", R"({"x":1})"}}));
        const Properties expected{{"rigid", 0.75}, {"tint", std::vector{1, 0.5}}, {"worn", true}, {"group", "helmet"}};
        QCOMPARE_EQ(model.meshes[0].properties, expected);
    }

    void readsBaseColorAndTextureTransform() {
        m_file = createTexturedStrip(R"({"name": "cloth", "uri": "data:image/webp;base64,cGl4ZWxz"})");
        m_file.setJson("/materials/0/alphaMode", R"("MASK")");
        m_file.setJson("/materials/0/pbrMetallicRoughness/baseColorFactor", "[1, 0.5, 0, 1]");
        m_file.setJson("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
                       R"({"texCoord": 1, "offset": [0, 1], "rotation": 1.5707963, "scale": [0.5, 0.25]})");
        m_file.setAttribute("TEXCOORD_1", m_file.addAccessor(2, std::vector<float>(12, 1)));
        const Model model = m_file.readModel();
        QCOMPARE(model.materials.at(0).baseColor.y(), 0.5F);
        QCOMPARE(model.materials[0].alphaMode, AlphaMode::Mask);
        RT_COMPARE_TEXT(model.textures.at(model.materials[0].texture).bytes, "pixels");
        const TextureMapping& mapping = model.materials[0].textureMapping;
        const Vector2f uv = getUvSet(model.meshes[0], mapping.uvSet).at(0);
        QCOMPARE_EQ(uv, Vector2f(1, 1));
        RT_COMPARE_NEAR((mapping.matrix() * uv - Vector2f(0.25, 0.5)).norm(), 0, 1e-6);
    }

    void resolvesUrisCaseInsensitively() {
        const TemporaryDirectory directory;
        m_file = createTexturedStrip(R"({"uri": "C:\\Users\\artist\\Skin.PNG"})");
        directory.writeFile("模型/data/a+b c.bin", m_file.buffer() + "spare bytes");
        directory.writeFile("模型/skin.png", "pixels");
        const Model model = unwrap(openGltf(directory.writeFile("模型/m.gltf", m_file.toGltf("Data/A+b%20c.bin"))));
        RT_COMPARE_TEXT(model.textures.at(0).bytes, "pixels");
        RT_COMPARE_POINT(model.meshes.at(0).positions[5], 1, 2, 0);
    }

    void warnsOfMissingTexture() {
        Diagnostics diagnostics;
        const Model model = createTexturedStrip(R"({"uri": "gone.png"})").readModel(&diagnostics);
        QCOMPARE(model.materials.at(0).texture, -1);
        QCOMPARE(diagnostics.at(0).severity, Severity::Warning);
        QVERIFY(contains(diagnostics[0].message, "gone.png"));
    }

    void readsAllTextEncodings() {
        using enum TextEncoding::Units;
        const std::string text = m_file.toGltf();
        for (const auto units : {Bytes, Utf16LittleEndian, Utf16BigEndian}) {
            QCOMPARE(unwrap(openGltfBytes(encodeText("\r\n" + text, {units, true}))).skeleton.size(), 3);
        }
        std::string inCodePage = text;
        inCodePage.replace(inCodePage.find("tip"), 3, "t\xEDp");
        RT_COMPARE_TEXT(unwrap(openGltfBytes(inCodePage)).skeleton.bones[2].name, "t\uFFFDp");
    }
};

RT_TEST_CLASS(MeshReadingTest);

}  // namespace rigtailor::test

#include "MeshReadingTest.moc"
