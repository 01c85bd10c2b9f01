#include "core/source/port/MeshFiles.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

class MeshFilePacker {
public:
    explicit MeshFilePacker(size_t maxVertices) : m_maxVertices(maxVertices) {}

    void addMesh(const studio::StudioMesh& mesh, size_t meshIndex, const TriangleFilter& filter) {
        m_copies.assign(mesh.positions.size(), noCopy);
        for (const MeshPart& part : mesh.parts) {
            for (std::uint32_t first = 0; first < part.indexCount; first += 3) {
                const auto corners = std::span(mesh.indices).subspan(part.firstIndex + first, 3);
                if (!filter || filter(meshIndex, part, corners)) {
                    addTriangle(mesh, part.material, corners);
                }
            }
            // studiomdl counts a vertex once per material that uses it, so vertices are duplicated per part.
            finishPart(mesh);
        }
    }

    std::vector<studio::StudioMesh> takeFiles() && {
        for (studio::StudioMesh& file : m_files) {
            for (studio::StudioFlex& flex : file.flexes) {
                std::ranges::sort(flex.deltas, {}, &studio::FlexDelta::vertex);
            }
        }
        return std::move(m_files);
    }

private:
    static constexpr std::uint32_t noCopy = 0xFFFFFFFF;

    void addTriangle(const studio::StudioMesh& mesh, int material, std::span<const std::uint32_t> corners) {
        if (m_files.empty() || m_files.back().positions.size() + 3 > m_maxVertices ||
            m_files.back().indices.size() / 3 >= maxTrianglesPerFile) {
            finishPart(mesh);
            m_files.emplace_back();
        }
        studio::StudioMesh& file = m_files.back();
        if (m_copiedVertices.empty()) {
            file.parts.push_back({static_cast<std::uint32_t>(file.indices.size()), 0, material});
        }
        for (const std::uint32_t vertex : corners) {
            if (m_copies[vertex] == noCopy) {
                m_copies[vertex] = static_cast<std::uint32_t>(file.positions.size());
                m_copiedVertices.push_back(vertex);
                file.positions.push_back(mesh.positions[vertex]);
                file.normals.push_back(mesh.normals[vertex]);
                file.uvs.push_back(mesh.uvs[vertex]);
                file.influences.append_range(mesh.getInfluences(vertex));
                file.influenceStarts.push_back(static_cast<std::uint32_t>(file.influences.size()));
            }
            file.indices.push_back(m_copies[vertex]);
        }
        file.parts.back().indexCount += 3;
    }

    void finishPart(const studio::StudioMesh& mesh) {
        if (m_copiedVertices.empty()) {
            return;
        }
        std::vector<studio::StudioFlex>& flexes = m_files.back().flexes;
        for (const studio::StudioFlex& flex : mesh.flexes) {
            auto target = std::ranges::find(flexes, flex.name, &studio::StudioFlex::name);
            for (const studio::FlexDelta& delta : flex.deltas) {
                if (m_copies[delta.vertex] != noCopy) {
                    target = target == flexes.end() ? flexes.insert(target, {flex.name}) : target;
                    target->deltas.push_back({m_copies[delta.vertex], delta.position, delta.normal});
                }
            }
        }
        for (const std::uint32_t vertex : std::exchange(m_copiedVertices, {})) {
            m_copies[vertex] = noCopy;
        }
    }

    size_t m_maxVertices;
    std::vector<studio::StudioMesh> m_files;
    std::vector<std::uint32_t> m_copies;  ///< Per input vertex: its index in the last file, within the current part.
    std::vector<std::uint32_t> m_copiedVertices;
};

}  // namespace

MeshList selectMeshes(std::span<const studio::StudioMesh> meshes, std::span<const int> indices) {
    return {std::from_range, indices | std::views::transform([&](int index) { return &meshes[index]; })};
}

std::vector<studio::StudioMesh> packMeshFiles(const MeshList& meshes, const TriangleFilter& filter,
                                              size_t maxVertices) {
    MeshFilePacker packer(maxVertices);
    for (size_t index = 0; index < meshes.size(); ++index) {
        packer.addMesh(*meshes[index], index, filter);
    }
    return std::move(packer).takeFiles();
}

}  // namespace rigtailor::source
