#include "core/base/Text.h"
#include "core/editing/skeleton/AttachedObjects.h"
#include "core/editing/skeleton/FrameChange.h"
#include "core/editing/skeleton/Hierarchy.h"

namespace rigtailor::editing {
namespace {

/// Returns the kept bones in their order, except that each one that precedes its parent is deferred until after it.
std::vector<BoneIndex> sortParentsFirst(const Skeleton& skeleton, const std::vector<bool>& isRemoved) {
    std::vector<BoneIndex> order;
    std::vector<bool> isEmitted(skeleton.size());
    std::vector<std::vector<BoneIndex>> deferredChildren(skeleton.size());
    for (BoneIndex bone = 0; bone < skeleton.size(); ++bone) {
        if (!isRemoved.empty() && isRemoved[bone]) {
            continue;
        }
        if (const BoneIndex parent = skeleton.bones[bone].parent; parent != noBone && !isEmitted[parent]) {
            deferredChildren[parent].push_back(bone);
            continue;
        }
        for (std::vector stack{bone}; !stack.empty();) {
            const BoneIndex next = order.emplace_back(stack.back());
            stack.pop_back();
            isEmitted[next] = true;
            stack.append_range(deferredChildren[next] | std::views::reverse);
        }
    }
    return order;
}

template <class Item>
void reorderItems(std::vector<Item>& items, std::span<const BoneIndex> order) {
    std::vector<Item> reordered;
    reordered.reserve(order.size());
    for (const BoneIndex index : order) {
        reordered.push_back(std::move(items[index]));
    }
    items = std::move(reordered);
}

void visitBoneIndices(Model& model, const auto& visit) {
    const auto visitMembers = [&](auto& items, auto member) {
        for (auto& item : items) {
            visit(std::invoke(member, item));
        }
    };
    visitMembers(model.skeleton.bones, &Bone::parent);
    visitMembers(model.attachments, &Attachment::bone);
    visitMembers(model.sceneObjects, &SceneObject::bone);
    visitMembers(model.declaredRoles, &std::pair<const std::string, BoneIndex>::second);
    visitMembers(model.springRig.colliders, &SpringCollider::bone);
    visitMembers(model.springRig.springBones, &SpringBone::center);
    for (SpringBone& spring : model.springRig.springBones) {
        visitMembers(spring.joints, &SpringJoint::bone);
    }
    for (Mesh& mesh : model.meshes) {
        visitMembers(mesh.skin.joints, &SkinJoint::bone);
    }
    for (Clip& clip : model.clips) {
        visitMembers(clip.bones, &BoneTracks::bone);
    }
    for (IkChain& chain : model.ikChains) {
        visitMembers(chain.joints, std::identity());
    }
}

void removeBonelessColliders(SpringRig& rig, std::vector<std::string>& removedObjects) {
    std::vector<int> newIndices;
    newIndices.reserve(rig.colliders.size());
    int keptCount = 0;
    for (const SpringCollider& collider : rig.colliders) {
        newIndices.push_back(collider.bone == noBone ? -1 : keptCount++);
    }
    if (const size_t count = std::erase_if(rig.colliders, [](const auto& item) { return item.bone == noBone; })) {
        removedObjects.push_back(formatCount(count, "collider"));
    }
    for (SpringColliderGroup& group : rig.colliderGroups) {
        std::ranges::transform(group.colliders, group.colliders.begin(), [&](int index) { return newIndices[index]; });
        std::erase(group.colliders, -1);
    }
}

/// Removes the spring joints without a bone, and splits a chain where a joint no longer descends from the previous one.
void rebuildSpringChains(Model& model, std::vector<std::string>& removedObjects) {
    std::vector<SpringBone> chains;
    for (SpringBone& spring : model.springRig.springBones) {
        const std::vector<SpringJoint> joints = std::exchange(spring.joints, {});
        BoneIndex previous = noBone;
        for (const SpringJoint& joint : joints) {
            if (joint.bone == noBone) {
                continue;
            }
            if (!model.skeleton.isAncestor(previous, joint.bone)) {
                chains.push_back(spring);
            }
            previous = chains.back().joints.emplace_back(joint).bone;
        }
        if (previous == noBone) {
            removedObjects.push_back(std::format("the spring bone '{}'", spring.name));
        }
    }
    model.springRig.springBones = std::move(chains);
}

/// Removes what refers to `noBone` but needs a bone, and warns of all but tracks.
void removeBonelessObjects(EditContext& context) {
    Model& model = context.model;
    for (Clip& clip : model.clips) {
        std::erase_if(clip.bones, [](const BoneTracks& tracks) { return tracks.bone == noBone; });
    }
    std::vector<std::string> removedObjects;
    const auto recordRemoval = [&](bool isRemoved, std::string_view kind, const std::string& name) {
        if (isRemoved) {
            removedObjects.push_back(std::format("the {} '{}'", kind, name));
        }
        return isRemoved;
    };
    std::erase_if(model.attachments,
                  [&](const Attachment& item) { return recordRemoval(item.bone == noBone, "attachment", item.name); });
    std::erase_if(model.ikChains, [&](const IkChain& chain) {
        return recordRemoval(std::ranges::contains(chain.joints, noBone), "IK chain", chain.name);
    });
    std::erase_if(model.declaredRoles, [&](const auto& entry) {
        return recordRemoval(entry.second == noBone, "humanoid role", entry.first);
    });
    removeBonelessColliders(model.springRig, removedObjects);
    rebuildSpringChains(model, removedObjects);
    if (!removedObjects.empty()) {
        context.diagnostics.push_back(makeWarning("edit.objects-removed", {},
                                                  "Removing the bones also removed what depends on them: {}.",
                                                  formatList(removedObjects)));
    }
}

}  // namespace

std::vector<BoneIndex> reindexBones(EditContext& context, const std::vector<bool>& isRemoved) {
    Skeleton& skeleton = context.model.skeleton;
    const std::vector<BoneIndex> order = sortParentsFirst(skeleton, isRemoved);
    std::vector<BoneIndex> newIndices(skeleton.size(), noBone);
    for (const auto& [index, bone] : std::views::enumerate(order)) {
        newIndices[bone] = static_cast<BoneIndex>(index);
    }
    reorderItems(skeleton.bones, order);
    reorderItems(skeleton.bindPose, order);
    reorderItems(skeleton.nodePose, order);
    reorderItems(context.boneIds, order);
    visitBoneIndices(context.model, [&](BoneIndex& bone) { bone = bone == noBone ? noBone : newIndices[bone]; });
    removeBonelessObjects(context);
    return newIndices;
}

void replaceBones(EditContext& context, const std::map<BoneIndex, BoneIndex>& replacements) {
    Model& model = context.model;
    const std::vector<Affine3d> frames = computeBindFrames(model.skeleton);
    std::vector<BoneRedirect> redirects;
    redirects.reserve(frames.size());
    std::vector<bool> isRemoved(frames.size());
    for (BoneIndex bone = 0; bone < model.skeleton.size(); ++bone) {
        redirects.push_back({bone});
    }
    for (const auto& [bone, target] : replacements) {
        redirects[bone] = {target, target == noBone ? frames[bone] : frames[target].inverse() * frames[bone]};
        isRemoved[bone] = true;
    }
    redirectAttachedObjects(model, redirects);
    reindexBones(context, isRemoved);
}

}  // namespace rigtailor::editing
