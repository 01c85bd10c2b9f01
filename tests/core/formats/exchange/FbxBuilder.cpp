#include "tests/core/formats/exchange/FbxBuilder.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/fbx/FbxArrays.h"
#include "core/formats/fbx/FbxAscii.h"
#include "tests/support/Test.h"

#include <format>

namespace rigtailor::test {
namespace {

/// Serializes records as binary FBX 7.5.
struct BinaryFbxEncoder {
    BinaryFbxOptions options;
    std::string bytes;

    template <class T>
    std::string encodeNumber(T value) const {
        auto encoded = std::bit_cast<std::array<char, sizeof(T)>>(value);
        if (options.isBigEndian) {
            std::ranges::reverse(encoded);
        }
        return {encoded.data(), encoded.size()};
    }

    std::string encodeSizedBytes(std::string_view content) const {
        return encodeNumber<std::uint32_t>(content.size()).append(content);
    }

    template <class T>
    std::string encodeArray(char type, const fbx::FbxRecord& record) const {
        const std::vector<T> numbers = fbx::decodeFbxArray<T>(record).value();
        std::string content;
        for (const T number : numbers) {
            content += encodeNumber(number);
        }
        if (options.isCompressed) {
            content = qCompress(QByteArray::fromStdString(content)).mid(4).toStdString();
        }
        return type + encodeNumber<std::uint32_t>(numbers.size()) +
               encodeNumber<std::uint32_t>(options.isCompressed ? 1 : 0) + encodeSizedBytes(content);
    }

    std::string encodeValue(const fbx::FbxRecord& record, size_t index) const {
        if (record.getArray() != nullptr) {
            return record.name == "KeyAttrDataFloat" ? encodeArray<float>('f', record)
                                                     : encodeArray<double>('d', record);
        }
        if (const auto integer = record.getInteger(index)) {
            return 'L' + encodeNumber(*integer);
        }
        if (const auto number = record.getNumber(index)) {
            return 'D' + encodeNumber(*number);
        }
        const std::string_view text = record.getString(index);
        return record.name == "Key" ? 'C' + std::string(text) : 'S' + encodeSizedBytes(text);
    }

    void appendChildren(const fbx::FbxRecord& parent) {
        for (const fbx::FbxRecord& record : parent.children) {
            std::string values;
            for (size_t index = 0; index < record.values.size(); ++index) {
                values += encodeValue(record, index);
            }
            const size_t start = bytes.size();
            bytes += encodeNumber<std::uint64_t>(0) + encodeNumber<std::uint64_t>(record.values.size()) +
                     encodeNumber<std::uint64_t>(values.size()) + static_cast<char>(record.name.size());
            bytes.append(record.name).append(values);
            if (!record.children.empty() || record.values.empty()) {
                appendChildren(record);
            }
            bytes.replace(start, sizeof(std::uint64_t), encodeNumber<std::uint64_t>(bytes.size()));
        }
        constexpr size_t nullRecordSize = 25;
        bytes.append(nullRecordSize, '\0');
    }
};

}  // namespace

std::string convertFbxToBinary(std::string_view text, BinaryFbxOptions options) {
    BinaryFbxEncoder encoder{options, std::string("Kaydara FBX Binary  \0\x1A", 22)};
    encoder.bytes += encoder.encodeNumber(options.isBigEndian) + encoder.encodeNumber<std::uint32_t>(7500);
    encoder.appendChildren(unwrap(fbx::parseAsciiFbx(text, {}, {})).root);
    return std::move(encoder.bytes);
}

std::string formatFbxProperty(std::string_view name, std::string_view values, std::string_view type,
                              std::string_view flags) {
    return std::format("P: \"{}\", \"{}\", \"\", \"{}\",{}\n", name, type, flags, values);
}

std::string formatFbxProperties(std::string_view properties) {
    return std::format("Properties70: {{\n{}}}\n", properties);
}

std::string formatFbxArray(std::string_view name, const std::vector<double>& values) {
    return std::format("{}: *{} {{\na: {}\n}}\n", name, values.size(),
                       joinText(values | std::views::transform(formatShortest), ","));
}

int FbxBuilder::addObject(std::string_view type, std::string_view name, std::string_view subclass,
                          std::string_view body, int owner, std::string_view property) {
    m_objects += std::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}}}\n", type, ++m_lastId, name, subclass, body);
    connectObjects(m_lastId, owner, property);
    return m_lastId;
}

void FbxBuilder::connectObjects(int from, int to, std::string_view property) {
    m_connections += property.empty() ? std::format("C: \"OO\",{},{}\n", from, to)
                                      : std::format("C: \"OP\",{},{}, \"{}\"\n", from, to, property);
}

int FbxBuilder::addNode(std::string_view name, int parent, std::string_view properties, std::string_view subclass) {
    return addObject("Model", name, subclass, formatFbxProperties(properties) + "Shading: T\n", parent);
}

int FbxBuilder::addSquare(int nodeId, std::string_view layers) {
    return addObject("Geometry", "", "Mesh",
                     formatFbxArray("Vertices", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}) +
                         formatFbxArray("PolygonVertexIndex", {0, 1, -3, 0, 2, -4}).append(layers),
                     nodeId);
}

void FbxBuilder::addCluster(int geometry, int bone, double height, const std::vector<double>& points,
                            const std::vector<double>& weights) {
    if (std::exchange(m_skinnedGeometry, geometry) != geometry) {
        m_skin = addObject("Deformer", "", "Skin", "", geometry);
    }
    const auto formatMatrix = [](std::string_view name, double y) {
        return formatFbxArray(name, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1});
    };
    const std::string body = formatFbxArray("Indexes", points) + formatFbxArray("Weights", weights) +
                             formatMatrix("Transform", -height) + formatMatrix("TransformLink", height);
    connectObjects(bone, addObject("Deformer", "", "Cluster", body, m_skin));
}

int FbxBuilder::startLayer(std::string_view properties) {
    m_stack = m_stack != 0 ? m_stack : addObject("AnimationStack", "Move", "", "", 0);
    m_layer = addObject("AnimationLayer", "", "", formatFbxProperties(properties), m_stack);
    return m_layer;
}

void FbxBuilder::addCurve(int target, std::string_view property, std::string_view component,
                          const std::vector<double>& seconds, const std::vector<double>& values,
                          std::string_view attributes) {
    if (m_layer == 0) {
        startLayer();
    }
    std::vector<double> ticks = seconds;
    std::ranges::for_each(ticks, [](double& time) { time *= 46'186'158'000.0; });
    const int curveNode = addObject("AnimationCurveNode", "", "", "", m_layer);
    connectObjects(curveNode, target, property);
    addObject("AnimationCurve", "", "",
              formatFbxArray("KeyTime", ticks) + formatFbxArray("KeyValueFloat", values).append(attributes), curveNode,
              std::format("d|{}", component));
}

std::string FbxBuilder::toAscii() const {
    return std::format("; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n"
                       "GlobalSettings: {{\nProperties70: {{\n{}}}\n}}\nObjects: {{\n{}}}\nConnections: {{\n{}}}",
                       m_settings, m_objects, m_connections);
}

std::string FbxBuilder::toBinary() const {
    return convertFbxToBinary(toAscii());
}

FbxBuilder createSkinnedFbx() {
    FbxBuilder file;
    const int hip = file.addNode("Hip", 0);
    const int knee = file.addNode("Knee", hip, formatFbxProperty("Lcl Translation", "0,1,0"));
    const int body = file.addNode("Body", 0, "", "Mesh");
    const int geometry = file.addSquare(body, "LayerElementUV: 0 {\nMappingInformationType: \"ByVertice\"\n"
                                              "ReferenceInformationType: \"IndexToDirect\"\n" +
                                                  formatFbxArray("UV", {0, 0, 0.5, 0.25}) +
                                                  formatFbxArray("UVIndex", {0, 0, 1, 0}) + "}\n");
    file.addObject("Material", "Skin", "", "Properties70: {\n" + formatFbxProperty("DiffuseColor", "1,0.5,0") + "}\n",
                   body);
    file.addCluster(geometry, knee, 1, {2, 3}, {3, 1});
    file.addCluster(geometry, hip, 0, {0, 1, 2}, {1, 1, 1});
    const int channel = file.addObject("Deformer", "Bulge", "BlendShapeChannel", "",
                                       file.addObject("Deformer", "", "BlendShape", "", geometry));
    file.addObject("Geometry", "", "Shape", formatFbxArray("Indexes", {2}) + formatFbxArray("Vertices", {0, 0, 0.5}),
                   channel);
    file.addCurve(hip, "Lcl Rotation", "Z", {0, 1}, {0, 90});
    file.addCurve(channel, "DeformPercent", "DeformPercent", {0, 1}, {0, 100});
    return file;
}

}  // namespace rigtailor::test
