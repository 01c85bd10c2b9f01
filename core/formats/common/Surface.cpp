#include "core/formats/common/Surface.h"

#include "core/formats/common/CornerWelding.h"
#include "core/math/Triangulation.h"

namespace rigtailor::formats {
namespace {

bool isDirection(const Vector3f& vector) {
    return std::isnormal(vector.squaredNorm());
}

/// Whether the quadrilateral `outline` is convex or concave only at its first or third corner.
bool canSplitAtFirstCorner(std::span<const Vector3f> outline) {
    const Vector3f diagonal = outline[2] - outline[0];
    return (outline[1] - outline[0]).cross(diagonal).dot(diagonal.cross(outline[3] - outline[0])) > 0;
}

void appendVertex(const SurfaceCorner& corner, const UnweldedSurface& source, WeldedSurface& result) {
    result.pointOfVertex.push_back(corner.point);
    result.mesh.positions.push_back(corner.position);
    result.mesh.normals.push_back(corner.normal);
    if (source.hasUvs) {
        result.mesh.uvs.push_back(corner.uv);
    }
    if (source.hasColors) {
        std::ranges::copy(corner.color, std::back_inserter(result.mesh.attributes[0].values));
    }
}

}  // namespace

void UnweldedSurface::triangulateLastPolygon(size_t cornerCount, int material) {
    if (parts.empty() || parts.back().material != material) {
        parts.push_back({static_cast<std::uint32_t>(indices.size()), 0, material});
    }
    const auto outline = std::span(corners).last(cornerCount) | std::views::transform(&SurfaceCorner::position) |
                         std::ranges::to<std::vector>();
    appendPolygonTriangles(outline, static_cast<std::uint32_t>(corners.size() - cornerCount), indices);
    parts.back().indexCount = static_cast<std::uint32_t>(indices.size()) - parts.back().firstIndex;
}

void appendPolygonTriangles(std::span<const Vector3f> outline, std::uint32_t firstCorner,
                            std::vector<std::uint32_t>& indices) {
    if (outline.size() == 3 || (outline.size() == 4 && canSplitAtFirstCorner(outline))) {
        for (std::uint32_t corner = firstCorner + 2; corner < firstCorner + outline.size(); ++corner) {
            indices.push_back(firstCorner);
            indices.push_back(corner - 1);
            indices.push_back(corner);
        }
        return;
    }
    for (const size_t corner : triangulatePolygon(outline) | std::views::join) {
        indices.push_back(static_cast<std::uint32_t>(firstCorner + corner));
    }
}

void completeNormals(Mesh& mesh, std::span<const std::uint32_t> pointOfVertex) {
    mesh.normals.resize(mesh.positions.size(), Vector3f::Zero());
    if (!std::ranges::all_of(mesh.normals, isDirection)) {
        // OBJ point indices are global to the file.
        const std::uint32_t firstPoint = pointOfVertex.front();
        std::vector<Vector3f> smooth(pointOfVertex.back() - firstPoint + 1, Vector3f::Zero());
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
            const std::span triangle = std::span(mesh.indices).subspan(first, 3);
            const Vector3f& origin = mesh.positions[triangle[0]];
            const Vector3f area = (mesh.positions[triangle[1]] - origin).cross(mesh.positions[triangle[2]] - origin);
            for (const std::uint32_t vertex : triangle) {
                smooth[pointOfVertex[vertex] - firstPoint] += area;
            }
        }
        for (size_t vertex = 0; vertex < mesh.normals.size(); ++vertex) {
            if (const Vector3f& normal = smooth[pointOfVertex[vertex] - firstPoint];
                !isDirection(mesh.normals[vertex])) {
                mesh.normals[vertex] = isDirection(normal) ? normal : Vector3f::UnitY();
            }
        }
    }
    for (Vector3f& normal : mesh.normals) {
        normal.normalize();
    }
}

Vector2f flipUv(const Vector2f& uv) {
    return uv.allFinite() ? Vector2f(uv.x(), 1 - uv.y()) : Vector2f::Zero();
}

Vector4f convertSrgbToLinear(const Vector4f& color) {
    Vector4f result = (color.array() > 0).select(color.cwiseMin(1), 0);
    for (float& value : result.head<3>()) {
        value = value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
    }
    return result;
}

WeldedSurface weldSurface(UnweldedSurface surface) {
    WeldedSurface result;
    if (surface.indices.empty()) {
        return result;
    }
    if (surface.hasColors) {
        result.mesh.attributes.push_back({"COLOR_0", 4});
    }
    const auto [firstPoint, lastPoint] =
        std::ranges::minmax(surface.corners | std::views::transform(&SurfaceCorner::point));
    std::vector<std::uint32_t> pointOfCorner(surface.corners.size(), noPoint);
    for (const std::uint32_t corner : surface.indices) {
        pointOfCorner[corner] = surface.corners[corner].point - firstPoint;
    }
    const WeldedCorners welded =
        weldCorners(pointOfCorner, lastPoint - firstPoint + 1, [&](size_t corner, size_t other) {
            const SurfaceCorner& a = surface.corners[corner];
            const SurfaceCorner& b = surface.corners[other];
            return (a.normal == b.normal || (!isDirection(a.normal) && !isDirection(b.normal))) && a.uv == b.uv &&
                   a.color == b.color;
        });
    for (const std::uint32_t corner : welded.cornerOfVertex) {
        appendVertex(surface.corners[corner], surface, result);
    }
    result.mesh.indices = std::move(surface.indices);
    std::ranges::for_each(result.mesh.indices, [&](std::uint32_t& index) { index = welded.vertexOfCorner[index]; });
    completeNormals(result.mesh, result.pointOfVertex);
    result.mesh.parts = std::move(surface.parts);
    return result;
}

}  // namespace rigtailor::formats
