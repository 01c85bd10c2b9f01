#include "tests/core/formats/studio/DmxBuilder.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <span>

namespace rigtailor::test {
namespace {

using enum TestValue::Type;

const std::map<TestValue::Type, std::pair<std::string, size_t>> typeNamesAndWidths{
    {Element, {"element", 1}}, {Int, {"int", 1}},         {Float, {"float", 1}},
    {Bool, {"bool", 1}},       {String, {"string", 1}},   {Time, {"time", 1}},
    {Vector2, {"vector2", 2}}, {Vector3, {"vector3", 3}}, {Quaternion, {"quaternion", 4}}};

std::string formatTestValue(const TestValue& value) {
    const auto& [type, width] = typeNamesAndWidths.at(value.type);
    std::vector<std::string> items;
    for (size_t first = 0; first < value.numbers.size(); first += width) {
        items.push_back(std::format(
            "{}\"{}\"", value.type == Element && value.isArray ? "\"element\" " : "",
            joinText(std::span(value.numbers).subspan(first, width) | std::views::transform(formatShortest), " ")));
    }
    if (value.type == String) {
        items = {'"' + value.text + '"'};
    }
    if (value.isArray) {
        return std::format("\"{}_array\"\n[\n{}\n]", type, joinText(items, ",\n"));
    }
    return std::format("\"{}\" {}", type, items.at(0));
}

class BinaryDmxWriter {
public:
    explicit BinaryDmxWriter(int version) : m_version(version) {}

    std::string writeElements(const std::vector<TestElement>& elements) {
        writeInteger(elements.size(), 4);
        for (const TestElement& element : elements) {
            writeString(element.type, 2);
            writeString(element.name, 4);
            m_bytes.append(16, 'i');
        }
        for (const TestElement& element : elements) {
            writeInteger(element.attributes.size(), 4);
            for (const auto& [name, value] : element.attributes) {
                writeString(name, 2);
                writeValue(value);
            }
        }
        const std::string body =
            std::exchange(m_bytes, std::format("<!-- dmx encoding binary {} format model 1 -->\n", m_version) + '\0');
        writeInteger(m_stringTable.size(), m_version < 2 ? 0 : m_version < 4 ? 2 : 4);
        for (const std::string& text : m_stringTable) {
            m_bytes += text + '\0';
        }
        return m_bytes + body;
    }

private:
    void writeInteger(std::uint64_t value, int byteCount) {
        for (int index = 0; index < byteCount; ++index) {
            m_bytes += static_cast<char>(value >> 8 * index);
        }
    }

    void writeString(const std::string& text, int firstVersionWithTable) {
        if (m_version < firstVersionWithTable) {
            m_bytes += text + '\0';
            return;
        }
        const size_t index = std::ranges::find(m_stringTable, text) - m_stringTable.begin();
        if (index == m_stringTable.size()) {
            m_stringTable.push_back(text);
        }
        writeInteger(index, m_version < 5 ? 2 : 4);
    }

    void writeValue(const TestValue& value) {
        writeInteger(value.type + (value.isArray ? 14 : 0), 1);
        writeInteger(value.type == String ? 1 : value.numbers.size() / typeNamesAndWidths.at(value.type).second,
                     value.isArray ? 4 : 0);
        if (value.type == String) {
            writeString(value.text, value.isArray ? 6 : 4);
        }
        for (const double number : value.numbers) {
            if (value.type == Float || value.type >= Vector2) {
                writeInteger(std::bit_cast<std::uint32_t>(static_cast<float>(number)), 4);
            } else {
                writeInteger(std::llround(value.type == Time ? number * 10'000 : number), value.type == Bool ? 1 : 4);
            }
        }
    }

    int m_version;
    std::string m_bytes;
    std::vector<std::string> m_stringTable;
};

double addTransform(DmxBuilder& builder, const std::string& name, const std::vector<double>& position) {
    return builder.addElement({"DmeTransform",
                               name + " transform",
                               {{"position", {Vector3, position}}, {"orientation", {Quaternion, {0, 0, 0, 1}}}}});
}

double addSkirt(DmxBuilder& builder, bool isNewFormat) {
    const std::string positions = isNewFormat ? "position$0" : "positions";
    const std::string normals = isNewFormat ? "normal$0" : "normals";
    const std::string uvs = isNewFormat ? "texcoord$0" : "textureCoordinates";
    const double data = builder.addElement(
        {"DmeVertexData",
         "bind",
         {{positions, {Vector3, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, true}},
          {positions + "Indices", {Int, {0, 1, 2, 3}, true}},
          {normals, {Vector3, {0, 0, 1}, true}},
          {normals + "Indices", {Int, {0, 0, 0, 0}, true}},
          {uvs, {Vector2, {0.5, 0.25}, true}},
          {uvs + "Indices", {Int, {0, 0, 0, 0}, true}},
          {"flipVCoordinates", {Bool, {1}}},
          {"jointCount", {Int, {2}}},
          {isNewFormat ? "blendindices$0" : "jointIndices", {Int, {0, -1, 0, 1, 1, 0, 1, 0}, true}},
          {isNewFormat ? "blendweights$0" : "jointWeights", {Float, {1, 0, 0.75, 0.25, 1, 0, 1, 0}, true}}}});
    const double material =
        builder.addElement({"DmeMaterial", "material", {{"mtlName", {String, {}, false, "models\\cloth"}}}});
    const double faces = builder.addElement(
        {"DmeFaceSet", "faces", {{"material", {Element, {material}}}, {"faces", {Int, {0, 1, 2, 3, -1}, true}}}});
    const double mesh = builder.addElement(
        {"DmeMesh", "skirt", {{"currentState", {Element, {data}}}, {"faceSets", {Element, {faces}, true}}}});
    const double transform = addTransform(builder, "skirt", {0, 0, 5});
    return builder.addElement(
        {"DmeDag", "skirt node", {{"shape", {Element, {mesh}}}, {"transform", {Element, {transform}}}}});
}

double addKickClip(DmxBuilder& builder, double kneeTransform, bool isNewFormat) {
    const TestValue times = isNewFormat ? TestValue{Time, {0, 0.2}, true} : TestValue{Int, {0, 2000}, true};
    std::vector<double> channels;
    for (const auto& [attribute, values] : {std::pair("position", TestValue{Vector3, {16, 0, 0, 20, 0, 0}, true}),
                                            {"orientation", {Quaternion, {0, 0, 0, 1, 0, 0, 1, 0}, true}}}) {
        const double layer = builder.addElement({"DmeLogLayer", attribute, {{"times", times}, {"values", values}}});
        const double log = builder.addElement({"DmeLog", "log", {{"layers", {Element, {layer}, true}}}});
        channels.push_back(builder.addElement({"DmeChannel",
                                               "channel",
                                               {{"toElement", {Element, {kneeTransform}}},
                                                {"toAttribute", {String, {}, false, attribute}},
                                                {"log", {Element, {log}}}}}));
    }
    const double frame = builder.addElement(
        {"DmeTimeFrame", "frame", {{isNewFormat ? "duration" : "durationTime", {times.type, {times.numbers[1]}}}}});
    const double clip = builder.addElement(
        {"DmeChannelsClip",
         "kick",
         {{"timeFrame", {Element, {frame}}}, {"frameRate", {Int, {10}}}, {"channels", {Element, channels, true}}}});
    return builder.addElement({"DmeAnimationList", "list", {{"animations", {Element, {clip}, true}}}});
}

}  // namespace

double DmxBuilder::addElement(TestElement element) {
    elements.push_back(std::move(element));
    return static_cast<double>(elements.size() - 1);
}

std::map<std::string, TestValue>& DmxBuilder::getAttributes(std::string_view name) {
    return elements.at(std::ranges::find(elements, name, &TestElement::name) - elements.begin()).attributes;
}

std::string DmxBuilder::toBytes(int version) const {
    if (version > 0) {
        return BinaryDmxWriter(version).writeElements(elements);
    }
    std::string text = "<!-- dmx encoding keyvalues2 1 format model 18 -->";
    for (size_t index = 0; index < elements.size(); ++index) {
        text += std::format("\n\"{}\"\n{{\n\"id\" \"elementid\" \"{}\"\n\"name\" \"string\" \"{}\"\n",
                            elements[index].type, index, elements[index].name);
        for (const auto& [name, value] : elements[index].attributes) {
            text += std::format("\"{}\" {}\n", name, formatTestValue(value));
        }
        text += '}';
    }
    return text;
}

DmxBuilder createKneeDmx(bool isNewFormat) {
    DmxBuilder builder{{{"DmElement", "root"}}};
    const double hipTransform = addTransform(builder, "hip", {0, 0, 40});
    const double kneeTransform = addTransform(builder, "knee", {16, 0, 0});
    const double knee = builder.addElement({"DmeJoint", "knee", {{"transform", {Element, {kneeTransform}}}}});
    const double hip = builder.addElement(
        {"DmeJoint", "hip", {{"transform", {Element, {hipTransform}}}, {"children", {Element, {knee}, true}}}});
    const double skirt = addSkirt(builder, isNewFormat);
    // The joint list order deliberately differs from the hierarchy order.
    const double model = builder.addElement(
        {"DmeModel",
         "model",
         {{"children", {Element, {skirt, hip}, true}},
          {isNewFormat ? "jointList" : "jointTransforms",
           {Element, {isNewFormat ? knee : kneeTransform, isNewFormat ? hip : hipTransform}, true}}}});
    const double animations = addKickClip(builder, kneeTransform, isNewFormat);
    builder.getAttributes("root") = {
        {"skeleton", {Element, {model}}}, {"model", {Element, {model}}}, {"animationList", {Element, {animations}}}};
    return builder;
}

void addSmileFlex(DmxBuilder& builder) {
    const double state = builder.addElement({"DmeVertexDeltaData",
                                             "smile",
                                             {{"positions", {Vector3, {4, 0, 0}, true}},
                                              {"positionsIndices", {Int, {2}, true}},
                                              {"normals", {Vector3, {0, 0.5, 0}, true}},
                                              {"normalsIndices", {Int, {0}, true}}}});
    builder.addElement({"DmeCombinationInputControl",
                        "control",
                        {{"stereo", {Bool, {1}}}, {"rawControlNames", {String, {}, true, "smile"}}}});
    builder.getAttributes("skirt")["deltaStates"] = {Element, {state}, true};
    builder.getAttributes("bind")["balance"] = {Float, {0, 0.25}, true};
    builder.getAttributes("bind")["balanceIndices"] = {Int, {0, 0, 1, 0}, true};
}

}  // namespace rigtailor::test
