#include "core/base/Numbers.h"
#include "core/base/Schema.h"
#include "core/base/Text.h"

#include <nlohmann/json.hpp>

#include <format>

namespace rigtailor::inline base {
namespace {

std::string formatBounds(const Schema& schema, double unboundedMinimum) {
    const bool hasMaximum = schema.maximum != maxSettingMagnitude;
    if (schema.minimum == schema.maximum) {
        return " of length " + formatShortest(schema.minimum);
    }
    if (schema.minimum == unboundedMinimum && !hasMaximum) {
        return schema.unit.empty() ? "" : " in " + schema.unit;
    }
    return std::format("{} from {}{}{}", schema.type == ValueType::Array ? " of length" : "",
                       formatShortest(schema.minimum), hasMaximum ? " to " + formatShortest(schema.maximum) : "",
                       schema.unit.empty() ? "" : " " + schema.unit);
}

void appendRows(std::string& table, const Schema& schema, const std::string& name) {
    if (!schema.key.empty()) {
        const bool hasDefault = schema.defaultValue && !schema.defaultValue->is_object();
        table += std::format("| `{}` | {} | {} | {} |\n", name, schema.help.empty() ? schema.label : schema.help,
                             hasDefault          ? "`" + schema.defaultValue->dump() + "`"
                             : schema.isRequired ? "required"
                                                 : "",
                             describeSchema(schema));
    }
    for (const Schema& child : schema.children) {
        appendRows(table, child,
                   name + (schema.type == ValueType::Object  ? "." + child.key
                           : schema.type == ValueType::Array ? "[]"
                                                             : ""));
    }
}

}  // namespace

std::string describeSchema(const Schema& schema) {
    switch (schema.type) {
    case ValueType::Boolean:
        return "true or false";
    case ValueType::Integer:
        return "an integer" + formatBounds(schema, -maxSettingMagnitude);
    case ValueType::Number:
        return "a number" + formatBounds(schema, -maxSettingMagnitude);
    case ValueType::String:
        return "a string";
    case ValueType::Enum:
        return "one of " + joinText(schema.allowedValues, ", ");
    case ValueType::Bone:
        return "a role or a bone name";
    case ValueType::Path:
        return "a path";
    case ValueType::Vector:
        return "three numbers" + formatBounds(schema, -maxSettingMagnitude);
    case ValueType::Object:
        return "an object";
    case ValueType::Array:
        return std::format("a list{}, each item {}", formatBounds(schema, 0), describeSchema(schema.children.front()));
    case ValueType::Map:
        return "an object, each value " + describeSchema(schema.children.front());
    case ValueType::Any:
        return "JSON";
    case ValueType::Variant:
        break;
    }
    return joinText(schema.children | std::views::transform(describeSchema) | std::ranges::to<std::vector>(), ", or ");
}

std::string formatSchemaTable(std::span<const Schema> fields) {
    std::string table = "| Key | Meaning | Default | Type |\n|---|---|---|---|\n";
    for (const Schema& field : fields) {
        appendRows(table, field, field.key);
    }
    return table;
}

}  // namespace rigtailor::inline base
