#pragma once

#include "core/base/Paths.h"
#include "core/base/Schema.h"

#include <Eigen/Core>
#include <nlohmann/json.hpp>

#include <optional>
#include <variant>

/// Builds a `Schema` from member pointers. Types and defaults come from the struct; a `std::optional` member must
/// default to `std::nullopt`. Include this header from source files only, because it is slow to compile.
namespace rigtailor::inline base {
namespace reflection {

template <class T, template <class...> class Template>
constexpr bool isInstance = false;
template <template <class...> class Template, class... Arguments>
constexpr bool isInstance<Template<Arguments...>, Template> = true;

template <class T>
concept IsVector3 = std::same_as<T, Eigen::Vector3f> || std::same_as<T, Eigen::Vector3d>;
template <class T>
concept IsText = std::same_as<T, std::string> || std::same_as<T, fs::path>;
template <class T>
concept IsMap = isInstance<std::ranges::range_value_t<T>, std::pair>;

/// Returns the double that has the shortest decimal form of `value`: 0.45 for 0.45F.
double widenDecimal(float value);
void readObject(const Schema& schema, const Json& object, void* value, ExplicitKeys* explicitKeys);
void writeObject(const Schema& schema, const void* value, Json& object, const ExplicitKeys* explicitKeys);
/// Appends `field` to `object`, with the defaults that it has in `defaultObject`.
void addField(Schema& object, Schema field, void* defaultObject, bool isFlattened);

template <class T>
auto* findExplicitKeys(T& value) {
    if constexpr (requires { value.explicitKeys; }) {
        return &value.explicitKeys;
    } else {
        return static_cast<ExplicitKeys*>(nullptr);
    }
}

/// Never inlined, to reduce the compile time of schema tables.
template <class T>
[[gnu::noinline]] void readValue(const Schema& schema, const Json& json, void* address) {
    T& value = *static_cast<T*>(address);
    const auto readItem = [&](const Json& item, auto& target, size_t childIndex = 0) {
        schema.children[childIndex].read(schema.children[childIndex], item, &target);
    };
    if constexpr (isInstance<T, std::optional>) {
        if (json.is_null() && !isInstance<typename T::value_type, std::optional>) {
            value.reset();
        } else {
            readValue<typename T::value_type>(schema, json, &value.emplace());
        }
    } else if constexpr (std::same_as<T, RawJson>) {
        value.text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    } else if constexpr (HasSchema<T>) {
        readObject(schema, json, address, findExplicitKeys(value));
    } else if constexpr (std::is_enum_v<T>) {
        const std::vector<std::string>& names = schema.allowedValues;
        value = static_cast<T>(std::ranges::find(names, json.get<std::string>()) - names.begin());
    } else if constexpr (std::same_as<T, fs::path>) {
        value = parsePath(json.get<std::string>());
    } else if constexpr (std::is_arithmetic_v<T> || IsText<T>) {
        value = json.get<T>();
    } else if constexpr (IsVector3<T>) {
        value = Eigen::Vector3d(json[0].get<double>(), json[1].get<double>(), json[2].get<double>())
                    .cast<typename T::Scalar>();
    } else if constexpr (isInstance<T, std::variant>) {
        [&]<size_t... Index>(std::index_sequence<Index...>) {
            std::ignore = ((matchesSchema(schema.children[Index], json) &&
                            (readItem(json, value.template emplace<Index>(), Index), true)) ||
                           ...);
        }(std::make_index_sequence<std::variant_size_v<T>>());
    } else if constexpr (IsMap<T>) {
        value.clear();
        for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) {
            auto& entry = *value.insert(value.end(), {key, {}});
            if (!item.is_null()) {
                readItem(item, entry.second);
            }
        }
    } else {
        if constexpr (isInstance<T, std::vector>) {
            value = T(json.size());
        }
        for (size_t index = 0; index < json.size(); ++index) {
            readItem(json[index], value[index]);
        }
    }
}

/// Serializes the value at `address` to `json`, which remains a discarded JSON value if the value is missing.
template <class T>
void writeValue(const Schema& schema, const void* address, Json& json) {
    const T& value = *static_cast<const T*>(address);
    const auto writeItem = [&](const auto& item, Json& target, size_t childIndex = 0) {
        schema.children[childIndex].write(schema.children[childIndex], &item, target);
    };
    if constexpr (isInstance<T, std::optional>) {
        if (value) {
            json = nullptr;
            writeValue<typename T::value_type>(schema, &*value, json);
        }
    } else if constexpr (std::same_as<T, RawJson>) {
        json = Json::parse(value.text, nullptr, false);
    } else if constexpr (HasSchema<T>) {
        writeObject(schema, address, json, findExplicitKeys(value));
    } else if constexpr (std::is_enum_v<T>) {
        json = schema.allowedValues.at(static_cast<size_t>(value));
    } else if constexpr (std::same_as<T, fs::path>) {
        json = formatPath(value);
    } else if constexpr (std::same_as<T, float>) {
        json = widenDecimal(value);
    } else if constexpr (std::is_arithmetic_v<T> || IsText<T>) {
        json = value;
    } else if constexpr (IsVector3<T>) {
        json = Json::array();
        for (const auto& component : value) {
            writeValue<typename T::Scalar>(schema, &component, json.emplace_back());
        }
    } else if constexpr (isInstance<T, std::variant>) {
        std::visit([&](const auto& alternative) { writeItem(alternative, json, value.index()); }, value);
    } else if constexpr (IsMap<T>) {
        json = Json::object();
        for (const auto& [key, item] : value) {
            writeItem(item, json[key]);
        }
    } else {
        json = Json::array();
        for (const auto& item : value) {
            writeItem(item, json.emplace_back());
        }
    }
}

template <class T>
Schema describeType() {
    using enum ValueType;
    Schema schema;
    if constexpr (isInstance<T, std::optional>) {
        schema = describeType<typename T::value_type>();
        schema.isOptional = true;
        schema.isNullable = isInstance<typename T::value_type, std::optional>;
    } else if constexpr (std::same_as<T, RawJson>) {
        schema = {.type = Any, .isNullable = true};
    } else if constexpr (HasSchema<T>) {
        schema = {.type = Object, .children = T::getSchema().children};
    } else if constexpr (std::is_arithmetic_v<T>) {
        schema.type = std::same_as<T, bool> ? Boolean : std::is_integral_v<T> ? Integer : Number;
    } else if constexpr (std::is_enum_v<T> || IsText<T> || IsVector3<T>) {
        schema.type = std::is_enum_v<T> ? Enum : IsVector3<T> ? Vector : std::same_as<T, std::string> ? String : Path;
    } else if constexpr (isInstance<T, std::variant>) {
        schema.type = Variant;
        [&]<class... Alternative>(const std::variant<Alternative...>*) {
            schema.children = {describeType<Alternative>()...};
        }(static_cast<const T*>(nullptr));
    } else if constexpr (IsMap<T>) {
        schema = {.type = Map, .children = {describeType<typename T::value_type::second_type>()}};
    } else {
        schema = {.type = Array, .minimum = 0, .children = {describeType<typename T::value_type>()}};
        if constexpr (!isInstance<T, std::vector>) {
            schema.minimum = schema.maximum = std::tuple_size_v<T>;
        }
    }
    schema.read = readValue<T>;
    schema.write = writeValue<T>;
    return schema;
}

}  // namespace reflection

/// A row of the table that describes `Owner`. On an array or a map, `range`, `values`, `suggestions` and `as` apply to
/// the items.
template <class Owner>
struct Field {
    Schema schema;
    bool isFlattened = false;

    Field&& range(double minimum, double maximum = maxSettingMagnitude, const char* unit = "") && {
        std::tie(getItem().minimum, getItem().maximum, getItem().unit) = std::tie(minimum, maximum, unit);
        return std::move(*this);
    }
    /// Limits the item count of an array to [`minimum`, `maximum`].
    Field&& count(double minimum, double maximum = maxSettingMagnitude) && {
        std::tie(schema.minimum, schema.maximum) = std::tie(minimum, maximum);
        return std::move(*this);
    }
    /// Sets the allowed values of a string, or the names of an enum's enumerators in order.
    Field&& values(std::vector<std::string> names) && {
        return std::move(*this).as(ValueType::Enum).suggestions(std::move(names));
    }
    Field&& suggestions(std::vector<std::string> names) && {
        getItem().allowedValues = std::move(names);
        return std::move(*this);
    }
    /// Narrows a string to `Bone` or `Path`.
    Field&& as(ValueType type) && {
        getItem().type = type;
        return std::move(*this);
    }
    /// Sets the label of an array's items, or the labels of a variant's alternatives.
    Field&& childLabels(std::initializer_list<const char*> labels) && {
        for (size_t index = 0; const char* label : labels) {
            schema.children.at(index++).label = label;
        }
        return std::move(*this);
    }
    Field&& required() && {
        schema.isRequired = true;
        return std::move(*this);
    }

private:
    Schema& getItem() {
        return schema.type == ValueType::Array || schema.type == ValueType::Map ? schema.children.front() : schema;
    }
};

/// Describes a setting. `accessor` returns a reference to a value that is not a direct member of `Owner`.
template <class Owner, std::invocable<Owner&> Accessor>
Field<Owner> describeField(const Accessor& accessor, std::string key, std::string label = {}, std::string help = {}) {
    using Value = std::remove_reference_t<std::invoke_result_t<Accessor, Owner&>>;
    Field<Owner> field{reflection::describeType<Value>()};
    field.schema.key = std::move(key);
    field.schema.label = std::move(label);
    field.schema.help = std::move(help);
    field.schema.getMember = [accessor](void* owner) -> void* {
        return &std::invoke(accessor, *static_cast<Owner*>(owner));
    };
    return field;
}

template <class Owner, class Value>
Field<Owner> describeField(Value Owner::* member, std::string key, std::string label = {}, std::string help = {}) {
    return describeField<Owner, Value Owner::*>(member, std::move(key), std::move(label), std::move(help));
}

/// Describes an argument of a command. See `Schema::syntax`.
template <class Owner, class Value>
Field<Owner> describeArgument(Value Owner::* member, std::string key, std::string help, const char* syntax = "") {
    Field<Owner> field = describeField(member, std::move(key), {}, std::move(help));
    field.schema.syntax = syntax;
    return field;
}

/// Flattens the fields of a nested struct into `Owner`.
template <class Owner, HasSchema Value>
Field<Owner> flattenFields(Value Owner::* member) {
    Field<Owner> field = describeField(member, {});
    field.isFlattened = true;
    return field;
}

/// Builds the schema that `Owner::getSchema` returns.
template <class Owner>
Schema describeObject(std::vector<Field<Owner>> fields) {
    Schema object{.type = ValueType::Object};
    object.read = [](const Schema& schema, const Json& json, void* value) {
        reflection::readObject(schema, json, value, reflection::findExplicitKeys(*static_cast<Owner*>(value)));
    };
    object.write = [](const Schema& schema, const void* value, Json& json) {
        reflection::writeObject(schema, value, json, reflection::findExplicitKeys(*static_cast<const Owner*>(value)));
    };
    for (Owner defaults{}; Field<Owner>& field : fields) {
        reflection::addField(object, std::move(field.schema), &defaults, field.isFlattened);
    }
    return object;
}

}  // namespace rigtailor::inline base

/// Defines `Type::getSchema` from `Field` expressions, in which `T` names `Type`.
// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type name.
#define RT_SCHEMA(Type, ...)                                                                                           \
    const Schema& Type::getSchema() {                                                                                  \
        using T = Type;                                                                                                \
        static const Schema schema = describeObject<T>({__VA_ARGS__});                                                 \
        return schema;                                                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
