#pragma once

#include "core/formats/gltf/document/SourceFile.h"
#include "core/formats/gltf/writing/BufferWriter.h"
#include "core/model/WriteReport.h"

#include <set>

namespace rigtailor::gltf {

/// The kinds of object that retained JSON refers to by index.
enum class ObjectKind {
    Node,
    Mesh,
    Camera,
    Light,
    Material,
    VariantMaterial,  ///< A material that is copied from its source file if the model no longer has it.
    Texture,
    Image,
    Sampler,
    Variant,
    XmpPacket,
};

/// An index in retained JSON. The paths are those of `filterPath`.
struct ReferenceRule {
    std::string_view owner;  ///< The value that is removed if the index cannot be resolved.
    std::string_view field;  ///< The index, relative to `owner`.
    ObjectKind kind;
    const char* feature;  ///< What such a removal is reported as.
};

/// Identifies image bytes, which all copies of a `Texture` share.
using ImageKey = std::pair<const char*, size_t>;

/// The state of one export: the document so far, and where the objects of source files went.
struct OutputDocument {
    const Model& model;
    SourceLocation location;
    WriteReport& report;
    json& root;
    VrmVersion vrmVersion = VrmVersion::None;  ///< Of the output.
    BufferWriter buffer;
    std::vector<int> nodeOfMesh;  ///< By mesh of `model`; -1 for a mesh without triangles.
    std::vector<int> uvSetCountOfMaterial;
    std::set<const SourceFile*> sourceFiles;  ///< The files that JSON was copied from.
    int referenceDepth = 0;                   ///< The number of active `resolveReference` calls.
    std::map<std::tuple<const SourceFile*, ObjectKind, int>, int> writtenIndices;
    std::map<ImageKey, Result<SharedBytes>> convertedImages;
    std::map<std::pair<ImageKey, bool>, int> writtenImages;  ///< The flag tells whether the image is PNG or JPEG.
    std::map<std::pair<const SourceFile*, int>, int> writtenMissingImages;  ///< By source image.
    std::map<std::tuple<ImageKey, TextureWrap, TextureWrap>, int> writtenTextures;

    /// Records that object `sourceIndex` of `file` has the index `outputIndex`, unless it already has one.
    void registerObject(const SourceFile& file, ObjectKind kind, int sourceIndex, int outputIndex);

    /// Returns the output index of an object of `file`, or -1 if it was deleted. Textures, images, samplers, variants,
    /// their materials and XMP packets are written on first use.
    int resolveReference(const SourceFile& file, ObjectKind kind, int sourceIndex);

    /// Replaces the indices of `file` in `value` with output indices. A negative index is kept.
    void remapReferences(const SourceFile& file, std::span<const ReferenceRule> rules, json& value);

    /// Returns `definition` as an object, with the indices in its extensions remapped, and without the VRM extensions
    /// that the output cannot hold.
    json copyDefinition(const SourceFile& file, const json& definition);

    /// Returns an empty object if `source` is null.
    json copyDefinition(const SourceObject* source);

    /// Appends `item` to the array `arrayName` of the object at `ownerPath` in `root`, and returns its index.
    int appendObject(KeyPath ownerPath, const char* arrayName, json item);

    void countDropped(const std::string& feature, size_t count = 1);
};

}  // namespace rigtailor::gltf
