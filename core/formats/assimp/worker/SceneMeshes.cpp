#include "core/formats/assimp/worker/SceneGraph.h"
#include "core/formats/assimp/worker/SceneImport.h"
#include "core/formats/common/Surface.h"
#include "core/formats/common/VertexIndexTable.h"
#include "core/math/Triangulation.h"
#include "core/model/BindPose.h"
#include "core/model/BoneWeight.h"
#include "core/model/MeshSpace.h"

namespace rigtailor::assimp {
namespace {

/// Every value of one of Assimp's vertices. Those with equal values are welded.
struct SceneVertex {
    Vector3f position;
    Vector3f normal = Vector3f::Zero();
    Vector4f tangent = Vector4f::Zero();
    std::vector<Vector2f> uvs;
    std::vector<Vector4f> colors;
    std::uint32_t point = 0;                     ///< The index of its morph deltas; 0 without morphs.
    std::vector<std::pair<int, float>> weights;  ///< Joint indices and weights.

    bool operator==(const SceneVertex&) const = default;
};

Vector3f toVector(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

/// Merges the submeshes into which Assimp splits a mesh, one per material.
class SceneMeshBuilder {
public:
    SceneMeshBuilder(const SceneGraph& graph, std::span<const aiMesh* const> submeshes)
        : m_graph(graph), m_submeshes(submeshes) {
        for (const aiMesh* submesh : submeshes) {
            m_uvSetCount = std::max(m_uvSetCount, submesh->GetNumUVChannels());
            m_colorSetCount = std::max(m_colorSetCount, submesh->GetNumColorChannels());
            m_cornerCount += submesh->mNumVertices;
        }
    }

    /// Returns the mesh in its own space, with the inverse bind matrices of the file.
    Result<Mesh> build(FeatureCounts& unreadFeatures) && {
        addMorphs(unreadFeatures);
        size_t firstCorner = 0;
        for (const aiMesh* submesh : m_submeshes) {
            RT_TRY(const auto weights, collectWeights(*submesh));
            RT_CHECK(addFaces(*submesh, firstCorner, weights, unreadFeatures));
            firstCorner += submesh->mNumVertices;
        }
        storeVertices();
        RT_CHECK(storeWeights());
        return std::move(m_mesh);
    }

private:
    using VertexWeights = std::vector<std::pair<int, float>>;

    void addMorphs(FeatureCounts& unreadFeatures) {
        const auto found = m_graph.annotations.morphsByGeometry.find(m_submeshes.front()->mName.C_Str());
        if (found == m_graph.annotations.morphsByGeometry.end()) {
            return;
        }
        // The counts differ for triangle strips and fans.
        if (found->second.cornerPoints.size() == m_cornerCount) {
            m_mesh.morphs = found->second.morphs;
            m_cornerPoints = found->second.cornerPoints;
        } else {
            unreadFeatures["morph target"] += found->second.morphs.size();
        }
    }

    Result<std::vector<VertexWeights>> collectWeights(const aiMesh& submesh) {
        std::vector<VertexWeights> weights(submesh.mNumVertices);
        for (const aiBone* bone : std::span(submesh.mBones, submesh.mNumBones)) {
            const auto [node, end] = m_graph.nodesByName.equal_range(bone->mName.C_Str());
            if (node == end && bone->mNumWeights > 0) {
                return makeMalformedSceneError(std::format("the skin's joint '{}' is not a node", bone->mName.C_Str()));
            }
            const int joint = node == end ? 0 : findOrAddJoint(m_graph.nodes[node->second].bone, bone->mOffsetMatrix);
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                if (weight.mVertexId >= weights.size() || !std::isfinite(weight.mWeight)) {
                    return makeMalformedSceneError("a skin weight has an invalid vertex index or value");
                }
                VertexWeights& entries = weights[weight.mVertexId];
                if (!entries.empty() && entries.back().first == joint) {
                    entries.back().second += std::max(weight.mWeight, 0.0F);
                } else if (weight.mWeight > 0) {
                    entries.emplace_back(joint, weight.mWeight);
                }
            }
        }
        return weights;
    }

    int findOrAddJoint(BoneIndex bone, const aiMatrix4x4& inverseBindMatrix) {
        std::vector<SkinJoint>& joints = m_mesh.skin.joints;
        const Affine3f boneFromMesh = m_graph.convertMatrix(inverseBindMatrix);
        const auto [entry, isNew] = m_jointOfBone.emplace(bone, 0);
        if (isNew || !isSameTransform(joints[entry->second].boneFromMesh, boneFromMesh)) {
            entry->second = static_cast<int>(joints.size());
            joints.push_back({bone, boneFromMesh});
        }
        return entry->second;
    }

    SceneVertex readVertex(const aiMesh& submesh, unsigned index, size_t firstCorner) const {
        SceneVertex vertex{m_graph.convertPosition(submesh.mVertices[index])};
        if (submesh.HasNormals() && toVector(submesh.mNormals[index]).allFinite()) {
            vertex.normal = toVector(submesh.mNormals[index]);
        }
        if (submesh.HasTangentsAndBitangents()) {
            const Vector3f tangent = toVector(submesh.mTangents[index]).normalized();
            vertex.tangent << tangent,
                vertex.normal.cross(tangent).dot(toVector(submesh.mBitangents[index])) < 0 ? -1 : 1;
        }
        for (unsigned set = 0; set < m_uvSetCount; ++set) {
            const aiVector3D uv = submesh.HasTextureCoords(set) ? submesh.mTextureCoords[set][index] : aiVector3D();
            vertex.uvs.push_back(formats::flipUv({uv.x, uv.y}));
        }
        for (unsigned set = 0; set < m_colorSetCount; ++set) {
            const aiColor4D color = submesh.HasVertexColors(set) ? submesh.mColors[set][index] : aiColor4D(1);
            vertex.colors.push_back(formats::convertSrgbToLinear({color.r, color.g, color.b, color.a}));
        }
        vertex.point = m_cornerPoints.empty() ? 0 : m_cornerPoints[firstCorner + index];
        return vertex;
    }

    std::uint32_t weldVertex(SceneVertex vertex) {
        formats::VertexHash hash;
        hash.addValues(vertex.position);
        hash.addValues(vertex.normal);
        std::ranges::for_each(vertex.uvs, [&](const Vector2f& uv) { hash.addValues(uv); });
        const auto [index, isNew] = m_table.findOrAdd(hash, [&](size_t other) { return m_vertices[other] == vertex; });
        if (isNew) {
            m_vertices.push_back(std::move(vertex));
        }
        return index;
    }

    Status addFaces(const aiMesh& submesh, size_t firstCorner, std::span<const VertexWeights> weights,
                    FeatureCounts& unreadFeatures) {
        const auto firstIndex = static_cast<std::uint32_t>(m_mesh.indices.size());
        for (const aiFace& face : std::span(submesh.mFaces, submesh.mNumFaces)) {
            if (face.mNumIndices < 3) {
                ++unreadFeatures["point or line"];
                continue;
            }
            RT_CHECK(checkLimit(limits::polygonCorners, face.mNumIndices, {}));
            std::vector<std::uint32_t> corners;
            std::vector<Vector3f> outline;
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
                if (index >= submesh.mNumVertices) {
                    return makeMalformedSceneError("a face has a vertex index that is out of range");
                }
                SceneVertex vertex = readVertex(submesh, index, firstCorner);
                vertex.weights = weights[index];
                outline.push_back(vertex.position);
                corners.push_back(weldVertex(std::move(vertex)));
            }
            for (const size_t corner : triangulatePolygon(outline) | std::views::join) {
                m_mesh.indices.push_back(corners[corner]);
            }
        }
        if (const auto indexCount = static_cast<std::uint32_t>(m_mesh.indices.size() - firstIndex); indexCount > 0) {
            const bool hasMaterial = submesh.mMaterialIndex < m_graph.scene.mNumMaterials;
            m_mesh.parts.push_back(
                {firstIndex, indexCount, hasMaterial ? static_cast<int>(submesh.mMaterialIndex) : -1});
        }
        return {};
    }

    void storeVertices() {
        const auto collectValues = [&](const auto& projection) {
            return m_vertices | std::views::transform(projection);
        };
        const auto addAttribute = [&](std::string name, int components, const auto& projection) {
            VertexAttribute& attribute = m_mesh.attributes.emplace_back(std::move(name), components);
            for (const auto& value : collectValues(projection)) {
                attribute.values.append_range(std::span(value.data(), components));
            }
        };
        m_mesh.positions.assign_range(collectValues(&SceneVertex::position));
        m_mesh.normals.assign_range(collectValues(&SceneVertex::normal));
        repairNormals(m_mesh);
        const auto hasTangent = [](const SceneVertex& vertex) { return vertex.tangent.squaredNorm() > 1.5F; };
        if (std::ranges::all_of(m_vertices, hasTangent)) {
            m_mesh.tangents.assign_range(collectValues(&SceneVertex::tangent));
        }
        for (unsigned set = 0; set < m_uvSetCount; ++set) {
            const auto getUv = [set](const SceneVertex& vertex) { return vertex.uvs[set]; };
            if (set == 0) {
                m_mesh.uvs.assign_range(collectValues(getUv));
            } else {
                addAttribute(std::format("TEXCOORD_{}", set), 2, getUv);
            }
        }
        for (unsigned set = 0; set < m_colorSetCount; ++set) {
            addAttribute(std::format("COLOR_{}", set), 4,
                         [set](const SceneVertex& vertex) { return vertex.colors[set]; });
        }
        for (Morph& morph : m_mesh.morphs) {
            const std::vector<Vector3f> pointDeltas = std::exchange(morph.positionDeltas, {});
            for (const SceneVertex& vertex : m_vertices) {
                morph.positionDeltas.emplace_back(m_graph.metersPerUnit * pointDeltas[vertex.point]);
            }
        }
    }

    Status storeWeights() {
        Skin& skin = m_mesh.skin;
        if (std::ranges::all_of(m_vertices, [](const SceneVertex& vertex) { return vertex.weights.empty(); })) {
            skin = {};
            return {};
        }
        size_t stride = 1;
        for (const SceneVertex& vertex : m_vertices) {
            stride = std::max(stride, vertex.weights.size());
        }
        RT_CHECK(checkLimit(limits::influencesPerVertex, stride, {}));
        RT_CHECK(checkLimit(limits::bones, skin.joints.size(), {}));
        skin.influencesPerVertex = static_cast<int>(stride);
        skin.jointIndices.resize(stride * m_vertices.size());
        skin.weights.resize(stride * m_vertices.size());
        std::vector<BoneWeight> influences;
        for (size_t vertex = 0; vertex < m_vertices.size(); ++vertex) {
            influences.clear();
            for (const auto& [joint, weight] : m_vertices[vertex].weights) {
                influences.push_back({joint, weight});
            }
            setVertexWeights(skin, vertex, influences);
        }
        return {};
    }

    const SceneGraph& m_graph;
    std::span<const aiMesh* const> m_submeshes;
    unsigned m_uvSetCount = 0;
    unsigned m_colorSetCount = 0;
    size_t m_cornerCount = 0;
    std::span<const std::uint32_t> m_cornerPoints;
    std::map<BoneIndex, int> m_jointOfBone;
    formats::VertexIndexTable m_table;
    std::vector<SceneVertex> m_vertices;
    Mesh m_mesh;
};

/// Returns the submeshes of `node`, grouped by the mesh that they were split from.
Result<std::vector<std::vector<const aiMesh*>>> groupSubmeshes(const aiScene& scene, const aiNode& node) {
    std::vector<std::vector<const aiMesh*>> groups;
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        if (index >= scene.mNumMeshes) {
            return makeMalformedSceneError("a node has a mesh index that is out of range");
        }
        const aiMesh* const submesh = scene.mMeshes[index];
        if (groups.empty() || groups.back().front()->mName != submesh->mName ||
            groups.back().front()->HasBones() != submesh->HasBones()) {
            groups.emplace_back();
        }
        groups.back().push_back(submesh);
    }
    return groups;
}

SkinBinding createSkinBinding(const Skin& skin, const SceneGraph& graph, const SceneNode& node) {
    SkinBinding binding{skin.joints, std::vector<bool>(skin.joints.size()), node.modelFromNode};
    for (const auto& [joint, weight] : std::views::zip(skin.jointIndices, skin.weights)) {
        binding.isWeighted[joint] = binding.isWeighted[joint] || weight > 0;
    }
    // In COLLADA, the bind shape matrix positions a skinned mesh, and its node has no effect.
    if (const auto found = graph.annotations.nodes.find(node.source->mName.C_Str());
        found != graph.annotations.nodes.end()) {
        binding.modelFromMeshNode = graph.upRotation * found->second.bindShape;
        binding.modelFromMeshNode.translation() *= graph.metersPerUnit;
    }
    return binding;
}

void attachRigidMesh(Mesh& mesh, const SceneNode& node, std::span<const Affine3f> modelFromBone) {
    if (node.bone == noBone) {
        transformVertices(mesh, node.modelFromNode);
        return;
    }
    mesh.skin = {.joints = {{node.bone, node.boneFromNode}},
                 .influencesPerVertex = 1,
                 .jointIndices = std::vector<std::uint16_t>(mesh.positions.size()),
                 .weights = std::vector<float>(mesh.positions.size(), 1),
                 .isRigid = true};
    moveIntoModelSpace(mesh, modelFromBone[node.bone] * node.boneFromNode);
}

}  // namespace

Result<MeshesByGeometry> addSceneMeshes(Model& model, const SceneGraph& graph) {
    MeshesByGeometry meshesByGeometry;
    std::vector<const SceneNode*> meshNodes;
    std::vector<SkinBinding> skins;
    for (const SceneNode& node : graph.nodes) {
        RT_TRY(const auto groups, groupSubmeshes(graph.scene, *node.source));
        for (const auto& [index, submeshes] : std::views::enumerate(groups)) {
            RT_TRY(Mesh mesh, SceneMeshBuilder(graph, submeshes).build(model.unreadFeatures));
            if (mesh.indices.empty()) {
                continue;
            }
            mesh.name = index == 0 ? node.name : std::format("{} ({})", node.name, index + 1);
            if (!mesh.skin.joints.empty()) {
                skins.push_back(createSkinBinding(mesh.skin, graph, node));
            }
            meshesByGeometry.emplace(submeshes.front()->mName.C_Str(), static_cast<int>(model.meshes.size()));
            meshNodes.push_back(&node);
            model.meshes.push_back(std::move(mesh));
            RT_CHECK(checkLimit(limits::importedObjects, model.meshes.size(), {}));
        }
    }
    const std::vector<Affine3f> modelFromSkin = solveBindPose(model.skeleton, skins);
    const std::vector<Affine3f> modelFromBone = toModelSpace(model.skeleton, model.skeleton.bindPose);
    for (size_t skinIndex = 0; auto&& [mesh, node] : std::views::zip(model.meshes, meshNodes)) {
        if (mesh.skin.joints.empty()) {
            attachRigidMesh(mesh, *node, modelFromBone);
        } else {
            moveIntoModelSpace(mesh, modelFromSkin[skinIndex++]);
        }
    }
    return meshesByGeometry;
}

}  // namespace rigtailor::assimp
