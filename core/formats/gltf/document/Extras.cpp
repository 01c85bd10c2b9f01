#include "core/formats/gltf/document/Extras.h"

#include "core/base/Text.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

PropertyValue parseProperty(const json& value) {
    if (value.is_boolean()) {
        return value.get<bool>();
    }
    if (value.is_number()) {
        return value.get<double>();
    }
    if (value.is_string()) {
        return value.get<std::string>();
    }
    if (value.is_array() && std::all_of(value.begin(), value.end(), std::mem_fn(&json::is_number))) {
        return value.get<std::vector<double>>();
    }
    return value.dump();
}

json serializeProperty(const PropertyValue& value) {
    // An integral value is written without a decimal point, so that Blender imports it as an integer.
    if (const double* number = std::get_if<double>(&value);
        number != nullptr && std::abs(*number) <= std::numeric_limits<int>::max() && *number == std::floor(*number)) {
        return static_cast<int>(*number);
    }
    return std::visit([](const auto& alternative) { return json(alternative); }, value);
}

}  // namespace

Properties readProperties(const json& owner) {
    Properties properties;
    if (const json& extras = findMember(owner, {"extras"}); extras.is_object()) {
        for (auto item = extras.begin(); item != extras.end(); ++item) {
            if (!item->is_null() && item.key() != "targetNames") {
                properties.emplace(item.key(), parseProperty(*item));
            }
        }
    }
    return properties;
}

void writeProperties(const Properties& properties, json& owner) {
    const Properties existing = readProperties(owner);
    for (const auto& [name, value] : existing) {
        if (!properties.contains(name)) {
            eraseMember(owner, {"extras", name.c_str()});
        }
    }
    for (const auto& [name, value] : properties) {
        if (const auto found = existing.find(name); found == existing.end() || found->second != value) {
            ensureObject(owner, {"extras"})[toValidUtf8(name)] = serializeProperty(value);
        }
    }
}

}  // namespace rigtailor::gltf
