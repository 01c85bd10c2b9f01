#include "core/garment/RigidSetting.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"

#include <algorithm>

namespace rigtailor::garment {
namespace {

bool isRigidKey(std::string_view name) {
    return equalsIgnoringCase(name, "rigid");
}

/// Whether `attribute` is the rigidity attribute. Exporters prefix its name with one or two underscores.
bool isRigidAttribute(const VertexAttribute& attribute) {
    const size_t start = attribute.name.find_first_not_of('_');
    return start != std::string::npos && isRigidKey(std::string_view(attribute.name).substr(start));
}

/// Returns `name` in lower case, without Blender's duplicate suffix such as ".001".
std::string normalizeName(std::string_view name) {
    const size_t dot = name.find_last_not_of("0123456789");
    const bool isCopy = dot != std::string_view::npos && dot + 1 < name.size() && name[dot] == '.';
    return toLowerCase(isCopy ? name.substr(0, dot) : name);
}

class RigidityReader {
public:
    RigidityReader(const Mesh& mesh, const SourceLocation& location, Diagnostics& diagnostics)
        : m_mesh(mesh), m_location(location), m_diagnostics(diagnostics) {}

    RigidSetting readFileSetting() {
        auto property = m_mesh.properties.find("rigid");
        if (property == m_mesh.properties.end()) {
            property = std::ranges::find_if(m_mesh.properties, [](auto& entry) { return isRigidKey(entry.first); });
        }
        if (property != m_mesh.properties.end()) {
            if (const std::optional<RigidValue> value = readValue(property->second)) {
                return {*value, RigidSource::Property};
            }
        }
        const std::string name = normalizeName(m_mesh.name);
        if (name.ends_with("_rigid") || name.ends_with("_rigidparts")) {
            return {name.ends_with("_rigid") ? RigidValue(1.0) : RigidValue(std::string("parts")), RigidSource::Suffix};
        }
        const auto hasSubstring = [&](std::string_view part) { return name.contains(part); };
        if (std::ranges::none_of(m_mesh.attributes, isRigidAttribute) &&
            std::ranges::any_of(std::array{"_rigid_", "_rigid.", "_rigidparts_", "_rigidparts."}, hasSubstring)) {
            addWarning("garment.lost-suffix",
                       "has '_rigid' inside its name and not at the end, so it is cloth. Blender's old "
                       "OBJ exporter adds the mesh's name to the object's: rename it, or export glTF");
        }
        return {};
    }

    bool readAttribute(std::span<float> rigidities) {
        const auto attribute = std::ranges::find_if(m_mesh.attributes, isRigidAttribute);
        if (attribute != m_mesh.attributes.end() && attribute->components != 1) {
            addWarning("garment.unreadable-attribute", "has a 'rigid' attribute with several components per vertex, "
                                                       "which is ignored. Make it a Float attribute on vertices");
        }
        return attribute != m_mesh.attributes.end() && attribute->components == 1 &&
               copyFirstComponents(*attribute, rigidities);
    }

    void readVertexColors(std::span<float> rigidities) {
        const auto colors = std::ranges::find(m_mesh.attributes, "COLOR_0", &VertexAttribute::name);
        if (colors == m_mesh.attributes.end()) {
            addWarning("garment.paint-without-colours", "is set to 'paint' but has no vertex colors, so it is fully "
                                                        "rigid. In Blender's exporter, enable the active Vertex Color");
        } else {
            copyFirstComponents(*colors, rigidities);
        }
    }

private:
    void addWarning(std::string code, std::string_view detail) {
        m_diagnostics.push_back(makeWarning(std::move(code), m_location, "'{}' {}.", m_mesh.name, detail));
    }

    static bool copyFirstComponents(const VertexAttribute& attribute, std::span<float> rigidities) {
        for (size_t vertex = 0; vertex < rigidities.size(); ++vertex) {
            const float value = attribute.values[vertex * attribute.components];
            rigidities[vertex] = value > 1e-6F ? std::min(value, 1.0F) : 0;
        }
        return true;
    }

    std::optional<RigidValue> readValue(const PropertyValue& property) {
        if (const auto* flag = std::get_if<bool>(&property)) {
            return *flag;
        }
        if (const auto* number = std::get_if<double>(&property)) {
            return *number;
        }
        const auto* text = std::get_if<std::string>(&property);
        if (text == nullptr || trimWhitespace(*text).empty()) {
            addWarning("garment.unreadable-setting",
                       "has a 'rigid' property that is empty or a list, which is ignored. Make it a number, a boolean, "
                       "'parts', 'paint' or a group's name");
            return std::nullopt;
        }
        const std::string keyword = toLowerCase(trimWhitespace(*text));
        if (!std::holds_alternative<std::string>(parseRigidValue(keyword))) {
            addWarning("garment.number-as-text",
                       std::format("has the string '{}' for 'rigid', which names a group and makes it fully rigid. "
                                   "Under Custom Properties, change the type to Float or Boolean",
                                   *text));
        } else if ((keyword == "parts" || keyword == "paint") && keyword != *text) {
            addWarning(
                "garment.keyword-case",
                std::format("has '{}' for 'rigid', which names a group. Write '{}' if that was meant", *text, keyword));
        }
        return toValidUtf8(*text);
    }

    const Mesh& m_mesh;
    const SourceLocation& m_location;
    Diagnostics& m_diagnostics;
};

}  // namespace

std::string RigidSetting::getGroupName() const {
    const auto* text = std::get_if<std::string>(&value);
    return text == nullptr || *text == "parts" || *text == "paint" ? std::string() : *text;
}

bool RigidSetting::isGroupedByIsland() const {
    return value == RigidValue(false) || (std::holds_alternative<std::string>(value) && getGroupName().empty());
}

RigidSetting readRigidity(const Mesh& mesh, const std::optional<RigidValue>& userValue, std::span<float> rigidities,
                          const SourceLocation& location, Diagnostics& diagnostics) {
    RigidityReader reader(mesh, location, diagnostics);
    RigidSetting setting = userValue ? RigidSetting{*userValue, RigidSource::User} : reader.readFileSetting();
    float uniformRigidity = setting.value == RigidValue(false) ? 0 : 1;
    if (auto* number = std::get_if<double>(&setting.value)) {
        *number = *number > 1e-6 ? std::min(*number, 1.0) : 0;
        uniformRigidity = static_cast<float>(*number);
    }
    std::ranges::fill(rigidities, uniformRigidity);
    const bool isPainted = setting.value == RigidValue(std::string("paint"));
    setting.hasAttribute =
        (!userValue || isPainted || !setting.getGroupName().empty()) && reader.readAttribute(rigidities);
    if (isPainted && !setting.hasAttribute) {
        reader.readVertexColors(rigidities);
    }
    return setting;
}

void writeRigidity(const RigidValue& value, std::span<const float> rigidities, Mesh& mesh) {
    std::erase_if(mesh.properties, [](const auto& entry) { return isRigidKey(entry.first); });
    std::erase_if(mesh.attributes, isRigidAttribute);
    std::visit([&](const auto& alternative) { mesh.properties["rigid"] = alternative; }, value);
    std::vector<float> implied(rigidities.size());
    Diagnostics ignored;
    readRigidity(mesh, {}, implied, {}, ignored);
    if (!std::ranges::equal(implied, rigidities)) {
        mesh.attributes.push_back({"_RIGID", 1, {rigidities.begin(), rigidities.end()}});
    }
}

RigidValue parseRigidValue(std::string_view text) {
    if (equalsIgnoringCase(text, "true") || equalsIgnoringCase(text, "false")) {
        return equalsIgnoringCase(text, "true");
    }
    const std::optional<double> number = parseNumber(text);
    return number ? RigidValue(*number) : RigidValue(std::string(text));
}

std::string formatRigidValue(const RigidValue& value) {
    return std::visit([](const auto& alternative) { return std::format("{}", alternative); }, value);
}

}  // namespace rigtailor::garment
