#include "core/formats/gltf/document/Schema.h"

#include "core/base/Text.h"
#include "core/formats/gltf/document/GltfErrors.h"
#include "core/formats/gltf/document/JsonAccess.h"

#include <nlohmann/json.hpp>

#include <limits>

namespace rigtailor::gltf {
namespace {

enum class FieldKind { Index, Size, Numbers, String, Object };

/// In a path, "[]" stands for each item of an array and "{}" for each value of an object.
struct FieldRule {
    std::string_view path;
    FieldKind kind = FieldKind::Object;
    const char* items = "";  ///< For `Index`: the top-level array that it indexes.
    bool isRequired = false;
    size_t length = 0;  ///< For `Numbers`: the required length, or 0 for any.
};

constexpr FieldRule fieldRules[] = {
    {.path = "buffers/[]/byteLength", .kind = FieldKind::Size, .isRequired = true},
    {"buffers/[]/uri", FieldKind::String},
    {"bufferViews/[]/buffer", FieldKind::Index, "buffers", true},
    {"bufferViews/[]/byteOffset", FieldKind::Size},
    {"bufferViews/[]/byteLength", FieldKind::Size},
    {"bufferViews/[]/byteStride", FieldKind::Size},
    {"accessors/[]/bufferView", FieldKind::Index, "bufferViews"},
    {"accessors/[]/byteOffset", FieldKind::Size},
    {.path = "accessors/[]/count", .kind = FieldKind::Size, .isRequired = true},
    {"accessors/[]/componentType", FieldKind::Size},
    {.path = "accessors/[]/sparse/indices", .isRequired = true},
    {.path = "accessors/[]/sparse/values", .isRequired = true},
    {"accessors/[]/sparse/count", FieldKind::Size},
    {"accessors/[]/sparse/indices/bufferView", FieldKind::Index, "bufferViews", true},
    {"accessors/[]/sparse/indices/byteOffset", FieldKind::Size},
    {"accessors/[]/sparse/values/bufferView", FieldKind::Index, "bufferViews", true},
    {"accessors/[]/sparse/values/byteOffset", FieldKind::Size},
    {"images/[]/bufferView", FieldKind::Index, "bufferViews"},
    {"images/[]/uri", FieldKind::String},
    {"images/[]/name", FieldKind::String},
    {"materials/[]"},
    {"textures/[]/source", FieldKind::Index, "images"},
    {.path = "meshes/[]/primitives/[]/attributes", .isRequired = true},
    {"meshes/[]/primitives/[]/attributes/{}", FieldKind::Index, "accessors"},
    {"meshes/[]/primitives/[]/indices", FieldKind::Index, "accessors"},
    {"meshes/[]/primitives/[]/material", FieldKind::Index, "materials"},
    {"meshes/[]/primitives/[]/mode", FieldKind::Size},
    {"meshes/[]/primitives/[]/targets/[]/{}", FieldKind::Index, "accessors"},
    {"meshes/[]/weights", FieldKind::Numbers},
    {"nodes/[]/children/[]", FieldKind::Index, "nodes", true},
    {"nodes/[]/mesh", FieldKind::Index, "meshes"},
    {"nodes/[]/skin", FieldKind::Index, "skins"},
    {"nodes/[]/weights", FieldKind::Numbers},
    {.path = "nodes/[]/translation", .kind = FieldKind::Numbers, .length = 3},
    {.path = "nodes/[]/rotation", .kind = FieldKind::Numbers, .length = 4},
    {.path = "nodes/[]/scale", .kind = FieldKind::Numbers, .length = 3},
    {.path = "nodes/[]/matrix", .kind = FieldKind::Numbers, .length = 16},
    {"scenes/[]/nodes/[]", FieldKind::Index, "nodes", true},
    {.path = "skins/[]/joints", .kind = FieldKind::Numbers, .isRequired = true},
    {"skins/[]/joints/[]", FieldKind::Index, "nodes", true},
    {"skins/[]/inverseBindMatrices", FieldKind::Index, "accessors"},
    {"animations/[]/samplers/[]/input", FieldKind::Index, "accessors", true},
    {"animations/[]/samplers/[]/output", FieldKind::Index, "accessors", true},
    {"animations/[]/samplers/[]/interpolation", FieldKind::String},
    {.path = "animations/[]/channels/[]/sampler", .kind = FieldKind::Size, .isRequired = true},
    {"animations/[]/channels/[]/target/node", FieldKind::Index, "nodes"},
    {.path = "animations/[]/channels/[]/target/path", .kind = FieldKind::String, .isRequired = true},
    {"extensions/VRM/humanoid/humanBones/[]/node", FieldKind::Index, "nodes"},
    {"extensions/VRMC_vrm/humanoid/humanBones/{}/node", FieldKind::Index, "nodes"},
    {"extensions/VRMC_vrm_animation/humanoid/humanBones/{}/node", FieldKind::Index, "nodes"},
};

/// The relative path of the invalid field, followed by the cause. Empty if there is no error.
using FieldError = std::string;

FieldError validateInteger(json& value, const FieldRule& rule, size_t itemCount) {
    const double number = value.is_number() ? value.get<double>() : 0.5;
    if (number != std::floor(number)) {
        return " is not an integer";
    }
    if (rule.kind == FieldKind::Size && (number < 0 || number > std::numeric_limits<int>::max())) {
        return std::format(" is {:.15g}, which is out of range", number);
    }
    if (rule.kind == FieldKind::Index && (number < (rule.isRequired ? 0 : -1) || number >= itemCount)) {
        return std::format(" is {:.15g}, but the file has {} {}", number, itemCount, rule.items);
    }
    value = static_cast<int>(number);
    return {};
}

FieldError validateValue(json& value, const FieldRule& rule, size_t itemCount) {
    switch (rule.kind) {
    case FieldKind::Index:
    case FieldKind::Size:
        return validateInteger(value, rule, itemCount);
    case FieldKind::Numbers:
        if (!value.is_array() || !std::all_of(value.begin(), value.end(), std::mem_fn(&json::is_number))) {
            return " is not an array of numbers";
        }
        return rule.length == 0 || value.size() == rule.length ? "" : std::format(" needs {} numbers", rule.length);
    case FieldKind::String:
        return value.is_string() ? "" : " is not a string";
    case FieldKind::Object:
        return value.is_object() ? "" : " is not an object";
    }
    return {};
}

FieldError validatePath(json& value, std::span<const std::string_view> segments, const FieldRule& rule,
                        size_t itemCount) {
    if (segments.empty()) {
        return validateValue(value, rule, itemCount);
    }
    const std::string_view segment = segments.front();
    if (segment == "[]" ? !value.is_array() : !value.is_object()) {
        return segment == "[]" ? " is not a list" : " is not an object";
    }
    if (segment == "[]" || segment == "{}") {
        for (auto item = value.begin(); item != value.end(); ++item) {
            if (const FieldError error = validatePath(*item, segments.subspan(1), rule, itemCount); !error.empty()) {
                return segment == "[]" ? std::format("[{}]{}", item - value.begin(), error) : "." + item.key() + error;
            }
        }
        return {};
    }
    auto member = value.find(segment);
    if (member != value.end() && member->is_null()) {
        value.erase(member);
        member = value.end();
    }
    if (member == value.end()) {
        return rule.isRequired && segments.size() == 1 ? std::format(".{} is missing", segment) : "";
    }
    const FieldError error = validatePath(*member, segments.subspan(1), rule, itemCount);
    return error.empty() ? error : std::format(".{}{}", segment, error);
}

}  // namespace

Status checkSchema(json& root, const SourceLocation& location) {
    if (!root.contains("asset") || !root["asset"].contains("version") || !root["asset"]["version"].is_string()) {
        return makeError("gltf.not-gltf", location,
                         "This is JSON, but not glTF: it has no asset version. Export the model as glTF 2.0.");
    }
    if (const auto version = root["asset"]["version"].get<std::string>(); split(version, '.').front() != "2") {
        return makeVersionError(location, version);
    }
    for (const FieldRule& rule : fieldRules) {
        const auto items = root.find(rule.items);
        const size_t itemCount = items != root.end() && items->is_array() ? items->size() : 0;
        if (const FieldError error = validatePath(root, split(rule.path, '/'), rule, itemCount); !error.empty()) {
            return makeParseError(location, "The field {}", error.substr(1));
        }
    }
    return {};
}

}  // namespace rigtailor::gltf
