#include "core/formats/fbx/FbxSceneObjects.h"

#include "core/base/Numbers.h"
#include "core/model/MeshSpace.h"

namespace rigtailor::fbx {
namespace {

/// Returns the property `name` if it is positive and in range, and otherwise `fallback`.
double readPositiveNumber(const FbxObject& object, std::string_view name, double fallback) {
    const double value = object.getNumber(name, fallback);
    return value > 1e-9 && value < 1e12 ? value : fallback;
}

/// Returns the tangent of half the vertical field of view.
double computeHalfViewTangent(const FbxObject& camera, double aspectRatio) {
    const auto readTangent = [&](std::string_view name) {
        return std::tan(toRadians(std::min(readPositiveNumber(camera, name, 40), 179.0)) / 2);
    };
    const double mode = camera.getNumber("ApertureMode", 2);
    if (mode != 3) {
        return mode == 0 ? readTangent("FieldOfViewY") : readTangent("FieldOfView") / (mode == 1 ? aspectRatio : 1);
    }
    // The film is in inches, and the focal length in millimeters. GateFit 2 to 4 may fit the film's width.
    const double height = readPositiveNumber(camera, "FilmHeight", 0.612);
    const double fittedHeight = readPositiveNumber(camera, "FilmWidth", 0.816) / aspectRatio;
    const double fit = camera.getNumber("GateFit", 0);
    const bool fitsWidth = fit == 2 || (fit == 3 && fittedHeight < height) || (fit == 4 && fittedHeight > height);
    return (fitsWidth ? fittedHeight : height) * 25.4 / 2 / readPositiveNumber(camera, "FocalLength", 35);
}

CameraLens readCameraLens(const FbxObject& camera, double metersPerUnit) {
    const double width = readPositiveNumber(camera, "AspectWidth", readPositiveNumber(camera, "AspectW", 320));
    const double height = readPositiveNumber(camera, "AspectHeight", readPositiveNumber(camera, "AspectH", 200));
    // In the modes 3 and 4, one of the two numbers is a ratio.
    const double mode = camera.getNumber("AspectRatioMode", 0);
    const double aspectRatio = mode == 3 ? 1 / height : mode == 4 ? width : width / height;
    const double nearDistance = readPositiveNumber(camera, "NearPlane", 10);
    CameraLens lens{
        static_cast<float>(2 * std::atan(computeHalfViewTangent(camera, aspectRatio))), static_cast<float>(aspectRatio),
        static_cast<float>(nearDistance * metersPerUnit),
        static_cast<float>(std::max(readPositiveNumber(camera, "FarPlane", 4000), 2 * nearDistance) * metersPerUnit)};
    if (camera.getNumber("CameraProjectionType", 0) == 1) {
        // A zoom of 1 shows 30 units.
        lens.orthographicHalfHeight =
            static_cast<float>(15 * readPositiveNumber(camera, "OrthoZoom", 1) * metersPerUnit);
    }
    return lens;
}

LightSource readLightSource(const FbxObject& light, double metersPerUnit) {
    const auto readHalfAngle = [&](std::string_view name, std::string_view version6Name, double fallback) {
        const double degrees = readPositiveNumber(light, name, readPositiveNumber(light, version6Name, fallback));
        return static_cast<float>(toRadians(std::min(degrees, 180.0)) / 2);
    };
    const double type = light.getNumber("LightType", 0);
    const Vector3d color = light.getVector("Color", 1);
    LightSource source{
        .type = type == 1   ? LightType::Directional
                : type == 2 ? LightType::Spot
                            : LightType::Point,
        .color = color.unaryExpr([](double value) { return value > 0 ? std::min(value, 1.0) : 0; }).cast<float>(),
        .intensity = static_cast<float>(
            readPositiveNumber(light, "Intensity", light.findProperty("Intensity").exists() ? 0 : 100) / 100)};
    if (source.type == LightType::Spot) {
        source.outerConeAngle = readHalfAngle("OuterAngle", "Cone angle", 45);
        source.innerConeAngle = std::min(readHalfAngle("InnerAngle", "HotSpot", 0), 0.999F * source.outerConeAngle);
    }
    if (const double range = readPositiveNumber(light, "FarAttenuationEnd", 0);
        range > 0 && source.type != LightType::Directional && light.getNumber("EnableFarAttenuation", 0) != 0) {
        source.range = static_cast<float>(range * metersPerUnit);
    }
    return source;
}

/// Returns the transform of the camera or light at `index`, rotated to point along -Z. In FBX, a camera points along +X
/// and a light along -Y, unless it has a target.
Affine3f computeViewTransform(const FbxNodes& nodes, std::span<const Affine3f> modelFromNode, size_t index) {
    const FbxObject& object = *nodes.nodes[index].object;
    const Affine3f& transform = modelFromNode[index];
    if (const auto target = nodes.indexByObject.find(object.findPropertyInput("LookAtProperty"));
        target != nodes.indexByObject.end()) {
        const Vector3f back = (transform.translation() - modelFromNode[target->second].translation()).normalized();
        if (const Vector3f right = Vector3f::UnitY().cross(back).normalized(); right.squaredNorm() > 0.5F) {
            Affine3f aimed = transform;
            aimed.linear() << right, back.cross(right), back;
            return aimed;
        }
    }
    return transform *
           Eigen::AngleAxisf(toRadians(-90.0F), object.subclass == "Camera" ? Vector3f::UnitY() : Vector3f::UnitX());
}

}  // namespace

std::map<BoneIndex, size_t> addFbxSceneObjects(const FbxNodes& nodes, const Skeleton& fullSkeleton,
                                               std::span<const BoneIndex> keptIndex, Model& model) {
    const std::vector<Affine3f> modelFromNode = toModelSpace(fullSkeleton, fullSkeleton.nodePose);
    std::map<BoneIndex, size_t> objectOfNode;
    for (BoneIndex index = 0; index < fullSkeleton.size(); ++index) {
        const FbxObject& node = *nodes.nodes[index].object;
        const bool isEmpty = (node.subclass == "Null" || node.subclass == "Marker") && keptIndex[index] == noBone;
        if (!isEmpty && node.subclass != "Camera" && node.subclass != "Light") {
            continue;
        }
        objectOfNode[index] = model.sceneObjects.size();
        SceneObject& object = model.sceneObjects.emplace_back(fullSkeleton.bones[index].name);
        object.properties = fullSkeleton.bones[index].properties;
        // FBX 6 stores the properties of the attribute in the node.
        const std::vector<const FbxObject*> attributes = node.findInputs("NodeAttribute");
        const FbxObject& attribute = attributes.empty() ? node : *attributes[0];
        if (node.subclass == "Camera") {
            object.camera = readCameraLens(attribute, nodes.metersPerUnit);
        } else if (node.subclass == "Light") {
            object.light = readLightSource(attribute, nodes.metersPerUnit);
        }
        Affine3f boneFromObject = isEmpty ? modelFromNode[index] : computeViewTransform(nodes, modelFromNode, index);
        if (const BoneIndex parent = fullSkeleton.bones[index].parent;
            parent != noBone && keptIndex[parent] == noBone) {
            ++model.unreadFeatures["object parent"];
        }
        BoneIndex ancestor = index;
        while (ancestor != noBone && keptIndex[ancestor] == noBone) {
            ancestor = fullSkeleton.bones[ancestor].parent;
        }
        if (ancestor != noBone) {
            object.bone = keptIndex[ancestor];
            const auto boneFromModel = invertTransform(modelFromNode[ancestor]);
            boneFromObject = boneFromModel ? *boneFromModel * boneFromObject : fullSkeleton.nodePose[index].matrix();
        }
        object.boneFromObject = Transform::fromMatrix(boneFromObject);
    }
    return objectOfNode;
}

}  // namespace rigtailor::fbx
