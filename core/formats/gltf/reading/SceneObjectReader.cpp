#include "core/formats/gltf/reading/SceneObjectReader.h"

#include "core/base/Text.h"
#include "core/formats/gltf/document/Extras.h"

#include <nlohmann/json.hpp>

namespace rigtailor::gltf {
namespace {

std::optional<float> findFloat(const json& object, const char* key) {
    return findMember(object, {key}).is_number() ? std::optional(getFloat(object, {key}, 0)) : std::nullopt;
}

/// Returns false if an accessor is malformed or does not have `vertexCount` elements.
bool retainAttributes(const AttributeMap& source, size_t vertexCount, AccessorReader& accessors,
                      RetainedPrimitive::Attributes& retained) {
    const auto isFinite = [](float value) { return std::isfinite(value); };
    for (const auto& [name, accessor] : source) {
        if (accessor < 0 || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) {
            continue;
        }
        const int components = accessors.getComponentCount(accessor);
        Result<std::vector<float>> values = accessors.readFloats(accessor, components);
        if (!values || values->size() != vertexCount * components ||
            (name == "POSITION" && (components != 3 || !std::ranges::all_of(*values, isFinite)))) {
            return false;
        }
        std::ranges::replace_if(*values, std::not_fn(isFinite), 0.0F);
        retained[name] = {components, *std::move(values)};
    }
    return true;
}

/// Replaces each zero normal with +Y, because glTF requires unit normals.
void replaceZeroNormals(RetainedPrimitive::Attributes& attributes) {
    const auto normals = attributes.find("NORMAL");
    if (normals == attributes.end() || normals->second.components != 3) {
        return;
    }
    std::vector<float>& values = normals->second.values;
    for (size_t first = 0; first < values.size(); first += 3) {
        if (values[first] == 0 && values[first + 1] == 0 && values[first + 2] == 0) {
            values[first + 1] = 1;
        }
    }
}

std::optional<RetainedPrimitive> retainPrimitive(const Primitive& primitive, AccessorReader& accessors) {
    const int positions = findAccessor(primitive.attributes, "POSITION");
    const size_t vertexCount = positions >= 0 ? accessors.getElementCount(positions) : 0;
    RetainedPrimitive retained;
    bool isValid =
        vertexCount > 0 && retainAttributes(primitive.attributes, vertexCount, accessors, retained.attributes);
    replaceZeroNormals(retained.attributes);
    for (const AttributeMap& target : primitive.targets) {
        isValid = isValid && retainAttributes(target, vertexCount, accessors, retained.targets.emplace_back());
    }
    if (isValid && primitive.indices >= 0) {
        retained.indices = accessors.readIndices(primitive.indices).value_or(std::vector<std::uint32_t>());
        isValid = !retained.indices.empty() && std::ranges::max(retained.indices) < vertexCount;
    }
    return isValid ? std::optional(std::move(retained)) : std::nullopt;
}

}  // namespace

CameraLens parseCamera(const json& camera) {
    const bool isOrthographic = getString(camera, {"type"}) == "orthographic";
    const json& projection = findMember(camera, {isOrthographic ? "orthographic" : "perspective"});
    CameraLens lens{.aspectRatio = findFloat(projection, "aspectRatio"), .farDistance = findFloat(projection, "zfar")};
    lens.verticalFieldOfView = getFloat(projection, {"yfov"}, lens.verticalFieldOfView);
    lens.nearDistance = getFloat(projection, {"znear"}, lens.nearDistance);
    if (isOrthographic) {
        lens.orthographicHalfHeight = getFloat(projection, {"ymag"}, 1);
        const float ratio = getFloat(projection, {"xmag"}, 1) / *lens.orthographicHalfHeight;
        lens.aspectRatio = std::isnormal(ratio) ? ratio : 1;
    }
    return lens;
}

LightSource parseLight(const json& light) {
    const std::string type = getString(light, {"type"});
    return {.type = type == "spot"          ? LightType::Spot
                    : type == "directional" ? LightType::Directional
                                            : LightType::Point,
            .color = getVector(light, {"color"}, Vector3f(1, 1, 1)),
            .intensity = getFloat(light, {"intensity"}, 1),
            .range = findFloat(light, "range"),
            .innerConeAngle = getFloat(light, {"spot", "innerConeAngle"}, 0),
            .outerConeAngle = getFloat(light, {"spot", "outerConeAngle"}, LightSource().outerConeAngle)};
}

void readSceneObjects(const Document& document, const std::shared_ptr<SourceFile>& file,
                      std::span<const BoneIndex> boneOfNode, std::span<const int> meshOfNode, Model& model) {
    const json& root = *document.root;
    const NodeTree& tree = file->tree;
    std::vector<BoneIndex> anchors(boneOfNode.begin(), boneOfNode.end());
    file->anchorFromNode.assign(anchors.size(), Affine3f::Identity());
    file->hasAnchorBone.resize(anchors.size());
    for (const int node : tree.parentsFirst) {
        if (const int parent = tree.parents[node]; boneOfNode[node] == noBone) {
            anchors[node] = parent >= 0 ? anchors[parent] : noBone;
            file->anchorFromNode[node] = (parent >= 0 ? file->anchorFromNode[parent] : Affine3f::Identity()) *
                                         tree.parentFromNode[node].matrix();
        }
        file->hasAnchorBone[node] = anchors[node] != noBone;
        const json& camera = findItem(root, {"cameras"}, document.gltf.nodes[node].camera);
        const json& light =
            findItem(root, {"extensions", "KHR_lights_punctual", "lights"}, document.gltf.nodes[node].light);
        const bool isBoneOrMesh = boneOfNode[node] != noBone || meshOfNode[node] >= 0;
        if (!tree.isInScene[node] || (isBoneOrMesh && camera.is_null() && light.is_null())) {
            continue;
        }
        const json& definition = findItem(root, {"nodes"}, node);
        const auto source = createSource(file, definition, node);
        if (isBoneOrMesh) {
            source->features.clear();  // The bone or mesh counts them.
        }
        model.sceneObjects.push_back({.name = getNodeName(document, node),
                                      .camera = camera.is_null() ? std::nullopt : std::optional(parseCamera(camera)),
                                      .light = light.is_null() ? std::nullopt : std::optional(parseLight(light)),
                                      .bone = anchors[node],
                                      .boneFromObject = Transform::fromMatrix(file->anchorFromNode[node]),
                                      .properties = readProperties(definition),
                                      .formatData = source});
    }
}

void retainPrimitives(const Document& document, AccessorReader& accessors, SourceFile& file, FeatureCounts& features,
                      Diagnostics& diagnostics) {
    std::vector<bool> isInScene(document.gltf.meshes.size());
    std::vector<bool> isInOtherScene(isInScene.size());
    size_t otherSceneCount = 0;
    for (const auto& [index, node] : std::views::enumerate(document.gltf.nodes)) {
        if (node.mesh >= 0) {
            (file.tree.isInScene[index] ? isInScene : isInOtherScene)[node.mesh] = true;
            otherSceneCount += file.tree.isInScene[index] ? 0 : 1;
        }
    }
    size_t lineCount = 0;
    for (int mesh = 0; mesh < std::ssize(isInScene); ++mesh) {
        for (const auto& [index, primitive] : std::views::enumerate(document.gltf.meshes[mesh].primitives)) {
            const bool isSceneLine = isInScene[mesh] && primitive.mode == PrimitiveMode::PointsOrLines;
            lineCount += isSceneLine ? 1 : 0;
            if (isSceneLine || isInOtherScene[mesh]) {
                file.retainedPrimitives[mesh][static_cast<int>(index)] = retainPrimitive(primitive, accessors);
            }
        }
    }
    if (lineCount > 0) {
        features["point or line primitive"] = lineCount;
        diagnostics.push_back(makeWarning("gltf.not-triangles", document.location,
                                          "The file has {} made of points or lines. These are not shown or skinned, "
                                          "and only glTF or VRM output keeps them.",
                                          formatCount(lineCount, "mesh part")));
    }
    if (document.gltf.sceneRoots.size() > 1) {
        features["scene"] = document.gltf.sceneRoots.size() - 1;
    }
    if (otherSceneCount > 0) {
        diagnostics.push_back(makeWarning("gltf.other-scenes", document.location,
                                          "The file has {} outside the default scene. Other scenes are not shown or "
                                          "skinned, and only glTF or VRM output keeps them.",
                                          formatCount(otherSceneCount, "mesh", "meshes")));
    }
}

}  // namespace rigtailor::gltf
