#pragma once

#include "core/math/Transform.h"

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <span>
#include <string>

/// Access to JSON that is not validated. A value of the wrong type is treated as missing, and nothing throws.
namespace rigtailor::gltf {

using nlohmann::json;
using KeyPath = std::initializer_list<const char*>;

/// Returns the value at the path `keys` in `object`, or null if a key is missing.
const json& findMember(const json& object, KeyPath keys);

/// Returns the items of the array at the path `keys` in `object`.
std::span<const json> listItems(const json& object, KeyPath keys);

/// Returns item `index` of the array at the path `keys` in `object`, or null.
const json& findItem(const json& object, KeyPath keys, int index);

int getInteger(const json& object, KeyPath keys, int fallback = -1);

/// Returns -1 unless the value is an integer in [0, `count`).
int getIndex(const json& object, KeyPath keys, size_t count);
float getFloat(const json& object, KeyPath keys, float fallback);
bool getBoolean(const json& object, KeyPath keys, bool fallback = false);
std::string getString(const json& object, KeyPath keys, std::string_view fallback = {});

/// Overwrites each of `numbers` for which the array at the path `keys` has a number.
void readNumbers(const json& object, KeyPath keys, std::span<float> numbers);

template <class Vector>
Vector getVector(const json& object, KeyPath keys, Vector fallback) {
    readNumbers(object, keys, {fallback.data(), size_t{Vector::SizeAtCompileTime}});
    return fallback;
}

/// Returns the number with the fewest digits that converts to `number`; 0 if `number` is not finite.
json toJsonNumber(float number);
json toJsonArray(const Eigen::Ref<const Eigen::VectorXf>& numbers);

/// Returns the object at the path `keys` in `object`. Any value on that path that is not an object is replaced by one.
json& ensureObject(json& object, KeyPath keys);

/// Removes the last of `keys` from its parent, and then each object on the path that has become empty.
void eraseMember(json& object, KeyPath keys);

/// Calls `isKept` for each value at `path`, and removes the value if it returns false. In `path`, "[]" stands for each
/// item of an array and "{}" for each value of an object. An empty `path` selects `value`, which is never removed.
void filterPath(json& value, std::string_view path, const std::function<bool(json&)>& isKept);

/// Calls `visit` for `value` and for each object nested in it, parents first. `extras` are not entered.
void visitObjects(json& value, const std::function<void(json&)>& visit);

/// Removes each extension of `object` for which `isKept`, which receives its name and value, returns false.
void filterExtensions(json& object, const std::function<bool(const std::string&, const json&)>& isKept);

}  // namespace rigtailor::gltf
