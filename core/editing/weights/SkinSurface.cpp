#include "core/editing/weights/SkinSurface.h"

#include "core/math/VertexWelding.h"
#include "core/model/MeshSpace.h"
#include "core/model/Skinning.h"

#include <algorithm>

namespace rigtailor::editing {
namespace {

/// Returns the influences of `vertex`, whose `bone` is an index into `skin.joints`.
Influences readJointWeights(const Skin& skin, size_t vertex) {
    Influences weights;
    const size_t stride = skin.influencesPerVertex;
    for (size_t index = vertex * stride; index < (vertex + 1) * stride; ++index) {
        if (skin.weights[index] > 0) {
            weights.push_back({skin.jointIndices[index], skin.weights[index]});
        }
    }
    return weights;
}

void appendSkinInfluences(const Mesh& mesh, SkinSurface& surface) {
    const Skin& skin = mesh.skin;
    std::vector<bool> isUnweighted(mesh.positions.size());
    for (const std::uint32_t vertex : skin.unweightedVertices) {
        isUnweighted[vertex] = true;
    }
    const size_t stride = skin.influencesPerVertex;
    Influences sum;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        sum.clear();
        for (size_t index = vertex * stride; index < (vertex + 1) * stride && !isUnweighted[vertex]; ++index) {
            const BoneWeight influence{skin.joints[skin.jointIndices[index]].bone, skin.weights[index]};
            addInfluences(sum, {&influence, 1});
        }
        surface.influences.append_range(sum);
        surface.firstInfluences.push_back(static_cast<std::uint32_t>(surface.influences.size()));
    }
}

/// Replaces the weights of one mesh.
class SkinRewriter {
public:
    SkinRewriter(Mesh& mesh, Skeleton& skeleton, std::span<const Affine3f> modelFromBone)
        : m_mesh(mesh), m_skeleton(skeleton), m_modelFromBone(modelFromBone),
          m_jointMatrices(computeJointMatrices(mesh.skin, modelFromBone)), m_jointByBone(skeleton.size(), -1) {
        const Skin& skin = mesh.skin;
        std::vector<float> totals(skin.joints.size());
        for (size_t index = 0; index < skin.weights.size(); ++index) {
            if (skin.weights[index] > 0) {
                totals[skin.jointIndices[index]] += skin.weights[index];
                m_jointByBone[skin.joints[skin.jointIndices[index]].bone] = skin.jointIndices[index];
            }
        }
        m_modelFromMesh = m_jointMatrices[std::ranges::max_element(totals) - totals.begin()];
    }

    void rewriteVertices(std::span<const Influences> updates) {
        std::vector<Influences> rows(updates.size());
        size_t stride = 1;
        for (size_t vertex = 0; vertex < updates.size(); ++vertex) {
            rows[vertex] = readJointWeights(m_mesh.skin, vertex);
            if (!updates[vertex].empty()) {
                replaceRow(rows[vertex], updates[vertex], m_mesh.positions[vertex]);
            }
            stride = std::max(stride, rows[vertex].size());
        }
        Skin& skin = m_mesh.skin;
        skin.influencesPerVertex = static_cast<int>(stride);
        skin.jointIndices.assign(stride * rows.size(), 0);
        skin.weights.assign(stride * rows.size(), 0);
        std::erase_if(skin.unweightedVertices, [&](std::uint32_t vertex) { return !updates[vertex].empty(); });
        for (size_t vertex = 0; vertex < rows.size(); ++vertex) {
            setVertexWeights(skin, vertex, rows[vertex]);
        }
    }

private:
    /// Recomputes the inverse bind matrix of a joint without weights, because files often leave it arbitrary.
    int getOrAddJoint(BoneIndex bone) {
        int& joint = m_jointByBone[bone];
        if (joint < 0) {
            std::vector<SkinJoint>& joints = m_mesh.skin.joints;
            joint = static_cast<int>(std::ranges::find(joints, bone, &SkinJoint::bone) - joints.begin());
            joints.resize(std::max<size_t>(joints.size(), joint + 1));
            m_jointMatrices.resize(joints.size(), Affine3f::Identity());
            const Affine3f boneFromModel = invertTransform(m_modelFromBone[bone]).value_or(Affine3f::Identity());
            joints[joint] = {bone, boneFromModel * m_modelFromMesh};
            m_jointMatrices[joint] = m_modelFromBone[bone] * joints[joint].boneFromMesh;
            m_skeleton.bones[bone].isJoint = true;
        }
        return joint;
    }

    Affine3f blendJointMatrices(const Influences& row) const {
        Affine3f blended(Eigen::Matrix4f::Zero().eval());
        for (const auto& [joint, weight] : row) {
            blended.matrix() += weight * m_jointMatrices[joint].matrix();
        }
        blended.makeAffine();
        return blended;
    }

    /// Compensates `position` if the skin's joints disagree about the bind pose.
    void replaceRow(Influences& row, const Influences& update, Vector3f& position) {
        const Affine3f before = blendJointMatrices(row);
        row.clear();
        for (const auto& [bone, weight] : update) {
            row.push_back({getOrAddJoint(bone), weight});
        }
        if (const Affine3f after = blendJointMatrices(row); !isSameTransform(before, after)) {
            if (const std::optional<Affine3f> meshFromModel = invertTransform(after)) {
                position = *meshFromModel * (before * position);
            }
        }
    }

    Mesh& m_mesh;
    Skeleton& m_skeleton;
    std::span<const Affine3f> m_modelFromBone;
    std::vector<Affine3f> m_jointMatrices;
    std::vector<int> m_jointByBone;  ///< -1 for a bone without weights.
    Affine3f m_modelFromMesh;
};

}  // namespace

SkinSurface::SkinSurface(const Model& model)
    : modelFromBone(toModelSpace(model.skeleton, model.skeleton.bindPose)), firstVertices(1, 0), firstInfluences(1, 0) {
    for (const Mesh& mesh : model.meshes) {
        if (!mesh.skin.joints.empty() && !mesh.skin.isRigid) {
            const std::uint32_t first = countVertices();
            positions.append_range(computePosedPositions(mesh, modelFromBone));
            for (size_t index = 0; index < mesh.indices.size(); index += 3) {
                triangles.push_back(
                    {first + mesh.indices[index], first + mesh.indices[index + 1], first + mesh.indices[index + 2]});
            }
            appendSkinInfluences(mesh, *this);
        }
        firstVertices.push_back(countVertices());
    }
    for (const Vector3f& position : positions) {
        bounds.extend(position);
    }
    size = positions.empty() ? 0 : bounds.sizes().maxCoeff();
}

int SkinSurface::findMesh(std::uint32_t vertex) const {
    return static_cast<int>(std::ranges::upper_bound(firstVertices, vertex) - firstVertices.begin()) - 1;
}

std::vector<std::uint32_t> SkinSurface::computeWeldIndices() const {
    std::vector<Vector3f> normalized(positions.size(), Vector3f::Zero());
    for (size_t vertex = 0; vertex < positions.size() && std::isnormal(size); ++vertex) {
        normalized[vertex] = (positions[vertex] - bounds.min()) / size * 2;
    }
    return findCoincidentVertices(normalized, [](size_t, size_t) { return true; });
}

Influences SkinSurface::interpolateInfluences(const TriangleCorners& corners, const Vector3f& barycentrics) const {
    Influences sum;
    size_t maxCount = 0;
    for (int corner = 0; corner < 3; ++corner) {
        addInfluences(sum, getInfluences(corners[corner]), barycentrics[corner]);
        maxCount = std::max(maxCount, getInfluences(corners[corner]).size());
    }
    normalizeInfluences(sum, maxCount);
    return sum;
}

WeldedGraph::WeldedGraph(const SkinSurface& surface)
    : weldIndices(surface.computeWeldIndices()), neighbors(weldIndices.size()) {
    for (const TriangleCorners& corners : surface.triangles) {
        for (size_t edge = 0; edge < 3; ++edge) {
            const std::uint32_t start = weldIndices[corners[edge]];
            const std::uint32_t end = weldIndices[corners[(edge + 1) % 3]];
            if (start != end) {
                neighbors[start].push_back(end);
                neighbors[end].push_back(start);
            }
        }
    }
    for (std::vector<std::uint32_t>& list : neighbors) {
        std::ranges::sort(list);
        list.erase(std::ranges::unique(list).begin(), list.end());
    }
}

void storeWeightUpdates(Model& model, const SkinSurface& surface, const WeightUpdates& updates) {
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const std::uint32_t first = surface.firstVertices[mesh];
        const auto meshUpdates = std::span(updates).subspan(first, surface.firstVertices[mesh + 1] - first);
        if (!std::ranges::all_of(meshUpdates, [](const Influences& update) { return update.empty(); })) {
            SkinRewriter(model.meshes[mesh], model.skeleton, surface.modelFromBone).rewriteVertices(meshUpdates);
        }
    }
}

}  // namespace rigtailor::editing
