#include "core/formats/gltf/writing/CameraLightWriter.h"

#include "core/formats/gltf/reading/SceneObjectReader.h"
#include "core/formats/gltf/writing/SourceSpace.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

/// Where cameras or lights are stored. `ownerPath` leads from the root to their array's owner, and also from a node to
/// its reference's owner.
struct NodeComponent {
    ObjectKind kind;
    KeyPath ownerPath;
    const char* arrayName;
    const char* referenceName;

    int findIndex(const json& node) const { return getInteger(findMember(node, ownerPath), {referenceName}); }

    /// Returns the definition with the scale of `model`, or null.
    json findDefinition(const Model& model, const SourceFile& file, int index) const {
        json definition = findItem(findMember(*file.root, ownerPath), {arrayName}, index);
        SourceSpace(model, file).scaleLengths(definition);
        return definition;
    }
};

const KeyPath lightOwnerPath{"extensions", "KHR_lights_punctual"};
const NodeComponent cameraComponent{ObjectKind::Camera, {}, "cameras", "camera"};
const NodeComponent lightComponent{ObjectKind::Light, lightOwnerPath, "lights", "light"};

json serializeCamera(const CameraLens& lens) {
    const char* type = lens.orthographicHalfHeight ? "orthographic" : "perspective";
    const float minNearDistance = lens.orthographicHalfHeight ? 0 : 1e-6F;
    json projection{{"znear", toJsonNumber(std::max(lens.nearDistance, minNearDistance))}};
    if (lens.farDistance || lens.orthographicHalfHeight) {
        projection["zfar"] = toJsonNumber(lens.farDistance.value_or(lens.nearDistance + 1000));
    }
    if (lens.orthographicHalfHeight) {
        projection["xmag"] = toJsonNumber(*lens.orthographicHalfHeight * lens.aspectRatio.value_or(1));
        projection["ymag"] = toJsonNumber(*lens.orthographicHalfHeight);
    } else {
        projection["yfov"] = toJsonNumber(lens.verticalFieldOfView);
        if (lens.aspectRatio) {
            projection["aspectRatio"] = toJsonNumber(*lens.aspectRatio);
        }
    }
    return {{"type", type}, {type, std::move(projection)}};
}

json serializeLight(const LightSource& light) {
    json written{{"type", light.type == LightType::Spot    ? "spot"
                          : light.type == LightType::Point ? "point"
                                                           : "directional"},
                 {"color", toJsonArray(light.color.cwiseMax(0).cwiseMin(1).eval())},
                 {"intensity", toJsonNumber(std::max(light.intensity, 0.0F))}};
    if (light.range > 0 && light.type != LightType::Directional) {
        written["range"] = toJsonNumber(*light.range);
    }
    if (light.type == LightType::Spot) {
        // glTF requires 0 <= inner < outer <= pi / 2.
        const float outerAngle = std::clamp(light.outerConeAngle, 1e-4F, 1.570796F);
        written["spot"] = {
            {"innerConeAngle", toJsonNumber(std::clamp(light.innerConeAngle, 0.0F, 0.9999F * outerAngle))},
            {"outerConeAngle", toJsonNumber(outerAngle)}};
    }
    return written;
}

/// Returns the output index, or -1 if `file` has no such camera or light.
int copyComponentDefinition(OutputDocument& output, const NodeComponent& component, const SourceFile& file, int index) {
    const json definition = component.findDefinition(output.model, file, index);
    if (definition.is_null()) {
        return -1;
    }
    if (output.resolveReference(file, component.kind, index) < 0) {
        output.registerObject(
            file, component.kind, index,
            output.appendObject(component.ownerPath, component.arrayName, output.copyDefinition(file, definition)));
    }
    return output.resolveReference(file, component.kind, index);
}

void copyComponent(OutputDocument& output, const NodeComponent& component, const SourceFile& file, int index,
                   json& node) {
    if (const int written = copyComponentDefinition(output, component, file, index); written >= 0) {
        ensureObject(node, component.ownerPath)[component.referenceName] = written;
    }
}

/// Whether the serialized cameras or lights `a` and `b` differ only by the rounding error of scaled lengths.
bool isSameComponent(const json& a, const json& b) {
    if (a.is_number() && b.is_number()) {
        return std::abs(a.get<double>() - b.get<double>()) <= 1e-5 * std::abs(a.get<double>());
    }
    if (!a.is_object() || !b.is_object() || a.size() != b.size()) {
        return a == b;
    }
    for (auto member = a.begin(); member != a.end(); ++member) {
        if (!isSameComponent(*member, findMember(b, {member.key().c_str()}))) {
            return false;
        }
    }
    return true;
}

/// `normalize` converts a definition to the form in which `value` is serialized.
void writeComponent(OutputDocument& output, const NodeComponent& component, const SceneObject& object, json value,
                    json (*normalize)(const json&), json& node) {
    const SourceObject* source = findSource(object.formatData);
    const int index = component.findIndex(getDefinition(source));
    if (source != nullptr && index >= 0) {
        const json definition = component.findDefinition(output.model, *source->file, index);
        if (!definition.is_null() && isSameComponent(normalize(definition), value)) {
            copyComponent(output, component, *source->file, index, node);
            return;
        }
        const json copy = output.copyDefinition(*source->file, definition);
        for (const char* key : {"name", "extras", "extensions"}) {
            if (copy.contains(key)) {
                value[key] = copy[key];
            }
        }
    }
    ensureObject(node, component.ownerPath)[component.referenceName] =
        output.appendObject(component.ownerPath, component.arrayName, std::move(value));
}

}  // namespace

void writeCameraAndLight(OutputDocument& output, const SceneObject& object, json& node) {
    if (object.camera) {
        writeComponent(
            output, cameraComponent, object, serializeCamera(*object.camera),
            [](const json& camera) { return serializeCamera(parseCamera(camera)); }, node);
    }
    if (object.light) {
        writeComponent(
            output, lightComponent, object, serializeLight(*object.light),
            [](const json& light) { return serializeLight(parseLight(light)); }, node);
    }
}

void copyUnusedCamerasAndLights(OutputDocument& output, const SourceFile& file) {
    for (const int camera : file.unused.cameras) {
        copyComponentDefinition(output, cameraComponent, file, camera);
    }
    for (const int light : file.unused.lights) {
        copyComponentDefinition(output, lightComponent, file, light);
    }
}

void copyCameraAndLight(OutputDocument& output, const SourceFile& file, const json& definition, json& node) {
    for (const NodeComponent* component : {&cameraComponent, &lightComponent}) {
        copyComponent(output, *component, file, component->findIndex(definition), node);
    }
}

}  // namespace rigtailor::gltf
