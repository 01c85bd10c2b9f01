#pragma once

#include "core/formats/common/FbxFormatData.h"
#include "core/formats/common/Surface.h"
#include "core/formats/fbx/FbxDocument.h"

namespace rigtailor::fbx {

struct FbxSurface {
    /// The `material` of each part is an index into the materials of the node. Parts are in order of first use.
    Mesh mesh;
    std::vector<std::uint32_t> pointOfVertex;  ///< Ascending.
    SourceGeometry source;
    size_t skippedPolygonCount = 0;  ///< Those with fewer than three corners.
    size_t skippedLayerCount = 0;  ///< Tangents, and UV and color sets after the first, that do not match the polygons.
};

/// Returns the triangulated and welded polygons of `geometry`, and validates every count and index. `node` instances
/// it.
Result<FbxSurface> readFbxGeometry(const FbxRecord& geometry, const FbxObject& node, const FbxDocument& document);

/// Returns the length of the longest array that `readFbxGeometry` reads: corners, points or layer entries.
size_t countGeometryVertices(const FbxRecord& geometry);

/// Returns the number of normal, tangent, UV and color layers that `readFbxGeometry` reads.
size_t countGeometryLayers(const FbxRecord& geometry);

}  // namespace rigtailor::fbx
