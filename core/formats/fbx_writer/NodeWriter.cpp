#include "core/formats/fbx_writer/NodeWriter.h"

#include "core/base/Text.h"
#include "core/formats/fbx_writer/CurveFitting.h"
#include "core/math/RotationMath.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rigtailor::fbx::writer {
namespace {

/// Whether importers would interpret a custom property called `name` as the built-in node property of that name.
bool isBuiltInProperty(std::string_view name) {
    constexpr auto names = std::to_array<std::string_view>(
        {"Lcl Translation", "Lcl Rotation", "Lcl Scaling", "Visibility", "Show", "Color", "InheritType", "PreRotation",
         "PostRotation", "RotationOrder", "RotationActive", "RotationOffset", "RotationPivot", "ScalingOffset",
         "ScalingPivot", "GeometricTranslation", "GeometricRotation", "GeometricScaling", "DefaultAttributeIndex"});
    return std::ranges::contains(names, name);
}

void writeCustomList(SceneEncoder& scene, const std::string& name, const std::vector<double>& list) {
    if (list.size() == 2) {
        scene.writeRecord("P", name, "Vector2D", "Vector2", "U", list[0], list[1]);
    } else if (list.size() == 3) {
        scene.writeRecord("P", name, "Vector", "", "A+U", list[0], list[1], list[2]);
    } else if (list.size() == 4) {
        scene.writeRecord("P", name, "Vector4D", "Vector4", "U", list[0], list[1], list[2], list[3]);
    } else {
        // FBX has no property type for other lengths, so the list is stored as JSON text.
        std::string text;
        for (const double value : list) {
            text += std::format("{}{}", text.empty() ? "" : ",", value);
        }
        scene.writeRecord("P", name, "KString", "", "U", std::format("[{}]", text));
    }
}

/// Writes the nonzero `pivots`, and returns the translation that they add to a node with `transform`, in centimeters.
Vector3d writePivots(SceneEncoder& scene, const NodePivots& pivots, const Transform& transform) {
    for (const auto& [name, value] :
         {std::pair("RotationOffset", pivots.rotationOffset), std::pair("RotationPivot", pivots.rotationPivot),
          std::pair("ScalingOffset", pivots.scalingOffset), std::pair("ScalingPivot", pivots.scalingPivot)}) {
        if (!value.isZero(0)) {
            scene.writeRecord("P", name, "Vector3D", "Vector", "",
                              Vector3d(value.cast<double>() * centimetersPerMeter));
        }
    }
    const Vector3f fromPivot = pivots.scalingOffset + pivots.scalingPivot -
                               transform.scale.cwiseProduct(pivots.scalingPivot) - pivots.rotationPivot;
    const Vector3f translation = pivots.rotationOffset + pivots.rotationPivot + transform.rotation * fromPivot;
    return translation.cast<double>() * centimetersPerMeter;
}

/// Starts a node attribute of `nodeId`, which the caller ends with `endRecord`.
void beginAttribute(SceneEncoder& scene, ObjectId nodeId, std::string_view name, std::string_view subclass) {
    scene.connectObjects(scene.beginObject("NodeAttribute", "NodeAttribute", name, subclass), nodeId);
}

void writeCameraAttribute(SceneEncoder& scene, ObjectId nodeId, std::string_view name, const CameraLens& lens) {
    constexpr double filmHeightMillimeters = 24;
    constexpr double filmHeightInches = filmHeightMillimeters / 25.4;
    constexpr double centimetersPerOrthoZoom = 30;
    constexpr int verticalApertureMode = 2;
    const double aspectRatio = lens.aspectRatio.value_or(16.0F / 9);
    const double fieldOfView = std::clamp<double>(lens.verticalFieldOfView, 1e-4, 3.14);
    beginAttribute(scene, nodeId, name, "Camera");
    scene.beginRecord("Properties70");
    scene.writeDouble("AspectWidth", 1080 * aspectRatio);
    scene.writeDouble("AspectHeight", 1080);
    scene.writeDouble("FilmWidth", filmHeightInches * aspectRatio);
    scene.writeDouble("FilmHeight", filmHeightInches);
    scene.writeDouble("FilmAspectRatio", aspectRatio);
    scene.writeEnum("ApertureMode", verticalApertureMode);
    scene.writeRecord("P", "FieldOfView", "FieldOfView", "", "A", toDegrees(fieldOfView));
    scene.writeNumber("FocalLength", filmHeightMillimeters / 2 / std::tan(fieldOfView / 2));
    scene.writeDouble("NearPlane", lens.nearDistance * centimetersPerMeter);
    scene.writeDouble("FarPlane", lens.farDistance.value_or(6000.0F) * centimetersPerMeter);
    scene.writeEnum("CameraProjectionType", lens.orthographicHalfHeight ? 1 : 0);
    if (lens.orthographicHalfHeight) {
        scene.writeDouble("OrthoZoom",
                          2 * *lens.orthographicHalfHeight * centimetersPerMeter / centimetersPerOrthoZoom);
    }
    scene.endRecord();
    scene.writeRecord("TypeFlags", "Camera");
    scene.writeRecord("GeometryVersion", 124);
    scene.endRecord();
}

void writeLightAttribute(SceneEncoder& scene, ObjectId nodeId, std::string_view name, const LightSource& light) {
    constexpr std::array<int, 3> fileTypes{0, 2, 1};  // Indexed by LightType.
    constexpr int quadraticDecay = 2;
    beginAttribute(scene, nodeId, name, "Light");
    scene.beginRecord("Properties70");
    scene.writeEnum("LightType", fileTypes[std::to_underlying(light.type)]);
    scene.writeColor("Color", light.color);
    scene.writeNumber("Intensity", 100.0 * light.intensity);
    scene.writeEnum("DecayType", light.type == LightType::Directional ? 0 : quadraticDecay);
    if (light.type == LightType::Spot) {
        scene.writeNumber("InnerAngle", 2 * toDegrees<double>(light.innerConeAngle));
        scene.writeNumber("OuterAngle", 2 * toDegrees<double>(light.outerConeAngle));
    }
    if (light.range) {
        scene.writeBool("EnableFarAttenuation", true);
        scene.writeNumber("FarAttenuationEnd", *light.range * centimetersPerMeter);
    }
    scene.endRecord();
    scene.writeRecord("TypeFlags", "Light");
    scene.writeRecord("GeometryVersion", 124);
    scene.endRecord();
}

Transform rotateLocalAxes(const Transform& transform, const Quaternionf& rotation) {
    return Transform::fromMatrix(transform.matrix() * Transform{.rotation = rotation}.matrix());
}

/// An FBX camera points along +X.
Quaternionf computeObjectFromCamera() {
    return makeAxisRotation(90, Vector3f::UnitY());
}

/// An FBX light points along -Y.
Quaternionf computeObjectFromLight() {
    return makeAxisRotation(90, Vector3f::UnitX());
}

}  // namespace

void writeCustomProperties(SceneEncoder& scene, const Properties& properties) {
    std::vector<std::string> names;
    for (const auto& [name, value] : properties) {
        names.push_back(isBuiltInProperty(name) ? name + "_" : name);
    }
    names = makeObjectNames(std::move(names), "Property");
    size_t index = 0;
    for (const PropertyValue& value : properties | std::views::values) {
        const std::string& name = names[index++];
        if (const auto* flag = std::get_if<bool>(&value)) {
            scene.writeRecord("P", name, "Bool", "", "A+U", *flag ? 1 : 0);
        } else if (const auto* number = std::get_if<double>(&value)) {
            scene.writeRecord("P", name, "Number", "", "A+U", *number);
        } else if (const auto* text = std::get_if<std::string>(&value)) {
            scene.writeRecord("P", name, "KString", "", "U", toValidUtf8(*text));
        } else {
            writeCustomList(scene, name, std::get<std::vector<double>>(value));
        }
    }
}

ObjectId writeNode(SceneEncoder& scene, const NodeDescription& node) {
    constexpr int inheritParentMatrix = 1;
    const Transform& transform = node.parentFromNode;
    const ObjectId id = scene.beginObject("Model", "Model", node.name, node.subclass);
    scene.writeRecord("Version", 232);
    scene.beginRecord("Properties70");
    scene.writeEnum("InheritType", inheritParentMatrix);
    scene.writeInteger("DefaultAttributeIndex", 0);
    const Vector3d pivotTranslation = writePivots(scene, node.pivots, transform);
    scene.writeRecord("P", "Lcl Translation", "Lcl Translation", "", "A",
                      Vector3d(transform.translation.cast<double>() * centimetersPerMeter - pivotTranslation));
    scene.writeRecord("P", "Lcl Rotation", "Lcl Rotation", "", "A", computeNodeAngles(transform.rotation));
    scene.writeRecord("P", "Lcl Scaling", "Lcl Scaling", "", "A", Vector3d(transform.scale.cast<double>()));
    scene.writeRecord("P", "Visibility", "Visibility", "", "A", node.isVisible ? 1.0 : 0.0);
    if (node.properties != nullptr) {
        writeCustomProperties(scene, *node.properties);
    }
    scene.endRecord();
    scene.writeRecord("Shading", true);
    scene.writeRecord("Culling", node.culling);
    scene.endRecord();
    scene.connectObjects(id, node.parentId);
    if (node.subclass == "Null" || node.subclass == "LimbNode") {
        beginAttribute(scene, id, node.name, node.subclass);
        scene.writeRecord("TypeFlags", std::string_view(node.subclass == "Null" ? "Null" : "Skeleton"));
        scene.endRecord();
    }
    return id;
}

void writeLodAttribute(SceneEncoder& scene, ObjectId nodeId, std::span<const int> levels, const LodSettings& settings,
                       double lengthFactor) {
    constexpr double defaultMetersPerLevel = 10;
    const double centimetersPerUnit = lengthFactor * centimetersPerMeter;
    beginAttribute(scene, nodeId, "", "LodGroup");
    scene.beginRecord("Properties70");
    scene.writeBool("ThresholdsUsedAsPercentage", settings.isPercentage);
    scene.writeBool("WorldSpace", settings.isWorldSpace);
    if (settings.visibleRange) {
        scene.writeBool("MinMaxDistance", true);
        scene.writeDouble("MinDistance", settings.visibleRange->first * centimetersPerUnit);
        scene.writeDouble("MaxDistance", settings.visibleRange->second * centimetersPerUnit);
    }
    double threshold = settings.isPercentage ? 100 : 0;
    for (size_t child = 0; child < levels.size(); ++child) {
        const auto level = static_cast<size_t>(levels[child]);
        scene.writeEnum(std::format("DisplayLevels|Level{}", child),
                        level < settings.displayModes.size() ? settings.displayModes[level] : 0);
        if (child + 1 == levels.size()) {
            break;
        }
        // A level also covers the range of the deleted levels that followed it.
        if (const auto last = static_cast<size_t>(levels[child + 1] - 1); last < settings.thresholds.size()) {
            threshold = settings.thresholds[last] * (settings.isPercentage ? 1 : centimetersPerUnit);
        } else {
            threshold = settings.isPercentage ? threshold / 2 : threshold + defaultMetersPerLevel * centimetersPerMeter;
        }
        scene.writeRecord("P", std::format("Thresholds|Level{}", child), "Distance", "", "", threshold, "cm");
    }
    scene.endRecord();
    scene.endRecord();
}

Transform computeObjectNodeTransform(const SceneObject& object) {
    if (!object.camera && !object.light) {
        return object.boneFromObject;
    }
    return rotateLocalAxes(object.boneFromObject, object.camera ? computeObjectFromCamera() : computeObjectFromLight());
}

ObjectId writeSceneObject(SceneEncoder& scene, const SceneObject& object, std::string_view name, ObjectId parentId) {
    const std::string_view subclass = object.camera ? "Camera" : object.light ? "Light" : "Null";
    const ObjectId id =
        writeNode(scene, {name, subclass, parentId, computeObjectNodeTransform(object), &object.properties});
    if (object.camera) {
        writeCameraAttribute(scene, id, name, *object.camera);
        if (object.light) {
            const std::string lightName = std::format("{}_Light", name);
            const Transform cameraFromLight{.rotation =
                                                computeObjectFromCamera().conjugate() * computeObjectFromLight()};
            writeLightAttribute(scene, writeNode(scene, {lightName, "Light", id, cameraFromLight}), lightName,
                                *object.light);
        }
    } else if (object.light) {
        writeLightAttribute(scene, id, name, *object.light);
    }
    return id;
}

}  // namespace rigtailor::fbx::writer
