#include "tests/core/formats/gltf/GltfBuilder.h"

#include "core/formats/gltf/GltfReader.h"
#include "core/model/Skinning.h"

#include <QtEndian>

#include <nlohmann/json.hpp>

namespace rigtailor::test {
namespace {

using nlohmann::json;

std::string encodeUint32Le(size_t number) {
    std::string bytes(4, '\0');
    qToLittleEndian(static_cast<quint32>(number), bytes.data());
    return bytes;
}

Result<Model> openGltfFromSource(FileSource& files, const fs::path& path, Diagnostics* diagnostics) {
    Diagnostics unused;
    ReadContext context{files, diagnostics != nullptr ? *diagnostics : unused};
    return gltf::readGltf(path, context);
}

}  // namespace

GltfBuilder::GltfBuilder() : m_json(std::make_unique<json>(json::parse(R"({"asset": {"version": "2.0"}})"))) {}
GltfBuilder::GltfBuilder(GltfBuilder&&) noexcept = default;
GltfBuilder& GltfBuilder::operator=(GltfBuilder&&) noexcept = default;
GltfBuilder::~GltfBuilder() = default;

GltfBuilder GltfBuilder::fromFileJson(std::string_view fileBytes) {
    GltfBuilder builder;
    builder.setJson("", fileBytes.starts_with("glTF") ? fileBytes.substr(20, qFromLittleEndian<quint32>(&fileBytes[12]))
                                                      : fileBytes);
    return builder;
}

GltfBuilder GltfBuilder::createSkinnedStrip() {
    GltfBuilder file;
    file.setAttribute("POSITION", file.addAccessor(3, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0, 1, 2, 0}));
    std::vector<std::uint8_t> joints(24);
    std::vector<float> weights(24);
    for (int vertex = 0; vertex < 6; ++vertex) {
        joints[vertex * 4] = vertex / 2;
        weights[vertex * 4] = 1;
    }
    file.setAttribute("JOINTS_0", file.addAccessor(4, joints));
    file.setAttribute("WEIGHTS_0", file.addAccessor(4, weights));
    file.setJson(getPrimitivePointer("indices"),
                 file.addAccessor<std::uint16_t>(1, {0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5}));
    file.setJson("/nodes", R"([{"name": "base", "children": [1]},
                           {"name": "middle", "translation": [0, 1, 0], "children": [2]},
                           {"name": "tip", "translation": [0, 1, 0]}, {"name": "strip", "mesh": 0, "skin": 0}])");
    file.setJson("/skins", R"([{"joints": [0, 1, 2]}])");
    const auto translateY = [](float height) { return Affine3f(Eigen::Translation3f(0, height, 0)); };
    file.setInverseBindMatrices(0, {translateY(0), translateY(1), translateY(2)});
    file.setJson("/animations/0/name", R"("bend")");
    file.addChannel(1, "rotation", {0, 1}, {0, 0, 0, 1, 0, 0, std::sqrt(0.5F), std::sqrt(0.5F)});
    return file;
}

void GltfBuilder::setJson(const std::string& pointer, std::string_view json) {
    (*m_json)[json::json_pointer(pointer)] = json::parse(json);
}

void GltfBuilder::setJson(const std::string& pointer, int number) {
    setJson(pointer, std::to_string(number));
}

void GltfBuilder::eraseJson(const std::string& pointer) {
    const json::json_pointer parsedPointer(pointer);
    m_json->at(parsedPointer.parent_pointer()).erase(parsedPointer.back());
}

std::string GltfBuilder::getJson(const std::string& pointer) const {
    const json::json_pointer parsedPointer(pointer);
    return m_json->contains(parsedPointer) ? m_json->at(parsedPointer).dump() : "";
}

int GltfBuilder::addView(std::string_view bytes) {
    setJson("/bufferViews/-",
            std::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}}})", m_buffer.size(), bytes.size()));
    m_buffer.append(bytes).append(-bytes.size() % 4, '\0');
    setJson("/buffers/0/byteLength", static_cast<int>(m_buffer.size()));
    return static_cast<int>(m_json->at("bufferViews").size()) - 1;
}

int GltfBuilder::appendAccessor(int view, int componentType, int components, size_t count, bool isNormalized) {
    const std::string type = components == 1 ? "SCALAR" : components == 16 ? "MAT4" : std::format("VEC{}", components);
    setJson("/accessors/-",
            std::format(R"({{"bufferView": {}, "componentType": {}, "type": "{}", "count": {}, "normalized": {}}})",
                        view, componentType, type, count, isNormalized));
    return static_cast<int>(m_json->at("accessors").size()) - 1;
}

void GltfBuilder::setInverseBindMatrices(int skin, const std::vector<Affine3f>& meshFromBone) {
    std::vector<float> numbers;
    for (const Affine3f& transform : meshFromBone) {
        const Affine3f inverse = transform.inverse();
        numbers.insert(numbers.end(), inverse.data(), inverse.data() + 16);
    }
    setJson(std::format("/skins/{}/inverseBindMatrices", skin), addAccessor(16, numbers));
}

void GltfBuilder::addChannel(int node, std::string_view path, const std::vector<float>& times,
                             const std::vector<float>& values, std::string_view interpolation) {
    const int input = addAccessor(1, times);
    const int output = addAccessor(path == "weights" ? 1 : (path == "rotation" ? 4 : 3), values);
    setJson("/animations/0/samplers/-",
            std::format(R"({{"input": {}, "output": {}, "interpolation": "{}"}})", input, output, interpolation));
    setJson("/animations/0/channels/-", std::format(R"({{"sampler": {}, "target": {{"node": {}, "path": "{}"}}}})",
                                                    m_json->at("animations")[0]["samplers"].size() - 1, node, path));
}

std::string GltfBuilder::toGlb() const {
    std::string text = m_json->dump();
    text.append(-text.size() % 4, ' ');
    std::string chunks = encodeUint32Le(text.size()) + "JSON" + text;
    if (!m_buffer.empty()) {
        chunks += encodeUint32Le(m_buffer.size()) + "BIN" + '\0' + m_buffer;
    }
    return "glTF" + encodeUint32Le(2) + encodeUint32Le(12 + chunks.size()) + chunks;
}

std::string GltfBuilder::toGltf(std::string_view bufferUri) const {
    json root = *m_json;
    const std::string base64 = QByteArray::fromStdString(m_buffer).toBase64().toStdString();
    root["buffers"][0]["uri"] =
        bufferUri.empty() ? "data:application/octet-stream;base64," + base64 : std::string(bufferUri);
    return root.dump(1);
}

Model GltfBuilder::readModel(Diagnostics* diagnostics) const {
    return unwrap(openGltfBytes(toGlb(), diagnostics));
}

std::string getPrimitivePointer(std::string_view suffix) {
    return std::format("/meshes/0/primitives/0/{}", suffix);
}

Result<Model> openGltf(const fs::path& path, Diagnostics* diagnostics) {
    FileSource files;
    return openGltfFromSource(files, path, diagnostics);
}

Result<Model> openGltfBytes(std::string bytes, Diagnostics* diagnostics) {
    static const TemporaryDirectory emptyDirectory;
    FileSource files;
    files.addOverlay(emptyDirectory.getPath("model"), std::move(bytes));
    return openGltfFromSource(files, emptyDirectory.getPath("model"), diagnostics);
}

std::vector<Vector3f> computePosedVertices(const Model& model, const Pose& pose, int mesh) {
    return computePosedPositions(model.meshes.at(mesh), toModelSpace(model.skeleton, pose));
}

}  // namespace rigtailor::test
