#pragma once

#include "core/model/Mesh.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

namespace rigtailor::formats {

/// One corner of one polygon.
struct SurfaceCorner {
    std::uint32_t point = 0;  ///< The file's vertex index, which skin weights and blend shapes refer to.
    Vector3f position = Vector3f::Zero();
    Vector3f normal = Vector3f::Zero();  ///< Zero if the file has no normal.
    Vector2f uv = Vector2f::Zero();
    Vector4f color = Vector4f::Ones();  ///< Linear RGBA.
};

struct UnweldedSurface {
    std::vector<SurfaceCorner> corners;
    std::vector<std::uint32_t> indices;  ///< Triangle list that indexes `corners`.
    std::vector<MeshPart> parts;
    bool hasUvs = false;
    bool hasColors = false;

    /// Appends and triangulates `polygon`, a range of corners. Consecutive polygons with the same `material` form one
    /// part. Points and lines are ignored.
    void addPolygon(std::ranges::sized_range auto&& polygon, int material) {
        if (polygon.size() >= 3) {
            std::ranges::copy(polygon, std::back_inserter(corners));
            triangulateLastPolygon(polygon.size(), material);
        }
    }

    void triangulateLastPolygon(size_t cornerCount, int material);
};

/// Triangulates the polygon `outline`, whose corners have consecutive indices from `firstCorner`, into `indices`.
void appendPolygonTriangles(std::span<const Vector3f> outline, std::uint32_t firstCorner,
                            std::vector<std::uint32_t>& indices);

/// Normalizes the normals of `mesh`, and replaces missing and zero ones with the smooth normal of the vertex's point.
/// `pointOfVertex` is ascending.
void completeNormals(Mesh& mesh, std::span<const std::uint32_t> pointOfVertex);

/// Moves the origin of `uv` from the bottom left to the top left. Returns zero if `uv` is not finite.
Vector2f flipUv(const Vector2f& uv);

/// Clamps the RGBA `color` to [0, 1], with NaN as 0, and converts its RGB components.
Vector4f convertSrgbToLinear(const Vector4f& color);

struct WeldedSurface {
    Mesh mesh;
    std::vector<std::uint32_t> pointOfVertex;
};

/// Merges the corners of each point that have identical attributes, preserving the file's point order. Corners without
/// a normal get a smooth normal.
WeldedSurface weldSurface(UnweldedSurface surface);

}  // namespace rigtailor::formats
