#pragma once

#include "core/base/JsonText.h"
#include "core/base/Result.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace rigtailor::inline base {

enum class ValueType {
    Boolean,
    Integer,
    Number,
    String,
    Enum,     ///< One of `allowedValues`.
    Bone,     ///< A string that names a role or a bone. Validation does not look it up.
    Path,     ///< A string that is a path, unless it is one of `allowedValues`.
    Vector,   ///< Three numbers, each in the range.
    Object,   ///< Has the keys of `children`.
    Array,    ///< `children[0]` describes the items, and the range limits their count.
    Map,      ///< An object with arbitrary keys, whose values `children[0]` describes.
    Variant,  ///< The first of `children` that matches.
    Any,      ///< See `RawJson`.
};

/// The maximum magnitude of a setting, which prevents float overflow in sums and squares.
constexpr double maxSettingMagnitude = 1e6;

/// Describes a settings or arguments struct, or one of its members. Validation, serialization, path rebasing,
/// command-line options, forms and reference pages derive from it. SchemaTable.h builds it from member pointers.
struct Schema {
    std::string key;
    std::string label;
    std::string help;
    ValueType type = ValueType::Number;
    std::shared_ptr<const Json> defaultValue;  ///< Null if there is no default.
    double minimum = -maxSettingMagnitude;
    double maximum = maxSettingMagnitude;
    std::string unit;
    std::vector<std::string> allowedValues;  ///< Only suggestions, unless `type` is `Enum`.
    std::vector<Schema> children;
    /// An option ("--out DIR", "--patch") or a positional argument ("FILE"). Empty if only JSON can set the value.
    std::string syntax;
    bool isRequired = false;
    bool isOptional = false;  ///< Whether the member is a `std::optional`.
    bool isNullable = false;  ///< Whether null differs from a missing key.

    std::function<void*(void* owner)> getMember;
    void (*read)(const Schema&, const Json&, void* value) = nullptr;
    void (*write)(const Schema&, const void* value, Json&) = nullptr;

    /// Returns null if no child has `childKey`.
    const Schema* findChild(std::string_view childKey) const;
};

template <class T>
concept HasSchema = requires { T::getSchema(); };

/// Serialization omits a member that has its default value, unless the struct has a member `explicitKeys` of this type
/// that contains its key. Deserialization fills that member.
using ExplicitKeys = std::set<std::string>;

/// A member whose structure depends on other arguments.
struct RawJson {
    std::string text;

    bool operator==(const RawJson&) const = default;
};

/// Returns a phrase such as "a number from 0 to 2 m".
std::string describeSchema(const Schema& schema);

/// Returns a Markdown table of `fields` and their descendants.
std::string formatSchemaTable(std::span<const Schema> fields);

/// Checks the type and the range of `value`, but not those of its items or members.
bool matchesSchema(const Schema& schema, const Json& value);

/// Fails on an unknown key, a missing key or an invalid value, and names its full key (`look_at.chain[2].share`). A
/// null counts as a missing key.
Status validateSettings(const Schema& schema, const Json& object, const SourceLocation& location = {});

/// Like `validateSettings`, with the diagnostic codes of commands. Expands the shorthands in `arguments`: an integer
/// for a string, and a single item for an array.
Status validateArguments(std::string_view command, const Schema& schema, Json& arguments);

/// Serializes and validates the struct at `arguments`, which `schema` describes.
Status validateTypedArguments(const Schema& schema, const void* arguments);

/// Calls `visit` on each non-empty path in `value`, which need not be valid.
void visitPaths(const Schema& schema, Json& value, const std::function<void(Json& path)>& visit);

using PathTransform = std::function<fs::path(const fs::path&)>;
void transformPaths(const Schema& schema, Json& value, const PathTransform& transform);

/// Deserializes `object`, which must be valid for the schema of `T`.
template <HasSchema T>
T deserialize(const Json& object) {
    T value{};
    T::getSchema().read(T::getSchema(), object, &value);
    return value;
}

template <HasSchema T>
Result<T> parseSettings(const Json& object, const SourceLocation& location = {}) {
    RT_CHECK(validateSettings(T::getSchema(), object, location));
    return deserialize<T>(object);
}

Json serialize(const Schema& schema, const void* value);

template <HasSchema T>
auto serialize(const T& value) {
    return serialize(T::getSchema(), &value);
}

}  // namespace rigtailor::inline base
