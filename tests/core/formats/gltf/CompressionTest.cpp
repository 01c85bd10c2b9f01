#include "tests/core/formats/gltf/CompressedSamples.h"

namespace rigtailor::test {

class CompressionTest : public QObject {
    Q_OBJECT
private slots:
    void decodesMeshopt() {
        const Model model = createMeshoptStrip().readModel();
        RT_COMPARE_POINT(model.meshes.at(0).positions.at(5), 1, 2, 0);
        QVERIFY(model.unreadFeatures.empty());
    }

    void rejectsInvalidMeshoptParameters() {
        for (const auto& [key, value, code] : {std::tuple{"/count", "2000000000", "input.limit"},
                                               {"/byteStride", "6", "gltf.damaged"},
                                               {"/byteLength", "9", "gltf.damaged"},
                                               {"/byteOffset", "100000", "gltf.damaged"},
                                               {"/filter", "\"QUATERNION\"", "gltf.damaged"},
                                               {"/filter", "\"COLOR\"", "gltf.unsupported-extension"}}) {
            GltfBuilder file = createMeshoptStrip();
            file.setJson(meshoptPointer + std::string(key), value);
            RT_COMPARE_TEXT(getErrorCode(openGltfBytes(file.toGlb())), code);
        }
    }

    void decodesDracoAndRejectsTruncatedData() {
        GltfBuilder file = createDracoTriangle();
        const Mesh mesh = file.readModel().meshes.at(0);
        QCOMPARE(mesh.countTriangles(), 1);
        RT_COMPARE_POINT(mesh.positions.at(0) + mesh.positions.at(1) + mesh.positions.at(2), 3, 6, 0);
        RT_COMPARE_POINT(mesh.normals[0], 0, 0, 1);
        file.setJson("/bufferViews/0/byteLength", 20);
        RT_COMPARE_TEXT(getErrorCode(openGltfBytes(file.toGlb())), "gltf.damaged");
    }
};

RT_TEST_CLASS(CompressionTest);

}  // namespace rigtailor::test

#include "CompressionTest.moc"
