#include "core/formats/common/FbxFormatData.h"

#include "core/model/OriginalFormatData.h"

#include <algorithm>
#include <cmath>

namespace rigtailor::fbx {
namespace {

/// Hashes the vertex count, parts and triangles of `mesh`; with `isReversed`, as they would be after `reverseWinding`.
std::uint64_t hashMeshTopology(const Mesh& mesh, bool isReversed) {
    std::uint64_t hash = mesh.positions.size();
    const auto addValue = [&](std::uint64_t value) {
        hash = (hash ^ value) * 0x9E3779B97F4A7C15ULL;
        hash ^= hash >> 32;
    };
    for (const MeshPart& part : mesh.parts) {
        addValue(part.indexCount);
    }
    for (size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
        const std::uint64_t second = mesh.indices[first + (isReversed ? 2 : 1)];
        const std::uint64_t third = mesh.indices[first + (isReversed ? 1 : 2)];
        addValue((second << 32 | third) + mesh.indices[first] * 0xC2B2AE3D27D4EB4FULL);
    }
    return hash;
}

/// Returns the offset of an index that refers to `corner`, among the indices of a triangle fan.
size_t getFanOffset(size_t corner) {
    return corner < 2 ? corner : 3 * corner - 4;
}

}  // namespace

void SourceTopology::addPolygon(std::span<const std::uint32_t> triangles, std::uint32_t firstCorner) {
    const size_t cornerCount = triangles.size() / 3 + 2;
    bool isFan = true;
    for (size_t corner = 0; corner < cornerCount; ++corner) {
        isFan = isFan && triangles[getFanOffset(corner)] == firstCorner + corner;
    }
    m_cornerCounts.push_back(static_cast<std::uint16_t>(cornerCount));
    m_isFan.push_back(isFan);
    if (!isFan) {
        const size_t first = m_indexOffsets.size();
        m_indexOffsets.resize(first + cornerCount);
        for (size_t offset = 0; offset < triangles.size(); ++offset) {
            m_indexOffsets[first + triangles[offset] - firstCorner] = static_cast<std::uint16_t>(offset);
        }
    }
}

void SourceTopology::bindToMesh(const Mesh& mesh, std::span<const std::uint32_t> pointOfVertex) {
    m_hash = hashMeshTopology(mesh, false);
    m_isFirstOfPoint.assign(pointOfVertex.size(), true);
    for (size_t vertex = 1; vertex < pointOfVertex.size(); ++vertex) {
        if (pointOfVertex[vertex] == pointOfVertex[vertex - 1]) {
            m_isFirstOfPoint[vertex] = false;
        }
    }
}

bool SourceTopology::matchesMesh(const Mesh& mesh) const {
    size_t triangleCount = 0;
    for (const size_t cornerCount : m_cornerCounts) {
        triangleCount += cornerCount - 2;
    }
    return mesh.positions.size() == m_isFirstOfPoint.size() && mesh.countTriangles() == triangleCount &&
           (hashMeshTopology(mesh, false) == m_hash || hashMeshTopology(mesh, true) == m_hash);
}

PolygonList SourceTopology::restorePolygons(const Mesh& mesh) const {
    const bool isReversed = hashMeshTopology(mesh, false) != m_hash;
    PolygonList polygons;
    std::vector<std::uint32_t>& vertices = polygons.vertexOfCorner;
    size_t firstIndex = 0;
    size_t nextOffset = 0;
    for (size_t polygon = 0; polygon < m_cornerCounts.size(); ++polygon) {
        const size_t cornerCount = m_cornerCounts[polygon];
        for (size_t corner = 0; corner < cornerCount; ++corner) {
            const size_t offset = m_isFan[polygon] ? getFanOffset(corner) : size_t{m_indexOffsets[nextOffset++]};
            const size_t rank = offset % 3;
            vertices.push_back(mesh.indices[firstIndex + offset - rank + (isReversed ? (3 - rank) % 3 : rank)]);
        }
        if (isReversed) {
            std::ranges::reverse(std::span(vertices).last(cornerCount - 1));
        }
        polygons.firstCorners.push_back(static_cast<std::uint32_t>(vertices.size()));
        firstIndex += 3 * (cornerCount - 2);
    }
    return polygons;
}

std::vector<std::uint32_t> SourceTopology::restorePointOfVertex() const {
    std::vector<std::uint32_t> points(m_isFirstOfPoint.size());
    for (size_t vertex = 1; vertex < points.size(); ++vertex) {
        points[vertex] = points[vertex - 1] + (m_isFirstOfPoint[vertex] ? 1 : 0);
    }
    return points;
}

size_t SourceTopology::countNonTriangles() const {
    return static_cast<size_t>(std::ranges::count_if(m_cornerCounts, [](std::uint16_t count) { return count > 3; }));
}

FormatDataPointer MeshData::createTransformedCopy(const Affine3f& newFromOld) const {
    auto copy = std::make_shared<MeshData>(*this);
    copy->meshFromNode = newFromOld * meshFromNode;
    return copy;
}

const MeshData* findMeshData(const Mesh& mesh) {
    return dynamic_cast<const MeshData*>(getOriginalFormatData(mesh.formatData));
}

const SourceTopology* findSourceTopology(const Mesh& mesh) {
    const MeshData* data = findMeshData(mesh);
    return data != nullptr && data->geometry->topology.matchesMesh(mesh) ? &data->geometry->topology : nullptr;
}

PolygonList listMeshPolygons(const Mesh& mesh) {
    if (const SourceTopology* topology = findSourceTopology(mesh)) {
        return topology->restorePolygons(mesh);
    }
    PolygonList polygons{mesh.indices};
    for (std::uint32_t end = 3; end <= mesh.indices.size(); end += 3) {
        polygons.firstCorners.push_back(end);
    }
    return polygons;
}

double computeVolumeScale(const Affine3f& transform) {
    return std::cbrt(std::abs(transform.linear().cast<double>().determinant()));
}

}  // namespace rigtailor::fbx
