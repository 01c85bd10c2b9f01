#pragma once

#include "core/formats/gltf/document/NodeTree.h"
#include "core/model/EditedFormatData.h"
#include "core/model/Model.h"
#include "core/model/OriginalFormatData.h"

/// What the reader retains for the writer. The objects of a `Model` refer to it through their `formatData`, by indices
/// of the source file, which no edit changes.
namespace rigtailor::gltf {

enum class VrmVersion { None, Vrm0, Vrm1 };

/// A primitive that is not part of the `Model`: points, lines, or any primitive outside the default scene.
struct RetainedPrimitive {
    struct Attribute {
        int components = 0;
        std::vector<float> values;
    };
    using Attributes = std::map<std::string, Attribute>;

    Attributes attributes;
    std::vector<Attributes> targets;
    std::vector<std::uint32_t> indices;  ///< Empty if the primitive is not indexed.
};

/// The indices of the objects that nothing in a file refers to.
struct UnusedObjects {
    std::vector<int> textures;
    std::vector<int> images;
    std::vector<int> samplers;
    std::vector<int> cameras;
    std::vector<int> lights;
};

struct SourceFile {
    std::shared_ptr<const json> root;  ///< As `Document::root`, and without the URIs of images.
    VrmVersion vrmVersion = VrmVersion::None;
    int defaultScene = 0;
    bool hasSceneMeshes = false;  ///< Whether the `Model` had a mesh when it was read.
    NodeTree tree;
    /// By node: its transform relative to its anchor, which is the nearest bone among itself and its ancestors, or
    /// model space.
    std::vector<Affine3f> anchorFromNode;
    std::vector<bool> hasAnchorBone;              ///< By node; false if its anchor is model space.
    std::vector<Transform> bindPose;              ///< By node; relative to the parent.
    std::vector<Texture> images;                  ///< By image. `bytes` is empty if the image could not be loaded.
    std::vector<int> imageOfTexture;              ///< The image that a `Model` uses for each texture, or -1.
    std::map<int, std::string> missingImageUris;  ///< By image: the relative URI of a file that does not exist.
    UnusedObjects unused;
    /// The materials as they were read. Their texture indices are those of the file.
    std::vector<Material> materials;
    /// By mesh and primitive. `std::nullopt` if the primitive is malformed.
    std::map<int, std::map<int, std::optional<RetainedPrimitive>>> retainedPrimitives;
};

/// The origin of an object of a `Model`. For a bone, a mesh or a scene object, it is a node.
struct SourceObject : FormatData {
    std::shared_ptr<const SourceFile> file;
    const json* definition = nullptr;  ///< Inside `file->root`.
    int index = -1;                    ///< The index of `definition` in its array.
};

struct SourceMesh : SourceObject {
    AlignedBox3f boundsInNode;  ///< Of the triangles. It tells whether retained primitives still fit the mesh.
};

/// A chain of a VRM 0 bone group, which is its `definition`.
struct SourceSpring : SourceObject {
    bool isGroupRoot = false;  ///< Whether the group lists the chain's first joint.
};

/// An animation channel that a `Clip` cannot hold.
struct RetainedChannel {
    AnimationChannel target;
    Track<float> keys;  ///< With all components in one flat array.
    int components = 1;
    bool isBoolean = false;

    const char* getFeatureName() const { return target.node < 0 ? "KHR_animation_pointer" : "node animation"; }
};

struct SourceClip : SourceObject {
    std::vector<RetainedChannel> channels;
    float duration = 0;
};

/// Returns null unless `data` is a `Source`.
template <class Source = SourceObject>
const Source* findSource(const FormatDataPointer& data) {
    return dynamic_cast<const Source*>(getOriginalFormatData(data));
}

/// Returns the definition of `source`, or null JSON if `source` is null.
const json& getDefinition(const SourceObject* source);

/// Adds the extensions of `definition` to `features`, except those that a `Model` represents.
void countExtensions(const json& definition, FeatureCounts& features);

/// Returns the origin for `definition`, with its extensions as the features.
template <class Source = SourceObject>
std::shared_ptr<Source> createSource(std::shared_ptr<const SourceFile> file, const json& definition, int index = -1) {
    auto source = std::make_shared<Source>();
    source->format = FileFormat::Gltf;
    source->file = std::move(file);
    source->definition = &definition;
    source->index = index;
    countExtensions(definition, source->features);
    return source;
}

}  // namespace rigtailor::gltf
