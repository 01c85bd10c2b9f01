#include "core/editing/BoneNames.h"
#include "core/editing/skeleton/AttachedObjects.h"
#include "core/editing/skeleton/FrameChange.h"
#include "core/editing/skeleton/Hierarchy.h"

namespace rigtailor::editing {
namespace {

BoneIndex appendJoint(EditContext& context, BoneIndex parent, const Transform& parentFromBone) {
    context.boneIds.emplace_back(context.edit.name);
    return context.model.skeleton.add({.name = context.edit.name, .parent = parent}, parentFromBone);
}

/// Returns the joints that have no joint among their ancestors.
std::vector<BoneIndex> listTopJoints(const Skeleton& skeleton) {
    std::vector<BoneIndex> topJoints;
    std::vector<bool> isInArmature(skeleton.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        const Bone& node = skeleton.bones[bone];
        const bool isBelowJoint = node.parent != noBone && isInArmature[node.parent];
        isInArmature[bone] = isBelowJoint || node.isJoint;
        if (node.isJoint && !isBelowJoint) {
            topJoints.push_back(bone);
        }
    }
    return topJoints;
}

/// Fails if a bone that `replacements` maps to `noBone` has skin weights. A bone that receives weights becomes a joint.
Status prepareWeightTransfer(EditContext& context, const std::map<BoneIndex, BoneIndex>& replacements) {
    std::vector<Bone>& bones = context.model.skeleton.bones;
    for (const Mesh& mesh : context.model.meshes) {
        for (const auto& [joint, isWeighted] : std::views::zip(mesh.skin.joints, findWeightedJoints(mesh.skin))) {
            const auto replacement = replacements.find(joint.bone);
            if (mesh.skin.isRigid || !isWeighted || replacement == replacements.end()) {
                continue;
            }
            if (replacement->second == noBone) {
                return makeEditError(context.edit, "bones",
                                     std::format("'{}' has weights in the mesh '{}' and no kept ancestor to receive "
                                                 "them. Add a root first.",
                                                 bones[joint.bone].name, mesh.name));
            }
            bones[replacement->second].isJoint = true;
        }
    }
    return {};
}

/// Returns each bone of `edit.bones` with its nearest ancestor that is not one of them.
Result<std::map<BoneIndex, BoneIndex>> findKeptAncestors(const Skeleton& skeleton, const Edit& edit) {
    const BoneNames names(skeleton);
    std::map<BoneIndex, BoneIndex> ancestors;
    for (const std::string& name : edit.bones) {
        RT_TRY(const BoneIndex bone, names.resolveBone("bones", name));
        ancestors[bone] = skeleton.bones[bone].parent;
    }
    for (BoneIndex& ancestor : ancestors | std::views::values) {
        if (const auto deleted = ancestors.find(ancestor); deleted != ancestors.end()) {
            ancestor = deleted->second;
        }
    }
    return ancestors;
}

}  // namespace

Status addRoot(EditContext& context) {
    RT_CHECK(checkNewBoneName(context));
    const Skeleton& skeleton = context.model.skeleton;
    const std::vector<BoneIndex> topJoints = listTopJoints(skeleton);
    const std::vector<Affine3d> frames = computeBindFrames(skeleton);
    // The root stays below the armature's node, unless that node's scale would distort the root's axes.
    const auto isSuitableParent = [&](BoneIndex node) {
        return isSimilarity(frames[node].linear()) && frames[node].linear().determinant() > 0 &&
               std::ranges::all_of(topJoints, [&](BoneIndex joint) { return skeleton.isAncestor(node, joint); });
    };
    BoneIndex parent = topJoints.empty() ? noBone : skeleton.bones[topJoints.front()].parent;
    while (parent != noBone && !isSuitableParent(parent)) {
        parent = skeleton.bones[parent].parent;
    }
    const BoneIndex root =
        appendJoint(context, parent, parent == noBone ? Transform() : convertPlacement(frames[parent].inverse(), {}));
    NewParents newParents;
    for (const BoneIndex joint : topJoints) {
        newParents[joint] = root;
    }
    return changeParents(context, newParents);
}

Status addBone(EditContext& context) {
    RT_CHECK(checkNewBoneName(context));
    const Skeleton& skeleton = context.model.skeleton;
    RT_TRY(const BoneIndex parent, resolveBone(skeleton, "parent", context.edit.parent));
    const Vector3d offset = computeBindFrames(skeleton)[parent].inverse() * context.edit.position->cast<double>();
    appendJoint(context, parent, {.translation = offset.cast<float>()});
    return {};
}

Status deleteBones(EditContext& context) {
    const Skeleton& skeleton = context.model.skeleton;
    RT_TRY(const auto ancestors, findKeptAncestors(skeleton, context.edit));
    RT_CHECK(prepareWeightTransfer(context, ancestors));
    NewParents newParents;
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (const auto parent = ancestors.find(skeleton.bones[bone].parent);
            parent != ancestors.end() && !ancestors.contains(bone)) {
            newParents[bone] = parent->second;
        }
    }
    // Each new parent precedes the old one, so the bones keep their indices.
    RT_CHECK(changeParents(context, newParents));
    replaceBones(context, ancestors);
    return {};
}

Status reparentBone(EditContext& context) {
    const Edit& edit = context.edit;
    const Skeleton& skeleton = context.model.skeleton;
    const BoneNames names(skeleton);
    RT_TRY(const BoneIndex bone, names.resolveBone("bone", edit.bone));
    RT_TRY(const BoneIndex parent, names.resolveBone("parent", edit.parent));
    if (parent == bone || skeleton.isAncestor(bone, parent)) {
        return makeEditError(
            edit, "parent",
            std::format("it is '{}' itself or one of its descendants, which makes a cycle.", edit.bone));
    }
    return parent == skeleton.bones[bone].parent ? Status() : changeParents(context, {{bone, parent}});
}

}  // namespace rigtailor::editing
