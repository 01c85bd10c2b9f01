#include "core/formats/studio/MeshWelder.h"

#include "core/base/Text.h"

namespace rigtailor::studio {
namespace {

/// Sorts by bone, merges duplicates and removes non-positive weights. Returns false if no weight was positive.
bool mergeInfluences(std::vector<BoneWeight>& influences) {
    const BoneIndex firstBone = influences.front().bone;
    std::erase_if(influences, [](const BoneWeight& influence) { return influence.weight <= 0; });
    if (influences.empty()) {
        influences.push_back({firstBone, 1});
        return false;
    }
    std::ranges::sort(influences, {}, &BoneWeight::bone);
    size_t last = 0;
    for (size_t index = 1; index < influences.size(); ++index) {
        if (influences[index].bone == influences[last].bone) {
            influences[last].weight += influences[index].weight;
        } else {
            influences[++last] = influences[index];
        }
    }
    influences.resize(last + 1);
    return true;
}

formats::VertexHash hashVertex(const StudioVertex& vertex) {
    formats::VertexHash hash{vertex.flexKey};
    hash.addValues(vertex.position);
    hash.addValues(vertex.normal);
    hash.addValues(vertex.uv);
    for (const BoneWeight& influence : vertex.influences) {
        hash.addValues(std::array{static_cast<float>(influence.bone), influence.weight});
    }
    return hash;
}

}  // namespace

std::uint32_t MeshWelder::addVertex(StudioVertex& vertex) {
    const bool isWeighted = mergeInfluences(vertex.influences);
    const auto [index, isNew] =
        m_indexTable.findOrAdd(hashVertex(vertex), [&](std::uint32_t other) { return isSameVertex(other, vertex); });
    if (!isNew) {
        return index;
    }
    m_mesh.positions.push_back(vertex.position);
    m_mesh.normals.push_back(vertex.normal);
    m_mesh.uvs.push_back(vertex.uv);
    m_flexKeys.push_back(vertex.flexKey);
    m_mesh.influences.append_range(vertex.influences);
    m_mesh.influenceStarts.push_back(static_cast<std::uint32_t>(m_mesh.influences.size()));
    if (!isWeighted) {
        m_mesh.unweightedVertices.push_back(index);
    }
    return index;
}

void MeshWelder::addTriangle(int material, const std::array<std::uint32_t, 3>& corners) {
    if (corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2]) {
        m_indicesByMaterial[material].append_range(corners);
    }
}

StudioMesh MeshWelder::buildMesh(std::string name) && {
    m_indexTable = {};
    m_mesh.name = std::move(name);
    for (const auto& [material, indices] : m_indicesByMaterial) {
        m_mesh.parts.push_back(
            {static_cast<std::uint32_t>(m_mesh.indices.size()), static_cast<std::uint32_t>(indices.size()), material});
        m_mesh.indices.append_range(indices);
    }
    return std::move(m_mesh);
}

bool MeshWelder::isSameVertex(std::uint32_t index, const StudioVertex& vertex) const {
    const auto isEqual = [](const auto& a, const auto& b) { return a.bone == b.bone && a.weight == b.weight; };
    return m_mesh.positions[index] == vertex.position && m_mesh.normals[index] == vertex.normal &&
           m_mesh.uvs[index] == vertex.uv && m_flexKeys[index] == vertex.flexKey &&
           std::ranges::equal(m_mesh.getInfluences(index), vertex.influences, isEqual);
}

int MaterialNames::getOrAddIndex(std::string_view name) {
    for (const std::string_view suffix : {".bmp", ".tga", ".png", ".jpg", ".jpeg", ".dds", ".psd", ".vtf", ".vmt"}) {
        if (name.size() > suffix.size() && equalsIgnoringCase(name.substr(name.size() - suffix.size()), suffix)) {
            name.remove_suffix(suffix.size());
            break;
        }
    }
    if (name.empty()) {
        return -1;
    }
    const auto [entry, isNew] = m_indices.try_emplace(toLowerCase(name), static_cast<int>(m_names.size()));
    if (isNew) {
        m_names.emplace_back(name);
    }
    return entry->second;
}

}  // namespace rigtailor::studio
