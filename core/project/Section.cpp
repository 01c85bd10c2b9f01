#include "core/project/Section.h"

#include "core/base/Paths.h"
#include "core/base/StoredPaths.h"

#include <nlohmann/json.hpp>

namespace rigtailor::inline project {
namespace {

/// Tags a stored path, to distinguish it from other strings such as a built-in prop's name.
constexpr const char* storedPathKey = "relative_path";

/// Replaces each tagged path in `value`, at any depth, with the result of `convert`.
void convertTaggedPaths(Json& value, const std::function<Json(const fs::path&)>& convert) {
    if (value.contains(storedPathKey)) {
        value = convert(parsePath(value[storedPathKey].get<std::string>()));
    } else if (value.is_structured()) {
        for (Json& item : value) {
            convertTaggedPaths(item, convert);
        }
    }
}

/// Removes the members and items of `value` that a struct cannot hold, and returns whether it can hold the rest.
bool removeMistypedValues(const Schema& schema, Json& value) {
    if (schema.type == ValueType::Integer || schema.type == ValueType::Number) {
        return matchesSchema({.type = schema.type}, value);
    }
    if (schema.type == ValueType::Variant) {
        const auto match = std::ranges::find_if(schema.children, std::bind_back(matchesSchema, std::cref(value)));
        return match != schema.children.end() && removeMistypedValues(*match, value);
    }
    if (!matchesSchema(schema, value)) {
        return false;
    }
    if (schema.type == ValueType::Object) {
        for (auto& [key, member] : value.get_ref<Json::object_t&>()) {
            const Schema* field = schema.findChild(key);
            member = field != nullptr && removeMistypedValues(*field, member) ? member : Json();
        }
    }
    const auto isTyped = [&](Json& item) { return removeMistypedValues(schema.children.front(), item); };
    return (schema.type != ValueType::Array && schema.type != ValueType::Map) || std::ranges::all_of(value, isTyped);
}

Json tagPath(const fs::path& path) {
    return {{storedPathKey, formatPath(path)}};
}

}  // namespace

bool SectionStorage::operator==(const SectionStorage& other) const {
    return (m_value == other.m_value && m_unparsed == other.m_unparsed) ||
           (isEmpty() == other.isEmpty() && save({}) == other.save({}));
}

Json SectionStorage::save(const fs::path& directory) const {
    Json stored = m_unparsed ? *m_unparsed : Json::object();
    if (m_value && !m_unparsed) {
        stored = serialize(*m_schema, m_value.get());
        visitPaths(*m_schema, stored, [](Json& path) { path = tagPath(parsePath(path.get<std::string>())); });
    }
    convertTaggedPaths(stored, [&](const fs::path& path) {
        const fs::path relative = toStoredPath(directory, path);
        return path.has_root_directory() && !relative.has_root_directory() ? tagPath(relative) : Json(formatPath(path));
    });
    return stored;
}

void SectionStorage::loadUnparsed(const Json& stored, const fs::path& file) {
    Json unparsed = stored.get_ref<const Json::object_t&>();
    convertTaggedPaths(unparsed,
                       [&](const auto& path) { return tagPath(resolveStoredPath(file.parent_path(), path)); });
    m_unparsed = std::make_shared<const Json>(std::move(unparsed));
}

void SectionStorage::load(const Json& stored, const fs::path& file, const Schema& schema, std::shared_ptr<void> value) {
    loadUnparsed(stored, file);
    Json settings = *m_unparsed;
    convertTaggedPaths(settings, [](const auto& path) { return Json(formatPath(path)); });
    const Status status = validateSettings(schema, settings, {file});
    removeMistypedValues(schema, settings);
    schema.read(schema, settings, value.get());
    store(schema, std::move(value));
    if (!status) {
        loadUnparsed(stored, file);
        m_error = std::make_shared<const Diagnostic>(status.error());
    }
}

void SectionStorage::store(const Schema& schema, std::shared_ptr<const void> value) {
    const Json settings = serialize(schema, value.get());
    const Status status = validateSettings(schema, settings);
    m_schema = &schema;
    m_value = settings.empty() ? nullptr : std::move(value);
    m_error = status ? nullptr : std::make_shared<const Diagnostic>(status.error());
    m_unparsed.reset();
}

}  // namespace rigtailor::inline project
