#include "tests/core/formats/gltf/CompressedSamples.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <format>

namespace rigtailor::test {

GltfBuilder createMeshoptStrip() {
    GltfBuilder file = GltfBuilder::createSkinnedStrip();
    std::vector<unsigned char> encoded(meshopt_encodeVertexBufferBound(6, 12));
    encoded.resize(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), file.buffer().data(), 6, 12));
    file.setJson(meshoptPointer, std::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, "byteStride": 12,
        "count": 6, "mode": "ATTRIBUTES"}})",
                                             file.buffer().size(), encoded.size()));
    file.addView(encoded);
    file.setJson("/bufferViews/0/buffer", 1);
    file.setJson("/buffers/1/byteLength", 72);
    file.setJson("/extensionsRequired", R"(["EXT_meshopt_compression"])");
    return file;
}

GltfBuilder createDracoTriangle() {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int attribute = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const std::array<float, 9> corners{0, 0, 0, 3, 0, 0, 0, 6, 0};
    builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(0), corners.data(), &corners[3], &corners[6]);
    draco::EncoderBuffer encoded;
    if (!draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok()) {
        throw std::runtime_error("Draco failed to encode the triangle");
    }
    GltfBuilder file;
    file.addView({encoded.data(), encoded.size()});
    file.setJson("/accessors", R"([{"type": "VEC3", "componentType": 5126, "count": 3}])");
    file.setJson("/meshes/0/primitives/0", R"({"attributes": {"POSITION": 0},
            "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}})");
    return file;
}

}  // namespace rigtailor::test
