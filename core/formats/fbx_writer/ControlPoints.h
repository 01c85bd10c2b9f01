#pragma once

#include "core/formats/common/FbxFormatData.h"

namespace rigtailor::fbx::writer {

/// FBX stores positions, skin weights and morph deltas per control point, and all other attributes per corner.
struct ControlPoints {
    std::vector<std::uint32_t> pointOfVertex;
    std::vector<std::uint32_t> vertexOfPoint;  ///< The first vertex of each point.
};

/// Merges the vertices of `mesh` that have equal positions, skin weights and morph deltas, which closes its UV and
/// normal seams. A vertex stays separate if merging it would make a triangle degenerate or a duplicate of another.
/// If the mesh has its source topology, only the vertices of one source point are merged.
ControlPoints weldControlPoints(const Mesh& mesh);

struct PolygonEdges {
    std::vector<int> firstCorners;  ///< The corner at which each edge starts in its first polygon.
    std::vector<int> smoothFlags;   ///< 1 if the normals are continuous across the edge, and otherwise 0.
};

/// Returns the distinct edges between `points`, in order of first use.
PolygonEdges findPolygonEdges(const Mesh& mesh, const ControlPoints& points, const PolygonList& polygons);

}  // namespace rigtailor::fbx::writer
