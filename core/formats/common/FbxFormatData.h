#pragma once

#include "core/model/Clip.h"
#include "core/model/Material.h"
#include "core/model/Mesh.h"
#include "core/model/SpatialFormatData.h"

/// What the FBX reader retains for the FBX writer.
namespace rigtailor::fbx {

/// The polygons of a mesh, as vertex indices.
struct PolygonList {
    std::vector<std::uint32_t> vertexOfCorner;
    std::vector<std::uint32_t> firstCorners{0};  ///< One per polygon, followed by the corner count.
};

/// The polygons and control points from which the triangles and vertices of a mesh were made.
class SourceTopology {
public:
    /// Adds the next polygon. `triangles` indexes its corners, whose indices are consecutive from `firstCorner`.
    void addPolygon(std::span<const std::uint32_t> triangles, std::uint32_t firstCorner);

    /// Completes the topology with the finished `mesh`. `pointOfVertex` is ascending.
    void bindToMesh(const Mesh& mesh, std::span<const std::uint32_t> pointOfVertex);

    /// Whether `mesh` has the vertex count, parts and triangles that it had in `bindToMesh`, with either winding.
    bool matchesMesh(const Mesh& mesh) const;

    /// Requires `matchesMesh(mesh)`. The polygons have the current winding of `mesh`.
    PolygonList restorePolygons(const Mesh& mesh) const;

    /// Returns the index of each vertex's control point, among the points that have a vertex.
    std::vector<std::uint32_t> restorePointOfVertex() const;

    size_t countNonTriangles() const;

private:
    std::uint64_t m_hash = 0;
    std::vector<std::uint16_t> m_cornerCounts;  ///< One per polygon.
    std::vector<bool> m_isFan;  ///< Whether the triangles of a polygon are a fan around its first corner.
    /// For each corner of each polygon that is not a fan, the offset of an index that refers to it.
    std::vector<std::uint16_t> m_indexOffsets;
    std::vector<bool> m_isFirstOfPoint;  ///< One per vertex.
};

/// Lengths are in meters, in the node's space.
struct NodePivots {
    Vector3f rotationOffset = Vector3f::Zero();
    Vector3f rotationPivot = Vector3f::Zero();
    Vector3f scalingOffset = Vector3f::Zero();
    Vector3f scalingPivot = Vector3f::Zero();
};

struct LodSettings {
    std::vector<double> thresholds;  ///< Between each level and the next: meters, or percent of the screen.
    std::vector<int> displayModes;   ///< The DisplayLevels value of each level.
    bool isPercentage = false;
    bool isWorldSpace = false;
    std::optional<std::pair<double, double>> visibleRange;  ///< Meters.
};

struct SourceGeometry {
    SourceTopology topology;
    std::vector<std::string> uvSetNames;
    std::vector<std::string> colorSetNames;
    std::string skinningType;         ///< "DualQuaternion", "Blend", or empty for linear blending.
    std::vector<float> blendWeights;  ///< For "Blend", the weight of dual quaternion skinning at each vertex.
};

struct MeshData : SpatialFormatData {
    FormatDataPointer createTransformedCopy(const Affine3f& newFromOld) const override;

    std::shared_ptr<const SourceGeometry> geometry;  ///< Never null.
    std::shared_ptr<const LodSettings> lodSettings;  ///< Null outside a LOD group.
    Affine3f meshFromNode = Affine3f::Identity();
    double nodeScale = 1;  ///< The mean scale of the node in model space, as read.
    NodePivots pivots;
    std::string parentName;  ///< Of the parent node; empty for the scene root.
    std::string culling;
};

/// A texture that `Material` has no slot for, or whose image is missing.
struct RetainedTexture {
    std::string property;
    std::string fileName;
    TextureMapping mapping;
    SharedBytes bytes;  ///< Empty if the image was not found.
};

struct MaterialData : FormatData {
    bool isLambert = false;
    bool hasPbrFactors = false;                   ///< Whether the Phong properties encode roughness and metalness.
    std::map<std::string, Vector3f> phongColors;  ///< By property name, for those that `Material` does not have.
    std::map<std::string, double> phongFactors;
    Properties customProperties;
    std::vector<RetainedTexture> textures;
    std::optional<float> missingEmissiveMapFactor;  ///< Positive. The material emits no light without that map.
};

/// The animation of a camera, light or empty.
struct ObjectTracks {
    size_t object = 0;  ///< An index into the model's scene objects.
    std::string name;
    Transform boneFromObject;  ///< As read.
    BoneTracks tracks;         ///< Relative to the object's bone, in the axes of its FBX node.
};

/// Edits do not convert the tracks, so they are valid only while the other members match the model.
struct ClipData : FormatData {
    std::vector<ObjectTracks> objects;
    std::shared_ptr<const Pose> bindPose;
    float duration = 0;
};

/// Material properties that only RigTailor writes and reads.
inline constexpr std::string_view doubleSidedProperty = "RigTailorDoubleSided";
inline constexpr std::string_view phongFactorsProperty = "RigTailorPhongFactors";

/// Properties of the scene information that repeat the last lines of its comment.
inline constexpr std::string_view copyrightProperty = "RigTailorCopyright";
inline constexpr std::string_view licenseProperty = "RigTailorLicense";

/// Returns null if `mesh` was not read from FBX.
const MeshData* findMeshData(const Mesh& mesh);

/// Returns null if `mesh` was not read from FBX, or if its triangles have changed since.
const SourceTopology* findSourceTopology(const Mesh& mesh);

/// Returns the source polygons of `mesh` if `findSourceTopology` finds them, and otherwise its triangles.
PolygonList listMeshPolygons(const Mesh& mesh);

/// Returns the cube root of the volume ratio of `transform`.
double computeVolumeScale(const Affine3f& transform);

}  // namespace rigtailor::fbx
