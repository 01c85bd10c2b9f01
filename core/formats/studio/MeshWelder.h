#pragma once

#include "core/formats/common/VertexIndexTable.h"
#include "core/formats/studio/StudioModel.h"

#include <array>
#include <unordered_map>

namespace rigtailor::studio {

struct StudioVertex {
    Vector3f position = Vector3f::Zero();
    Vector3f normal = Vector3f::Zero();
    Vector2f uv = Vector2f::Zero();
    std::vector<BoneWeight> influences;  ///< At least one. Bones may repeat, and weights may be zero.
    /// Prevents welding corners that are equal at rest but have different flex deltas, such as those of closed lips.
    std::uint32_t flexKey = 0;
};

/// Builds an indexed mesh from triangle corners, merging corners whose attributes are all equal.
class MeshWelder {
public:
    /// Returns the vertex index. Merges `vertex.influences` in place, so that the caller can reuse the allocation.
    std::uint32_t addVertex(StudioVertex& vertex);

    /// Drops a degenerate triangle (one with a repeated vertex), as studiomdl does.
    void addTriangle(int material, const std::array<std::uint32_t, 3>& corners);

    size_t vertexCount() const { return m_mesh.positions.size(); }

    /// Returns the mesh, with one part per material.
    StudioMesh buildMesh(std::string name) &&;

private:
    bool isSameVertex(std::uint32_t index, const StudioVertex& vertex) const;

    StudioMesh m_mesh;
    std::vector<std::uint32_t> m_flexKeys;  ///< One per vertex.
    formats::VertexIndexTable m_indexTable;
    std::map<int, std::vector<std::uint32_t>> m_indicesByMaterial;
};

/// Assigns an index to each material name, ignoring case and image file extensions as studiomdl does.
class MaterialNames {
public:
    /// Returns -1 if `name` is empty.
    int getOrAddIndex(std::string_view name);

    const std::vector<std::string>& names() const { return m_names; }

private:
    std::vector<std::string> m_names;
    std::unordered_map<std::string, int> m_indices;
};

}  // namespace rigtailor::studio
