#pragma once

#include "core/formats/gltf/document/JsonAccess.h"

#include <map>
#include <optional>
#include <vector>

/// The typed form of the parts of a glTF document that define geometry and motion. An index is -1 if it is missing.
namespace rigtailor::gltf {

enum class ComponentType {
    Invalid = 0,
    Byte = 5120,
    UnsignedByte = 5121,
    Short = 5122,
    UnsignedShort = 5123,
    UnsignedInt = 5125,
    Float = 5126,
};

enum class PrimitiveMode { PointsOrLines = 0, Triangles = 4, TriangleStrip = 5, TriangleFan = 6 };

struct ViewOffset {
    int bufferView = -1;
    size_t byteOffset = 0;
};

struct SparseStorage {
    size_t count = 0;
    ComponentType indexType = ComponentType::Invalid;
    ViewOffset indices;
    ViewOffset values;
};

struct Accessor {
    ViewOffset storage;
    size_t count = 0;
    ComponentType componentType = ComponentType::Invalid;
    int components = 0;  ///< 1 to 4, or 16 for MAT4; 0 for any other type.
    bool isNormalized = false;
    std::optional<SparseStorage> sparse;
};

/// Accessor indices by attribute name.
using AttributeMap = std::map<std::string, int>;

struct Primitive {
    AttributeMap attributes;
    std::vector<AttributeMap> targets;
    int indices = -1;
    int material = -1;
    PrimitiveMode mode = PrimitiveMode::Triangles;
};

struct MeshDefinition {
    std::string name;
    std::vector<Primitive> primitives;
    std::vector<float> weights;
};

struct Node {
    std::string name;
    Transform transform;
    std::vector<int> children;
    std::vector<float> weights;
    int mesh = -1;
    int skin = -1;
    int camera = -1;        ///< May be out of range.
    int light = -1;         ///< May be out of range.
    bool isHidden = false;  ///< By its own KHR_node_visibility.
};

struct SkinDefinition {
    std::vector<int> joints;
    int inverseBindMatrices = -1;
};

struct AnimationSampler {
    int input = -1;
    int output = -1;
    std::string interpolation;
};

struct AnimationChannel {
    int sampler = -1;  ///< May exceed the sampler count.
    int node = -1;
    std::string path;
    std::string pointer;  ///< From KHR_animation_pointer.
};

struct Animation {
    std::string name;
    std::vector<AnimationSampler> samplers;
    std::vector<AnimationChannel> channels;
};

struct Structure {
    std::vector<Accessor> accessors;
    std::vector<MeshDefinition> meshes;
    std::vector<Node> nodes;
    std::vector<SkinDefinition> skins;
    std::vector<Animation> animations;
    std::vector<std::vector<int>> sceneRoots;  ///< One list per scene.
    int defaultScene = 0;                      ///< 0 if there is no scene.
};

/// `root` must have passed `checkSchema`.
Structure parseStructure(const json& root);

/// Returns 0 for `ComponentType::Invalid`.
size_t getComponentBytes(ComponentType type);

/// Returns the accessor index for `name` in `attributes`, or -1 if it is missing.
int findAccessor(const AttributeMap& attributes, const std::string& name);

/// Returns `rotation` at unit length. A zero quaternion, which some exporters write, becomes the identity.
Quaternionf normalizeRotation(const Quaternionf& rotation);

}  // namespace rigtailor::gltf
