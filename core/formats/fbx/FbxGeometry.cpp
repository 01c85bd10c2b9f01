#include "core/formats/fbx/FbxGeometry.h"

#include "core/base/Limits.h"
#include "core/formats/common/CornerWelding.h"
#include "core/formats/common/LargeBuffers.h"
#include "core/formats/fbx/FbxLayers.h"
#include "core/formats/fbx/FbxTasks.h"

namespace rigtailor::fbx {
namespace {

struct PolygonGroup {
    int materialSlot = 0;
    std::vector<std::uint32_t> polygons;
};

/// Returns the groups in order of first use. A missing or out-of-range material slot is read as 0.
std::vector<PolygonGroup> groupPolygonsByMaterial(const FbxPolygons& polygons, std::span<const std::int32_t> slots,
                                                  bool isAllSame, size_t slotCount) {
    std::vector<PolygonGroup> groups;
    std::vector<int> groupOfSlot(std::max<size_t>(slotCount, 1), -1);
    for (std::uint32_t polygon = 0; polygon < polygons.count(); ++polygon) {
        if (polygons.getCornerCount(polygon) < 3) {
            continue;
        }
        const size_t index = isAllSame ? 0 : polygon;
        const int slot = index < slots.size() && isIndexBelow(slots[index], slotCount) ? slots[index] : 0;
        if (groupOfSlot[slot] < 0) {
            groupOfSlot[slot] = static_cast<int>(groups.size());
            groups.push_back({slotCount == 0 ? -1 : slot});
        }
        groups[groupOfSlot[slot]].polygons.push_back(polygon);
    }
    return groups;
}

/// Sets the sign of each tangent from the winding of the UVs, for a file without binormals.
void deriveTangentSigns(Mesh& mesh) {
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
        const std::span triangle = std::span(mesh.indices).subspan(first, 3);
        const Vector2f u = mesh.uvs[triangle[1]] - mesh.uvs[triangle[0]];
        const Vector2f v = mesh.uvs[triangle[2]] - mesh.uvs[triangle[0]];
        // V points downward, so the UVs of a triangle that is not mirrored wind clockwise.
        if (const float area = u.x() * v.y() - u.y() * v.x(); area != 0) {
            for (const std::uint32_t vertex : triangle) {
                mesh.tangents[vertex].w() = area < 0 ? 1 : -1;
            }
        }
    }
}

/// Each stage runs its independent parts in parallel.
class GeometryReader {
public:
    GeometryReader(const FbxRecord& geometry, const FbxObject& node, const FbxDocument& document)
        : m_geometry(geometry), m_node(node), m_document(document), m_layers(findFbxLayers(geometry)) {}

    Result<FbxSurface> read() && {
        RT_CHECK(runInParallel(m_layers.size() + 2, [&](size_t task) {
            return task < m_layers.size()    ? m_layers[task].decode(m_document)
                   : task == m_layers.size() ? decodePoints()
                                             : decodePolygons();
        }));
        RT_CHECK(mapLayersToCorners());
        RT_CHECK(runInParallel(2, [&](size_t task) { return task == 0 ? weldVertices() : triangulatePolygons(); }));
        RT_CHECK(runInParallel(3, [&](size_t task) {
            task == 0 ? gatherIndices() : task == 1 ? gatherSurface() : gatherAttributes();
            return Status();
        }));
        RT_CHECK(runInParallel(2, [&](size_t task) {
            task == 0 ? formats::completeNormals(m_result.mesh, m_welded.pointOfVertex)
                      : m_result.source.topology.bindToMesh(m_result.mesh, m_welded.pointOfVertex);
            return Status();
        }));
        gatherTangents();
        m_result.pointOfVertex = std::move(m_welded.pointOfVertex);
        return std::move(m_result);
    }

private:
    size_t countPoints() const { return m_geometry["Vertices"].getArraySize() / 3; }
    Vector3f getPoint(size_t point) const { return Vector3f::Map(&m_points[3 * point]); }

    const FbxLayer* findLayer(FbxLayerKind kind) const {
        const auto found = std::ranges::find(m_layers, kind, &FbxLayer::kind);
        return found == m_layers.end() ? nullptr : &*found;
    }

    Status decodePoints() {
        RT_TRY(m_points, m_document.readArray<float>(m_geometry["Vertices"]));
        if (m_points.size() % 3 != 0 || !areNumbersInRange(m_points)) {
            return makeMalformedFbxError(m_document.location,
                                         std::format("a vertex of '{}' is not three numbers", m_node.name));
        }
        return {};
    }

    /// The file stores point indices; the last of each polygon is bitwise inverted.
    Status decodePolygons() {
        RT_TRY(const auto stored, m_document.readArray<std::int32_t>(m_geometry["PolygonVertexIndex"]));
        m_polygons.pointOfCorner = formats::createPrefaultedVector<std::uint32_t>(stored.size());
        m_polygons.firstCorners.reserve(stored.size() / 3 + 1);
        std::uint32_t highestPoint = 0;
        std::uint32_t maxCornerCount = 0;
        for (std::uint32_t corner = 0; corner < stored.size(); ++corner) {
            m_polygons.pointOfCorner[corner] = stored[corner] < 0 ? ~stored[corner] : stored[corner];
            highestPoint = std::max(highestPoint, m_polygons.pointOfCorner[corner]);
            if (stored[corner] < 0) {
                maxCornerCount = std::max(maxCornerCount, corner + 1 - m_polygons.firstCorners.back());
                m_polygons.firstCorners.push_back(corner + 1);
            }
        }
        if (highestPoint >= countPoints() || m_polygons.firstCorners.back() != stored.size()) {
            return makeMalformedFbxError(m_document.location,
                                         std::format("a polygon of '{}' is unfinished or uses a vertex past its {}",
                                                     m_node.name, countPoints()));
        }
        return checkLimit(limits::polygonCorners, maxCornerCount, m_document.location);
    }

    Status mapLayersToCorners() {
        for (FbxLayer& layer : m_layers) {
            if (layer.mapToCorners(m_polygons)) {
                continue;
            }
            if (layer.isRequired) {
                return makeMalformedFbxError(
                    m_document.location,
                    std::format("the {} of '{}' do not match its polygons", layer.valueRecord->name, m_node.name));
            }
            layer.record = nullptr;
        }
        m_result.skippedLayerCount =
            std::erase_if(m_layers, [](const FbxLayer& layer) { return layer.record == nullptr; });
        // Points and lines get no vertices.
        for (size_t polygon = 0; polygon < m_polygons.count(); ++polygon) {
            if (const size_t count = m_polygons.getCornerCount(polygon); count < 3) {
                std::fill_n(&m_polygons.pointOfCorner[m_polygons.firstCorners[polygon]], count, formats::noPoint);
                ++m_result.skippedPolygonCount;
            }
        }
        return {};
    }

    Status weldVertices() {
        m_welded = formats::weldCorners(m_polygons.pointOfCorner, countPoints(), [&](size_t corner, size_t other) {
            for (const FbxLayer& layer : m_layers) {
                const float* const value = layer.getValue(corner);
                const float* const otherValue = layer.getValue(other);
                if (value != otherValue && !std::equal(value, value + layer.componentCount, otherValue)) {
                    return false;
                }
            }
            return true;
        });
        return {};
    }

    /// Sets the indices of the mesh to corners, which `gatherIndices` replaces with vertices.
    Status triangulatePolygons() {
        const FbxRecord& layer = m_geometry["LayerElementMaterial"];
        RT_TRY(const auto slots, m_document.readArray<std::int32_t>(layer["Materials"]));
        const bool isAllSame = layer["MappingInformationType"].getString() == "AllSame";
        Mesh& mesh = m_result.mesh;
        const size_t cornerCount = m_polygons.pointOfCorner.size();
        formats::reservePrefaulted(mesh.indices, 3 * (cornerCount - std::min(2 * m_polygons.count(), cornerCount)));
        std::vector<Vector3f> outline;
        for (const PolygonGroup& group :
             groupPolygonsByMaterial(m_polygons, slots, isAllSame, m_node.findInputs("Material").size())) {
            const auto firstIndex = static_cast<std::uint32_t>(mesh.indices.size());
            for (const size_t polygon : group.polygons) {
                const std::uint32_t firstCorner = m_polygons.firstCorners[polygon];
                outline.resize(m_polygons.getCornerCount(polygon));
                for (size_t corner = 0; corner < outline.size(); ++corner) {
                    outline[corner] = getPoint(m_polygons.pointOfCorner[firstCorner + corner]);
                }
                const size_t indexCount = mesh.indices.size();
                formats::appendPolygonTriangles(outline, firstCorner, mesh.indices);
                m_result.source.topology.addPolygon(std::span(mesh.indices).subspan(indexCount), firstCorner);
            }
            mesh.parts.push_back(
                {firstIndex, static_cast<std::uint32_t>(mesh.indices.size()) - firstIndex, group.materialSlot});
        }
        return {};
    }

    /// Returns `convert` of the value of `layer` at each vertex.
    template <class Value>
    std::vector<Value> gatherValues(const FbxLayer& layer, const auto& convert) const {
        std::vector<Value> values = formats::createPrefaultedVector<Value>(m_welded.cornerOfVertex.size());
        for (size_t vertex = 0; vertex < values.size(); ++vertex) {
            values[vertex] = convert(Value(layer.getValue(m_welded.cornerOfVertex[vertex])));
        }
        return values;
    }

    void gatherIndices() {
        for (std::uint32_t& index : m_result.mesh.indices) {
            index = m_welded.vertexOfCorner[index];
        }
    }

    void gatherSurface() {
        Mesh& mesh = m_result.mesh;
        formats::reservePrefaulted(mesh.positions, m_welded.pointOfVertex.size());
        for (const std::uint32_t point : m_welded.pointOfVertex) {
            mesh.positions.push_back(getPoint(point));
        }
        if (const FbxLayer* normals = findLayer(FbxLayerKind::Normal)) {
            mesh.normals = gatherValues<Vector3f>(*normals, std::identity());
        }
    }

    template <class Value>
    void addAttribute(std::string name, const std::vector<Value>& values) {
        VertexAttribute& attribute = m_result.mesh.attributes.emplace_back(std::move(name), Value::SizeAtCompileTime);
        attribute.values.reserve(values.size() * attribute.components);
        for (const Value& value : values) {
            attribute.values.insert(attribute.values.end(), value.data(), value.data() + value.size());
        }
    }

    void gatherAttributes() {
        size_t colorSetCount = 0;
        for (const FbxLayer& layer : m_layers) {
            if (layer.kind == FbxLayerKind::Color) {
                addAttribute(std::format("COLOR_{}", colorSetCount++),
                             gatherValues<Vector4f>(layer, formats::convertSrgbToLinear));
                m_result.source.colorSetNames.emplace_back((*layer.record)["Name"].getString());
            } else if (layer.kind == FbxLayerKind::Uv) {
                std::vector<Vector2f> uvs = gatherValues<Vector2f>(layer, formats::flipUv);
                if (m_result.source.uvSetNames.empty()) {
                    m_result.mesh.uvs = std::move(uvs);
                } else {
                    addAttribute(std::format("TEXCOORD_{}", m_result.source.uvSetNames.size()), uvs);
                }
                m_result.source.uvSetNames.emplace_back((*layer.record)["Name"].getString());
            }
        }
    }

    void gatherTangents() {
        const FbxLayer* const tangents = findLayer(FbxLayerKind::Tangent);
        const FbxLayer* const binormals = findLayer(FbxLayerKind::Binormal);
        if (tangents == nullptr || std::ranges::none_of(tangents->values, std::identity())) {
            return;
        }
        Mesh& mesh = m_result.mesh;
        mesh.tangents.resize(mesh.positions.size());
        for (size_t vertex = 0; vertex < mesh.tangents.size(); ++vertex) {
            const size_t corner = m_welded.cornerOfVertex[vertex];
            const Vector3f& normal = mesh.normals[vertex];
            const Vector3f stored(tangents->getValue(corner));
            const Vector3f tangent =
                std::isnormal(stored.squaredNorm()) ? stored.normalized() : normal.unitOrthogonal();
            const bool isMirrored =
                binormals != nullptr && normal.cross(tangent).dot(Vector3f(binormals->getValue(corner))) < 0;
            mesh.tangents[vertex] << tangent, isMirrored ? -1 : 1;
        }
        if (binormals == nullptr && !mesh.uvs.empty()) {
            deriveTangentSigns(mesh);
        }
    }

    const FbxRecord& m_geometry;
    const FbxObject& m_node;
    const FbxDocument& m_document;
    std::vector<FbxLayer> m_layers;
    std::vector<float> m_points;
    FbxPolygons m_polygons;
    formats::WeldedCorners m_welded;
    FbxSurface m_result;
};

}  // namespace

size_t countGeometryVertices(const FbxRecord& geometry) {
    size_t count = std::max({geometry["PolygonVertexIndex"].getArraySize(), geometry["Vertices"].getArraySize() / 3,
                             geometry["LayerElementMaterial"]["Materials"].getArraySize()});
    for (const FbxLayer& layer : findFbxLayers(geometry)) {
        count = std::max({count, layer.valueRecord->getArraySize() / layer.componentCount,
                          layer.indexRecord != nullptr ? layer.indexRecord->getArraySize() : 0});
    }
    return count;
}

size_t countGeometryLayers(const FbxRecord& geometry) {
    return findFbxLayers(geometry).size();
}

Result<FbxSurface> readFbxGeometry(const FbxRecord& geometry, const FbxObject& node, const FbxDocument& document) {
    return GeometryReader(geometry, node, document).read();
}

}  // namespace rigtailor::fbx
