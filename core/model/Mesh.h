#pragma once

#include "core/model/Skeleton.h"

#include <cstdint>

namespace rigtailor::inline model {

struct SkinJoint {
    BoneIndex bone = noBone;
    Affine3f boneFromMesh = Affine3f::Identity();  ///< The inverse bind matrix.
};

/// A vertex is posed as the sum of weight * modelFromBone * boneFromMesh * position over its influences. An unskinned
/// mesh parented to a bone has that one joint; an unparented one has no joints and is in model space.
struct Skin {
    std::vector<SkinJoint> joints;
    int influencesPerVertex = 0;              ///< The maximum over all vertices; 0 without joints.
    std::vector<std::uint16_t> jointIndices;  ///< Into `joints`; `influencesPerVertex` each, by descending weight.
    std::vector<float> weights;               ///< Parallel to `jointIndices`. Sum to 1 per vertex; padding is 0.
    bool isRigid = false;                     ///< True if the file has no skin and the mesh is parented to one joint.
    /// Vertices without weights in the file. The reader binds them to a joint, so that their weights sum to 1.
    std::vector<std::uint32_t> unweightedVertices;
};

/// A contiguous range of triangles with one material.
struct MeshPart {
    std::uint32_t firstIndex = 0;
    std::uint32_t indexCount = 0;
    int material = -1;  ///< An index into the model's materials, or -1.
    FormatDataPointer formatData;
};

struct Morph {
    std::string name;
    std::vector<Vector3f> positionDeltas;  ///< One per vertex.
    std::vector<Vector3f> normalDeltas;    ///< One per vertex, or empty.
    float defaultWeight = 0;
    std::vector<Vector3f> tangentDeltas;  ///< One per vertex, or empty.
};

/// Vertex colors, a UV set after the first or a custom attribute, under its glTF name: "COLOR_0", "TEXCOORD_1",
/// "_RIGID".
struct VertexAttribute {
    std::string name;
    int components = 1;
    std::vector<float> values;
};

/// One mesh object of the file. Front faces wind counterclockwise.
struct Mesh {
    std::string name;
    std::vector<Vector3f> positions;
    std::vector<Vector3f> normals;  ///< One per vertex.
    std::vector<Vector2f> uvs;      ///< One per vertex, or empty. (0, 0) is the image's top left.
    std::vector<std::uint32_t> indices;
    std::vector<MeshPart> parts;  ///< In order, covering `indices`.
    Skin skin;
    std::vector<Morph> morphs;
    std::vector<VertexAttribute> attributes;
    Properties properties;
    /// One per vertex, or empty. As in glTF, `w` is 1 or -1, and the bitangent is cross(normal, xyz) * w.
    std::vector<Vector4f> tangents;
    /// True if the file has no normals, so each triangle is shaded flat. `normals` then holds smooth approximations.
    bool hasFlatNormals = false;
    bool isHidden = false;  ///< Hidden by the file. Every LOD after the first is hidden.
    std::string lodGroup;   ///< The name of the LOD group that contains the mesh; empty for none.
    int lodLevel = 0;       ///< The level within `lodGroup`, from 0 for the most detailed.
    FormatDataPointer formatData;

    size_t countTriangles() const { return indices.size() / 3; }
};

}  // namespace rigtailor::inline model
