#include "core/retarget/SkinPoints.h"

#include "core/base/Numbers.h"
#include "core/humanoid/matching/NameFeatures.h"
#include "core/model/Skinning.h"

#include <set>

namespace rigtailor::retarget {

RestSkin::RestSkin(const Model& model, std::span<const Affine3f> modelFromBone)
    : m_skeleton(model.skeleton), m_modelFromBone(modelFromBone), m_samplesByBone(modelFromBone.size()),
      m_isDeforming(modelFromBone.size()) {
    for (const humanoid::NameFeatures& name : humanoid::parseBoneNames(m_skeleton)) {
        m_isProp.push_back(name.isControl || name.isAccessory);
    }
    const std::vector<bool> isVisible = computeMeshVisibility(model);
    // Rigid meshes are props if the model has a skinned mesh; otherwise they form the body.
    const bool hasSkin = std::ranges::any_of(
        model.meshes, [](const Mesh& mesh) { return !mesh.skin.isRigid && !mesh.skin.joints.empty(); });
    for (size_t index = 0; index < model.meshes.size(); ++index) {
        const Mesh& mesh = model.meshes[index];
        const Skin& skin = mesh.skin;
        if (!isVisible[index] || skin.joints.empty()) {
            continue;
        }
        for (size_t influence = 0; influence < skin.weights.size(); ++influence) {
            if (skin.weights[influence] > 0) {
                m_isDeforming[skin.joints[skin.jointIndices[influence]].bone] = true;
            }
        }
        const std::vector<Vector3f> positions =
            skin.isRigid && hasSkin ? std::vector<Vector3f>() : computePosedPositions(mesh, modelFromBone);
        for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
            const BoneIndex bone = skin.joints[skin.jointIndices[vertex * skin.influencesPerVertex]].bone;
            m_samplesByBone[bone].push_back({positions[vertex], bone, &mesh, vertex});
        }
    }
    for (BoneIndex bone = m_skeleton.size() - 1; bone >= 0; --bone) {
        if (m_isDeforming[bone] && m_skeleton.bones[bone].parent != noBone) {
            m_isDeforming[m_skeleton.bones[bone].parent] = true;
        }
    }
}

Vector3f RestSkin::computeCentroid(BoneIndex bone) const {
    Vector3f sum = Vector3f::Zero();
    for (const SkinSample& sample : m_samplesByBone[bone]) {
        sum += sample.position;
    }
    return sum / static_cast<float>(getVertexCount(bone));
}

std::vector<RestSkin::SkinSample> RestSkin::collectSubtreeSamples(BoneIndex subtreeRoot) const {
    std::vector<SkinSample> vertices;
    std::vector<SkinSample> joints;
    std::vector<bool> isInSubtree(m_skeleton.size());
    for (BoneIndex bone = subtreeRoot; bone < m_skeleton.size(); ++bone) {
        const BoneIndex parent = m_skeleton.bones[bone].parent;
        isInSubtree[bone] = bone == subtreeRoot || (parent != noBone && isInSubtree[parent]);
        if (isInSubtree[bone] && (bone == subtreeRoot || !m_isProp[bone])) {
            vertices.insert(vertices.end(), m_samplesByBone[bone].begin(), m_samplesByBone[bone].end());
            joints.push_back({m_modelFromBone[bone].translation(), bone});
        }
    }
    return vertices.empty() ? joints : vertices;
}

SkinPoint RestSkin::createSkinPoint(const SkinSample& sample) const {
    SkinPoint point;
    const auto addInfluence = [&](BoneIndex bone, float weight) {
        const Vector3f inBone = m_modelFromBone[bone].inverse() * sample.position;
        point.influences.push_back({bone, weight * (inBone.allFinite() ? inBone : Vector3f::Zero()).homogeneous()});
    };
    if (sample.mesh == nullptr) {
        addInfluence(sample.bone, 1);
        return point;
    }
    const Skin& skin = sample.mesh->skin;
    const auto stride = static_cast<size_t>(skin.influencesPerVertex);
    for (size_t influence = sample.vertex * stride;
         influence < (sample.vertex + 1) * stride && skin.weights[influence] > 0; ++influence) {
        addInfluence(skin.joints[skin.jointIndices[influence]].bone, skin.weights[influence]);
    }
    return point;
}

size_t RestSkin::findFarthestSample(std::span<const SkinSample> samples, const Vector3f& direction) {
    const auto project = [&](const SkinSample& sample) { return sample.position.dot(direction); };
    return std::ranges::max_element(samples, {}, project) - samples.begin();
}

std::vector<SkinPoint> RestSkin::findFarthestPoints(std::span<const SkinSample> samples,
                                                    std::span<const Vector3f> directions) const {
    std::set<size_t> selected;
    std::vector<SkinPoint> points;
    for (const Vector3f& direction : directions) {
        if (const size_t index = findFarthestSample(samples, direction); selected.insert(index).second) {
            points.push_back(createSkinPoint(samples[index]));
        }
    }
    return points;
}

std::vector<SkinPoint> RestSkin::selectOutlinePoints(std::span<const BoneIndex> bones) const {
    std::vector<SkinSample> samples;
    for (const BoneIndex bone : bones) {
        samples.insert(samples.end(), m_samplesByBone[bone].begin(), m_samplesByBone[bone].end());
        samples.push_back({m_modelFromBone[bone].translation(), bone});
    }
    std::vector<Vector3f> directions;
    for (int axis = 0; axis < 3; ++axis) {
        for (const float sign : {-1.0F, 1.0F}) {
            for (const float tilt : {-1.0F, 0.0F, 1.0F}) {
                directions.emplace_back(sign * Vector3f::Unit(axis) + tilt * Vector3f::Unit((axis + 1) % 3));
            }
        }
    }
    return findFarthestPoints(samples, directions);
}

std::vector<SkinPoint> RestSkin::selectSolePoints(BoneIndex shin, BoneIndex foot,
                                                  const humanoid::BodyFrame& frame) const {
    std::vector<SkinSample> samples = collectSubtreeSamples(foot);
    // A boot may be weighted to the shin, and a skeleton without a mesh has no heel.
    samples.insert(samples.end(), m_samplesByBone[shin].begin(), m_samplesByBone[shin].end());
    if (const SkinSample lowest = samples[findFarthestSample(samples, -frame.up)]; lowest.mesh == nullptr) {
        const Vector3f ankle = m_modelFromBone[foot].translation();
        samples.push_back({ankle + frame.up * (lowest.position - ankle).dot(frame.up), foot});
    }
    std::vector<Vector3f> directions;
    for (const float pitch : {-60.0F, -25.0F, -8.0F, 0.0F, 8.0F, 25.0F, 50.0F, 80.0F, 120.0F}) {
        const Vector3f down = Eigen::AngleAxisf(toRadians(-pitch), frame.getLeftAxis()) * -frame.up;
        for (const float tilt : {-0.25F, 0.0F, 0.25F}) {
            directions.emplace_back(down + tilt * frame.getLeftAxis());
        }
    }
    return findFarthestPoints(samples, directions);
}

SkinPoint RestSkin::findOutermostPoint(BoneIndex upper, BoneIndex lower, BoneIndex end, const Vector3f& bias) const {
    const Vector3f root = m_modelFromBone[upper].translation();
    const Vector3f middle = m_modelFromBone[lower].translation();
    const Vector3f wrist = m_modelFromBone[end].translation();
    const float length = (middle - root).norm() + (wrist - middle).norm();
    const Vector3f origin = middle - bias * (wrist - middle).norm();
    const std::vector<SkinSample> samples = collectSubtreeSamples(end);
    return createSkinPoint(*std::ranges::max_element(samples, {}, [&](const SkinSample& sample) {
        return (sample.position - wrist).norm() > 2 * length ? 0 : (sample.position - origin).squaredNorm();
    }));
}

}  // namespace rigtailor::retarget
