#include "core/editing/skeleton/ArmatureMerging.h"

#include "core/base/Text.h"
#include "core/editing/skeleton/AttachedObjects.h"
#include "core/editing/skeleton/FrameChange.h"
#include "core/editing/skeleton/Hierarchy.h"

namespace rigtailor::editing {
namespace {

/// A top joint and the joints below it.
struct JointTree {
    std::vector<BoneIndex> joints;
    std::set<size_t> meshes;  ///< Those with weights on `joints`.
    size_t vertexCount = 0;   ///< Of the vertices whose largest weight is on one of `joints`.
};

/// Returns the trees in descending order of their vertex count, then of their joint count.
std::vector<JointTree> listJointTrees(const Model& model) {
    const Skeleton& skeleton = model.skeleton;
    std::vector<JointTree> trees;
    std::vector<int> treeOfBone(skeleton.size(), -1);
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const Bone& node = skeleton.bones[bone];
        treeOfBone[bone] = node.parent == noBone ? -1 : treeOfBone[node.parent];
        if (node.isJoint && treeOfBone[bone] < 0) {
            treeOfBone[bone] = static_cast<int>(trees.size());
            trees.emplace_back();
        }
        if (node.isJoint) {
            trees[treeOfBone[bone]].joints.push_back(bone);
        }
    }
    for (size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        const Skin& skin = model.meshes[mesh].skin;
        for (const auto& [joint, isWeighted] : std::views::zip(skin.joints, findWeightedJoints(skin))) {
            if (isWeighted && treeOfBone[joint.bone] >= 0) {
                trees[treeOfBone[joint.bone]].meshes.insert(mesh);
            }
        }
        for (size_t index = 0; index < skin.jointIndices.size(); index += skin.influencesPerVertex) {
            if (const int tree = treeOfBone[skin.joints[skin.jointIndices[index]].bone]; tree >= 0) {
                ++trees[tree].vertexCount;
            }
        }
    }
    std::ranges::stable_sort(trees, std::greater(),
                             [](const JointTree& tree) { return std::pair(tree.vertexCount, tree.joints.size()); });
    return trees;
}

/// Returns `name` without a final number after a separator, such as ".001", which exporters append to a duplicate.
std::string_view removeCopySuffix(std::string_view name) {
    const size_t separator = name.find_last_not_of("0123456789");
    const bool hasSuffix = separator != std::string_view::npos && separator > 0 && separator + 1 < name.size() &&
                           std::string_view("._ #").contains(name[separator]);
    return hasSuffix ? name.substr(0, separator) : name;
}

struct JointFeatures {
    int nameId = 0;  ///< Equal for names that differ only in letter case and namespace.
    int stemId = 0;  ///< The ID of the name after `removeCopySuffix`.
    int subtreeSize = 1;
    Vector3d position;
    Quaterniond rotation;
};

/// Finds the counterparts of one tree's joints among the joints of kept trees.
class JointMatcher {
public:
    explicit JointMatcher(const Skeleton& skeleton) : m_skeleton(skeleton), m_features(skeleton.size()) {
        std::map<std::string, int> nameIds;
        const auto getNameId = [&](std::string_view name) {
            return nameIds.try_emplace(toLowerCase(name), static_cast<int>(nameIds.size())).first->second;
        };
        const std::vector<Affine3d> frames = computeBindFrames(skeleton);
        Eigen::AlignedBox3d bounds(frames.empty() ? Vector3d::Zero() : Vector3d(frames.back().translation()));
        for (BoneIndex bone = skeleton.size() - 1; bone >= 0; --bone) {
            const Bone& node = skeleton.bones[bone];
            const std::string_view name = std::string_view(node.name).substr(node.name.find_last_of(":|") + 1);
            m_features[bone] = {getNameId(name), getNameId(removeCopySuffix(name)), m_features[bone].subtreeSize,
                                frames[bone].translation(), Quaterniond(extractRotation(frames[bone].linear()))};
            bounds.extend(m_features[bone].position);
            if (node.parent != noBone) {
                m_features[node.parent].subtreeSize += m_features[bone].subtreeSize;
            }
        }
        m_tolerance = 0.005 * bounds.sizes().maxCoeff();
    }

    bool haveSameName(BoneIndex a, BoneIndex b) const {
        const JointFeatures& first = m_features[a];
        const JointFeatures& second = m_features[b];
        return first.nameId == second.nameId || first.stemId == second.nameId || first.nameId == second.stemId;
    }

    bool haveSamePosition(BoneIndex a, BoneIndex b) const {
        return (m_features[a].position - m_features[b].position).squaredNorm() <= m_tolerance * m_tolerance;
    }

    /// Matches each of `joints` with a different one of `candidates` that has its name or its position.
    std::map<BoneIndex, BoneIndex> matchJoints(std::span<const BoneIndex> joints,
                                               std::span<const BoneIndex> candidates) const {
        std::map<BoneIndex, BoneIndex> matches;
        std::vector<bool> isMatched(m_features.size());
        for (const BoneIndex joint : joints) {
            const auto parentMatch = matches.find(m_skeleton.bones[joint].parent);
            const BoneIndex expectedParent = parentMatch == matches.end() ? noBone : parentMatch->second;
            std::pair best(0.0, noBone);
            for (const BoneIndex candidate : candidates) {
                if (!isMatched[candidate] && (haveSameName(joint, candidate) || haveSamePosition(joint, candidate))) {
                    const double score = scoreMatch(joint, candidate, expectedParent);
                    best = score > best.first ? std::pair(score, candidate) : best;
                }
            }
            if (best.second != noBone) {
                matches[joint] = best.second;
                isMatched[best.second] = true;
            }
        }
        return matches;
    }

private:
    double scoreMatch(BoneIndex joint, BoneIndex candidate, BoneIndex expectedParent) const {
        const JointFeatures& first = m_features[joint];
        const JointFeatures& second = m_features[candidate];
        const bool hasExpectedParent = expectedParent != noBone && m_skeleton.bones[candidate].parent == expectedParent;
        return (haveSamePosition(joint, candidate) ? 3 : 0) + (haveSameName(joint, candidate) ? 2 : 0) +
               (first.nameId == second.nameId ? 0.25 : 0) + (hasExpectedParent ? 1.5 : 0) +
               (first.subtreeSize == second.subtreeSize ? 0.25 : 0) +
               0.25 * std::abs(first.rotation.dot(second.rotation));
    }

    const Skeleton& m_skeleton;
    std::vector<JointFeatures> m_features;
    double m_tolerance = 0;
};

/// Whether `matches` makes `tree` a duplicate, unlike IK targets, which only coincide with joints of their own
/// armature.
bool isDuplicateTree(const Skeleton& skeleton, const JointMatcher& matcher, const JointTree& tree,
                     const std::map<BoneIndex, BoneIndex>& matches, bool isSiblingOfKeptTree) {
    size_t nameCount = 0;
    size_t nameAndPositionCount = 0;
    for (const auto& [joint, match] : matches) {
        nameCount += matcher.haveSameName(joint, match) ? 1 : 0;
        const bool isIdentical = skeleton.bones[joint].name == skeleton.bones[match].name ||
                                 (matcher.haveSameName(joint, match) && matcher.haveSamePosition(joint, match));
        nameAndPositionCount += isIdentical ? 1 : 0;
    }
    // An outfit may have many more joints of its own than it shares with the body.
    const size_t minCount = std::min<size_t>((tree.joints.size() + 1) / 2, 5);
    return matches.size() >= minCount && (!isSiblingOfKeptTree || nameAndPositionCount >= minCount ||
                                          (matches.size() >= 3 && (!tree.meshes.empty() || nameCount >= minCount)));
}

/// Moves the kept children of replaced joints to the replacements, where they keep their bind frames and local motion.
void adoptChildren(EditContext& context, const std::map<BoneIndex, BoneIndex>& replacements) {
    Skeleton& skeleton = context.model.skeleton;
    const std::vector<Affine3d> frames = computeBindFrames(skeleton);
    std::map<BoneIndex, TransformMapping> mappings;
    std::set<BoneIndex> approximatedBones;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const auto parent = replacements.find(skeleton.bones[bone].parent);
        if (parent == replacements.end() || replacements.contains(bone)) {
            continue;
        }
        const Affine3d newFromOldParent = frames[parent->second].inverse() * frames[parent->first];
        const Transform oldLocal = regularizeScale(skeleton.bindPose[bone]);
        const Affine3d exactLocal = newFromOldParent * toAffine3d(oldLocal);
        const Transform newLocal = decomposeNear(exactLocal, oldLocal);
        if (!hasLinearPart(newLocal, exactLocal.linear())) {
            approximatedBones.insert(bone);
        }
        mappings.try_emplace(bone, oldLocal, newLocal, newFromOldParent.linear());
    }
    for (Clip& clip : context.model.clips) {
        for (BoneTracks& tracks : clip.bones) {
            const auto mapping = mappings.find(tracks.bone);
            if (mapping != mappings.end() && !mapping->second.mapTracks(tracks)) {
                approximatedBones.insert(tracks.bone);
            }
        }
    }
    for (const auto& [bone, mapping] : mappings) {
        mapping.mapTransform(skeleton.bindPose[bone]);
        mapping.mapTransform(skeleton.nodePose[bone]);
        skeleton.bones[bone].parent = replacements.at(skeleton.bones[bone].parent);
    }
    reportApproximatedBones(context, approximatedBones);
}

/// Gives the roles, IK chains and spring joints of replaced joints to the replacements. A joint keeps one spring.
void transferJointReferences(Model& model, const std::map<BoneIndex, BoneIndex>& replacements) {
    const auto replaceBone = [&](BoneIndex& bone) {
        const auto replacement = replacements.find(bone);
        bone = replacement == replacements.end() ? bone : replacement->second;
    };
    std::ranges::for_each(model.declaredRoles | std::views::values, replaceBone);
    for (IkChain& chain : model.ikChains) {
        std::ranges::for_each(chain.joints, replaceBone);
    }
    const std::vector<Affine3d> frames = computeBindFrames(model.skeleton);
    std::set<BoneIndex> simulatedBones;
    for (const SpringBone& spring : model.springRig.springBones) {
        simulatedBones.insert_range(spring.joints | std::views::transform(&SpringJoint::bone));
    }
    for (SpringBone& spring : model.springRig.springBones) {
        for (SpringJoint& joint : spring.joints) {
            const auto replacement = replacements.find(joint.bone);
            if (replacement != replacements.end() && simulatedBones.insert(replacement->second).second) {
                convertSpringJoint(joint, frames[replacement->second].inverse() * frames[joint.bone]);
                joint.bone = replacement->second;
            }
        }
    }
}

/// Returns the nodes that are not joints, and only hold joints of `replacements`.
std::vector<BoneIndex> findEmptiedNodes(const Model& model, const std::map<BoneIndex, BoneIndex>& replacements) {
    const Skeleton& skeleton = model.skeleton;
    std::vector<bool> isUsed(skeleton.size());
    for (const Mesh& mesh : model.meshes) {
        for (const SkinJoint& joint : mesh.skin.joints) {
            isUsed[joint.bone] = true;
        }
    }
    for (const SceneObject& object : model.sceneObjects) {
        if (object.bone != noBone) {
            isUsed[object.bone] = true;
        }
    }
    for (const Attachment& attachment : model.attachments) {
        isUsed[attachment.bone] = true;
    }
    std::vector<bool> hasRemovedChild(skeleton.size());
    std::vector<BoneIndex> nodes;
    for (BoneIndex bone = skeleton.size() - 1; bone >= 0; --bone) {
        const Bone& node = skeleton.bones[bone];
        const bool isEmptied = !node.isJoint && hasRemovedChild[bone] && !isUsed[bone];
        if (isEmptied) {
            nodes.push_back(bone);
        }
        if (node.parent != noBone) {
            (isEmptied || replacements.contains(bone) ? hasRemovedChild : isUsed)[node.parent] = true;
        }
    }
    return nodes;
}

}  // namespace

std::map<BoneIndex, BoneIndex> findDuplicateJoints(const Model& model) {
    const Skeleton& skeleton = model.skeleton;
    const JointMatcher matcher(skeleton);
    std::map<BoneIndex, BoneIndex> replacements;
    JointTree kept;
    std::set<BoneIndex> keptParents;
    for (const JointTree& tree : listJointTrees(model)) {
        const BoneIndex parent = skeleton.bones[tree.joints.front()].parent;
        const bool sharesMesh =
            std::ranges::any_of(tree.meshes, [&](size_t mesh) { return kept.meshes.contains(mesh); });
        auto matches = matcher.matchJoints(tree.joints, kept.joints);
        const bool isSibling = keptParents.contains(parent);
        if (!(sharesMesh && isSibling) && isDuplicateTree(skeleton, matcher, tree, matches, isSibling)) {
            replacements.merge(matches);
        } else {
            kept.joints.append_range(tree.joints);
            kept.meshes.insert_range(tree.meshes);
            keptParents.insert(parent);
        }
    }
    return replacements;
}

Status mergeArmatures(EditContext& context) {
    std::map<BoneIndex, BoneIndex> duplicates = findDuplicateJoints(context.model);
    if (duplicates.empty()) {
        context.diagnostics.push_back(makeWarning("edit.no-effect", {}, "The model has no duplicate armature."));
        return {};
    }
    for (const BoneIndex node : findEmptiedNodes(context.model, duplicates)) {
        duplicates[node] = noBone;
    }
    transferJointReferences(context.model, duplicates);
    adoptChildren(context, duplicates);
    const std::vector<BoneIndex> newIndices = reindexBones(context);
    std::map<BoneIndex, BoneIndex> replacements;
    for (const auto& [bone, target] : duplicates) {
        replacements[newIndices[bone]] = target == noBone ? noBone : newIndices[target];
    }
    replaceBones(context, replacements);
    return {};
}

}  // namespace rigtailor::editing
