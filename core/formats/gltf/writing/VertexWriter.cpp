#include "core/formats/gltf/writing/VertexWriter.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/gltf/writing/MaterialWriter.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

void writeWeights(const Skin& skin, VertexRange range, std::span<const int> jointIndexOfBone, BufferWriter& buffer,
                  json& attributes) {
    const size_t width = skin.influencesPerVertex;
    const size_t setCount = (width + 3) / 4;
    const size_t count = range.size();
    std::vector<std::uint16_t> joints(setCount * count * 4);
    std::vector<float> weights(joints.size());
    std::vector<std::pair<int, double>> influences;
    for (size_t vertex = 0; vertex < count; ++vertex) {
        // glTF requires unique joints per vertex, with weights that sum to exactly 1.
        influences.clear();
        double sum = 0;
        for (size_t index = (range.first + vertex) * width, end = index + width; index < end; ++index) {
            if (skin.weights[index] > 0) {
                const int jointIndex = jointIndexOfBone[skin.joints[skin.jointIndices[index]].bone];
                const auto existing = std::ranges::find(influences, jointIndex, &std::pair<int, double>::first);
                (existing == influences.end() ? influences.emplace_back(jointIndex, 0) : *existing).second +=
                    skin.weights[index];
                sum += skin.weights[index];
            }
        }
        for (size_t index = 0; index < influences.size(); ++index) {
            const size_t offset = (index / 4 * count + vertex) * 4 + index % 4;
            joints[offset] = static_cast<std::uint16_t>(influences[index].first);
            weights[offset] = static_cast<float>(influences[index].second / sum);
        }
    }
    for (size_t set = 0; set < setCount; ++set) {
        attributes[std::format("JOINTS_{}", set)] =
            buffer.addVertexJoints(std::span(joints).subspan(set * count * 4, count * 4));
        attributes[std::format("WEIGHTS_{}", set)] =
            buffer.addVertexAttribute(std::span(weights).subspan(set * count * 4, count * 4), 4);
    }
}

/// Returns -1 unless `attribute` is a UV set after the first.
int parseUvSetIndex(const VertexAttribute& attribute) {
    constexpr std::string_view prefix = "TEXCOORD_";
    const int set = attribute.name.starts_with(prefix) && attribute.components == 2
                        ? parseInteger(std::string_view(attribute.name).substr(prefix.size())).value_or(-1)
                        : -1;
    return set > 0 && set < maxUvSetCount ? set : -1;
}

/// glTF requires UV sets that are numbered from 0 without gaps.
void writeUvSets(const Mesh& mesh, VertexRange range, int minCount, BufferWriter& buffer, json& attributes) {
    std::vector<std::span<const float>> sets(std::max(minCount, mesh.uvs.empty() ? 0 : 1));
    if (!mesh.uvs.empty()) {
        sets[0] = toFloatSpan(range.sliceValues(mesh.uvs));
    }
    for (const VertexAttribute& attribute : mesh.attributes) {
        if (const int set = parseUvSetIndex(attribute); set >= 0) {
            sets.resize(std::max<size_t>(sets.size(), set + 1));
            sets[set] = range.sliceValues(attribute.values, 2);
        }
    }
    int zeroAccessor = -1;
    for (const auto& [set, values] : std::views::enumerate(sets)) {
        if (values.empty() && zeroAccessor < 0) {
            zeroAccessor = buffer.addVertexAttribute(std::vector<float>(range.size() * 2), 2);
        }
        attributes[std::format("TEXCOORD_{}", set)] =
            values.empty() ? zeroAccessor : buffer.addVertexAttribute(values, 2);
    }
}

/// glTF requires color sets numbered from 0 with values in [0, 1], and a leading underscore on other custom names.
void writeCustomAttributes(const Mesh& mesh, VertexRange range, BufferWriter& buffer, json& attributes) {
    int colorCount = 0;
    for (const VertexAttribute& attribute : mesh.attributes) {
        const std::span<const float> values = range.sliceValues(attribute.values, attribute.components);
        if (attribute.name.starts_with("COLOR_") && attribute.components >= 3) {
            std::vector<float> colors(values.size());
            std::ranges::transform(values, colors.begin(), [](float value) { return std::clamp(value, 0.0F, 1.0F); });
            attributes[std::format("COLOR_{}", colorCount++)] = buffer.addVertexAttribute(colors, attribute.components);
        } else if (parseUvSetIndex(attribute) < 0) {
            const std::string name = (attribute.name.starts_with('_') ? "" : "_") + toValidUtf8(attribute.name);
            attributes[name] = buffer.addVertexAttribute(values, attribute.components);
        }
    }
}

/// Tangents are omitted if all are zero, as for a primitive that has none in a mesh that has some.
void writeNormalsAndTangents(const Mesh& mesh, VertexRange range, BufferWriter& buffer, json& attributes) {
    std::vector<Vector3f> normals(range.size());
    std::ranges::transform(range.sliceValues(mesh.normals), normals.begin(), [](const Vector3f& normal) {
        return std::isnormal(normal.squaredNorm()) ? normal.normalized() : Vector3f(0, 1, 0);
    });
    attributes["NORMAL"] = buffer.addVertexAttribute(toFloatSpan<3>(normals), 3);
    const auto hasDirection = [](const Vector4f& tangent) { return std::isnormal(tangent.head<3>().squaredNorm()); };
    if (mesh.tangents.empty() || std::ranges::none_of(range.sliceValues(mesh.tangents), hasDirection)) {
        return;
    }
    std::vector<Vector4f> tangents(std::from_range, range.sliceValues(mesh.tangents));
    for (const auto& [tangent, normal] : std::views::zip(tangents, normals)) {
        tangent.head<3>() = hasDirection(tangent) ? tangent.head<3>().normalized() : normal.unitOrthogonal();
        tangent.w() = tangent.w() < 0 ? -1 : 1;
    }
    attributes["TANGENT"] = buffer.addVertexAttribute(toFloatSpan<4>(tangents), 4);
}

}  // namespace

json writeVertices(const Mesh& mesh, VertexRange range, const VertexOptions& options, BufferWriter& buffer) {
    json primitive;
    json& attributes = primitive["attributes"];
    attributes["POSITION"] = buffer.addPositions(range.sliceValues(mesh.positions));
    if (options.hasNormals) {
        writeNormalsAndTangents(mesh, range, buffer, attributes);
    }
    writeUvSets(mesh, range, options.minUvSetCount, buffer, attributes);
    if (!options.jointIndexOfBone.empty()) {
        writeWeights(mesh.skin, range, options.jointIndexOfBone, buffer, attributes);
    }
    writeCustomAttributes(mesh, range, buffer, attributes);
    for (const Morph& morph : mesh.morphs) {
        json target;
        for (const auto& [name, deltas] : {std::pair{"POSITION", &morph.positionDeltas},
                                           {"NORMAL", &morph.normalDeltas},
                                           {"TANGENT", &morph.tangentDeltas}}) {
            if (!deltas->empty() && attributes.contains(name)) {
                target[name] = buffer.addMorphDeltas(range.sliceValues(*deltas));
            }
        }
        primitive["targets"].push_back(std::move(target));
    }
    return primitive;
}

}  // namespace rigtailor::gltf
