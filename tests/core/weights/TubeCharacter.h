#pragma once

#include "core/humanoid/HumanoidMap.h"
#include "core/model/BoneWeight.h"
#include "tests/support/HumanoidFamilies.h"

#include <algorithm>
#include <numbers>

namespace rigtailor::test {

/// A T-pose humanoid with one mesh: a tube around each limb and the torso, with a seam along it. Each tube's weights
/// blend between its two bones at the middle joint.
struct TubeCharacter {
    static constexpr std::uint32_t ringCount = 21;
    static constexpr std::uint32_t ringVertexCount = 9;  ///< The first and the last vertex coincide.
    static constexpr int influenceCount = 8;

    TubeCharacter() {
        using humanoid::Role;
        const LabeledRig rig = buildFamilyRig();
        model = rig.model;
        for (const auto& [name, bone] : rig.roles) {
            map[*humanoid::parseRole(name)] = bone;
        }
        Mesh& mesh = model.meshes.emplace_back();
        mesh.name = "Body";
        mesh.skin.influencesPerVertex = influenceCount;
        for (const Affine3f& modelFromBone : toModelSpace(model.skeleton, model.skeleton.bindPose)) {
            mesh.skin.joints.push_back({static_cast<BoneIndex>(mesh.skin.joints.size()), modelFromBone.inverse()});
        }
        for (const humanoid::Side side : humanoid::bothSides) {
            addTube(humanoid::getArmRoles(side));
            addTube(humanoid::getLegRoles(side));
        }
        addTube({Role::Hips, Role::Chest, Role::Head});
        mesh.parts = {{0, static_cast<std::uint32_t>(mesh.indices.size())}};
    }

    Vector3f getPosition(humanoid::Role role) const {
        return toModelSpace(model.skeleton, model.skeleton.bindPose)[map[role]].translation();
    }

    const std::string& getName(humanoid::Role role) const { return model.skeleton.bones[map[role]].name; }

    /// Returns the vertices within `radius` of the vertex that is nearest to the joint of `role`.
    std::vector<std::uint32_t> selectPatch(humanoid::Role role, float radius) const {
        const std::vector<Vector3f>& positions = model.meshes[0].positions;
        const Vector3f joint = getPosition(role);
        const Vector3f center =
            *std::ranges::min_element(positions, {}, [&](const Vector3f& point) { return (point - joint).norm(); });
        std::vector<std::uint32_t> vertices;
        for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
            if ((positions[vertex] - center).norm() < radius) {
                vertices.push_back(vertex);
            }
        }
        return vertices;
    }

    /// Empty `weights` make the vertex unweighted.
    void setWeights(size_t vertex, std::vector<BoneWeight> weights) {
        Skin& skin = model.meshes[0].skin;
        std::fill_n(&skin.weights[vertex * influenceCount], influenceCount, 0.0F);
        setVertexWeights(skin, vertex, weights);
    }

    /// Gives all weights of `source` to `target`.
    void moveWeights(humanoid::Role source, humanoid::Role target) {
        std::ranges::replace(model.meshes[0].skin.jointIndices, static_cast<std::uint16_t>(map[source]),
                             static_cast<std::uint16_t>(map[target]));
    }

    Model model;
    humanoid::HumanoidMap map;

private:
    void addTube(const humanoid::LimbRoles& roles) {
        Mesh& mesh = model.meshes[0];
        const Vector3f start = getPosition(roles[0]);
        const Vector3f axis = getPosition(roles[2]) - start;
        const Vector3f tangent = axis.cross(Vector3f::UnitZ()).normalized();
        const Vector3f bitangent = axis.normalized().cross(tangent);
        for (std::uint32_t index = 0; index < ringCount * ringVertexCount; ++index) {
            const std::uint32_t ring = index / ringVertexCount;
            const std::uint32_t column = index % ringVertexCount;
            const float fraction = static_cast<float>(ring) / (ringCount - 1);
            const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(column % (ringVertexCount - 1)) /
                                (ringVertexCount - 1);
            const auto vertex = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.normals.emplace_back(std::cos(angle) * tangent + std::sin(angle) * bitangent);
            mesh.positions.emplace_back(start + 1.1F * fraction * axis + 0.05F * mesh.normals.back());
            mesh.skin.jointIndices.resize(mesh.positions.size() * influenceCount);
            mesh.skin.weights.resize(mesh.positions.size() * influenceCount);
            const float weight = std::clamp(2.5F * (fraction - 0.25F), 0.0F, 1.0F);
            setWeights(vertex, {{map[roles[0]], 1 - weight}, {map[roles[1]], weight}});
            if (ring + 1 < ringCount && column + 1 < ringVertexCount) {
                const std::uint32_t above = vertex + ringVertexCount;
                mesh.indices.insert(mesh.indices.end(), {vertex, vertex + 1, above, vertex + 1, above + 1, above});
            }
        }
    }
};

/// Returns the first mesh's weights, by vertex and bone.
inline Eigen::MatrixXf getWeightMatrix(const Model& model) {
    const Mesh& mesh = model.meshes[0];
    Eigen::MatrixXf weights = Eigen::MatrixXf::Zero(std::ssize(mesh.positions), model.skeleton.size());
    for (Eigen::Index index = 0; index < std::ssize(mesh.skin.weights); ++index) {
        weights(index / mesh.skin.influencesPerVertex, mesh.skin.joints[mesh.skin.jointIndices[index]].bone) +=
            mesh.skin.weights[index];
    }
    return weights;
}

inline float measureWeightDifference(const Model& a, const Model& b) {
    return (getWeightMatrix(a) - getWeightMatrix(b)).cwiseAbs().maxCoeff();
}

}  // namespace rigtailor::test
