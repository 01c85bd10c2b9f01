#include "core/formats/fbx/FbxDocument.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/fbx/FbxVersion6.h"

#include <set>
#include <unordered_map>

namespace rigtailor::fbx {
namespace {

/// Parses the "key = value" lines of `text`, 3ds Max's format for an object's properties, into `properties`.
void addMaxProperties(std::string_view text, Properties& properties) {
    for (const std::string_view line : split(text, '\n')) {
        if (const size_t equals = line.find('='); equals != std::string_view::npos) {
            const std::string_view value = trimWhitespace(line.substr(equals + 1));
            auto& property = properties[std::string(trimWhitespace(line.substr(0, equals)))] = std::string(value);
            if (const std::optional<double> number = parseNumber(value)) {
                property = *number;
            } else if (equalsIgnoringCase(value, "true") || equalsIgnoringCase(value, "false")) {
                property = equalsIgnoringCase(value, "true");
            }
        }
    }
}

std::span<const FbxRecord> getPropertyEntries(const FbxRecord& owner) {
    const FbxRecord& table = owner["Properties70"];
    return table.exists() ? table.children : owner["Properties60"].children;
}

/// Returns the index of the first value of the property `entry`. FBX 6 has no label between the type and the flags.
size_t getFirstValueIndex(const FbxRecord& entry) {
    return entry.name == "P" ? 4 : 3;
}

FbxRecord slicePropertyValues(const FbxRecord& entry) {
    return {entry.name, entry.values.subspan(std::min(getFirstValueIndex(entry), entry.values.size()))};
}

PropertyValue readCustomValue(std::string_view type, const FbxRecord& property) {
    std::vector<double> numbers;
    for (size_t index = 0; property.getNumber(index); ++index) {
        numbers.push_back(std::isfinite(*property.getNumber(index)) ? *property.getNumber(index) : 0);
    }
    if (numbers.empty()) {
        return std::string(property.getString());
    }
    if (equalsIgnoringCase(type, "bool")) {
        return numbers[0] != 0;
    }
    // An animatable number may be followed by its range.
    const bool isList = numbers.size() > 1 && (type.starts_with("Vector") || type.starts_with("Color"));
    return isList ? PropertyValue(std::move(numbers)) : PropertyValue(numbers[0]);
}

/// Returns the tick rate of `header`. FBX 2019.5 introduced a lower rate, which TCDefinition = 127 disables.
double readTicksPerSecond(const FbxRecord& header) {
    const bool isCoarse = header["FBXHeaderVersion"].getInteger().value_or(0) >= 1004 &&
                          header["OtherFlags"]["TCDefinition"].getInteger().value_or(127) != 127;
    return isCoarse ? 141'120'000.0 : 46'186'158'000.0;
}

/// FBX 7.0 and 7.1 animate a nested shape through the property of `geometry` that has the shape's name.
void linkNestedShapes(FbxObject& geometry, FbxDocument& document) {
    if (!geometry.hasType("Geometry", "Mesh") || !geometry.findInputs("Deformer", "BlendShape").empty()) {
        return;
    }
    std::map<std::string_view, FbxObject*> channelOfName;
    for (FbxObject* channel : document.extractNestedShapes(geometry)) {
        channelOfName.emplace(channel->name, channel);
    }
    std::vector<FbxConnection> remaining;
    for (const FbxConnection& connection : geometry.inputs) {
        const auto channel = channelOfName.find(connection.property);
        if (channel != channelOfName.end() && connection.object->hasType("AnimationCurveNode")) {
            channel->second->inputs.push_back({connection.object, "DeformPercent"});
        } else {
            remaining.push_back(connection);
        }
    }
    geometry.inputs = std::move(remaining);
}

void linkVersion7Objects(const FbxRecord& root, FbxDocument& document) {
    std::map<std::string_view, const FbxRecord*> templates;
    for (const FbxRecord& type : root["Definitions"].findChildren("ObjectType")) {
        templates[type.getString()] = &type["PropertyTemplate"];
    }
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::unordered_map<std::int64_t, FbxObject*> byId(root["Objects"].children.size(), &arena);
    for (const FbxRecord& record : root["Objects"].children) {
        const auto id = record.getInteger();
        if (!id) {
            continue;
        }
        const std::string_view name = stripClassName(record.getString(1));
        if (FbxObject*& object = byId[*id]; object == nullptr) {
            object =
                &document.objects.emplace_back(&record, record.name, name, record.getString(2), templates[record.name]);
        } else {
            document.duplicateObjects.push_back(std::format("{} '{}'", record.name, name));
        }
    }
    for (const FbxRecord& connection : root["Connections"].findChildren("C")) {
        const auto from = byId.find(connection.getInteger(1).value_or(0));
        const auto to = byId.find(connection.getInteger(2).value_or(0));
        // The other kinds connect a property of the source.
        if (from != byId.end() && to != byId.end() && !connection.getString().starts_with('P')) {
            to->second->inputs.push_back({from->second, connection.getString(3)});
        }
    }
    // The loop appends objects, which invalidates iterators.
    for (const size_t index : std::views::iota(size_t{0}, document.objects.size())) {
        linkNestedShapes(document.objects[index], document);
    }
}

}  // namespace

std::string_view stripClassName(std::string_view name) {
    if (const size_t end = name.find(std::string_view("\0\1", 2)); end != std::string_view::npos) {
        return name.substr(0, end);
    }
    const size_t separator = name.find("::");
    return separator == std::string_view::npos ? name : name.substr(separator + 2);
}

bool FbxObject::hasType(std::string_view expectedType, std::string_view expectedSubclass) const {
    return type == expectedType && (expectedSubclass.empty() || subclass == expectedSubclass);
}

std::vector<const FbxObject*> FbxObject::findInputs(std::string_view expectedType,
                                                    std::string_view expectedSubclass) const {
    std::vector<const FbxObject*> found;
    for (const FbxConnection& connection : inputs) {
        if (connection.property.empty() && connection.object->hasType(expectedType, expectedSubclass)) {
            found.push_back(connection.object);
        }
    }
    // Some exporters repeat a connection.
    if (std::ranges::adjacent_find(found, std::greater_equal()) != found.end()) {
        std::set<const FbxObject*> seen;
        std::erase_if(found, [&](const FbxObject* object) { return !seen.insert(object).second; });
    }
    return found;
}

const FbxObject* FbxObject::findPropertyInput(std::string_view propertyName) const {
    const auto found = std::ranges::find(inputs, propertyName, &FbxConnection::property);
    return found == inputs.end() ? nullptr : found->object;
}

FbxRecord FbxObject::findProperty(std::string_view propertyName) const {
    for (const FbxRecord* owner : {record, defaults}) {
        if (owner != nullptr) {
            // The last of several entries with one name takes precedence.
            for (const FbxRecord& entry : getPropertyEntries(*owner) | std::views::reverse) {
                if (entry.getString(0) == propertyName) {
                    return slicePropertyValues(entry);
                }
            }
        }
    }
    return {};
}

double FbxObject::getNumber(std::string_view propertyName, double fallback) const {
    return findProperty(propertyName).getNumber().value_or(fallback);
}

Eigen::Vector3d FbxObject::getVector(std::string_view propertyName, double fallback) const {
    const FbxRecord property = findProperty(propertyName);
    // A property without a numeric value is malformed; NaN makes later validation fail.
    const double missing = property.exists() ? std::numeric_limits<double>::quiet_NaN() : fallback;
    const auto getValue = [&](size_t axis) { return property.getNumber(axis).value_or(missing); };
    return {getValue(0), getValue(1), getValue(2)};
}

Properties FbxObject::readCustomProperties() const {
    Properties properties;
    for (const FbxRecord& entry : getPropertyEntries(*record)) {
        if (entry.getString(0) == "UDP3DSMAX") {
            addMaxProperties(slicePropertyValues(entry).getString(), properties);
        } else if (entry.getString(getFirstValueIndex(entry) - 1).contains('U')) {
            properties[std::string(entry.getString())] =
                readCustomValue(entry.getString(1), slicePropertyValues(entry));
        }
    }
    return properties;
}

FbxObject& FbxDocument::addInput(FbxObject& owner, FbxObject input, std::string_view property) {
    FbxObject& added = objects.emplace_back(std::move(input));
    owner.inputs.push_back({&added, property});
    return added;
}

std::vector<FbxObject*> FbxDocument::extractNestedShapes(FbxObject& geometry) {
    std::vector<FbxObject*> channels;
    FbxObject* deformer = nullptr;
    for (const FbxRecord& shape : geometry.record->findChildren("Shape")) {
        deformer = deformer != nullptr ? deformer : &addInput(geometry, {&shape, "Deformer", {}, "BlendShape"});
        FbxObject& channel = addInput(*deformer, {&shape, "Deformer", shape.getString(), "BlendShapeChannel"});
        addInput(channel, {&shape, "Geometry", channel.name, "Shape"});
        channels.push_back(&channel);
    }
    return channels;
}

Diagnostic FbxDocument::makeArrayError(const FbxRecord& record) const {
    const FbxArray& array = *record.getArray();
    const auto offset = static_cast<size_t>(array.stored.data() - content.data());
    return array.isText()
               ? makeMalformedFbxError(locateTextOffset(location.file, content, offset),
                                       std::format("the array {} does not contain the {} numbers that it declares",
                                                   record.name, array.count))
               : makeMalformedFbxError(
                     location, std::format("the array {} at byte {} cannot be decompressed", record.name, offset));
}

Result<FbxDocument> linkFbxDocument(const FbxRecord& root, std::string_view content, const SourceLocation& location) {
    const FbxRecord& header = root["FBXHeaderExtension"];
    const std::int64_t version = header["FBXVersion"].getInteger().value_or(root["Model"].exists() ? 5000 : 7400);
    if (version < 6000) {
        return makeError(
            "fbx.old-version", location,
            "This file is older than FBX 6, and cannot be read. Export it again as FBX 2011 (7.1) or later.");
    }
    if (root["Objects"].children.empty() || root["Connections"].children.empty()) {
        return root["Connections"].exists() ? makeMalformedFbxError(location, "it contains no objects")
                                            : makeTruncatedFbxError(location);
    }
    const FbxRecord& settings = (version < 7000 ? root["Objects"] : root)["GlobalSettings"];
    const auto hasCreator = [&](std::string_view prefix) {
        return header["Creator"].getString().starts_with(prefix) || root["Creator"].getString().starts_with(prefix);
    };
    FbxDocument document{.location = location,
                         .content = content,
                         .root = &root,
                         .settings = {&settings},
                         .ticksPerSecond = readTicksPerSecond(header),
                         .isFromBlender = hasCreator("Blender"),
                         .isFromRigTailor = hasCreator("RigTailor")};
    if (version < 7000) {
        RT_CHECK(linkVersion6Objects(root, document));
    } else {
        linkVersion7Objects(root, document);
    }
    return document;
}

}  // namespace rigtailor::fbx
