#include "core/source/game/BoneMerge.h"

#include "core/base/Text.h"
#include "core/source/game/PoseBlending.h"

namespace rigtailor::source {

studio::StudioPose computeMergedPose(const studio::StudioSkeleton& child, std::span<const vrd::HelperBone> helpers,
                                     const studio::StudioSkeleton& parentBones, const studio::StudioPose& parentPose) {
    const std::vector<Isometry3d> parentTransforms = computeModelSpacePose(parentBones, parentPose);
    const std::vector<BoneIndex> matches = matchBonesByName(child, parentBones);
    studio::StudioPose pose = getBindPose(child);
    const auto copyMergedBones = [&] {
        for (size_t bone = 0; bone < child.size(); ++bone) {
            if (matches[bone] != noBone) {
                pose[bone] =
                    computeModelFromBone(child, pose, child[bone].parent).inverse() * parentTransforms[matches[bone]];
            }
        }
    };
    // Helpers read the merged pose, but a helper that is itself merged follows the parent.
    copyMergedBones();
    poseHelpers(pose, helpers);
    copyMergedBones();
    return pose;
}

void appendMergedMeshes(Model& parent, const Model& child) {
    std::vector<SkinJoint> anchors;  // Per bone of `child`: a bone of `parent`, and the transform into its space.
    for (BoneIndex bone = 0; bone < child.skeleton.size(); ++bone) {
        const Bone& details = child.skeleton.bones[bone];
        const auto& candidates = parent.skeleton.bones;
        const auto match =
            std::ranges::find_if(candidates, std::bind_front(equalsIgnoringCase, details.name), &Bone::name);
        if (match != candidates.end() || details.parent == noBone) {
            anchors.push_back(
                {match == candidates.end() ? noBone : static_cast<BoneIndex>(match - candidates.begin())});
        } else {
            const SkinJoint anchor = anchors[details.parent];
            anchors.push_back({anchor.bone, anchor.boneFromMesh * child.skeleton.bindPose[bone].matrix()});
        }
    }
    const auto firstMaterial = static_cast<int>(parent.materials.size());
    for (Material material : child.materials) {
        for (int* texture : listTextureIndices(material)) {
            *texture += *texture < 0 ? 0 : static_cast<int>(parent.textures.size());
        }
        parent.materials.push_back(std::move(material));
    }
    parent.textures.append_range(child.textures);
    for (auto [original, isVisible] : std::views::zip(child.meshes, computeMeshVisibility(child))) {
        Mesh mesh = original;
        for (SkinJoint& joint : mesh.skin.joints) {
            joint = {anchors[joint.bone].bone, anchors[joint.bone].boneFromMesh * joint.boneFromMesh};
        }
        for (MeshPart& part : mesh.parts) {
            part.material += part.material < 0 ? 0 : firstMaterial;
        }
        if (isVisible && !std::ranges::contains(mesh.skin.joints, noBone, &SkinJoint::bone)) {
            parent.meshes.push_back(std::move(mesh));
        }
    }
}

}  // namespace rigtailor::source
