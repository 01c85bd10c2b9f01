#include "core/garment/JointRefit.h"

#include "core/base/Numbers.h"

#include <algorithm>

namespace rigtailor::garment {
namespace {

/// Weights fall off with distance from `joint`. The radius is 8 times the nearest distance, to span the limb.
JointRegressor buildRegressor(const Vector3f& joint, std::span<const std::uint32_t> candidates, const BodyMesh& body) {
    const std::vector<Vector3f>& positions = body.surface.positions;
    float nearest = std::numeric_limits<float>::infinity();
    for (const std::uint32_t vertex : candidates) {
        nearest = std::min(nearest, (positions[vertex] - joint).norm());
    }
    const float radius = 8 * std::max(nearest, 0.008F * body.size);
    JointRegressor regressor;
    for (const std::uint32_t vertex : candidates) {
        if (const float falloff = 1 - (positions[vertex] - joint).squaredNorm() / (radius * radius); falloff > 0) {
            regressor.vertices.push_back(vertex);
            regressor.weights.push_back(falloff * falloff);
        }
    }
    return regressor;
}

/// Estimates the position of `joint` from each vertex's rest offset. The normal direction has a low weight, because
/// soft-tissue morphs displace the skin along it without moving the bones.
Vector3f regressJoint(const Vector3f& joint, const JointRegressor& regressor, const MergedSurface& skin,
                      std::span<const Vector3f> positions, float heightRatio) {
    Eigen::Matrix3f precisionSum = Eigen::Matrix3f::Zero();
    Vector3f weightedSum = Vector3f::Zero();
    for (size_t index = 0; index < regressor.vertices.size(); ++index) {
        const std::uint32_t vertex = regressor.vertices[index];
        const Vector3f normal = skin.normals[vertex].normalized();
        const Eigen::Matrix3f precision =
            regressor.weights[index] * (Eigen::Matrix3f::Identity() - 0.9F * normal * normal.transpose());
        precisionSum += precision;
        weightedSum += precision * (positions[vertex] - heightRatio * skin.positions[vertex]);
    }
    return heightRatio * joint + precisionSum.inverse() * weightedSum;
}

}  // namespace

std::vector<JointRegressor> buildJointRegressors(const BodyMesh& body) {
    const Skeleton& skeleton = body.model.skeleton;
    std::vector<std::vector<std::uint32_t>> verticesByBone(skeleton.bones.size());
    for (std::uint32_t vertex = 0; vertex < body.surface.positions.size(); ++vertex) {
        for (const auto& [bone, weight] : body.getInfluences(vertex)) {
            if (weight > 0.1F && body.surface.weldIndices[vertex] == vertex) {
                verticesByBone[bone].push_back(vertex);
            }
        }
    }
    const std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, skeleton.bindPose);
    const std::vector<std::vector<BoneIndex>> children = skeleton.buildChildLists();
    std::vector<BoneIndex> skinnedAncestors(skeleton.bones.size(), noBone);
    std::vector<JointRegressor> regressors(skeleton.bones.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (const BoneIndex parent = skeleton.bones[bone].parent; parent != noBone) {
            skinnedAncestors[bone] = verticesByBone[parent].empty() ? skinnedAncestors[parent] : parent;
        }
        std::vector<std::uint32_t> candidates = verticesByBone[bone];
        std::vector<BoneIndex> neighbors = children[bone];
        if (skinnedAncestors[bone] != noBone) {
            neighbors.push_back(skinnedAncestors[bone]);
        } else if (candidates.empty()) {
            continue;
        }
        for (const BoneIndex neighbor : neighbors) {
            candidates.append_range(verticesByBone[neighbor]);
        }
        regressors[bone] = buildRegressor(modelFromBone[bone].translation(), candidates, body);
    }
    return regressors;
}

Pose refitBindPose(const BodyMesh& body, std::span<const Vector3f> positions) {
    const Skeleton& skeleton = body.model.skeleton;
    Pose pose = skeleton.bindPose;
    if (std::ranges::equal(positions, body.surface.positions)) {
        return pose;
    }
    const float heightRatio = computeHeightRatio(body, positions);
    std::vector<Affine3f> modelFromBone = toModelSpace(skeleton, pose);
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const BoneIndex parent = skeleton.bones[bone].parent;
        const Affine3f modelFromParent = parent == noBone ? Affine3f::Identity() : modelFromBone[parent];
        pose[bone].translation *= heightRatio;
        if (const JointRegressor& regressor = body.jointRegressors[bone]; !regressor.vertices.empty()) {
            const Vector3f inModel =
                regressJoint(modelFromBone[bone].translation(), regressor, body.surface, positions, heightRatio);
            const Vector3f inParent = modelFromParent.inverse() * inModel;
            pose[bone].translation = inParent.allFinite() ? inParent : pose[bone].translation;
        }
        modelFromBone[bone].translation() = modelFromParent * pose[bone].translation;
    }
    return pose;
}

bool isSameRig(const Skeleton& a, const Skeleton& b) {
    const auto isSameBone = [](auto& x, auto& y) { return x.parent == y.parent && (x.name == y.name || !x.isJoint); };
    const auto hasSameAxes = [](const Transform& x, const Transform& y) {
        return x.rotation.angularDistance(y.rotation) < toRadians(30.0F) && x.scale.isApprox(y.scale, 1e-2F);
    };
    return std::ranges::equal(a.bones, b.bones, isSameBone) && std::ranges::equal(a.bindPose, b.bindPose, hasSameAxes);
}

Vector3f retargetTranslation(const Vector3f& translation, const Transform& from, const Transform& to,
                             float heightRatio) {
    const float ratio = to.translation.norm() / from.translation.norm();
    // A near-zero offset makes `ratio` unreliable.
    const bool isReliable = ratio > heightRatio / 1.5F && ratio < heightRatio * 1.5F;
    return to.translation + (isReliable ? ratio : heightRatio) * (translation - from.translation);
}

void applyBindPose(Model& model, const Pose& bindPose, float heightRatio) {
    Skeleton& skeleton = model.skeleton;
    const auto mapTranslation = [&](BoneIndex bone, const Vector3f& translation) {
        return retargetTranslation(translation, skeleton.bindPose[bone], bindPose[bone], heightRatio);
    };
    for (Clip& clip : model.clips) {
        for (BoneTracks& tracks : clip.bones) {
            std::vector<Vector3f>& values = tracks.translation.values;
            for (size_t index = 0; index < values.size(); ++index) {
                const bool isTangent = tracks.translation.interpolation == Interpolation::CubicSpline && index % 3 != 1;
                values[index] = mapTranslation(tracks.bone, values[index]) -
                                (isTangent ? mapTranslation(tracks.bone, Vector3f::Zero()) : Vector3f::Zero());
            }
        }
    }
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        Transform& node = skeleton.nodePose[bone];
        node.translation = mapTranslation(bone, node.translation);
        node.rotation =
            (bindPose[bone].rotation * skeleton.bindPose[bone].rotation.conjugate() * node.rotation).normalized();
    }
    skeleton.bindPose = bindPose;
}

}  // namespace rigtailor::garment
