#include "core/formats/fbx/FbxSkin.h"

#include "core/base/Limits.h"
#include "core/base/Parallel.h"
#include "core/formats/common/LargeBuffers.h"
#include "core/model/BoneWeight.h"
#include "core/model/MeshSpace.h"

#include <numeric>

namespace rigtailor::fbx {
namespace {

struct FbxCluster {
    BoneIndex bone = noBone;
    const FbxRecord* record = nullptr;
    std::optional<Affine3f> boneFromMeshNode;
    std::optional<Affine3f> fileFromMeshNode;  ///< The mesh node's transform at bind time, according to this cluster.
    std::vector<std::int32_t> points;
    std::vector<float> weights;
};

Status decodeCluster(const FbxMeshInstance& mesh, const FbxDeformerContext& context, FbxCluster& cluster) {
    const FbxRecord& record = *cluster.record;
    RT_TRY(cluster.points, context.document.readArray<std::int32_t>(record["Indexes"]));
    RT_TRY(cluster.weights, context.document.readArray<float>(record["Weights"]));
    cluster.boneFromMeshNode = readFbxMatrix(record["Transform"]);
    if (!cluster.boneFromMeshNode && cluster.points.empty()) {
        return {};
    }
    const auto isPoint = [count = mesh.pointCount()](std::int32_t point) { return static_cast<size_t>(point) < count; };
    if (!cluster.boneFromMeshNode) {
        return makeMalformedFbxError(context.document.location,
                                     std::format("the bone '{}' has weights on the mesh '{}' but no valid bind matrix",
                                                 context.nodes.nodes[cluster.bone].object->name,
                                                 context.nodes.nodes[mesh.node].object->name));
    }
    if (cluster.points.size() != cluster.weights.size() || !areNumbersInRange(cluster.weights) ||
        !std::ranges::all_of(cluster.points, isPoint)) {
        return makeMalformedFbxError(context.document.location,
                                     std::format("the weights of '{}' do not match the mesh '{}'",
                                                 context.nodes.nodes[cluster.bone].object->name,
                                                 context.nodes.nodes[mesh.node].object->name));
    }
    if (const auto fileFromBone = readFbxMatrix(record["TransformLink"])) {
        cluster.fileFromMeshNode = *fileFromBone * *cluster.boneFromMeshNode;
    }
    return {};
}

/// Returns the clusters sorted by bone, so parents come first.
Result<std::vector<FbxCluster>> readClusters(const FbxMeshInstance& mesh, FbxDeformerContext& context) {
    std::vector<FbxCluster> clusters;
    for (const FbxObject* skin : mesh.geometry->findInputs("Deformer", "Skin")) {
        for (const FbxObject* object : skin->findInputs("Deformer", "Cluster")) {
            const FbxRecord& record = *object->record;
            if (const std::vector<const FbxObject*> bones = object->findInputs("Model"); !bones.empty()) {
                // An empty cluster takes the memory of about 64 weights.
                RT_CHECK(context.reserveEntries(
                    64 + std::max(record["Indexes"].getArraySize(), record["Weights"].getArraySize())));
                clusters.push_back({context.nodes.indexByObject.at(bones[0]), &record});
            }
        }
    }
    std::ranges::stable_sort(clusters, {}, &FbxCluster::bone);
    RT_CHECK(
        runInParallel(clusters.size(), [&](size_t index) { return decodeCluster(mesh, context, clusters[index]); }));
    return clusters;
}

/// Removes the `clusters` with placeholder bind matrices, which some exporters write for unweighted bones.
void removePlaceholderClusters(std::vector<FbxCluster>& clusters) {
    const auto weighted =
        std::ranges::find_if(clusters, [](const FbxCluster& cluster) { return !cluster.points.empty(); });
    const auto reference = weighted == clusters.end() ? std::nullopt : weighted->fileFromMeshNode;
    std::erase_if(clusters, [&](const FbxCluster& cluster) {
        return cluster.points.empty() && !(reference && cluster.fileFromMeshNode &&
                                           isSameTransform(*reference, *cluster.fileFromMeshNode, 1e-3F));
    });
}

/// The influences of all points, in one array.
class PointWeights {
public:
    PointWeights(std::span<const FbxCluster> clusters, size_t pointCount) : m_starts(pointCount + 1) {
        for (const FbxCluster& cluster : clusters) {
            for (const std::int32_t point : cluster.points) {
                ++m_starts[point + 1];
            }
        }
        std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
        m_ends = m_starts;
        m_weights = formats::createPrefaultedVector<BoneWeight>(m_starts.back());
    }

    /// The clusters of one `joint` must be added consecutively.
    void addCluster(const FbxCluster& cluster, int joint) {
        for (size_t entry = 0; entry < cluster.points.size(); ++entry) {
            if (cluster.weights[entry] > 1e-8F) {
                const size_t point = cluster.points[entry];
                if (m_ends[point] == m_starts[point] || m_weights[m_ends[point] - 1].bone != joint) {
                    m_weights[m_ends[point]++].bone = joint;
                }
                m_weights[m_ends[point] - 1].weight += cluster.weights[entry];
            }
        }
    }

    std::span<BoneWeight> getWeights(size_t point) {
        return {m_weights.data() + m_starts[point], m_weights.data() + m_ends[point]};
    }

private:
    std::vector<std::uint32_t> m_starts;
    std::vector<std::uint32_t> m_ends;
    std::vector<BoneWeight> m_weights;
};

/// Binds a vertex without weights to the first joint, which is the highest in the hierarchy.
Status assignVertexWeights(PointWeights& weights, std::span<const std::uint32_t> pointOfVertex, Skin& skin) {
    skin.weights = formats::createPrefaultedVector<float>(skin.influencesPerVertex * pointOfVertex.size());
    skin.jointIndices = formats::createPrefaultedVector<std::uint16_t>(skin.weights.size());
    for (size_t vertex = 0; vertex < pointOfVertex.size(); ++vertex) {
        if (weights.getWeights(pointOfVertex[vertex]).empty()) {
            setVertexWeights(skin, vertex, {});
        }
    }
    constexpr size_t batchSize = 16'384;
    return runInParallel((pointOfVertex.size() + batchSize - 1) / batchSize, [&](size_t batch) {
        // A copy is sorted, because a point may have vertices in two batches.
        std::vector<BoneWeight> influences;
        for (size_t vertex = batch * batchSize; vertex < std::min((batch + 1) * batchSize, pointOfVertex.size());
             ++vertex) {
            influences.assign_range(weights.getWeights(pointOfVertex[vertex]));
            if (!influences.empty()) {
                setVertexWeights(skin, vertex, influences);
            }
        }
        return Status();
    });
}

}  // namespace

Status FbxDeformerContext::reserveEntries(std::uint64_t count) {
    return checkLimit(limits::fbxDeformations, entryCount += count, document.location);
}

std::optional<Affine3f> readFbxMatrix(const FbxRecord& record) {
    const auto numbers = record.getArraySize() == 16 ? decodeFbxArray<float>(record) : std::nullopt;
    if (!numbers || !areNumbersInRange(*numbers)) {
        return std::nullopt;
    }
    Affine3f matrix(Eigen::Matrix4f(Eigen::Matrix4f::Map(numbers->data())));
    matrix.makeAffine();
    return matrix;
}

Result<Skin> readFbxSkin(const FbxMeshInstance& mesh, std::span<const std::uint32_t> pointOfVertex,
                         FbxDeformerContext& context) {
    RT_TRY(std::vector<FbxCluster> clusters, readClusters(mesh, context));
    removePlaceholderClusters(clusters);
    const std::vector<FbxNode>& nodes = context.nodes.nodes;
    const Affine3f nodeFromGeometry = nodes[mesh.node].getNodeFromGeometry();
    const auto createJoint = [&](BoneIndex bone, const Affine3f& boneFromMeshNode) {
        return SkinJoint{bone, Eigen::Scaling(nodes[bone].metersPerUnit) * boneFromMeshNode * nodeFromGeometry};
    };
    if (clusters.empty()) {
        return Skin{.joints = {createJoint(mesh.node, Affine3f::Identity())},
                    .influencesPerVertex = 1,
                    .jointIndices = std::vector<std::uint16_t>(pointOfVertex.size()),
                    .weights = std::vector<float>(pointOfVertex.size(), 1),
                    .isRigid = true};
    }
    Skin skin{.influencesPerVertex = 1};
    PointWeights weights(clusters, mesh.pointCount());
    for (const FbxCluster& cluster : std::exchange(clusters, {})) {
        if (skin.joints.empty() || skin.joints.back().bone != cluster.bone) {
            skin.joints.push_back(createJoint(cluster.bone, *cluster.boneFromMeshNode));
        }
        weights.addCluster(cluster, static_cast<int>(skin.joints.size()) - 1);
    }
    for (const std::uint32_t point : pointOfVertex) {
        skin.influencesPerVertex =
            std::max(skin.influencesPerVertex, static_cast<int>(weights.getWeights(point).size()));
    }
    RT_CHECK(context.reserveEntries(skin.influencesPerVertex * pointOfVertex.size()));
    RT_CHECK(assignVertexWeights(weights, pointOfVertex, skin));
    return skin;
}

}  // namespace rigtailor::fbx
