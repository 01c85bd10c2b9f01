#include "core/formats/gltf/document/Structure.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

template <class Parser>
auto parseItems(const json& object, const char* key, const Parser& parseItem) {
    std::vector<std::invoke_result_t<const Parser&, const json&>> parsed;
    const std::span<const json> items = listItems(object, {key});
    parsed.reserve(items.size());
    for (const json& item : items) {
        parsed.push_back(parseItem(item));
    }
    return parsed;
}

int parseIndex(const json& value) {
    return getInteger(value, {});
}

float parseFloat(const json& value) {
    return value.get<float>();
}

ComponentType parseComponentType(const json& owner) {
    const int code = getInteger(owner, {"componentType"});
    return code >= 5120 && code <= 5126 && code != 5124 ? static_cast<ComponentType>(code) : ComponentType::Invalid;
}

ViewOffset parseViewOffset(const json& owner) {
    return {getInteger(owner, {"bufferView"}), static_cast<size_t>(getInteger(owner, {"byteOffset"}, 0))};
}

Accessor parseAccessor(const json& source) {
    static const std::map<std::string, int> componentsOfType{
        {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    const auto type = componentsOfType.find(getString(source, {"type"}));
    Accessor accessor{.storage = parseViewOffset(source),
                      .count = static_cast<size_t>(getInteger(source, {"count"}, 0)),
                      .componentType = parseComponentType(source),
                      .components = type == componentsOfType.end() ? 0 : type->second,
                      .isNormalized = getBoolean(source, {"normalized"})};
    if (const json& sparse = findMember(source, {"sparse"}); sparse.is_object()) {
        const json& indices = findMember(sparse, {"indices"});
        accessor.sparse = {static_cast<size_t>(getInteger(sparse, {"count"}, 0)), parseComponentType(indices),
                           parseViewOffset(indices), parseViewOffset(findMember(sparse, {"values"}))};
    }
    return accessor;
}

AttributeMap parseAttributes(const json& source) {
    AttributeMap attributes;
    for (auto item = source.begin(); item != source.end(); ++item) {
        attributes.emplace(item.key(), parseIndex(*item));
    }
    return attributes;
}

Primitive parsePrimitive(const json& source) {
    const int mode = getInteger(source, {"mode"}, 4);
    return {parseAttributes(findMember(source, {"attributes"})), parseItems(source, "targets", parseAttributes),
            getInteger(source, {"indices"}), getInteger(source, {"material"}),
            mode >= 4 && mode <= 6 ? static_cast<PrimitiveMode>(mode) : PrimitiveMode::PointsOrLines};
}

MeshDefinition parseMesh(const json& source) {
    return {getString(source, {"name"}), parseItems(source, "primitives", parsePrimitive),
            parseItems(source, "weights", parseFloat)};
}

Transform parseNodeTransform(const json& node) {
    if (const std::vector<float> matrix = parseItems(node, "matrix", parseFloat); !matrix.empty()) {
        return Transform::fromMatrix(Affine3f(Eigen::Matrix4f(matrix.data())));
    }
    Transform transform;
    std::ranges::copy(parseItems(node, "translation", parseFloat), transform.translation.data());
    std::ranges::copy(parseItems(node, "rotation", parseFloat), transform.rotation.coeffs().data());
    std::ranges::copy(parseItems(node, "scale", parseFloat), transform.scale.data());
    transform.rotation = normalizeRotation(transform.rotation);
    return transform;
}

Node parseNode(const json& source) {
    return {.name = getString(source, {"name"}),
            .transform = parseNodeTransform(source),
            .children = parseItems(source, "children", parseIndex),
            .weights = parseItems(source, "weights", parseFloat),
            .mesh = getInteger(source, {"mesh"}),
            .skin = getInteger(source, {"skin"}),
            .camera = getInteger(source, {"camera"}),
            .light = getInteger(source, {"extensions", "KHR_lights_punctual", "light"}),
            .isHidden = !getBoolean(source, {"extensions", "KHR_node_visibility", "visible"}, true)};
}

SkinDefinition parseSkin(const json& source) {
    return {parseItems(source, "joints", parseIndex), getInteger(source, {"inverseBindMatrices"})};
}

Animation parseAnimation(const json& source) {
    const auto parseSampler = [](const json& sampler) {
        return AnimationSampler{getInteger(sampler, {"input"}), getInteger(sampler, {"output"}),
                                getString(sampler, {"interpolation"}, "LINEAR")};
    };
    const auto parseChannel = [](const json& channel) {
        const json& target = findMember(channel, {"target"});
        return AnimationChannel{getInteger(channel, {"sampler"}), getInteger(target, {"node"}),
                                getString(target, {"path"}),
                                getString(target, {"extensions", "KHR_animation_pointer", "pointer"})};
    };
    return {getString(source, {"name"}), parseItems(source, "samplers", parseSampler),
            parseItems(source, "channels", parseChannel)};
}

}  // namespace

Structure parseStructure(const json& root) {
    return {parseItems(root, "accessors", parseAccessor),
            parseItems(root, "meshes", parseMesh),
            parseItems(root, "nodes", parseNode),
            parseItems(root, "skins", parseSkin),
            parseItems(root, "animations", parseAnimation),
            parseItems(root, "scenes", [](const json& scene) { return parseItems(scene, "nodes", parseIndex); }),
            std::max(getIndex(root, {"scene"}, listItems(root, {"scenes"}).size()), 0)};
}

size_t getComponentBytes(ComponentType type) {
    switch (type) {
    case ComponentType::Byte:
    case ComponentType::UnsignedByte:
        return 1;
    case ComponentType::Short:
    case ComponentType::UnsignedShort:
        return 2;
    default:
        return type == ComponentType::Invalid ? 0 : 4;
    }
}

int findAccessor(const AttributeMap& attributes, const std::string& name) {
    const auto found = attributes.find(name);
    return found == attributes.end() ? -1 : found->second;
}

Quaternionf normalizeRotation(const Quaternionf& rotation) {
    const float length = rotation.norm();
    if (length == 0) {
        return Quaternionf::Identity();
    }
    // A quaternion that is already unit within float precision is unchanged, so that round trips are exact.
    return std::abs(length - 1) < 1e-6F ? rotation : rotation.normalized();
}

}  // namespace rigtailor::gltf
