#include "core/humanoid/matching/RigFeatures.h"

namespace rigtailor::humanoid {
namespace {

/// Returns the extent of `joints`, excluding root bones and their children, whose positions are arbitrary.
float computeBodyExtent(const std::vector<BoneFeatures>& bones, const JointPositions& joints) {
    Eigen::AlignedBox3f innerJoints;
    Eigen::AlignedBox3f allJoints;
    for (size_t bone = 0; bone < bones.size(); ++bone) {
        allJoints.extend(joints[bone]);
        if (bones[bone].isJoint && bones[bone].depth >= 2 && !bones[bone].name.isControl) {
            innerJoints.extend(joints[bone]);
        }
    }
    for (const Eigen::AlignedBox3f& box : {innerJoints, allJoints}) {
        if (!box.isEmpty() && std::isnormal(box.diagonal().norm())) {
            return box.diagonal().norm();
        }
    }
    return 1;
}

}  // namespace

RigFeatures::RigFeatures(const Model& model, const Pose& pose) : m_skeleton(model.skeleton) {
    const std::vector<Affine3f> modelFromBone = toModelSpace(m_skeleton, pose);
    std::vector<NameFeatures> names = parseBoneNames(m_skeleton);
    for (BoneIndex bone = 0; bone < size(); ++bone) {
        const Vector3f joint = modelFromBone[bone].translation();
        m_joints.push_back(joint.norm() < 1e15F ? joint : Vector3f::Zero());
        const Bone& source = m_skeleton.bones[bone];
        m_bones.push_back(
            {.name = std::move(names[bone]), .parent = source.parent, .farthest = bone, .isJoint = source.isJoint});
        m_hasJoints |= source.isJoint;
    }
    readSkin(model, modelFromBone);
    readHierarchy();
    markNonDeformingBones();
    m_extent = computeBodyExtent(m_bones, m_joints);
}

void RigFeatures::readSkin(const Model& model, std::span<const Affine3f> modelFromBone) {
    float totalWeight = 0;
    for (const Mesh& mesh : model.meshes) {
        const Skin& skin = mesh.skin;
        std::vector<Eigen::Vector4d> sums(skin.joints.size(), Eigen::Vector4d::Zero());
        for (size_t index = 0; index < skin.weights.size(); ++index) {
            const Vector3f& point = mesh.positions[index / skin.influencesPerVertex];
            sums[skin.jointIndices[index]] += Eigen::Vector4d(point.x(), point.y(), point.z(), 1) * skin.weights[index];
        }
        for (size_t joint = 0; joint < sums.size(); ++joint) {
            if (const auto weight = static_cast<float>(sums[joint].w()); weight > 0) {
                const BoneIndex bone = skin.joints[joint].bone;
                const Vector3f centerInMesh = sums[joint].head<3>().cast<float>() / weight;
                const Vector3f center = modelFromBone[bone] * (skin.joints[joint].boneFromMesh * centerInMesh);
                m_bones[bone].skinOffset += weight * (center - getPosition(bone));
                m_bones[bone].skinWeight += weight;
                totalWeight += weight;
            }
        }
    }
    int weightedBoneCount = 0;
    for (BoneFeatures& bone : m_bones) {
        if (bone.skinWeight > 0) {
            bone.skinOffset /= bone.skinWeight;
            bone.subtreeWeight = bone.skinWeight /= totalWeight;
            ++weightedBoneCount;
        }
    }
    m_isSkinned = weightedBoneCount >= 8;
}

void RigFeatures::readHierarchy() {
    m_subtreeSize.assign(size(), 1);
    for (BoneIndex bone = size() - 1; bone >= 0; --bone) {
        const BoneFeatures& child = m_bones[bone];
        if (child.parent == noBone) {
            continue;
        }
        BoneFeatures& parent = m_bones[child.parent];
        parent.height = std::max(parent.height, child.height + 1);
        parent.subtreeWeight += child.subtreeWeight;
        m_subtreeSize[child.parent] += m_subtreeSize[bone];
        for (const BoneIndex candidate : {bone, child.farthest}) {
            if (!m_bones[candidate].name.isHelper() &&
                getDistance(child.parent, candidate) > getDistance(child.parent, parent.farthest)) {
                parent.farthest = candidate;
            }
        }
    }
    m_preorder.resize(size());
    m_preorderIndex.resize(size());
    std::vector<int> nextIndex(size());
    int nextRootIndex = 0;
    for (BoneIndex bone = 0; bone < size(); ++bone) {
        const BoneIndex parent = m_bones[bone].parent;
        int& index = parent == noBone ? nextRootIndex : nextIndex[parent];
        m_preorder[index] = bone;
        m_preorderIndex[bone] = index;
        nextIndex[bone] = index + 1;
        index += m_subtreeSize[bone];
        if (parent != noBone) {
            m_bones[parent].children.push_back(bone);
            m_bones[bone].depth = m_bones[parent].depth + 1;
        }
    }
}

void RigFeatures::markNonDeformingBones() {
    const auto hasDeformBone = [&](BodyPart part) {
        return std::ranges::any_of(m_bones, [&](const BoneFeatures& bone) {
            return bone.name.isDeform && !bone.name.isTwist && bone.name.matchesPart(part);
        });
    };
    const bool marksDeformBones = std::ranges::all_of(
        std::array{BodyPart::Spine, BodyPart::UpperArm, BodyPart::Hand, BodyPart::LowerLeg}, hasDeformBone);
    // A hand with fingers on a skinned arm counts as deforming: its mesh is missing from the file.
    std::vector<bool> hasMissingMesh;
    for (BoneFeatures& bone : m_bones) {
        const auto fingerCount =
            std::ranges::count_if(bone.children, [&](BoneIndex child) { return m_bones[child].height > 0; });
        hasMissingMesh.push_back(
            bone.parent != noBone && bone.subtreeWeight == 0 &&
            (hasMissingMesh[bone.parent] || (fingerCount >= 3 && m_bones[bone.parent].skinWeight > 0)));
        const bool isUnmarked = marksDeformBones && !bone.name.isDeform && bone.skinWeight == 0;
        bone.isNonDeforming =
            isUnmarked || (m_isSkinned && bone.subtreeWeight == 0 && !bone.name.isDeform && !hasMissingMesh.back());
    }
}

bool RigFeatures::isInSubtree(BoneIndex root, BoneIndex bone) const {
    return root != noBone && bone != noBone && m_preorderIndex[bone] >= m_preorderIndex[root] &&
           m_preorderIndex[bone] < m_preorderIndex[root] + m_subtreeSize[root];
}

BoneIndex RigFeatures::findCommonAncestor(BoneIndex a, BoneIndex b) const {
    while (a != noBone && !isInSubtree(a, b)) {
        a = m_bones[a].parent;
    }
    return a;
}

std::span<const BoneIndex> RigFeatures::getDescendants(BoneIndex root) const {
    return std::span(m_preorder).subspan(m_preorderIndex[root] + 1, m_subtreeSize[root] - 1);
}

bool RigFeatures::isTip(BoneIndex bone) const {
    const BoneFeatures& features = m_bones[bone];
    return features.children.empty() && (features.name.isTip || (m_hasJoints && !features.isJoint));
}

float RigFeatures::scoreLabel(BoneIndex bone, BodyPart part) const {
    const BoneFeatures& features = m_bones[bone];
    const NameFeatures& name = features.name;
    const float fit = isTip(bone) ? -1 : name.getMatchScore(part);
    float score = fit < 0 ? 4.5F * fit : (features.isNonDeforming ? 0.75F : 3) * fit;
    score -= name.isTwist ? 3.0F : 0;
    score -= name.isControl && features.skinWeight == 0 ? 3.0F : 0;
    score -= name.word != nullptr ? 0.15F * static_cast<float>(std::min(name.unknownWordCount, 3)) : 0;
    score -= features.isNonDeforming ? 1.5F : 0;
    score -= m_hasJoints && !features.isJoint ? 0.5F : 0;
    return score + (m_isSkinned && features.skinWeight > 0 ? 0.3F : 0);
}

}  // namespace rigtailor::humanoid
