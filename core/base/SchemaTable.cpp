#include "core/base/SchemaTable.h"

#include "core/base/Numbers.h"

namespace rigtailor::inline base {
namespace {

/// Returns a discarded value if the member of `owner` that `field` describes is missing.
Json writeMember(const Schema& field, const void* owner) {
    Json json = Json::value_t::discarded;
    field.write(field, field.getMember(const_cast<void*>(owner)), json);
    return json;
}

void captureDefaults(Schema& field, void* owner) {
    if (field.isOptional) {
        return;
    }
    if (field.type == ValueType::Object) {
        for (Schema& child : field.children) {
            captureDefaults(child, field.getMember(owner));
        }
    }
    Json value = field.type == ValueType::Object ? Json::object() : writeMember(field, owner);
    const bool hasDefault =
        !field.isRequired && !value.is_discarded() && !isEmptyString(value) && matchesSchema(field, value);
    field.defaultValue = hasDefault ? std::make_shared<const Json>(std::move(value)) : nullptr;
}

}  // namespace

double reflection::widenDecimal(float value) {
    return parseNumber(std::format("{}", value)).value_or(value);
}

void reflection::readObject(const Schema& schema, const Json& object, void* value, ExplicitKeys* explicitKeys) {
    for (const auto& [key, member] : object.get_ref<const Json::object_t&>()) {
        if (const Schema* field = schema.findChild(key); field != nullptr && (!member.is_null() || field->isNullable)) {
            field->read(*field, member, field->getMember(value));
            if (explicitKeys != nullptr) {
                explicitKeys->insert(key);
            }
        }
    }
}

void reflection::writeObject(const Schema& schema, const void* value, Json& object, const ExplicitKeys* explicitKeys) {
    object = Json::object();
    for (const Schema& field : schema.children) {
        Json member = writeMember(field, value);
        const bool isEmpty = isEmptyString(member) || member == Json::array();
        const bool isDefault = field.defaultValue ? member == *field.defaultValue : isEmpty && !field.isOptional;
        const bool isExplicit = field.isRequired || (explicitKeys != nullptr && explicitKeys->contains(field.key));
        if (!member.is_discarded() && (isExplicit || !isDefault)) {
            object[field.key] = std::move(member);
        }
    }
}

void reflection::addField(Schema& object, Schema field, void* defaultObject, bool isFlattened) {
    captureDefaults(field, defaultObject);
    if (!isFlattened) {
        object.children.push_back(std::move(field));
        return;
    }
    for (Schema& child : field.children) {
        child.getMember = [outer = field.getMember, inner = child.getMember](void* owner) {
            return inner(outer(owner));
        };
        object.children.push_back(std::move(child));
    }
}

Json serialize(const Schema& schema, const void* value) {
    Json json;
    schema.write(schema, value, json);
    return json;
}

void visitPaths(const Schema& schema, Json& value, const std::function<void(Json&)>& visit) {
    if (schema.type == ValueType::Path && value.is_string() && !isEmptyString(value) &&
        !std::ranges::contains(schema.allowedValues, value.get<std::string>())) {
        visit(value);
    }
    for (const Schema& child : schema.children) {
        if (schema.type == ValueType::Object && value.contains(child.key)) {
            visitPaths(child, value[child.key], visit);
        } else if (schema.type == ValueType::Variant && matchesSchema(child, value)) {
            visitPaths(child, value, visit);
            break;
        } else if ((schema.type == ValueType::Array || schema.type == ValueType::Map) && value.is_structured()) {
            for (Json& item : value) {
                visitPaths(child, item, visit);
            }
        }
    }
}

void transformPaths(const Schema& schema, Json& value, const PathTransform& transform) {
    visitPaths(schema, value, [&](Json& path) { path = formatPath(transform(parsePath(path.get<std::string>()))); });
}

}  // namespace rigtailor::inline base
