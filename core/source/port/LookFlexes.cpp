#include "core/source/port/LookFlexes.h"

#include "core/base/Numbers.h"

#include <algorithm>

namespace rigtailor::source {
namespace {

struct EyeVertex {
    int mesh = 0;
    std::uint32_t vertex = 0;
    Vector3f joint;
    float weight = 0;
};

std::vector<EyeVertex> collectEyeVertices(const Skeleton& skeleton, const humanoid::HumanoidMap& map,
                                          const SourceBody& body, std::span<const int> meshIndices) {
    std::vector<BoneIndex> eyes(skeleton.bones.size(), noBone);
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        if (bone == map[humanoid::Role::LeftEye] || bone == map[humanoid::Role::RightEye]) {
            eyes[bone] = bone;
        } else if (parent != noBone) {
            eyes[bone] = eyes[parent];
        }
    }
    std::vector<EyeVertex> vertices;
    for (const int mesh : meshIndices) {
        for (std::uint32_t vertex = 0; vertex < body.meshes[mesh].positions.size(); ++vertex) {
            EyeVertex entry{mesh, vertex, Vector3f::Zero()};
            for (const auto& [bone, weight] : body.meshes[mesh].getInfluences(vertex)) {
                if (eyes[bone] != noBone) {
                    entry.joint += weight * body.getJointPosition(eyes[bone]).cast<float>();
                    entry.weight += weight;
                }
            }
            if (entry.weight > 0) {
                entry.joint /= entry.weight;
                vertices.push_back(entry);
            }
        }
    }
    return vertices;
}

/// An anime iris is a disk far in front of its joint, so the angle is limited to move it by a quarter of its width.
float computeLookAngle(std::span<const EyeVertex> vertices, const SourceBody& body) {
    Eigen::AlignedBox3f bounds;
    for (const EyeVertex& entry : vertices) {
        Vector3f offset = body.meshes[entry.mesh].positions[entry.vertex] - entry.joint;
        offset.x() *= entry.joint.x() < 0 ? -1 : 1;
        bounds.extend(offset);
    }
    return std::clamp(0.25F * bounds.sizes().x() / std::max(-bounds.min().y(), 1e-3F), toRadians(5.0F),
                      toRadians(25.0F));
}

}  // namespace

std::vector<std::pair<std::string, FlexShape>> buildLookFlexes(const Skeleton& skeleton,
                                                               const humanoid::HumanoidMap& map, const SourceBody& body,
                                                               std::span<const int> meshIndices) {
    const std::vector<EyeVertex> vertices = collectEyeVertices(skeleton, map, body, meshIndices);
    if (vertices.empty()) {
        return {};
    }
    const float angle = computeLookAngle(vertices, body);
    std::vector<std::pair<std::string, FlexShape>> flexes;
    for (const auto& [name, rotationVector] : {std::pair{"eyes_look_up", Vector3f(-0.75F, 0, 0)},
                                               {"eyes_look_down", Vector3f(0.75F, 0, 0)},
                                               {"eyes_look_left", Vector3f(0, 0, 1)},
                                               {"eyes_look_right", Vector3f(0, 0, -1)}}) {
        const Eigen::Matrix3f change =
            Eigen::AngleAxisf(angle * rotationVector.norm(), rotationVector.normalized()).toRotationMatrix() -
            Eigen::Matrix3f::Identity();
        FlexShape& shape = flexes.emplace_back(name, FlexShape()).second;
        for (const auto& [mesh, vertex, joint, weight] : vertices) {
            shape[mesh].push_back({vertex, weight * change * (body.meshes[mesh].positions[vertex] - joint),
                                   weight * change * body.meshes[mesh].normals[vertex]});
        }
    }
    return flexes;
}

}  // namespace rigtailor::source
