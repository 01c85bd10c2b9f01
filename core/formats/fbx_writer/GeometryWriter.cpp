#include "core/formats/fbx_writer/GeometryWriter.h"

#include "core/base/Numbers.h"
#include "core/base/Text.h"
#include "core/formats/fbx_writer/MaterialWriter.h"
#include "core/formats/image/Srgb.h"
#include "core/model/SurfaceBaking.h"

#include <algorithm>
#include <ranges>

namespace rigtailor::fbx::writer {
namespace {

std::string getColorSetName(const Mesh& mesh, int colorSet) {
    if (const MeshData* data = findMeshData(mesh)) {
        const std::vector<std::string>& names = data->geometry->colorSetNames;
        if (colorSet < std::ssize(names) && !names[colorSet].empty()) {
            return toValidUtf8(names[colorSet]);
        }
    }
    return colorSet == 0 ? std::string("Color") : std::format("Color{}", colorSet);
}

/// Writes the records inside one Geometry object.
class LayerElementWriter {
public:
    LayerElementWriter(SceneEncoder& scene, const Mesh& mesh, const ControlPoints& points)
        : m_scene(scene), m_mesh(mesh), m_points(points), m_polygons(listMeshPolygons(mesh)),
          m_edges(findPolygonEdges(mesh, points, m_polygons)),
          m_cornerVertices(m_polygons.vertexOfCorner.begin(), m_polygons.vertexOfCorner.end()) {}

    void writeTopology() {
        m_scene.writeRecord("Vertices", collectValues(m_points.vertexOfPoint, [&](size_t vertex) {
                                return Vector3d(m_mesh.positions[vertex].cast<double>() * centimetersPerMeter);
                            }));
        std::vector<int> corners(m_cornerVertices.size());
        for (size_t corner = 0; corner < corners.size(); ++corner) {
            corners[corner] = static_cast<int>(m_points.pointOfVertex[m_cornerVertices[corner]]);
        }
        // The last corner of a polygon is stored as its bitwise complement.
        for (const std::uint32_t end : m_polygons.firstCorners | std::views::drop(1)) {
            corners[end - 1] = ~corners[end - 1];
        }
        m_scene.writeRecord("PolygonVertexIndex", corners);
        m_scene.writeRecord("Edges", m_edges.firstCorners);
        m_scene.writeRecord("GeometryVersion", 124);
    }

    /// Keeps hard edges if an importer recomputes the normals. Unreal warns about a mesh without this element.
    void writeSmoothing() {
        beginElement("LayerElementSmoothing", "", "ByEdge", "Direct", 102);
        m_scene.writeRecord("Smoothing", m_edges.smoothFlags);
        m_scene.endRecord();
    }

    void writeTangentFrames() {
        const auto getTangent = [&](size_t vertex) { return Vector3f(m_mesh.tangents[vertex].head<3>()); };
        writeDirections("LayerElementNormal", "Normals", "", [&](size_t vertex) { return m_mesh.normals[vertex]; });
        if (!m_mesh.tangents.empty()) {
            writeDirections("LayerElementBinormal", "Binormals", getUvSetName(m_mesh, 0), [&](size_t vertex) {
                return Vector3f(m_mesh.normals[vertex].cross(getTangent(vertex)) * m_mesh.tangents[vertex].w());
            });
            writeDirections("LayerElementTangent", "Tangents", getUvSetName(m_mesh, 0), getTangent);
        }
    }

    void writeUvSet(int uvSet, std::span<const Vector2f> uvs) {
        beginElement("LayerElementUV", getUvSetName(m_mesh, uvSet), "ByPolygonVertex", "IndexToDirect");
        m_scene.writeRecord("UV", collectValues(listVertices(), [&](size_t vertex) {
                                return Eigen::Vector2d(static_cast<double>(uvs[vertex].x()), 1.0 - uvs[vertex].y());
                            }));
        m_scene.writeRecord("UVIndex", m_cornerVertices);
        m_scene.endRecord();
    }

    void writeColorSet(int colorSet, const VertexAttribute& colors) {
        beginElement("LayerElementColor", getColorSetName(m_mesh, colorSet), "ByPolygonVertex", "IndexToDirect");
        m_scene.writeRecord("Colors", collectValues(listVertices(), [&](size_t vertex) {
                                const float* color = &colors.values[vertex * colors.components];
                                return Eigen::Vector4d(image::convertLinearToSrgb(color[0]),
                                                       image::convertLinearToSrgb(color[1]),
                                                       image::convertLinearToSrgb(color[2]),
                                                       colors.components == 4 ? static_cast<double>(color[3]) : 1.0);
                            }));
        m_scene.writeRecord("ColorIndex", m_cornerVertices);
        m_scene.endRecord();
    }

    /// Returns the IDs of the node's materials, in the order in which the polygons index them.
    std::vector<ObjectId> writeMaterialIndices(std::span<const ObjectId> materialIds) {
        std::vector<ObjectId> usedIds;
        if (std::ranges::all_of(m_mesh.parts, [](const MeshPart& part) { return part.material < 0; })) {
            return usedIds;
        }
        std::map<ObjectId, int> slots;
        std::vector<int> slotOfPolygon;
        for (const MeshPart& part : m_mesh.parts) {
            const ObjectId id = part.material < 0 ? materialIds.back() : materialIds[part.material];
            const auto [entry, isNew] = slots.try_emplace(id, static_cast<int>(usedIds.size()));
            if (isNew) {
                usedIds.push_back(id);
            }
            // The polygons before index N have `firstCorners[N]` - 2 N triangles.
            const size_t endTriangle = (size_t{part.firstIndex} + part.indexCount) / 3;
            while (m_polygons.firstCorners[slotOfPolygon.size()] - 2 * slotOfPolygon.size() < endTriangle) {
                slotOfPolygon.push_back(entry->second);
            }
        }
        const bool isUniform = usedIds.size() == 1;
        slotOfPolygon.resize(isUniform ? 1 : slotOfPolygon.size());
        beginElement("LayerElementMaterial", "", isUniform ? "AllSame" : "ByPolygon", "IndexToDirect");
        m_scene.writeRecord("Materials", slotOfPolygon);
        m_scene.endRecord();
        return usedIds;
    }

    /// Writes the Layer records: layer N refers to element N of each type.
    void writeLayers() {
        const int layerCount = std::ranges::max(m_elementCounts | std::views::values);
        for (int layer = 0; layer < layerCount; ++layer) {
            m_scene.beginRecord("Layer", layer);
            m_scene.writeRecord("Version", 100);
            for (const auto& [type, count] : m_elementCounts) {
                if (layer < count) {
                    m_scene.beginRecord("LayerElement");
                    m_scene.writeRecord("Type", type);
                    m_scene.writeRecord("TypedIndex", layer);
                    m_scene.endRecord();
                }
            }
            m_scene.endRecord();
        }
    }

private:
    std::ranges::iota_view<size_t, size_t> listVertices() const {
        return std::views::iota(size_t{0}, m_mesh.positions.size());
    }

    /// Returns the concatenated components of `getValue(vertex)` for `vertices`. The next call overwrites them.
    template <class Vertices, class GetValue>
    const std::vector<double>& collectValues(const Vertices& vertices, const GetValue& getValue) {
        using Value = decltype(getValue(size_t{0}));
        constexpr size_t componentCount = Value::SizeAtCompileTime;
        m_values.resize(static_cast<size_t>(vertices.size()) * componentCount);
        double* destination = m_values.data();
        for (const size_t vertex : vertices) {
            const Value value = getValue(vertex);
            destination = std::copy_n(value.data(), componentCount, destination);
        }
        return m_values;
    }

    /// Writes one direction per control point if all its vertices agree, and otherwise one per corner.
    template <class GetValue>
    void writeDirections(std::string_view type, std::string_view arrayName, std::string_view name,
                         const GetValue& getValue) {
        const bool isPerPoint = std::ranges::all_of(listVertices(), [&](size_t vertex) {
            return getValue(vertex) == getValue(m_points.vertexOfPoint[m_points.pointOfVertex[vertex]]);
        });
        beginElement(type, name, isPerPoint ? "ByVertice" : "ByPolygonVertex", "Direct");
        m_scene.writeRecord(arrayName,
                            collectValues(isPerPoint ? m_points.vertexOfPoint : m_polygons.vertexOfCorner, getValue));
        m_scene.endRecord();
    }

    /// `type` must be a string literal.
    void beginElement(std::string_view type, std::string_view name, std::string_view mapping,
                      std::string_view reference, int version = 101) {
        const int index = m_elementCounts[type]++;
        m_scene.beginRecord(type, index);
        m_scene.writeRecord("Version", version);
        m_scene.writeRecord("Name", name);
        m_scene.writeRecord("MappingInformationType", mapping);
        m_scene.writeRecord("ReferenceInformationType", reference);
    }

    SceneEncoder& m_scene;
    const Mesh& m_mesh;
    const ControlPoints& m_points;
    PolygonList m_polygons;
    PolygonEdges m_edges;
    std::vector<int> m_cornerVertices;
    std::vector<double> m_values;
    std::map<std::string_view, int> m_elementCounts;
};

/// Returns N if the name of `attribute` is `prefix` followed by the number N.
std::optional<int> parseSetIndex(const VertexAttribute& attribute, std::string_view prefix) {
    const std::string_view name = attribute.name;
    return name.starts_with(prefix) ? parseInteger(name.substr(prefix.size())) : std::nullopt;
}

}  // namespace

ObjectId writeGeometry(SceneEncoder& scene, const Mesh& mesh, const ControlPoints& points, std::string_view name,
                       ObjectId nodeId, std::span<const ObjectId> materialIds, FeatureCounts& dropped) {
    std::map<int, std::vector<Vector2f>> extraUvSets;
    std::map<int, const VertexAttribute*> colorSets;
    for (const VertexAttribute& attribute : mesh.attributes) {
        const int uvSet = parseSetIndex(attribute, "TEXCOORD_").value_or(-1);
        const int colorSet = parseSetIndex(attribute, "COLOR_").value_or(-1);
        if (auto uvs = uvSet > 0 ? getUvSet(mesh, uvSet) : std::vector<Vector2f>(); !uvs.empty()) {
            extraUvSets[uvSet] = std::move(uvs);
        } else if (colorSet >= 0 && attribute.components >= 3) {
            colorSets[colorSet] = &attribute;
        } else {
            ++dropped["custom vertex attribute"];
        }
    }
    if (const MeshData* data = findMeshData(mesh); data != nullptr && findSourceTopology(mesh) == nullptr) {
        if (const size_t count = data->geometry->topology.countNonTriangles(); count > 0) {
            dropped["polygon with more than three corners"] += count;
        }
    }
    const ObjectId id = scene.beginObject("Geometry", "Geometry", name, "Mesh");
    LayerElementWriter elements(scene, mesh, points);
    elements.writeTopology();
    elements.writeTangentFrames();
    elements.writeSmoothing();
    for (const auto& [colorSet, colors] : colorSets) {
        elements.writeColorSet(colorSet, *colors);
    }
    if (!mesh.uvs.empty()) {
        elements.writeUvSet(0, mesh.uvs);
    }
    for (const auto& [uvSet, uvs] : extraUvSets) {
        elements.writeUvSet(uvSet, uvs);
    }
    for (const ObjectId materialId : elements.writeMaterialIndices(materialIds)) {
        scene.connectObjects(materialId, nodeId);
    }
    elements.writeLayers();
    scene.endRecord();
    scene.connectObjects(id, nodeId);
    return id;
}

}  // namespace rigtailor::fbx::writer
