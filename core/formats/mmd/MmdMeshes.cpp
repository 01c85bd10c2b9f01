#include "core/base/Paths.h"
#include "core/formats/mmd/MmdConversion.h"
#include "core/formats/mmd/MmdLimits.h"
#include "core/model/MeshSpace.h"

namespace rigtailor::mmd {
namespace {

constexpr std::uint32_t unusedMmdVertex = ~0U;

void addMmdSkin(Mesh& mesh, const MmdFile& file, std::span<const std::uint32_t> fileVertices) {
    for (const auto& [index, bone] : std::views::enumerate(file.bones)) {
        mesh.skin.joints.push_back({static_cast<BoneIndex>(index), Affine3f(Eigen::Translation3f(-bone.position))});
    }
    std::vector<BoneWeight> influences;
    const auto collectInfluences = [&](std::uint32_t vertex) {
        influences.clear();
        for (const BoneWeight& influence : file.vertices[vertex].weights) {
            if (const auto found = std::ranges::find(influences, influence.bone, &BoneWeight::bone);
                found != influences.end()) {
                found->weight += std::max(influence.weight, 0.0F);
            } else if (influence.bone != noBone && influence.weight > 0) {
                influences.push_back(influence);
            }
        }
    };
    size_t stride = 1;
    for (const std::uint32_t vertex : fileVertices) {
        collectInfluences(vertex);
        stride = std::max(stride, influences.size());
    }
    mesh.skin.influencesPerVertex = static_cast<int>(stride);
    mesh.skin.jointIndices.resize(stride * fileVertices.size());
    mesh.skin.weights.resize(stride * fileVertices.size());
    for (size_t vertex = 0; vertex < fileVertices.size(); ++vertex) {
        collectInfluences(fileVertices[vertex]);
        setVertexWeights(mesh.skin, vertex, influences);
    }
}

/// An extra UV has four components. The last two are stored in a custom attribute, unless they are all zero.
void addExtraUvSets(Mesh& mesh, const MmdFile& file, std::span<const std::uint32_t> fileVertices) {
    for (const auto& [index, uvSet] : std::views::enumerate(file.extraUvSets)) {
        VertexAttribute firstPair{std::format("TEXCOORD_{}", index + 1), 2};
        VertexAttribute secondPair{std::format("_TEXCOORD_{}_ZW", index + 1), 2};
        for (const std::uint32_t vertex : fileVertices) {
            firstPair.values.insert(firstPair.values.end(), {uvSet[vertex].x(), uvSet[vertex].y()});
            secondPair.values.insert(secondPair.values.end(), {uvSet[vertex].z(), uvSet[vertex].w()});
        }
        mesh.attributes.push_back(std::move(firstPair));
        if (std::ranges::any_of(secondPair.values, [](float value) { return value != 0; })) {
            mesh.attributes.push_back(std::move(secondPair));
        }
    }
}

/// Copies the vertices that `mesh.indices` uses, in the file's order. Returns the new index of each vertex of `file`.
std::vector<std::uint32_t> addMmdVertices(Mesh& mesh, const MmdFile& file) {
    std::vector<std::uint32_t> newIndices(file.vertices.size(), unusedMmdVertex);
    for (const std::uint32_t index : mesh.indices) {
        newIndices[index] = 0;
    }
    std::vector<std::uint32_t> fileVertices;
    for (std::uint32_t vertex = 0; vertex < newIndices.size(); ++vertex) {
        if (newIndices[vertex] != unusedMmdVertex) {
            newIndices[vertex] = static_cast<std::uint32_t>(fileVertices.size());
            fileVertices.push_back(vertex);
            mesh.positions.push_back(file.vertices[vertex].position);
            mesh.normals.push_back(file.vertices[vertex].normal);
            mesh.uvs.push_back(file.vertices[vertex].uv);
        }
    }
    std::ranges::for_each(mesh.indices, [&](std::uint32_t& index) { index = newIndices[index]; });
    reverseWinding(mesh.indices);
    repairNormals(mesh);
    addExtraUvSets(mesh, file, fileVertices);
    if (!file.bones.empty()) {
        addMmdSkin(mesh, file, fileVertices);
    }
    return newIndices;
}

/// Adds each vertex morph, and each group morph as the weighted sum of its vertex morphs. As in MikuMikuDance, a group
/// within a group has no effect.
Status addMmdMorphs(Mesh& mesh, const MmdFile& file, std::span<const std::uint32_t> newIndices) {
    std::uint64_t offsetCount = 0;
    for (const auto& [index, source] : std::views::enumerate(file.morphs)) {
        Morph morph{source.name.empty() ? std::format("morph {}", index) : source.name};
        const MmdMorphMember self{static_cast<int>(index), 1};
        for (const auto& [member, weight] : source.members.empty() ? std::span(&self, 1) : std::span(source.members)) {
            if (member < 0 || member >= std::ssize(file.morphs) || file.morphs[member].offsets.empty()) {
                continue;
            }
            offsetCount += file.morphs[member].offsets.size() + mesh.positions.size() - morph.positionDeltas.size();
            RT_CHECK(checkLimit(mmdMorphOffsetLimit, offsetCount, {file.path}));
            morph.positionDeltas.resize(mesh.positions.size(), Vector3f::Zero());
            for (const auto& [vertex, delta] : file.morphs[member].offsets) {
                if (newIndices[vertex] != unusedMmdVertex) {
                    morph.positionDeltas[newIndices[vertex]] += weight * delta;
                }
            }
        }
        if (!morph.positionDeltas.empty()) {
            mesh.morphs.push_back(std::move(morph));
        }
    }
    return {};
}

}  // namespace

Status addMmdMeshes(Model& model, const MmdFile& file) {
    std::vector<bool> isMorphed(file.vertices.size());
    for (const MmdMorph& morph : file.morphs) {
        for (const MmdMorphOffset& offset : morph.offsets) {
            isMorphed[offset.vertex] = true;
        }
    }
    // A morph has a delta for every vertex of its mesh, so the materials that no morph moves form a separate mesh.
    Mesh staticMesh{.name = file.metadata.title.empty() ? formatPath(file.path.stem()) : file.metadata.title};
    Mesh morphedMesh{.name = staticMesh.name};
    size_t firstIndex = 0;
    for (const auto& [index, material] : std::views::enumerate(file.materials)) {
        const auto indices = std::span(file.indices).subspan(firstIndex, material.indexCount);
        firstIndex += indices.size();
        const bool hasMorphs = std::ranges::any_of(indices, [&](auto vertex) -> bool { return isMorphed[vertex]; });
        if (Mesh& mesh = hasMorphs ? morphedMesh : staticMesh; !indices.empty()) {
            mesh.parts.push_back(
                {static_cast<std::uint32_t>(mesh.indices.size()), material.indexCount, static_cast<int>(index)});
            mesh.indices.append_range(indices);
        }
    }
    if (!staticMesh.indices.empty()) {
        addMmdVertices(staticMesh, file);
        model.meshes.push_back(std::move(staticMesh));
        morphedMesh.name += " morphs";
    }
    if (!morphedMesh.indices.empty()) {
        RT_CHECK(addMmdMorphs(morphedMesh, file, addMmdVertices(morphedMesh, file)));
        model.meshes.push_back(std::move(morphedMesh));
    }
    return {};
}

}  // namespace rigtailor::mmd
