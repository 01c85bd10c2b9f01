#include "core/formats/gltf/GltfReader.h"
#include "core/formats/gltf/GltfWriter.h"
#include "tests/core/formats/gltf/GltfBuilder.h"

#include <format>
#include <random>

namespace rigtailor::test {
namespace {

struct MalformedField {
    const char* pointer;
    const char* json;
    const char* code;
    const char* messagePart;
};

constexpr MalformedField malformedFields[] = {
    {"/asset/version", R"("1.0")", "gltf.version", "1.0"},
    {"/asset", "3", "gltf.not-gltf", "asset"},
    {"/extensionsRequired", R"(["ACME_compression"])", "gltf.unsupported-extension", "ACME_compression"},
    {"/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView", "0", "gltf.damaged", "Draco"},
    {"/nodes/2", R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 99}}}})",
     "gltf.damaged", "SCALE"},
    {"/nodes/2/children", "[0]", "gltf.damaged", "cycle"},
    {"/nodes/3/children", "[3]", "gltf.damaged", "cycle"},
    {"/nodes/3/children", "[2]", "gltf.damaged", "'tip' has two parents"},
    {"/nodes/2/children", "[4]", "gltf.damaged", "nodes[2].children[0] is 4, but the file has 4 nodes"},
    {"/nodes/3/mesh", "4294967296", "gltf.damaged", "nodes[3].mesh"},
    {"/nodes/3/skin", R"("0")", "gltf.damaged", "nodes[3].skin"},
    {"/nodes/1/translation", "[0, null, 0]", "gltf.damaged", "nodes[1].translation"},
    {"/nodes/1/rotation", "[0, 0, 1]", "gltf.damaged", "needs 4 numbers"},
    {"/nodes/1/scale", "[1e300, 1, 1]", "model.invalid", "middle"},
    {"/nodes", "{}", "gltf.damaged", "nodes is not a list"},
    {"/skins/0/joints", "[0, 1, -1]", "gltf.damaged", "skins[0].joints[2]"},
    {"/skins/0", "{}", "gltf.damaged", "skins[0].joints is missing"},
    {"/skins/0/joints", "[0, 1]", "gltf.damaged", "Vertex 4"},
    {"/skins/0/joints", "[0, 1, 2, 3]", "gltf.damaged", "3 inverse bind matrices"},
    {"/buffers/0/byteLength", "100000", "gltf.truncated", "Buffer 0"},
    {"/buffers/0/uri", R"("missing.bin")", "file.missing", "missing.bin"},
    {"/bufferViews/0/byteOffset", "100000", "gltf.damaged", "Buffer view 0"},
    {"/bufferViews/0/byteStride", "4", "gltf.damaged", "Accessor 0"},
    {"/bufferViews/0/byteStride", "13", "gltf.damaged", "byteStride"},
    {"/accessors/0/byteOffset", "4", "gltf.damaged", "Accessor 0"},
    {"/accessors/0/byteOffset", "-4", "gltf.damaged", "accessors[0].byteOffset"},
    {"/accessors/0/count", "5", "gltf.damaged", "uses vertex 5"},
    {"/accessors/0/count", "2000000000", "input.limit", "vertices"},
    {"/accessors/0/type", R"("VEC2")", "gltf.damaged", "wrong type"},
    {"/accessors/0/componentType", "5130", "gltf.damaged", "wrong type"},
    {"/accessors/1/count", "5", "gltf.damaged", "accessor 1"},
    {"/accessors/0/sparse",
     R"({"count": 3, "indices": {"bufferView": 3, "componentType": 5125}, "values": {"bufferView": 0}})",
     "gltf.damaged", "sparse"},
    {"/accessors/5", R"({"type": "SCALAR", "componentType": 5126, "count": 2000000000})", "input.limit", "decoded"},
    {"/meshes/0/primitives/0/attributes", "null", "gltf.damaged", "attributes is missing"},
    {"/meshes/0/primitives/0/attributes/WEIGHTS_0", "-1", "gltf.damaged", "WEIGHTS_0"},
    {"/meshes/0/primitives/0/material", "0", "gltf.damaged", "0 materials"},
    {"/animations/0/channels/0/sampler", "1", "gltf.damaged", "sampler"},
    {"/animations/0/samplers/0/interpolation", R"("CUBICSPLINE")", "gltf.damaged", "do not match"},
    {"/animations/0/samplers/0/interpolation", R"("BOUNCE")", "gltf.damaged", "BOUNCE"},
    {"/extensions/VRMC_vrm/humanoid/humanBones/hips/node", "9", "gltf.damaged", "hips.node is 9"},
};

}  // namespace

class MalformedGltfTest : public QObject {
    Q_OBJECT
private slots:
    void reportsEachMalformedField() {
        for (const MalformedField& field : malformedFields) {
            GltfBuilder file = GltfBuilder::createSkinnedStrip();
            file.setJson(field.pointer, field.json);
            const Result<Model> result = openGltfBytes(file.toGlb());
            QVERIFY2(!result, field.pointer);
            QVERIFY2(result.error().code == field.code && contains(result.error().message, field.messagePart),
                     formatDiagnostic(result.error()).c_str());
        }
    }

    void rejectsEveryTruncation() {
        const GltfBuilder file = GltfBuilder::createSkinnedStrip();
        for (const std::string& bytes : {file.toGlb(), file.toGltf()}) {
            for (size_t length = 0; length < bytes.size(); ++length) {
                const std::string code = getErrorCode(openGltfBytes(bytes.substr(0, length)));
                QVERIFY2(code == "gltf.truncated" || (length < 4 && code == "gltf.not-gltf"), code.c_str());
            }
        }
        const TemporaryDirectory directory;
        directory.writeFile("cut.bin", file.buffer().substr(1));
        const auto path = directory.writeFile("m.gltf", file.toGltf("cut.bin"));
        RT_COMPARE_TEXT(getErrorCode(openGltf(path)), "gltf.truncated");
    }

    void rejectsOrRewritesCorruptedFile() {
        const std::string bytes = GltfBuilder::createSkinnedStrip().toGlb();
        std::mt19937 random(1);
        size_t rejectedCount = 0;
        for (size_t index = 0; index < bytes.size(); ++index) {
            std::string changed = bytes;
            const bool isDigit = bytes[index] >= '0' && bytes[index] <= '9';
            changed[index] = static_cast<char>(isDigit ? '0' + random() % 10 : random());
            if (const Result<Model> model = openGltfBytes(changed)) {
                WriteReport report;
                RT_COMPARE_TEXT(getErrorCode(gltf::writeGltf(*model, "out.glb", report)), "ok");
            } else {
                ++rejectedCount;
            }
        }
        QVERIFY(rejectedCount > 0 && rejectedCount < bytes.size());
    }

    void reportsSyntaxErrorLine() {
        const Result<Model> result = openGltfBytes("{\r\n\"asset\": {\"version\": \"2.0\"},\r\n\"nodes\": [,]\r\n}");
        RT_COMPARE_TEXT(getErrorCode(result), "gltf.damaged");
        QCOMPARE(result.error().location.line, 3);
    }

    void rejectsUnsortedKeysAndNan() {
        GltfBuilder unsorted = GltfBuilder::createSkinnedStrip();
        unsorted.addChannel(0, "scale", {1, 0}, std::vector<float>(6, 1));
        RT_COMPARE_TEXT(getErrorCode(openGltfBytes(unsorted.toGlb())), "gltf.damaged");
        GltfBuilder nanFile = GltfBuilder::createSkinnedStrip();
        nanFile.setAttribute("POSITION", nanFile.addAccessor(3, std::vector<float>(18, std::nanf(""))));
        RT_COMPARE_TEXT(getErrorCode(openGltfBytes(nanFile.toGlb())), "model.invalid");
    }

    void rejectsDeepJsonAndHierarchies() {
        const std::string brackets = std::string(200'000, '[') + std::string(200'000, ']');
        const std::string start = R"({"asset": {"version": "2.0"}, "extras": )";
        RT_COMPARE_TEXT(getErrorCode(openGltfBytes(start + brackets + "}")), "input.limit");
        RT_COMPARE_TEXT(getErrorCode(openGltfBytes(start + R"("\")" + brackets + "\"}")), "ok");
        GltfBuilder chain;
        for (int node = 0; node < 1024; ++node) {
            chain.setJson(std::format("/nodes/{}/children/0", node), node + 1);
        }
        chain.setJson("/nodes/-", "{}");
        RT_COMPARE_TEXT(getErrorCode(openGltfBytes(chain.toGlb())), "input.limit");
    }

    void reportsProgressAndCancels() {
        const TemporaryDirectory directory;
        const auto path = directory.writeFile("m.glb", GltfBuilder::createSkinnedStrip().toGlb());
        FileSource files;
        Diagnostics diagnostics;
        std::stop_source stopSource;
        std::vector<double> fractions;
        const auto stopAtHalf = [&](double fraction, std::string_view) {
            fractions.push_back(fraction);
            if (fraction > 0.5) {
                stopSource.request_stop();
            }
        };
        ReadContext context{files, diagnostics, {stopSource.get_token(), stopAtHalf}};
        RT_COMPARE_TEXT(getErrorCode(gltf::readGltf(path, context)), "job.cancelled");
        QVERIFY(fractions.size() > 2 && std::ranges::is_sorted(fractions));
    }
};

RT_TEST_CLASS(MalformedGltfTest);

}  // namespace rigtailor::test

#include "MalformedGltfTest.moc"
