#include "core/base/Schema.h"

#include "core/base/Text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rigtailor::inline base {
namespace {

std::string formatKeys(const Schema& schema) {
    const auto keys = schema.children | std::views::transform(&Schema::key) | std::ranges::to<std::vector>();
    return keys.empty() ? "none" : formatList(keys, keys.size());
}

/// Formats `value` without its nested values, whose depth is unbounded.
std::string formatJsonValue(const Json& value) {
    if (value.is_object()) {
        return "an object";
    }
    if (value.is_array() && (value.size() > 4 || !std::ranges::all_of(value, &Json::is_primitive))) {
        return std::format("a list of {}", value.size());
    }
    return toValidUtf8(value.dump(-1, ' ', false, Json::error_handler_t::replace).substr(0, 80));
}

bool isMissing(const Schema& field, const Json& object) {
    return field.isRequired && (!object.contains(field.key) || (object[field.key].is_null() && !field.isNullable));
}

/// `name` is the full key of `value`, and is empty at the root.
Status validateValue(const Schema& schema, const Json& value, const std::string& name, const SourceLocation& location) {
    if (!matchesSchema(schema, value)) {
        const bool isTooLarge = value.is_number() && std::abs(value.get<double>()) > maxSettingMagnitude;
        return makeError("settings.bad-value", location, "'{}' must be {}, not {}.{}", name, describeSchema(schema),
                         formatJsonValue(value), isTooLarge ? " The maximum magnitude is 1e6." : "");
    }
    if (schema.type == ValueType::Variant) {
        const auto isMatch = [&](const Schema& child) { return matchesSchema(child, value); };
        return validateValue(*std::ranges::find_if(schema.children, isMatch), value, name, location);
    }
    for (size_t index = 0; schema.type == ValueType::Array && index < value.size(); ++index) {
        RT_CHECK(validateValue(schema.children.front(), value[index], std::format("{}[{}]", name, index), location));
    }
    if (schema.type != ValueType::Object && schema.type != ValueType::Map) {
        return {};
    }
    const std::string prefix = name.empty() ? name : name + ".";
    for (const auto& [key, member] : value.get_ref<const Json::object_t&>()) {
        const Schema* field = schema.type == ValueType::Map ? schema.children.data() : schema.findChild(key);
        if (field == nullptr) {
            return makeError("settings.unknown-key", location, "There is no setting '{}{}'. The valid keys are {}.",
                             prefix, key, formatKeys(schema));
        }
        RT_CHECK(member.is_null() ? Status() : validateValue(*field, member, prefix + key, location));
    }
    for (const Schema& field : schema.children) {
        if (isMissing(field, value)) {
            return makeError("settings.missing-key", location, "'{}{}' is missing. It must be {}.", prefix, field.key,
                             describeSchema(field));
        }
    }
    return {};
}

/// Whether an argument described by `schema` uses the validation rules for settings.
bool isStructured(const Schema& schema) {
    return schema.type == ValueType::Object || schema.type == ValueType::Variant || schema.type == ValueType::Vector ||
           std::ranges::any_of(schema.children, isStructured);
}

/// Expands the shorthands in `value` and returns whether it is valid. Arguments have no default range.
bool normalizeArgument(const Schema& schema, Json& value) {
    const auto normalizeItem = [&](Json& item) { return normalizeArgument(schema.children.front(), item); };
    switch (schema.type) {
    case ValueType::Integer:
    case ValueType::Number: {
        const bool isInteger = schema.type == ValueType::Integer;
        const double limit = isInteger ? std::numeric_limits<int>::max() : std::numeric_limits<double>::max();
        return (isInteger ? value.is_number_integer() : value.is_number()) &&
               value.get<double>() >= (schema.minimum == -maxSettingMagnitude ? -limit : schema.minimum) &&
               value.get<double>() <= (schema.maximum == maxSettingMagnitude ? limit : schema.maximum);
    }
    case ValueType::Path:
        return value.is_string() && !isEmptyString(value) && !value.get<std::string>().contains('\0');
    case ValueType::Array:
        value = value.is_array() ? value : Json::array({value});
        return matchesSchema(schema, value) && std::ranges::all_of(value, normalizeItem) &&
               (!value.empty() || schema.children.front().type != ValueType::Path);
    case ValueType::Map:
        return value.is_object() && std::ranges::all_of(value, [&](Json& item) {
                   const bool isScalar = item.is_number() || item.is_boolean();
                   item = isScalar && schema.children.front().type == ValueType::String ? Json(item.dump()) : item;
                   return item.is_null() || normalizeItem(item);
               });
    default:
        value = value.is_number_integer() && schema.type != ValueType::Any ? Json(value.dump()) : value;
        return matchesSchema(schema, value);
    }
}

}  // namespace

const Schema* Schema::findChild(std::string_view childKey) const {
    const auto child = std::ranges::find(children, childKey, &Schema::key);
    return child == children.end() ? nullptr : &*child;
}

bool matchesSchema(const Schema& schema, const Json& value) {
    const auto isInRange = [&](const Json& number) {
        return number.is_number() && number.get<double>() >= schema.minimum && number.get<double>() <= schema.maximum;
    };
    switch (schema.type) {
    case ValueType::Boolean:
        return value.is_boolean();
    case ValueType::Integer:
        return isInRange(value) && std::trunc(value.get<double>()) == value.get<double>();
    case ValueType::Number:
        return isInRange(value);
    case ValueType::Enum:
        return value.is_string() && std::ranges::contains(schema.allowedValues, value.get<std::string>());
    case ValueType::Vector:
        return value.is_array() && value.size() == 3 && std::ranges::all_of(value, isInRange);
    case ValueType::Array:
        return value.is_array() && isInRange(value.size());
    case ValueType::Object:
    case ValueType::Map:
        return value.is_object();
    case ValueType::Variant:
        return std::ranges::any_of(schema.children, [&](const Schema& child) { return matchesSchema(child, value); });
    default:
        return value.is_string() || schema.type == ValueType::Any;
    }
}

Status validateSettings(const Schema& schema, const Json& object, const SourceLocation& location) {
    if (!object.is_object()) {
        return makeError("settings.bad-value", location, "The settings must be one JSON object, such as {}.");
    }
    return validateValue(schema, object, "", location);
}

Status validateArguments(std::string_view command, const Schema& schema, Json& arguments) {
    if (!arguments.is_object()) {
        return makeError("command.bad-argument", {}, "The arguments of {} must be one JSON object, such as {{}}.",
                         command);
    }
    for (auto& [key, value] : arguments.get_ref<Json::object_t&>()) {
        const Schema* argument = schema.findChild(key);
        if (argument == nullptr) {
            return makeError("command.unknown-argument", {}, "{} has no argument '{}'. It takes {}.", command, key,
                             formatKeys(schema));
        }
        if (!value.is_null() && isStructured(*argument)) {
            RT_CHECK(validateValue(*argument, value, key, {}));
        } else if (!value.is_null() && !normalizeArgument(*argument, value)) {
            return makeError("command.bad-argument", {}, "'{}' must be {}, not {}.", key, describeSchema(*argument),
                             formatJsonValue(value));
        }
    }
    for (const Schema& argument : schema.children) {
        if (isMissing(argument, arguments)) {
            return makeError("command.missing-argument", {}, "{} needs the argument '{}': {}.", command, argument.key,
                             describeSchema(argument));
        }
    }
    return {};
}

Status validateTypedArguments(const Schema& schema, const void* arguments) {
    Json json = serialize(schema, arguments);
    return validateArguments("The operation", schema, json);
}

}  // namespace rigtailor::inline base
