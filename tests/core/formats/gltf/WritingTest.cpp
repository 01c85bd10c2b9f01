#include "core/animation/Sampling.h"
#include "core/formats/gltf/GltfWriter.h"
#include "core/formats/image/Image.h"
#include "tests/core/formats/gltf/GltfBuilder.h"
#include "tests/support/RigBuilder.h"

#include <format>

namespace rigtailor::test {
namespace {

std::string exportBytes(const Model& model, const char* name = "out.glb") {
    WriteReport report;
    return unwrap(gltf::writeGltf(model, name, report)).at(0).joinChunks();
}

Model roundTripModel(const Model& model) {
    return unwrap(openGltfBytes(exportBytes(model)));
}

}  // namespace

class WritingTest : public QObject {
    Q_OBJECT
private slots:
    void selectsContainerByExtension() {
        const Model model = createChainModel();
        QCOMPARE(unwrap(openGltfBytes(exportBytes(model, "a.GLB"))).format, FileFormat::Glb);
        QCOMPARE(unwrap(openGltfBytes(exportBytes(model, "a.gltf"))).format, FileFormat::Gltf);
        WriteReport report;
        RT_COMPARE_TEXT(getErrorCode(gltf::writeGltf(model, "a.fbx", report)), "gltf.output-extension");
        QCOMPARE(roundTripModel({}).skeleton.size(), 0);
    }

    void rejectsInvalidModel() {
        Model model = createChainModel();
        model.meshes[0].indices[0] = 99;
        WriteReport report;
        RT_COMPARE_TEXT(getErrorCode(gltf::writeGltf(model, "a.glb", report)), "model.invalid");
    }

    void writesBindPoseToNodesAndNodePoseToClips() {
        Model model = createChainModel();
        model.skeleton.nodePose[2].translation = {3, 0, 0};
        const Model result = roundTripModel(model);
        RT_COMPARE_POINT(result.skeleton.nodePose[2].translation, 0, 1, 0);
        RT_COMPARE_POINT(animation::samplePose(result.skeleton, result.clips.at(0), 0.5)[2].translation, 3, 0, 0);
        QCOMPARE(result.clips[0].bones.size(), 2);
    }

    void addsCommonRootForMultipleRoots() {
        const Model result = roundTripModel({.skeleton = buildTestSkeleton({{"Armature"}, {"caf\xE9"}})});
        QCOMPARE(result.skeleton.size(), 3);
        const std::vector<Bone>& bones = result.skeleton.bones;
        RT_COMPARE_TEXT(bones[0].name + " " + bones[1].name + " " + bones[2].name, "Armature2 Armature caf\uFFFD");
        QVERIFY(!bones[0].isJoint && bones[1].isJoint && bones[2].isJoint);
        QVERIFY(bones[1].parent == 0 && bones[2].parent == 0);
    }

    void deduplicatesIdenticalSkins() {
        Model model = createChainModel();
        model.meshes.resize(3, model.meshes[0]);
        model.meshes[2].skin.joints[1].boneFromMesh.pretranslate(Vector3f(0, 0, 1));
        const GltfBuilder file = GltfBuilder::fromFileJson(exportBytes(model));
        RT_COMPARE_TEXT(file.getJson("/nodes/3/skin") + file.getJson("/nodes/4/skin") + file.getJson("/nodes/5/skin"),
                        "001");
    }

    void splitsDisjointVertexRangesPerPart() {
        Model model = createChainModel();
        model.meshes[0].parts = {{0, 3}, {3, 0}, {3, 6}};
        const auto getVertexCount = [&](int primitive) {
            const GltfBuilder file = GltfBuilder::fromFileJson(exportBytes(model));
            const auto accessor = file.getJson(std::format("/meshes/0/primitives/{}/attributes/POSITION", primitive));
            return file.getJson("/accessors/" + accessor + "/count");
        };
        RT_COMPARE_TEXT(getVertexCount(0) + " " + getVertexCount(1), "3 6");
        model.meshes[0].indices[8] = 0;
        RT_COMPARE_TEXT(getVertexCount(0) + " " + getVertexCount(1), "9 9");
    }

    void widensIndicesToAvoidRestartValue() {
        const std::vector<Vector3f> zeros(65'536, Vector3f::Zero());
        const Model model{
            .meshes = {
                {.name = "big", .positions = zeros, .normals = zeros, .indices = {0, 1, 65'535}, .parts = {{0, 3}}}}};
        const GltfBuilder file = GltfBuilder::fromFileJson(exportBytes(model));
        RT_COMPARE_TEXT(file.getJson("/accessors/" + file.getJson(getPrimitivePointer("indices")) + "/componentType"),
                        "5125");
    }

    void writesRigidMeshOnOriginalNode() {
        GltfBuilder file = GltfBuilder::createSkinnedStrip();
        file.eraseJson("/nodes/3/skin");
        file.addChannel(3, "translation", {0, 1}, {0, 0, 0, 0, 0, 2});
        const GltfBuilder written = GltfBuilder::fromFileJson(exportBytes(file.readModel()));
        RT_COMPARE_TEXT(written.getJson("/nodes/3"), R"({"mesh":0,"name":"strip"})");
        RT_COMPARE_TEXT(written.getJson("/nodes/4"), "");
    }

    void keepsDurationOfEmptyClip() {
        Model model = createChainModel();
        model.clips = {{.name = "Hold", .duration = 2}};
        QCOMPARE(roundTripModel(model).clips.at(0).duration, 2.0F);
    }

    void keepsPropertiesAndAttributes() {
        Model model = createChainModel();
        const Properties properties{
            {"rigid", 1.0}, {"dial", 0.5}, {"on", true}, {"of", "hat"}, {"v", std::vector{1.5}}};
        model.skeleton.bones[1].properties = model.meshes[0].properties = properties;
        model.meshes[0].attributes = {{"COLOR_1", 3, std::vector<float>(27, 2)}, {"heat", 1, std::vector<float>(9, 7)}};
        const Model result = roundTripModel(model);
        QVERIFY(result.skeleton.bones[1].properties == properties && result.meshes[0].properties == properties);
        const std::vector<VertexAttribute>& attributes = result.meshes[0].attributes;
        RT_COMPARE_TEXT(attributes.at(0).name + " " + attributes.at(1).name, "COLOR_0 _heat");
        QCOMPARE(attributes[0].values[0], 1.0F);
        QCOMPARE(attributes[1].values[0], 7.0F);
    }

    void copiesPngConvertsTgaAndSkipsInvalidImage() {
        const std::string png = image::encodePng({1, 1, {1, 2, 3, 4}});
        const std::string tga("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\3\2\1", 21);
        Model model = createChainModel();
        model.textures = {{"png", png}, {"tga", tga}, {"junk", "not an image"}};
        model.materials = {{.name = "a", .texture = 0}, {.name = "b", .texture = 1}, {.name = "c", .texture = 2}};
        model.meshes[0].parts[0].material = 0;
        model.meshes[0].uvs.clear();
        WriteReport report;
        const Model result = unwrap(openGltfBytes(unwrap(gltf::writeGltf(model, "a.glb", report)).at(0).joinChunks()));
        QCOMPARE(result.textures.at(0).bytes, png);
        QCOMPARE(result.textures.at(1).bytes, image::encodePng({1, 1, {1, 2, 3, 255}}));
        QCOMPARE(result.materials.at(2).texture, -1);
        QVERIFY(findByCode(report.diagnostics, "gltf.texture-not-written"));
        QCOMPARE(result.meshes[0].uvs.size(), 9);
    }
};

RT_TEST_CLASS(WritingTest);

}  // namespace rigtailor::test

#include "WritingTest.moc"
