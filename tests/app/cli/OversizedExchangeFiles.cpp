#include "tests/app/cli/OversizedInputs.h"
#include "tests/core/formats/exchange/FbxBuilder.h"
#include "tests/core/formats/mdl/MdlBuilder.h"

#include <QByteArray>

#include <numeric>

namespace rigtailor::test {
namespace {

constexpr const char* clipLimit = "100000000 samples in a clip";
constexpr const char* decodingLimit = "decoded values for a file of this size";

std::string buildGltf(const std::string& members) {
    return R"({"asset": {"version": "2.0"}, )" + members + "}";
}

std::string buildGltfArray(const std::string& key, const std::string& item, int count) {
    return '"' + key + "\": [" + repeatText(item + ',', count - 1) + item + ']';
}

/// Builds a glTF with `instanceCount` mesh instances. An accessor without a buffer view occupies no file bytes.
std::string buildInstancedGltf(const std::string& vertexCount, int instanceCount) {
    return buildGltf(R"("accessors": [{"type": "VEC3", "componentType": 5126, "count": )" + vertexCount +
                     R"(}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], )" +
                     buildGltfArray("nodes", R"({"mesh": 0})", instanceCount));
}

/// The buffer contains the floats 0 and 1e9.
std::string buildAnimatedGltf(const std::string& accessor) {
    return buildGltf(R"("nodes": [{}], "buffers": [{"byteLength": 8, "uri": "data:;base64,AAAAAChrbk4="}],
        "bufferViews": [{"buffer": 0, "byteLength": 8}],
        "animations": [{"samplers": [{"input": 0, "output": 1}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}],
        "accessors": [{"type": "SCALAR", "componentType": 5126, )" +
                     accessor + R"(}, {"type": "VEC3", "componentType": 5126, "count": 2}])");
}

/// Builds `count` nodes with IDs from 1 to `count`, as a chain if `isChain`.
FbxBuilder buildFbxHierarchy(int count, bool isChain = false, std::string settings = {}) {
    FbxBuilder file(std::move(settings));
    for (int node = 0; node < count; ++node) {
        file.addNode("b", isChain ? node : 0);
    }
    return file;
}

std::string buildInstancedFbx(size_t pointCount, int triangleCount) {
    FbxBuilder file = buildFbxHierarchy(5000);
    std::vector<double> corners;
    for (int triangle = 0; triangle < triangleCount; ++triangle) {
        corners.insert(corners.end(), {0, 1, -3});
    }
    const std::string arrays =
        formatFbxArray("Vertices", std::vector(3 * pointCount, 0.0)) + formatFbxArray("PolygonVertexIndex", corners);
    const int geometry = file.addObject("Geometry", "", "Mesh", arrays, 0);
    for (int node = 1; node <= 5000; ++node) {
        file.connectObjects(geometry, node);
    }
    return file.toBinary();
}

/// Builds `takeCount` takes that share one layer, at 1,000 fps with one key per second.
std::string buildAnimatedFbx(int nodeCount, size_t keyCount, int takeCount) {
    FbxBuilder file = buildFbxHierarchy(nodeCount, false, formatFbxProperty("TimeMode", "12"));
    std::vector<double> seconds(keyCount);
    std::iota(seconds.begin(), seconds.end(), 0);
    file.addCurve(1, "Lcl Translation", "X", seconds, seconds);
    const int layer = nodeCount + 2;
    for (int take = 1; take < takeCount; ++take) {
        file.connectObjects(layer, file.addObject("AnimationStack", "", "", "", 0));
    }
    return file.toAscii();
}

/// Builds one record with 30 compressed arrays of ten million zeros each.
std::string buildCompressedFbx() {
    constexpr int count = 10'000'000;
    const std::string compressed = qCompress(QByteArray(count, '\0')).mid(4).toStdString();
    ByteBuilder array{"b"};
    array.set(array.allocate(12), {count, 1, static_cast<int>(compressed.size())});
    const std::string arrays = repeatText(array.bytes + compressed, 30);
    const auto size = static_cast<int>(arrays.size());
    ByteBuilder file{std::string("Kaydara FBX Binary  \0\x1A\0", 23)};
    file.set(file.allocate(17), {7400, 40 + size, 30, size});
    return file.bytes + arrays + std::string(13, '\0');
}

std::string buildBvh(const std::string& body, const std::string& name = "root") {
    return "HIERARCHY\nROOT " + name + "\n{\nOFFSET 0 0 0\nCHANNELS 1 Xrotation\n" + body;
}

}  // namespace

std::vector<OversizedInput> createOversizedExchangeFiles() {
    return {
        {"bones.gltf", boneLimit, [] { return buildGltf(buildGltfArray("nodes", "{}", 16'385)); }},
        {"depth.gltf", depthLimit,
         [] { return buildGltf("\"nodes\": [" + repeatWithIndex(R"({{"children": [{1}]}},)", 1024) + "{}]"); }},
        {"vertices.gltf", vertexLimit, [] { return buildInstancedGltf("2000000000", 1); }},
        {"instances.gltf", vertexLimit, [] { return buildInstancedGltf("30000", 5000); }},
        {"samples.gltf", clipLimit, [] { return buildAnimatedGltf(R"("count": 2, "bufferView": 0)"); }},
        {"keys.gltf", decodingLimit, [] { return buildAnimatedGltf(R"("count": 2000000000)"); }},
        {"materials.gltf", "100000 glTF nodes", [] { return buildGltf(buildGltfArray("materials", "{}", 1'000'000)); }},
        {"nesting.gltf", "128 levels of JSON", [] { return buildGltf("\"extras\": " + repeatText("[", 100'000)); }},
        {"bones.fbx", boneLimit, [] { return buildFbxHierarchy(16'385).toAscii(); }},
        {"depth.fbx", depthLimit, [] { return buildFbxHierarchy(1025, true).toBinary(); }},
        {"instanced-triangles.fbx", vertexLimit, [] { return buildInstancedFbx(3, 10'000); }},
        {"instanced-points.fbx", vertexLimit, [] { return buildInstancedFbx(30'000, 1); }},
        {"samples.fbx", clipLimit, [] { return buildAnimatedFbx(1, 150'000, 1); }},
        {"takes.fbx", "250000000 samples", [] { return buildAnimatedFbx(1000, 4, 5000); }},
        {"keys.fbx", "100000000 animation keys", [] { return buildAnimatedFbx(1, 50'000, 5000); }},
        {"zeros.fbx", decodingLimit, buildCompressedFbx},
        {"bones.bvh", boneLimit, [] { return buildBvh(repeatText("JOINT j { OFFSET 0 1 0 }\n", 16'384)); }},
        {"depth.bvh", depthLimit, [] { return buildBvh(repeatText("JOINT j { OFFSET 0 1 0\n", 100'000)); }},
        {"samples.bvh", clipLimit, [] { return buildBvh("}\nMOTION\nFrames: 2000000000\nFrame Time: 0.03\n"); }},
        {"name.bvh", "1024 bytes in a name",
         [] { return buildBvh(repeatText("End Site { OFFSET 0 1 0 }\n", 16'000), repeatText("n", 500'000)); }},
        {"vertices.obj", vertexLimit, [] { return repeatText("v 0 0 0\n", 20'000'001); }},
        {"corners.obj", vertexLimit,
         [] { return "v 0 0 0\n" + repeatText("f" + repeatText(" 1", 4000) + "\n", 5001); }},
        {"vertices.mhclo", vertexLimit, [] { return "obj_file a.obj\nverts 0\n" + repeatText("1\n", 20'000'001); }}};
}

}  // namespace rigtailor::test
