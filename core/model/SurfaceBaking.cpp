#include "core/model/SurfaceBaking.h"

#include "core/model/MeshSpace.h"

#include <numeric>

namespace rigtailor::inline model {
namespace {

template <class Value>
void gatherValues(std::vector<Value>& values, std::span<const std::uint32_t> sourceVertices, size_t width = 1) {
    if (values.empty()) {
        return;
    }
    std::vector<Value> gathered(sourceVertices.size() * width);
    for (size_t vertex = 0; vertex < sourceVertices.size(); ++vertex) {
        std::copy_n(values.data() + sourceVertices[vertex] * width, width, gathered.data() + vertex * width);
    }
    values = std::move(gathered);
}

bool remapsBaseColorUvs(const Material& material) {
    return material.texture >= 0 && (material.textureMapping.uvSet != 0 || material.textureMapping.hasTransform());
}

}  // namespace

Mesh gatherVertices(const Mesh& mesh, std::span<const std::uint32_t> sourceVertices) {
    Mesh result = mesh;
    gatherValues(result.positions, sourceVertices);
    gatherValues(result.normals, sourceVertices);
    gatherValues(result.uvs, sourceVertices);
    gatherValues(result.tangents, sourceVertices);
    gatherValues(result.skin.jointIndices, sourceVertices, mesh.skin.influencesPerVertex);
    gatherValues(result.skin.weights, sourceVertices, mesh.skin.influencesPerVertex);
    for (Morph& morph : result.morphs) {
        gatherValues(morph.positionDeltas, sourceVertices);
        gatherValues(morph.normalDeltas, sourceVertices);
        gatherValues(morph.tangentDeltas, sourceVertices);
    }
    for (VertexAttribute& attribute : result.attributes) {
        gatherValues(attribute.values, sourceVertices, attribute.components);
    }
    std::vector<bool> isUnweighted(mesh.positions.size());
    for (const std::uint32_t vertex : std::exchange(result.skin.unweightedVertices, {})) {
        isUnweighted[vertex] = true;
    }
    for (std::uint32_t vertex = 0; vertex < sourceVertices.size(); ++vertex) {
        if (isUnweighted[sourceVertices[vertex]]) {
            result.skin.unweightedVertices.push_back(vertex);
        }
    }
    return result;
}

std::vector<Vector2f> getUvSet(const Mesh& mesh, int uvSet) {
    if (uvSet == 0) {
        return mesh.uvs;
    }
    const auto found = std::ranges::find(mesh.attributes, std::format("TEXCOORD_{}", uvSet), &VertexAttribute::name);
    std::vector<Vector2f> uvs(found != mesh.attributes.end() && found->components == 2 ? mesh.positions.size() : 0);
    for (size_t vertex = 0; vertex < uvs.size(); ++vertex) {
        uvs[vertex] = {found->values[2 * vertex], found->values[2 * vertex + 1]};
    }
    return uvs;
}

void bakeFlatNormals(Mesh& mesh) {
    if (!mesh.hasFlatNormals) {
        return;
    }
    mesh = gatherVertices(mesh, mesh.indices);
    std::ranges::iota(mesh.indices, 0U);
    mesh.hasFlatNormals = false;
    mesh.normals.clear();
    repairNormals(mesh);
}

void bakeBaseColorUvs(Mesh& mesh, std::span<const Material> materials) {
    const auto needsBaking = [&](const MeshPart& part) {
        return part.material >= 0 && remapsBaseColorUvs(materials[part.material]);
    };
    if (std::ranges::none_of(mesh.parts, needsBaking)) {
        return;
    }
    std::vector<std::uint32_t> sourceVertices(mesh.positions.size());
    std::ranges::iota(sourceVertices, 0U);
    std::vector<Vector2f> bakedUvs(mesh.positions.size(), Vector2f::Zero());
    std::vector<bool> isAssigned(mesh.positions.size());
    std::map<int, std::vector<Vector2f>> uvSets;
    for (const MeshPart& part : mesh.parts) {
        const TextureMapping mapping = needsBaking(part) ? materials[part.material].textureMapping : TextureMapping();
        if (!uvSets.contains(mapping.uvSet)) {
            uvSets[mapping.uvSet] = getUvSet(mesh, mapping.uvSet);
        }
        const std::vector<Vector2f>& uvs = uvSets[mapping.uvSet];
        const Eigen::Affine2f matrix = mapping.matrix();
        std::unordered_map<std::uint32_t, std::uint32_t> duplicates;
        for (std::uint32_t& vertex : std::span(mesh.indices).subspan(part.firstIndex, part.indexCount)) {
            const Vector2f uv = matrix * (uvs.empty() ? Vector2f(0, 0) : uvs[vertex]);
            if (!isAssigned[vertex]) {
                isAssigned[vertex] = true;
                bakedUvs[vertex] = uv;
            } else if (bakedUvs[vertex] != uv) {
                const auto [duplicate, isNew] = duplicates.try_emplace(vertex, sourceVertices.size());
                if (isNew) {
                    sourceVertices.push_back(vertex);
                    bakedUvs.push_back(uv);
                }
                vertex = duplicate->second;
            }
        }
    }
    if (sourceVertices.size() > mesh.positions.size()) {
        mesh = gatherVertices(mesh, sourceVertices);
    }
    mesh.uvs = std::move(bakedUvs);
}

bool needsSurfaceBaking(const Model& model) {
    return std::ranges::any_of(model.meshes, &Mesh::hasFlatNormals) ||
           std::ranges::any_of(model.materials, remapsBaseColorUvs);
}

Model bakeSurfaces(Model model) {
    for (Mesh& mesh : model.meshes) {
        bakeBaseColorUvs(mesh, model.materials);
        bakeFlatNormals(mesh);
    }
    for (Material& material : model.materials) {
        material.textureMapping = {.wrapU = material.textureMapping.wrapU, .wrapV = material.textureMapping.wrapV};
    }
    return model;
}

}  // namespace rigtailor::inline model
