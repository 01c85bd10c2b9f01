#include "core/formats/gltf/document/JsonAccess.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace rigtailor::gltf {
namespace {

const json& getNullJson() {
    static const json nullValue;
    return nullValue;
}

void eraseMemberAt(json& object, std::span<const char* const> keys) {
    const auto member = object.find(keys.front());
    if (member == object.end()) {
        return;
    }
    if (keys.size() > 1) {
        eraseMemberAt(*member, keys.subspan(1));
    }
    if (keys.size() == 1 || member->empty()) {
        object.erase(member);
    }
}

}  // namespace

const json& findMember(const json& object, KeyPath keys) {
    const json* value = &object;
    for (const std::string_view key : keys) {
        const auto member = value->find(key);
        if (member == value->end()) {
            return getNullJson();
        }
        value = &*member;
    }
    return *value;
}

std::span<const json> listItems(const json& object, KeyPath keys) {
    const json& value = findMember(object, keys);
    return value.is_array() ? std::span(value.get_ref<const json::array_t&>()) : std::span<const json>();
}

const json& findItem(const json& object, KeyPath keys, int index) {
    const std::span<const json> items = listItems(object, keys);
    return index >= 0 && index < std::ssize(items) ? items[index] : getNullJson();
}

int getInteger(const json& object, KeyPath keys, int fallback) {
    const json& value = findMember(object, keys);
    const double number = value.is_number() ? value.get<double>() : 0.5;
    const bool isInteger = number == std::floor(number) && std::abs(number) <= std::numeric_limits<int>::max();
    return isInteger ? static_cast<int>(number) : fallback;
}

int getIndex(const json& object, KeyPath keys, size_t count) {
    const int index = getInteger(object, keys);
    return index >= 0 && std::cmp_less(index, count) ? index : -1;
}

float getFloat(const json& object, KeyPath keys, float fallback) {
    const json& value = findMember(object, keys);
    constexpr double maximum = std::numeric_limits<float>::max();
    return value.is_number() ? static_cast<float>(std::clamp(value.get<double>(), -maximum, maximum)) : fallback;
}

bool getBoolean(const json& object, KeyPath keys, bool fallback) {
    const json& value = findMember(object, keys);
    return value.is_boolean() ? value.get<bool>() : fallback;
}

std::string getString(const json& object, KeyPath keys, std::string_view fallback) {
    const json& value = findMember(object, keys);
    return value.is_string() ? value.get<std::string>() : std::string(fallback);
}

void readNumbers(const json& object, KeyPath keys, std::span<float> numbers) {
    for (const auto& [number, item] : std::views::zip(numbers, listItems(object, keys))) {
        number = getFloat(item, {}, number);
    }
}

json toJsonNumber(float number) {
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.data(), text.data() + text.size(), std::isfinite(number) ? number : 0.0F).ptr;
    double shortest = 0;
    std::from_chars(text.data(), end, shortest);
    return shortest;
}

json toJsonArray(const Eigen::Ref<const Eigen::VectorXf>& numbers) {
    json array = json::array();
    for (const float number : numbers) {
        array.push_back(toJsonNumber(number));
    }
    return array;
}

json& ensureObject(json& object, KeyPath keys) {
    if (!object.is_object()) {
        object = json::object();
    }
    json* value = &object;
    for (const char* key : keys) {
        value = &ensureObject((*value)[key], {});
    }
    return *value;
}

void eraseMember(json& object, KeyPath keys) {
    eraseMemberAt(object, keys);
}

void filterPath(json& value, std::string_view path, const std::function<bool(json&)>& isKept) {
    if (path.empty()) {
        isKept(value);
        return;
    }
    const std::string_view segment = path.substr(0, path.find('/'));
    const auto isRemoved = [&](json& child) {
        if (segment == path) {
            return !isKept(child);
        }
        filterPath(child, path.substr(segment.size() + 1), isKept);
        return false;
    };
    if (segment == "[]" && value.is_array()) {
        json::array_t keptItems;
        for (json& item : value) {
            if (!isRemoved(item)) {
                keptItems.push_back(std::move(item));
            }
        }
        value = std::move(keptItems);
    } else if (segment == "{}" && value.is_object()) {
        for (auto member = value.begin(); member != value.end();) {
            member = isRemoved(*member) ? value.erase(member) : std::next(member);
        }
    } else if (const auto member = value.find(segment); member != value.end() && isRemoved(*member)) {
        value.erase(member);
    }
}

void visitObjects(json& value, const std::function<void(json&)>& visit) {
    if (value.is_object()) {
        visit(value);
    }
    for (auto child = value.begin(); value.is_structured() && child != value.end(); ++child) {
        if (child->is_structured() && (value.is_array() || child.key() != "extras")) {
            visitObjects(*child, visit);
        }
    }
}

void filterExtensions(json& object, const std::function<bool(const std::string&, const json&)>& isKept) {
    const auto extensions = object.find("extensions");
    if (extensions == object.end()) {
        return;
    }
    ensureObject(*extensions, {});
    for (auto extension = extensions->begin(); extension != extensions->end();) {
        extension = isKept(extension.key(), *extension) ? std::next(extension) : extensions->erase(extension);
    }
    if (extensions->empty()) {
        object.erase(extensions);
    }
}

}  // namespace rigtailor::gltf
